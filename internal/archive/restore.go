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
	Blocks int  // the calls, results and runs of entries that were put back one by one
	Exact  bool // Text is, byte for byte, the input of one of those runs

	Missing  []string // what could not be put back
	Warnings []string
	// Foreign is the name of another file whose patch was used, where nothing in the history shows that it is this one's too.
	Foreign string

	file *format.File // read from Text
	// oldest is the last patch that was used, and so the first that was made. Where its bytes fitted, appendedAt is where its input ends in Text.
	oldest     *patch
	appendedAt int64
}

// restorer undoes the latest edits first. Each way of doing so reports whether it changed the text.
type restorer struct {
	*Catalog
	Restored
	options format.Options
	partial []*patch // those that were found by content
	origin  string   // of the file
	// unpatched has the keys of the blocks that were put back from the files that their placeholders name, since no patch had them.
	unpatched  map[string]bool
	onlyBlocks bool // no entry is added or removed
}

func (c *Catalog) newRestorer(text *source.Source, options format.Options) (*restorer, error) {
	options.Count, options.Counter = transcript.Chars4, nil // the quickest, since no count is used
	r := &restorer{Catalog: c, Restored: Restored{Text: text}, options: options, unpatched: map[string]bool{}, origin: originOf(options.Name)}
	return r, c.add(c.store.Folder())
}

// Restore undoes every run of compaction that text has been through.
func (c *Catalog) Restore(text *source.Source, options format.Options) (*Restored, error) {
	r, err := c.newRestorer(text, options)
	for changed := true; changed && err == nil; {
		if changed, err = r.undoRound(); changed || err != nil {
			continue
		}
		if r.file, err = format.Read(r.Text, r.options); err != nil {
			if r.Exact { // it was read with options that are not given now
				return &r.Restored, nil
			}
			break
		}
		if changed = r.addPointedAt(r.file); !changed {
			changed, err = r.undoByContent(r.file)
		}
		if !changed && err == nil {
			changed, err = r.undoMerged(r.file)
		}
	}
	if err == nil && r.Blocks > 0 {
		err = r.putBackUsage(r.options)
	}
	if err != nil {
		return nil, err
	}
	if r.Foreign != "" && r.identifiesItself(text) {
		r.Foreign = ""
	}
	r.listMissing(r.file)
	return &r.Restored, nil
}

// putBackUsage undoes what winnow has made of a log's recorded usage.
func (r *Restored) putBackUsage(options format.Options) (err error) {
	var splices []source.Splice
	for _, t := range r.file.Transcripts {
		splices = append(splices, format.RecordedUsage(t)...)
	}
	if err = source.Sort(splices); err == nil && len(splices) > 0 {
		r.setText(r.Text.Spliced(splices))
		r.file, err = format.Read(r.Text, options)
	}
	return err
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
	r.use(p)
	r.Rounds++
	if !exact {
		r.appendedAt = p.Input.Size - (p.Output.Size - p.Stem.Size)
		return r.graft(p.grafts, p.Stem.Size)
	}
	r.setText(r.Text.Grafted(p.grafts))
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

// graft undoes edits in a text that may have grown from an offset on, and keeps a log's new records on its chain.
func (r *restorer) graft(grafts []source.Graft, grownFrom int64) error {
	compacted := r.Text
	r.setText(compacted.Grafted(grafts))
	if splices := format.Reattach(compacted, r.Text, grownFrom+r.Text.Size()-compacted.Size()); len(splices) > 0 {
		r.setText(r.Text.Spliced(splices))
	}
	return compacted.Err()
}

// longestCopied is the size up to which a text is copied after each round. A view of a view of a view is slow to read.
const longestCopied = 16 << 20

func (r *Restored) setText(text *source.Source) {
	if view := text; view.Size() <= longestCopied {
		if data := view.Bytes(view.All()); view.Err() == nil { // or else the error comes again at the next reading
			text = source.FromText(view.Name, data)
			text.Encoding = view.Encoding
		}
	}
	r.Text, r.Exact, r.Packed, r.Compression = text, false, nil, source.Uncompressed
}
