package retention

import (
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/winnow/winnow/internal/digest"
	"github.com/winnow/winnow/internal/transcript"
)

func TestNeededValuesAndWhatKeepsThem(t *testing.T) {
	result := "7\tcall keptName now\nloneName\nsee shownAgain and userName and unusedName"
	session := &Session{Entries: []Entry{
		{Kind: transcript.User, Text: "fix userName"},
		{Kind: transcript.ToolUse},
		{Kind: transcript.ToolResult, Text: result},
		{Kind: transcript.ToolUse},
		{Kind: transcript.ToolResult, Text: "shownAgain"},
		{Kind: transcript.ToolUse, Text: "keptName loneName shownAgain userName newName"},
	}}
	cut := session.Cuts(Rule{Shares: []float64{0}})[0]
	if got := slices.Sorted(maps.Keys(cut.Needed)); !slices.Equal(got, []string{"keptName", "loneName"}) {
		t.Fatalf("needed %v", got)
	}
	for text, want := range map[string]int{result: 2, "…keptName now": 1, "keptName loneName": 1, "7 keptName": 0, "loneName": 1} {
		if got := cut.KeptIn([]string{result}, []string{text}); len(got) != want {
			t.Errorf("%q keeps %v, want %d values", text, got, want)
		}
	}
}

// TestFitFindsKnownOdds draws needed values under known weights, which differ by owner.
func TestFitFindsKnownOdds(t *testing.T) {
	random, training := rand.New(rand.NewPCG(1, 0)), &Training{}
	for owner, logOdds := range []float64{1.5, -1} {
		e := example{owner: string(rune('a' + owner)), importance: 1}
		for i := range 20_000 {
			features := digest.Features{1, float32(random.IntN(2)), random.Float32()}
			if random.Float64() < 0.1*math.Exp(logOdds*float64(features[1])) {
				e.needed = append(e.needed, i)
			}
			e.candidates = append(e.candidates, features)
		}
		training.examples = append(training.examples, e)
	}
	for without, want := range map[string]float64{"b": 1.5, "a": -1} {
		got, err := training.Fit(without)
		if err != nil || math.Abs(float64(got[1])-want) > 0.15 || math.Abs(float64(got[2])) > 0.2 {
			t.Errorf("without %s: weights %v, error %v; want %v and 0", without, got[1:3], err, want)
		}
	}
}

func TestScoresASession(t *testing.T) {
	corpus := t.TempDir()
	if err := os.CopyFS(filepath.Join(corpus, "samples", "winnow__testdata"), os.DirFS("../../../testdata/transcripts")); err != nil {
		t.Fatal(err)
	}
	sessions, err := ReadCorpus(corpus)
	if err != nil {
		t.Fatal(err)
	}
	var total Score
	for _, s := range sessions {
		for _, cut := range s.Cuts(RuleFor(s.Kind)) {
			score, err := cut.ScoreResults(0.2, 0)
			if err != nil {
				t.Fatal(err)
			}
			total.Add(score)
		}
	}
	if total.Kept <= total.KeptByNewest || total.Kept > total.Needed || total.After > total.Before/4 {
		t.Errorf("digests should beat the newest results in a fifth of the room: %+v", total)
	}
}
