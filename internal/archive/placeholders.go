package archive

import (
	"errors"
	"fmt"
	"strings"

	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

// fromOriginals puts back the results that placeholders name, and sets Missing to the placeholders that stay.
func (r *restorer) fromOriginals(h *history) (grafts []source.Graft) {
	r.Missing = nil
	for _, b := range h.placed {
		block, m := &b.t.Blocks[b.block], placeholderOf(b.t, b.block)
		if !block.Marked || strings.HasSuffix(m.Tool, ByHook) {
			continue
		}
		original, err := r.originalAt(m.Original)
		if err == nil && r.unpatched[b.key()] {
			err = errors.New("its place cannot take the original")
		}
		if err != nil {
			r.Missing = append(r.Missing, fmt.Sprintf("line %d: the result of %s %s: %v", block.Line, block.Tool, block.ID, err))
			continue
		}
		for i, body := range b.t.Bodies(b.block) {
			text := string(original.Data)
			if i > 0 || !original.JSON {
				text = body.Shape.Encode(b.t.Source.Value(body.Body), transcript.Rewrite{Text: string(original.Content(block.Shape).Text)})
			}
			grafts = append(grafts, source.Splice{Span: body.Body, Text: text}.Graft())
		}
		r.unpatched[b.key()] = true
		r.Blocks++
	}
	return grafts
}

func (c *Catalog) originalAt(path string) (Original, error) {
	if path == "" {
		return Original{}, fmt.Errorf("it names no original, and %s has no patch for it", strings.Join(c.folders, " or "))
	}
	return readOriginal(c.store, c.folders, path)
}

// Content returns what the original holds, given the shape of its block.
func (o Original) Content(shape transcript.Shape) (c transcript.Content) {
	if !o.JSON {
		return transcript.Content{Text: o.Data}
	}
	body, _ := jsonspan.Parse(o.Data, 0) // missing, so empty, if it is not JSON
	shape.Decode(body, &c)
	return c
}

// Original returns what a block of one of a file's transcripts held before it was edited.
// It is what the block holds now if that is not a placeholder and no patch knows better.
func (c *Catalog) Original(file *format.File, options format.Options, n, block int) (transcript.Content, error) {
	t := file.Transcripts[n]
	r, err := c.newRestorer(file.Source, options)
	if err != nil {
		return transcript.Content{}, err
	}
	r.onlyBlocks = true
	c.addPointedAt(file)
	for {
		original, missing := c.originalAt(placeholderOf(t, block).Original)
		if missing == nil {
			return original.Content(t.Blocks[block].Shape), nil
		}
		changed := false
		if len(c.patches) > 0 {
			if changed, err = r.undoByContent(file); err != nil {
				return transcript.Content{}, err
			}
		}
		switch {
		case !changed && t.Blocks[block].Marked:
			return transcript.Content{}, missing
		case !changed:
			return t.Content(block), t.Source.Err()
		}
		if file, err = format.Read(r.Text, r.options); err != nil {
			return transcript.Content{}, err
		}
		if n >= len(file.Transcripts) || len(file.Transcripts[n].Blocks) != len(t.Blocks) {
			return transcript.Content{}, errors.New("the archive does not fit this history")
		}
		t = file.Transcripts[n]
	}
}
