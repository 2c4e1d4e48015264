package source_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/winnow/winnow/internal/dev/seeded"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/source"
)

func TestSplicedViewReadsAsTheEditedText(t *testing.T) {
	word := rapid.StringMatching(`[a-z]{0,4}`)
	seeded.Check(t, func(t *rapid.T) {
		var before, after string
		var splices []source.Splice
		for range rapid.IntRange(0, 6).Draw(t, "edits") {
			kept, cut, added := word.Draw(t, "kept"), word.Draw(t, "cut"), strings.ToUpper(word.Draw(t, "added"))
			start := int64(len(before + kept))
			splices = append(splices, source.Splice{Span: jsonspan.Span{Start: start, End: start + int64(len(cut))}, Text: added})
			before += kept + cut
			after += kept + added
		}
		tail := word.Draw(t, "tail")
		original, want := source.FromText("test", []byte(before+tail)), after+tail

		if got := original.Excerpt(jsonspan.Span{End: original.Size()}, splices); got != want {
			t.Fatalf("the excerpt is %q, want %q", got, want)
		}
		view := original.Spliced(splices)
		var written strings.Builder
		if err := view.Write(&written); err != nil || written.String() != want {
			t.Fatalf("wrote %q, %v; want %q", written.String(), err, want)
		}
		start := rapid.IntRange(0, len(want)).Draw(t, "start")
		end := rapid.IntRange(start, len(want)).Draw(t, "end")
		if got := string(view.Bytes(jsonspan.Span{Start: int64(start), End: int64(end)})); got != want[start:end] {
			t.Fatalf("read %q, want %q", got, want[start:end])
		}
	})
}

func TestSortKeepsInsertionsInOrderAndRefusesOverlaps(t *testing.T) {
	replacement := source.Splice{Span: jsonspan.Span{Start: 2, End: 5}}
	first, second := source.Insertion(2, "b"), source.Insertion(2, "a")
	splices := []source.Splice{replacement, first, second}
	if err := source.Sort(splices); err != nil || !slices.Equal(splices, []source.Splice{first, second, replacement}) {
		t.Errorf("got %v, %v", splices, err)
	}
	if source.Sort([]source.Splice{source.Insertion(3, "x"), replacement}) == nil {
		t.Error("an insertion inside a replacement was accepted")
	}
}
