package compact_test

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/winnow/winnow/compact"
	"github.com/winnow/winnow/internal/dev/seeded"
	"github.com/winnow/winnow/internal/jsonspan"
)

func TestRecallFindsWhatALoopFolded(t *testing.T) {
	history, err := os.ReadFile("../testdata/transcripts/incident.json")
	if err != nil {
		t.Fatal(err)
	}
	archive := compact.ArchiveIn(t.TempDir())
	result, err := compact.Compact(bytes.NewReader(history), compact.Options{Keep: compact.DefaultKeep, Deep: true, Archive: archive})
	var folded bytes.Buffer
	if err != nil || result.Write(&folded) != nil {
		t.Fatal(err)
	}
	found, err := compact.Recall(&folded, "trace=d07a3e5519c8b2f4", compact.RecallOptions{Archive: archive})
	if err != nil || len(found.Matches) == 0 || found.Matches[0].ID != "4.1" || found.Matches[0].Live || !strings.Contains(found.String(), "pay_5Kq82Lm") {
		t.Errorf("got %v, %v", found, err)
	}
}

func TestRecallFindsAnyExactString(t *testing.T) {
	word := rapid.StringOfN(rapid.RuneFrom([]rune("abZ7_.=<İß超时é\u0301й")), 1, 12, -1)
	seeded.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(word, 1, 300).Draw(t, "words")
		at := rapid.IntRange(0, len(words)).Draw(t, "at")
		needle := "Q" + strings.Join(rapid.SliceOfN(word, 1, 4).Draw(t, "needle"), " ")
		text := strings.Join(slices.Insert(words, at, needle), " ")
		found, err := compact.Recall(strings.NewReader(`[{"role":"user","content":`+jsonspan.Quote(text)+"}]"), needle, compact.RecallOptions{MaxTokens: 50})
		if err != nil || len(found.Matches) != 1 || !strings.Contains(found.Matches[0].Text, needle) {
			t.Fatalf("got %v, %v", found, err)
		}
	})
}
