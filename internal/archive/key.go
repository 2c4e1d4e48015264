package archive

import (
	"encoding/json"
	"fmt"
	"iter"

	"github.com/winnow/winnow/internal/transcript"
)

// place names a call or result in a way that outlasts a history's growing or
// being written out again, and that tells it from those of other histories.
type place struct {
	opening  uint64 // the hash of the user's first words
	kind     transcript.Kind
	id, tool string
	ordinal  int // among the blocks of the file that agree in all of the above
}

func (p place) name() string {
	return digest(fmt.Appendf(nil, "%x %s %q %q %d", p.opening, p.kind, p.id, p.tool, p.ordinal))
}

// key is the place's name together with the text that stands there.
func (p place) key(text string) string {
	var value any
	if text != "" && (text[0] == '{' || text[0] == '[') && json.Unmarshal([]byte(text), &value) == nil {
		sorted, _ := json.Marshal(value) // a program that loads and saves a history may reorder keys
		text = string(sorted)
	}
	return p.name() + digest([]byte(text))
}

// places counts the places of one file, a transcript after the other.
type places map[place]int

// of iterates over the calls and results of t that are not removed. Opening is from the transcript that they are or will be in.
func (seen places) of(t *transcript.Transcript, opening uint64, removed map[int]bool) iter.Seq2[int, place] {
	return func(yield func(int, place) bool) {
		for i := range t.Blocks {
			b := &t.Blocks[i]
			if b.Kind != transcript.ToolUse && b.Kind != transcript.ToolResult || removed[i] {
				continue
			}
			p := place{opening: opening, kind: b.Kind, id: b.ID, tool: b.Tool}
			seen[p]++
			p.ordinal = seen[p]
			if !yield(i, p) {
				return
			}
		}
	}
}

func openingOf(t *transcript.Transcript) uint64 {
	for i := range t.Blocks {
		if b := &t.Blocks[i]; b.Kind == transcript.User && b.MediaTokens == 0 {
			return b.Hash
		}
	}
	return 0
}
