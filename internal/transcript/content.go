package transcript

import (
	"bytes"
	"sync"
	"unsafe"

	"github.com/winnow/winnow/internal/collector"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
)

// hugeBlock is the size from which copies of a block are made faster than the collector frees the last ones.
const hugeBlock = 32 << 20

// Shape is one way that a format stores content in JSON.
type Shape interface {
	// Decode adds what the model reads of body to c. Only c.Shown may share body's memory.
	Decode(body jsonspan.Value, c *Content)
	// Encode returns the JSON to put in body's place. Decoding it must give the new text.
	Encode(body jsonspan.Value, with Rewrite) string
}

// SharedShape is a shape of part of a body, whose rest is the block beside it.
type SharedShape interface {
	Shape
	// Without returns the JSON of the body with only that rest.
	Without(body jsonspan.Value) string
}

// Content is what a block holds.
type Content struct {
	Text []byte
	// Frame is a client's wording around Text. It outlasts a rewrite and counts as framing.
	Frame []byte
	// Shown is what the model reads, where Text is only the telling part of it. A rewrite replaces it all.
	Shown      []byte
	Media      []model.Media
	Encrypted  int  // bytes of signatures and encrypted text, which stand for text that the model reads
	LoadsTools bool // tools are available only for as long as it is in the history
	Fixed      bool // it holds something that cannot be replaced or stand beside a placeholder
}

// reset empties c, and keeps its memory.
func (c *Content) reset() { *c = Content{Text: c.Text[:0], Frame: c.Frame[:0], Media: c.Media[:0]} }

// shown is the text that is counted.
func (c *Content) shown() []byte {
	if c.Shown != nil {
		return c.Shown
	}
	return c.Text
}

// Break ends the text so far with a line feed, ready for another part.
func (c *Content) Break() {
	if len(c.Text) > 0 {
		c.Text = append(c.Text, '\n')
	}
}

// Rewrite is new content for a block.
type Rewrite struct {
	Text      string // for a call, its arguments as a JSON object
	KeepMedia bool
}

// Content reads a block's content again. A failure is left in t.Source.Err.
func (t *Transcript) Content(block int) Content {
	b := &t.Blocks[block]
	if b.Body.Len() > hugeBlock {
		collector.Collect()
	}
	var c Content
	t.Source.LendValue(b.Body, func(body jsonspan.Value) {
		b.Shape.Decode(body, &c)
		c.Shown = bytes.Clone(c.Shown)
	})
	return c
}

var spareContent = sync.Pool{New: func() any { return new(Content) }}

// release leaves c for reuse, unless that would keep much memory.
func (c *Content) release() {
	if c.reset(); cap(c.Text) <= longestBatched {
		spareContent.Put(c)
	}
}

// LendText is Text for a caller that keeps no part of it, and so needs no new memory for it.
func (t *Transcript) LendText(block int, use func(text string)) {
	b := &t.Blocks[block]
	if b.Body.Len() > longestBatched {
		use(t.Text(block))
		return
	}
	c := spareContent.Get().(*Content)
	defer c.release()
	t.Source.LendValue(b.Body, func(body jsonspan.Value) { b.Shape.Decode(body, c) })
	use(view(c.Text))
}

// Text reads a block's text again. A call's text is its arguments.
func (t *Transcript) Text(block int) string { return view(t.Content(block).Text) }

// view is text as a string without a copy, for as long as text is not changed.
func view(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }
