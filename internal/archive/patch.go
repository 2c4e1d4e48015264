package archive

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"time"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/source"
)

// A patch is a line with its header, a line with its index, the bytes that each
// hunk puts back, the entries of changes that no hunk holds whole, and last, if the input was
// compressed, that file as it was. It needs no other file. Sizes, offsets and hashes are of text as UTF-8.
//
// Hunks undo an output whose bytes are as they were written. Blocks and changes find the same edits by
// their content, in a history that has been saved again. Version 1 has no changes, steps or format.
const (
	patchVersion = 2
	// longestHeader bounds what is read of a file that has not been verified.
	longestHeader = 8 << 10
)

// header is what it takes to tell whether a patch is for a history.
type header struct {
	Version int    `json:"winnow_patch"`
	Name    string `json:"name"` // the input's base name
	// Origin is a hash of the input's full path. Patches of the first release have none.
	Origin string `json:"origin,omitempty"`
	Input  extent `json:"input"`
	Output extent `json:"output"`
	// Stem is the start of the output that holds all its messages and edits, and that appending leaves as it is.
	Stem        extent             `json:"stem,omitzero"`
	Anchors     []string           `json:"anchors,omitempty"` // a sample of the keys of blocks and changes
	Gap         gap                `json:"gap,omitzero"`
	Encoding    source.Encoding    `json:"encoding,omitempty"`
	Compression source.Compression `json:"compression,omitempty"`
}

// gap tells that a history which has been saved again lacks blocks that the patch removed.
type gap struct {
	Beside  string `json:"beside"`         // the name of a place that stayed
	Removed uint64 `json:"removed,string"` // the hash of a block that went
}

// extent is the first Size bytes of a text.
type extent struct {
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256"`
}

type index struct {
	Hunks   []hunk         `json:"hunks"`
	Blocks  []patchedBlock `json:"blocks,omitempty"`
	Removed map[string]int `json:"removed,omitempty"` // how many blocks of each kind went altogether
	Changes []change       `json:"changes,omitempty"`
	Extra   int64          `json:"extra,omitempty"` // the size of the entries that follow the hunks' bytes
	Format  string         `json:"format,omitempty"`
	// Steps is, for each transcript of the input, the number of its last step. It puts rounds in order, and tells what was added since.
	Steps []int `json:"steps,omitempty"`
}

// change is a run of entries that was edited other than by giving a call or result new content, as when a ledger replaces steps.
type change struct {
	// Keys are of entries that stand side by side in the output. The first Lead and the last Trail of them only mark the place.
	Keys   []string `json:"keys"`
	Lead   int      `json:"lead,omitempty"`
	Trail  int      `json:"trail,omitempty"`
	Ledger bool     `json:"ledger,omitempty"` // one of those entries holds a ledger
	// Input has the offset and the size, in what follows the index, of each entry that stood there.
	Input [][2]int64 `json:"input,omitempty"`
}

func (c change) id() string { return fmt.Sprint(c.Lead, c.Trail, c.Keys) }

// hunk replaces the output from Start to End with the next Size bytes of the patch.
type hunk struct {
	Start int64 `json:"start"`
	End   int64 `json:"end"`
	Size  int64 `json:"size"`
}

// patchedBlock is a block that was given new content.
type patchedBlock struct {
	Key   string `json:"key"`
	Hunks []int  `json:"hunks,omitempty"` // those of its content and of each copy
}

// patch is a patch file. Until it is loaded, only its header has been read.
type patch struct {
	header
	path    string
	written time.Time
	undone  bool
	done    map[string]bool // the keys of the blocks, and the ids of the changes, that were put back one by one

	index
	file         fs.File
	grafts       []source.Graft     // one for each hunk
	hunksOf      map[string][]int   // by a block's key
	changeOf     map[string]*change // by id
	body, packed *io.SectionReader
}

func (p *patch) readHeader(store Store) error {
	file, err := store.Open(p.path)
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // it was only read
	err = json.NewDecoder(io.LimitReader(file, longestHeader)).Decode(&p.header)
	switch {
	case p.Version > patchVersion:
		return fmt.Errorf("%s is a patch of version %d, and this winnow reads version %d; upgrade winnow", p.path, p.Version, patchVersion)
	case err != nil || p.Version < 1:
		return fmt.Errorf("%s is damaged: it does not open as a patch does", p.path)
	}
	return nil
}

