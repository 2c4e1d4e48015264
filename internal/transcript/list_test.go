package transcript_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/winnow/winnow/internal/dev/seeded"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

func TestListEditLeavesTheCommasRight(t *testing.T) {
	const separator = ",\n "
	seeded.Check(t, func(t *rapid.T) {
		edit := transcript.ListEdit{Removed: map[int]bool{}, Added: map[int][]string{}, Separator: separator}
		var before, after []string
		n := rapid.IntRange(1, 6).Draw(t, "entries")
		for i := range n + 1 {
			edit.Added[i] = rapid.SliceOfN(rapid.StringMatching(`"[a-z]"`), 0, 2).Draw(t, "added")
			after = append(after, edit.Added[i]...)
			if i == n {
				break
			}
			start := int64(len("[") + i*len("0"+separator))
			edit.Entries = append(edit.Entries, jsonspan.Span{Start: start, End: start + 1})
			before = append(before, fmt.Sprint(i))
			edit.Removed[i] = rapid.Bool().Draw(t, "removed")
			if !edit.Removed[i] {
				after = append(after, before[i])
			}
		}
		array := func(items []string) string { return "[" + strings.Join(items, separator) + "]" }
		text := source.FromText("test", []byte(array(before)))
		if got := text.Excerpt(jsonspan.Span{End: text.Size()}, edit.Splices()); got != array(after) {
			t.Fatalf("got %q, want %q", got, array(after))
		}
	})
}
