package source

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"sort"
	"strings"

	"github.com/winnow/winnow/internal/jsonspan"
)

// Splice replaces a span of a source with Text.
type Splice struct {
	jsonspan.Span
	Text string
}

// Insertion is a splice that adds text at offset.
func Insertion(offset int64, text string) Splice {
	return Splice{jsonspan.Span{Start: offset, End: offset}, text}
}

// Sort puts splices in file order and refuses overlapping ones. Insertions at
// one offset keep their order.
func Sort(splices []Splice) error {
	slices.SortStableFunc(splices, func(a, b Splice) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End))
	})
	for i := 1; i < len(splices); i++ {
		if splices[i].Start < splices[i-1].End {
			return fmt.Errorf("two edits overlap at offset %d", splices[i].Start)
		}
	}
	return nil
}

// Spliced returns a view of s with sorted splices applied. It copies nothing.
func (s *Source) Spliced(splices []Splice) *Source {
	grafts := make([]Graft, len(splices))
	for i, splice := range splices {
		grafts[i] = splice.Graft()
	}
	spliced := s.Grafted(grafts)
	spliced.sequential = s.sequential
	return spliced
}

// Graft is a splice whose text need not be in memory: it is a part of From.
type Graft struct {
	jsonspan.Span
	From io.ReaderAt
	Part jsonspan.Span
}

// Graft returns the graft that does what the splice does.
func (s Splice) Graft() Graft {
	return Graft{s.Span, strings.NewReader(s.Text), jsonspan.Span{End: int64(len(s.Text))}}
}

// Grafted is Spliced for grafts.
func (s *Source) Grafted(grafts []Graft) *Source {
	view := &splicedText{pieces: make([]piece, 0, 2*len(grafts)+1)}
	add := func(base io.ReaderAt, from, to int64) {
		if to > from {
			view.pieces = append(view.pieces, piece{view.size, view.size + to - from, base, from})
			view.size += to - from
		}
	}
	at := int64(0)
	for _, graft := range grafts {
		add(s, at, graft.Start)
		add(graft.From, graft.Part.Start, graft.Part.End)
		at = graft.End
	}
	add(s, at, s.size)
	return &Source{Name: s.Name, Encoding: s.Encoding, size: view.size, stream: view, sequential: true}
}

// Excerpt returns a span's text with those of the sorted splices that fall within it applied.
func (s *Source) Excerpt(span jsonspan.Span, splices []Splice) string {
	var out []byte
	first := sort.Search(len(splices), func(i int) bool { return splices[i].Start >= span.Start })
	for _, splice := range splices[first:] {
		if splice.End > span.End {
			break
		}
		out = append(append(out, s.Bytes(jsonspan.Span{Start: span.Start, End: splice.Start})...), splice.Text...)
		span.Start = splice.End
	}
	return string(append(out, s.Bytes(span)...))
}

type splicedText struct {
	pieces []piece
	size   int64
}

// piece fills start to end of the view: with the bytes of base from an offset on.
type piece struct {
	start, end int64
	base       io.ReaderAt
	from       int64
}

func (t *splicedText) ReadAt(buf []byte, offset int64) (n int, err error) {
	first := sort.Search(len(t.pieces), func(i int) bool { return t.pieces[i].end > offset })
	for _, p := range t.pieces[first:] {
		if n == len(buf) {
			break
		}
		skip := offset + int64(n) - p.start
		part := buf[n:min(int64(len(buf)), p.end-offset)]
		if got, err := p.base.ReadAt(part, p.from+skip); got < len(part) {
			return n + got, err
		}
		n += len(part)
	}
	if n < len(buf) {
		return n, io.EOF
	}
	return n, nil
}

// Apply returns a text with sorted splices applied.
func Apply(text []byte, splices ...Splice) string {
	s := FromText("", text)
	return s.Excerpt(s.All(), splices)
}
