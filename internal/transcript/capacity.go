package transcript

import (
	"sync"

	"github.com/winnow/winnow/internal/source"
)

// overLimit is what a Builder panics with, since readers have no errors to return and must not go on.
type overLimit struct{ err error }

// RecoverLimit sets *err if a history had too many messages or blocks. Defer it around the use of Builders.
func RecoverLimit(err *error) {
	switch cause := recover().(type) {
	case nil:
	case overLimit:
		*err = cause.err
	default:
		panic(cause)
	}
}

func (b *Builder) checkLimit(count, line int, parts string) {
	if limit := b.Source.MaxParts(); count > limit {
		panic(overLimit{source.TooMany(line, limit, parts)})
	}
}

// ExpectTimes makes room for so many times what has been read. A long list that grows a little at a time is copied
// over and over, and its last copy doubles the memory for it.
func (b *Builder) ExpectTimes(factor float64) {
	limit := b.Source.MaxParts()
	b.Messages, b.Blocks, b.Steps = withRoom(b.Messages, factor, limit), withRoom(b.Blocks, factor, limit), withRoom(b.Steps, factor, limit)
}

func withRoom[T any](list []T, factor float64, limit int) []T {
	const spare = 1.06
	if expected := min(float64(len(list))*factor, float64(limit)); int(expected) > cap(list) {
		return append(make([]T, 0, int(expected*spare)), list...)
	}
	return list
}

// lists is the memory of a transcript that is no longer used. In a folder of logs, fresh memory costs as much as parsing.
type lists struct {
	messages []Message
	blocks   []Block
	steps    []Step
}

var spareLists sync.Pool

// Release leaves a transcript's memory for the next one to be read. Nothing may use the transcript afterwards.
func (t *Transcript) Release() {
	const mostBlocks = 50_000
	if cap(t.Blocks) <= mostBlocks {
		spareLists.Put(&lists{t.Messages[:0], t.Blocks[:0], t.Steps[:0]})
	}
	t.Messages, t.Blocks, t.Steps = nil, nil, nil
}

func (t *Transcript) takeSpareLists() {
	if spare, ok := spareLists.Get().(*lists); ok {
		t.Messages, t.Blocks, t.Steps = spare.messages, spare.blocks, spare.steps
	}
}
