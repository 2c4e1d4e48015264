package archive

import (
	"fmt"
	"io"

	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

// Restored is a history with as many edits undone as the archives allow.
type Restored struct {
	Text *source.Source
	// Packed is the compressed file whose text is Text, where that is known.
	Packed      *io.SectionReader
	Compression source.Compression // of Packed

	Rounds int  // the runs of compaction that were undone in full
	Blocks int  // the calls and results that were put back one by one
	Exact  bool // Text is, byte for byte, the input of one of those runs

	Missing  []string // what could not be put back
	Warnings []string
}

// restorer undoes the latest edits first. Each way of doing so reports whether it changed the text.
type restorer struct {
	*Catalog
	Restored
	options format.Options
	done    map[string]bool // the keys of the blocks that were put back
	partial []*patch        // those that fit only in part
	origin  string          // of the file
	// unpatched says that a block was put back from the file that its placeholder names, since no patch had it.
	unpatched bool
}

func (c *Catalog) newRestorer(text *source.Source, options format.Options) (*restorer, error) {
	options.Count, options.Counter = transcript.Chars4, nil // the quickest, since no count is used
	r := &restorer{Catalog: c, Restored: Restored{Text: text}, options: options, done: map[string]bool{}, origin: originOf(options.Name)}
	return r, c.add(c.store.Folder())
}

// Restore undoes every run of compaction that text has been through.
func (c *Catalog) Restore(text *source.Source, options format.Options) (*Restored, error) {
	r, err := c.newRestorer(text, options)
	var file *format.File
	for changed := true; changed && err == nil; {
		if changed, err = r.undoRound(); changed || err != nil {
			continue
		}
		if file, err = format.Read(r.Text, r.options); err != nil {
			if r.Exact { // it was read with options that are not given now
				return &r.Restored, nil
			}
			break
		}
		if changed = r.addPointedAt(file); !changed {
			changed, err = r.undoBlocks(file)
		}
	}
	if err != nil {
		return nil, err
	}
	r.listMissing(file)
	return &r.Restored, nil
}

// undoRound applies the patch whose output is the text or, failing that, is what the text grew from by appending.
func (r *restorer) undoRound() (bool, error) {
	sizes := []int64{r.Text.Size()}
	for _, p := range r.patches {
		sizes = append(sizes, p.Stem.Size)
	}
	extents, err := measure(r.Text, sizes...)
	if err != nil {
		return false, err
	}
	found, err := r.forOutput(extents[r.Text.Size()])
	if err != nil {
		return false, err
	}
	exact := len(found) > 0
	if !exact {
		found = r.longestStems(extents)
	}
	if len(found) == 0 {
		return false, nil
	}
	p, err := r.choose(found, func(p *patch) string { return p.Input.SHA256 })
	if err != nil {
		return false, err
	}
	return true, r.apply(p, exact)
}

func (r *restorer) longestStems(extents map[int64]extent) (found []*patch) {
	for _, p := range r.patches {
		switch {
		case p.undone || p.Stem.Size == 0 || extents[p.Stem.Size] != p.Stem:
		case len(found) == 0 || p.Stem.Size > found[0].Stem.Size:
			found = []*patch{p}
		case p.Stem.Size == found[0].Stem.Size:
			found = append(found, p)
		}
	}
	return found
}

func (r *restorer) apply(p *patch, exact bool) error {
	if err := p.load(r.store); err != nil {
		return err
	}
	if exact && p.Output.Size != r.Text.Size() {
		return fmt.Errorf("%s is damaged: it is not for the output that it is named for", p.path)
	}
	p.undone = true
	compacted := r.Text
	r.setText(compacted.Grafted(p.grafts))
	r.Rounds++
	if !exact {
		if splices := format.Reattach(compacted, r.Text, p.Input.Size-(p.Output.Size-p.Stem.Size)); len(splices) > 0 {
			r.setText(r.Text.Spliced(splices))
		}
		return compacted.Err()
	}
	extents, err := measure(r.Text, r.Text.Size())
	if err != nil {
		return err
	}
	if extents[r.Text.Size()] != p.Input {
		return fmt.Errorf("%s is damaged: it does not give the input that it was made from", p.path)
	}
	r.Exact, r.Text.Encoding = true, p.Encoding
	if p.Compression != source.Uncompressed {
		r.Packed, r.Compression = p.packed, p.Compression
	}
	return nil
}

func (r *restorer) setText(text *source.Source) {
	r.Text, r.Exact, r.Packed, r.Compression = text, false, nil, source.Uncompressed
}
