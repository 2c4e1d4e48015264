package source

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"sort"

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
	view := &splicedText{base: s}
	add := func(p piece, length int64) {
		if length > 0 {
			p.start, p.end = view.size, view.size+length
			view.pieces, view.size = append(view.pieces, p), p.end
		}
	}
	at := int64(0)
	for _, splice := range splices {
		add(piece{from: at}, splice.Start-at)
		add(piece{text: splice.Text}, int64(len(splice.Text)))
		at = splice.End
	}
	add(piece{from: at}, s.size-at)
	return &Source{Name: s.Name, Encoding: s.Encoding, size: view.size, stream: view}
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
	base   *Source
	pieces []piece
	size   int64
}

// piece fills start to end of the view: with text, or else from the base.
type piece struct {
	start, end int64
	text       string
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
		if p.text != "" {
			copy(part, p.text[skip:])
		} else if got, err := t.base.ReadAt(part, p.from+skip); got < len(part) {
			return n + got, err
		}
		n += len(part)
	}
	if n < len(buf) {
		return n, io.EOF
	}
	return n, nil
}
