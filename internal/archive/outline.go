package archive

import (
	"slices"

	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/transcript"
)

// Outline is what a patch needs to know of an output, so that a long history's new
// texts and blocks need not be in memory together with those of the input.
type Outline struct {
	textKeys    []map[int]string // by transcript, of the new text of each block that is rewritten
	names       map[int64]name   // of each call and result, by where its content starts
	last        name             // of the last of them
	hashes      []uint64         // of every block, sorted
	messagesEnd int64
}

// name is the name of a place, in less memory than a string takes.
type name [nameDigits]byte

// NewOutline starts the outline of what some plans give.
func NewOutline(plans []transcript.Plan) *Outline {
	o := &Outline{textKeys: make([]map[int]string, len(plans)), names: map[int64]name{}}
	for n, plan := range plans {
		o.textKeys[n] = make(map[int]string, len(plan.Rewrites))
		for block, rewrite := range plan.Rewrites {
			o.textKeys[n][block] = textKey(rewrite.Text)
		}
	}
	return o
}

// Complete adds the output, once that has been read.
func (o *Outline) Complete(output *format.File) {
	seen := places{}
	for _, t := range output.Transcripts {
		o.hashes = slices.Grow(o.hashes, len(t.Blocks))
		for i := range t.Blocks {
			o.hashes = append(o.hashes, t.Blocks[i].Hash)
		}
		for block, at := range seen.of(t) {
			copy(o.last[:], at.name())
			o.names[t.Blocks[block].Body.Start] = o.last
		}
		for _, message := range t.Messages {
			o.messagesEnd = max(o.messagesEnd, message.Span.End)
		}
	}
	slices.Sort(o.hashes)
}

func (o *Outline) holds(hash uint64) bool {
	_, found := slices.BinarySearch(o.hashes, hash)
	return found
}
