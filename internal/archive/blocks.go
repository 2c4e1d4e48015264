package archive

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

// placedBlock is a call or result of the file that is being restored.
type placedBlock struct {
	t     *transcript.Transcript
	block int
	at    place
}

// key reads the block's text, so it is asked only of a block in a place that matters.
func (b placedBlock) key() string { return b.at.key(b.t.Text(b.block)) }

func placesOf(file *format.File) (blocks []placedBlock) {
	seen := places{}
	for _, t := range file.Transcripts {
		if t.Source != file.Source { // a trace, whose blocks do not stand in the file as they are
			continue
		}
		for block, at := range seen.of(t, openingOf(t), nil) {
			blocks = append(blocks, placedBlock{t, block, at})
		}
	}
	return blocks
}

// undoBlocks puts back the content of single blocks, for a history that no
// patch fits whole: from patches, or else from the files that placeholders name.
func (r *restorer) undoBlocks(file *format.File) (bool, error) {
	blocks := placesOf(file)
	grafts, err := r.fromPatches(blocks)
	if err == nil && len(grafts) == 0 {
		grafts = r.fromOriginals(blocks)
	}
	if err = cmp.Or(err, file.Source.Err()); err != nil || len(grafts) == 0 {
		return false, err
	}
	for _, t := range file.Transcripts {
		for _, splice := range format.RecordedUsage(t) {
			grafts = append(grafts, splice.Graft())
		}
	}
	slices.SortFunc(grafts, func(a, b source.Graft) int { return cmp.Compare(a.Start, b.Start) })
	r.setText(r.Text.Grafted(grafts))
	return true, nil
}

func (r *restorer) fromPatches(blocks []placedBlock) (grafts []source.Graft, err error) {
	byPlace := make(map[string]placedBlock, len(blocks))
	for _, b := range blocks {
		byPlace[b.at.name()] = b
	}
	isOpen := func(key string) bool {
		b, found := byPlace[key[:min(len(key), nameDigits)]]
		return found && !r.done[key] && b.key() == key
	}
	var keys []string
	offers := map[string][]*patch{}
	for _, p := range r.patches {
		if p.undone || !slices.ContainsFunc(p.Anchors, isOpen) {
			continue
		}
		if err := p.load(r.store); err != nil {
			return nil, err
		}
		for _, patched := range p.Blocks {
			if !isOpen(patched.Key) {
				continue
			}
			if b := byPlace[patched.Key[:nameDigits]]; len(p.hunksOf[patched.Key]) == len(b.t.Bodies(b.block)) {
				keys, offers[patched.Key] = append(keys, patched.Key), append(offers[patched.Key], p)
			}
		}
	}
	for _, key := range keys {
		if r.done[key] {
			continue
		}
		p, err := r.choose(offers[key], func(p *patch) string { return p.contentOf(key) })
		if err != nil {
			return nil, err
		}
		b := byPlace[key[:nameDigits]]
		for i, body := range b.t.Bodies(b.block) {
			graft := p.grafts[p.hunksOf[key][i]]
			graft.Span = body.Body
			grafts = append(grafts, graft)
		}
		r.restored(key)
		if !slices.Contains(r.partial, p) {
			r.partial = append(r.partial, p)
		}
	}
	return grafts, nil
}

func (r *restorer) restored(key string) {
	r.done[key] = true
	r.Blocks++
}

// fromOriginals also sets Missing to the placeholders that stay.
func (r *restorer) fromOriginals(blocks []placedBlock) (grafts []source.Graft) {
	r.Missing = nil
	for _, b := range blocks {
		block, m := &b.t.Blocks[b.block], placeholderOf(b.t, b.block)
		if !block.Marked || strings.HasSuffix(m.Tool, ByHook) {
			continue
		}
		original, err := r.originalAt(m.Original)
		if err == nil && r.done[b.key()] {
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
		r.restored(b.key())
		r.unpatched = true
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
	c.addPointedAt(file)
	for {
		original, missing := c.originalAt(placeholderOf(t, block).Original)
		if missing == nil {
			return original.Content(t.Blocks[block].Shape), nil
		}
		changed := false
		if len(c.patches) > 0 {
			if changed, err = r.undoBlocks(file); err != nil {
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
