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
	openings    []uint64         // by transcript
	hashes      []uint64         // of every block, sorted
	lastPlace   string           // the name of the last call or result, or ""
	messagesEnd int64
}

// NewOutline starts the outline of what some plans give.
func NewOutline(plans []transcript.Plan) *Outline {
	o := &Outline{textKeys: make([]map[int]string, len(plans))}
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
	var last place
	for _, t := range output.Transcripts {
		opening := openingOf(t)
		o.openings, o.hashes = append(o.openings, opening), slices.Grow(o.hashes, len(t.Blocks))
		for i := range t.Blocks {
			o.hashes = append(o.hashes, t.Blocks[i].Hash)
			if p, has := placeOf(&t.Blocks[i], opening); has {
				last = p
			}
		}
		for _, message := range t.Messages {
			o.messagesEnd = max(o.messagesEnd, message.Span.End)
		}
	}
	slices.Sort(o.hashes)
	if last != (place{}) {
		o.lastPlace = numbered(last, output, o.openings).name()
	}
}

// numbered gives the last place of a file its ordinal, without the memory that counting all of them takes.
func numbered(last place, file *format.File, openings []uint64) place {
	ordinal := 0
	for n, t := range file.Transcripts {
		for i := range t.Blocks {
			if p, _ := placeOf(&t.Blocks[i], openings[n]); p == last {
				ordinal++
			}
		}
	}
	last.ordinal = ordinal
	return last
}

func (o *Outline) holds(hash uint64) bool {
	_, found := slices.BinarySearch(o.hashes, hash)
	return found
}
