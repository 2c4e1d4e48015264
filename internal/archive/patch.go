package archive

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"time"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/source"
)

// A patch is a line with its header, a line with its index, the bytes that each
// hunk puts back, and last, if the input was compressed, that file as it was.
// It needs no other file. Sizes, offsets and hashes are of text as UTF-8.
const (
	patchVersion = 1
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
	Anchors     []string           `json:"anchors,omitempty"` // a sample of the blocks' keys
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
}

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

	index
	file    fs.File
	grafts  []source.Graft   // one for each hunk
	hunksOf map[string][]int // by a block's key
	packed  *io.SectionReader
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
	case err != nil || p.Version != patchVersion:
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
	sound, at, end := json.Unmarshal(second, &p.index) == nil, int64(len(first)+len(second)), int64(0)
	for _, h := range p.Hunks {
		sound = sound && end <= h.Start && h.Start <= h.End && h.End <= p.Output.Size && h.Size >= 0 && h.Size <= info.Size()-at
		replaced, original := jsonspan.Span{Start: h.Start, End: h.End}, jsonspan.Span{Start: at, End: at + h.Size}
		p.grafts = append(p.grafts, source.Graft{Span: replaced, From: content, Part: original})
		at, end = at+h.Size, h.End
	}
	p.hunksOf = make(map[string][]int, len(p.Blocks))
	for _, block := range p.Blocks {
		p.hunksOf[block.Key] = block.Hunks
		for _, i := range block.Hunks {
			sound = sound && i >= 0 && i < len(p.Hunks)
		}
	}
	if !sound || p.Stem.Size > 0 && p.Stem.Size < end {
		return fmt.Errorf("%s is damaged: its index does not fit it", p.path)
	}
	p.packed = io.NewSectionReader(content, at, info.Size()-at)
	return nil
}

// contentOf returns what a loaded patch puts back for a block, however the JSON is spelled.
func (p *patch) contentOf(key string) string {
	graft := p.grafts[p.hunksOf[key][0]]
	content := make([]byte, graft.Part.Len())
	_, _ = graft.From.ReadAt(content, graft.Part.Start) // load has verified it
	value, _ := jsonspan.Parse(content, 0)
	return string(value.AppendCompact(nil))
}

// writePatch writes the patch that undoes splices of input.
func writePatch(w io.Writer, h header, i index, input *source.Source, splices []source.Splice) error {
	lines := json.NewEncoder(w)
	if err := lines.Encode(h); err != nil {
		return err
	}
	if err := lines.Encode(i); err != nil {
		return err
	}
	buf := make([]byte, copySize)
	for _, splice := range splices {
		if err := copyText(w, input, splice.Span, buf); err != nil {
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
