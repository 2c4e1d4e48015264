package analyze_test

import (
	"math"
	"testing"

	"github.com/winnow/winnow/analyze"
)

func TestGateWithNothingToJudgeDoesNotPass(t *testing.T) {
	gate, err := analyze.NewGate(analyze.GateOptions{})
	if err != nil {
		t.Fatal(err)
	}
	if level := gate.Outcome().Level; level != analyze.Unjudged {
		t.Errorf("the level is %s", level)
	}
}

func TestGateRefusesLimitsThatCannotApply(t *testing.T) {
	for _, limit := range []analyze.Limit{{}, {Name: "max-token"}, {Name: "max-tokens", Max: math.NaN()}, {Name: "stale-result", Tool: "Read"}} {
		if _, err := analyze.NewGate(analyze.GateOptions{Limits: []analyze.Limit{limit}}); err == nil {
			t.Errorf("%#v was accepted", limit)
		}
	}
}

func TestGateMatchesPaths(t *testing.T) {
	for _, c := range []struct {
		glob, dir, path string
		fits            bool
	}{
		{"*.json", "", "logs/a.json", true},
		{"logs", "", "ci/logs/a.json", true},
		{"./logs", "", "ci/logs/a.json", false},
		{"logs/", "", "logs/deep/a.json", true},
		{"logs", "", "logs2/a.json", false},
		{"logs/*.json", "", "logs/deep/a.json", false},
		{"logs/**/*.json", "", "./logs/deep/a.json", true},
		{"logs/*.json", "ci", "ci/logs/a.json", true},
		{"logs/*.json", "ci", "logs/a.json", true},
		{"*.json", "", "../elsewhere/a.json", true},
	} {
		gate, err := analyze.NewGate(analyze.GateOptions{Limits: []analyze.Limit{{Name: "max-tokens", Max: 1, Path: c.glob, Dir: c.dir}}})
		if err != nil {
			t.Fatal(err)
		}
		gate.Judge(&analyze.File{Profiles: []*analyze.Profile{{Path: c.path, Tokens: 2, PeakTokens: 2}}})
		if fits := gate.Outcome().Level == analyze.Failed; fits != c.fits {
			t.Errorf("%+v: fits is %v", c, fits)
		}
	}
}
