package strategy

import (
	"slices"

	"github.com/winnow/winnow/internal/digest"
	"github.com/winnow/winnow/internal/transcript"
)

// Cache keeps the notes on the start of a history, which seldom changes from one plan to the next. The zero Cache is ready.
type Cache struct {
	read  []noted
	notes *digest.Notes
}

// noted is all that the notes on a block depend on.
type noted struct {
	hash uint64
	step int
	kind transcript.Kind
}

// notes tells the chooser of lines what stays visible, and what the user and the agent have mentioned. Hidden blocks are left out.
func (v *View) notes(hidden func(block int) bool) *digest.Notes {
	var settled []noted // the blocks before the first that is edited now, or will be soon
	for i, block := range v.t.LiveBlocks() {
		if v.changed(i) || hidden(i) || !v.old(i) || v.Cache == nil {
			break
		}
		settled = append(settled, noted{block.Hash, block.Step, block.Kind})
	}
	notes := digest.NewNotes(v.t.Tokenizer())
	if c := v.Cache; c != nil {
		if c.notes == nil || len(c.read) > len(settled) || !slices.Equal(c.read, settled[:len(c.read)]) {
			c.read, c.notes = nil, notes
		}
		for _, i := range v.t.Live[len(c.read):len(settled)] {
			v.note(c.notes, i)
		}
		c.read, notes = settled, c.notes.Clone()
	}
	for _, i := range v.t.Live[len(settled):] {
		if !v.plan.Removed[i] && !hidden(i) {
			v.note(notes, i)
		}
	}
	return notes
}

func (v *View) note(notes *digest.Notes, i int) {
	switch block := &v.t.Blocks[i]; block.Kind {
	case transcript.Thinking, transcript.Tools:
	case transcript.User, transcript.Assistant, transcript.ToolUse, transcript.Summary:
		notes.Mention(v.Text(i), block.Step, block.Kind == transcript.User)
	default:
		notes.Show(v.Text(i))
	}
}