// load verifies the patch and reads its index. The file stays open for the grafts.
func (p *patch) load(store Store) (err error) {
	if p.file != nil {
		return nil
	}
	if err := verify(store, p.path); err != nil {
		return err
	}
	if p.file, err = store.Open(p.path); err != nil {
		return err
	}
	content, ok := p.file.(io.ReaderAt)
	info, err := p.file.Stat()
	if !ok || err != nil {
		return fmt.Errorf("%s cannot be read by position", p.path)
	}
	lines := bufio.NewReader(p.file)
	first, _ := lines.ReadBytes('\n') // a short read leaves no valid index
	second, _ := lines.ReadBytes('\n')
	p.body = io.NewSectionReader(content, int64(len(first)+len(second)), info.Size()-int64(len(first)+len(second)))
	sound, at, end := json.Unmarshal(second, &p.index) == nil, int64(0), int64(0)
	for _, h := range p.Hunks {
		sound = sound && end <= h.Start && h.Start <= h.End && h.End <= p.Output.Size && h.Size >= 0 && h.Size <= p.body.Size()-at
		replaced, original := jsonspan.Span{Start: h.Start, End: h.End}, jsonspan.Span{Start: at, End: at + h.Size}
		p.grafts = append(p.grafts, source.Graft{Span: replaced, From: p.body, Part: original})
		at, end = at+h.Size, h.End
	}
	p.hunksOf, p.changeOf, p.done = make(map[string][]int, len(p.Blocks)), map[string]*change{}, map[string]bool{}
	for n, c := range p.Changes {
		p.changeOf[c.id()] = &p.Changes[n]
		sound = sound && len(c.Keys) > 0 && min(c.Lead, c.Trail) >= 0 && c.Lead <= len(c.Keys)-c.Trail
		for _, part := range c.Input {
			sound = sound && min(part[0], part[1]) >= 0 && part[1] <= p.body.Size()-part[0]
		}
	}
	for _, block := range p.Blocks {
		p.hunksOf[block.Key] = block.Hunks
		for _, i := range block.Hunks {
			sound = sound && i >= 0 && i < len(p.Hunks)
		}
	}
	if !sound || p.Extra < 0 || p.Extra > p.body.Size()-at || p.Stem.Size > 0 && p.Stem.Size < end {
		return fmt.Errorf("%s is damaged: its index does not fit it", p.path)
	}
	p.packed = io.NewSectionReader(p.body, at+p.Extra, p.body.Size()-at-p.Extra)
	return nil
}

// read returns a JSON value from the body of a loaded patch, as it is or else without white space.
func (p *patch) read(offset, size int64, compact bool) string {
	content := make([]byte, size)
	_, _ = p.body.ReadAt(content, offset) // load has verified it
	if value, err := jsonspan.Parse(content, 0); err == nil && compact {
		content = value.AppendCompact(nil)
	}
	return string(content)
}

// entries returns those that a change replaced. For a file with one on each line, none holds a line break.
func (p *patch) entries(id string, asLines bool) (entries []string) {
	for _, part := range p.changeOf[id].Input {
		entry := p.read(part[0], part[1], false)
		if asLines && strings.Contains(entry, "\n") {
			entry = p.read(part[0], part[1], true)
		}
		entries = append(entries, entry)
	}
	return entries
}

// contentOfBlock and contentOfChange stand for what a patch puts back, however the JSON is spelled.
func (p *patch) contentOfBlock(key string) string {
	part := p.grafts[p.hunksOf[key][0]].Part
	return p.read(part.Start, int64(part.Len()), true)
}

func (p *patch) contentOfChange(id string) string {
	return textKey("[" + strings.Join(p.entries(id, false), ",") + "]")
}

// writePatch writes the patch whose body is some spans of the input.
func writePatch(w io.Writer, h header, i index, input *source.Source, body []jsonspan.Span) error {
	lines := json.NewEncoder(w)
	if err := lines.Encode(h); err != nil {
		return err
	}
	if err := lines.Encode(i); err != nil {
		return err
	}
	buf := make([]byte, copySize)
	for _, span := range body {
		if err := copyText(w, input, span, buf); err != nil {
			return err
		}
	}
	_, err := w.Write(input.Packed)
	return err
}

const copySize = 128 << 10

func copyText(w io.Writer, text *source.Source, span jsonspan.Span, buf []byte) error {
	size := span.End - span.Start
	n, err := io.CopyBuffer(struct{ io.Writer }{w}, io.NewSectionReader(text, span.Start, size), buf) // hiding ReadFrom has buf used
	if err == nil && n < size {
		return source.ErrChanged
	}
	return err
}
