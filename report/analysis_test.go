package report_test

import (
	"bufio"
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/clipperhouse/displaywidth"
	"pgregory.net/rapid"

	"github.com/winnow/winnow/analyze"
	"github.com/winnow/winnow/internal/dev/seeded"
	"github.com/winnow/winnow/report"
)

func renderProfiles(t interface{ Fatal(...any) }, options report.AnalysisOptions, profiles ...*analyze.Profile) string {
	var text strings.Builder
	out, err := report.NewAnalysis(&text, options)
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range profiles {
		if err := out.Add(p); err != nil {
			t.Fatal(err)
		}
	}
	if err := out.Close(); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func drawAwkwardProfile(t *rapid.T) *analyze.Profile {
	pieces := rapid.SampledFrom([]string{
		"a", "words and", " ", "/", "漢字漢字漢字", "👩‍👩‍👧", "e\u0301", "\x1b[31m", "\n", "\t", "::", "##[", "\xff", strings.Repeat("x", 40),
	})
	text := func() string { return strings.Join(rapid.SliceOfN(pieces, 0, 20).Draw(t, "text"), "") }
	size := func() int { return rapid.IntRange(0, 5_000_000).Draw(t, "size") }
	p := &analyze.Profile{
		Source: text(), Model: text(), CountMethod: "estimate", Steps: 2, Requests: []analyze.Request{{InputTokens: size()}, {InputTokens: size()}},
		ByKind:   analyze.Kinds{Tools: size(), ToolResult: size(), Unlogged: size() / 2},
		Findings: []analyze.Finding{{Rule: "stale-result", Message: text(), Fix: "winnow compact " + text()}, {Rule: "cache-break", Message: text(), Fix: text()}},
	}
	p.Tokens = p.ByKind.Tools + p.ByKind.ToolResult + p.ByKind.Unlogged
	for i := range rapid.IntRange(0, 3).Draw(t, "results") {
		r := analyze.Result{Tool: text(), Call: text(), Tokens: size(), Step: size(), Resent: size(), Live: i != 1, Dollars: float64(size()) / 1000}
		p.Results = append(p.Results, r)
		p.ByTool = append(p.ByTool, analyze.Tool{Tool: r.Tool, Tokens: r.Tokens, Dollars: r.Dollars})
	}
	return p
}

func TestTablesFitTheScreenAndHoldOnlyText(t *testing.T) {
	paint, harmful := regexp.MustCompile("\x1b\\[\\d+m"), regexp.MustCompile(`[\x00-\x09\x0b-\x1f]|^ *::|##\[`)
	seeded.Check(t, func(t *rapid.T) {
		profiles := rapid.SliceOfN(rapid.Custom(drawAwkwardProfile), 1, 2).Draw(t, "profiles")
		plain, colored := renderProfiles(t, report.AnalysisOptions{}, profiles...), renderProfiles(t, report.AnalysisOptions{Color: true}, profiles...)
		for line := range strings.Lines(plain) {
			if width := displaywidth.String(line); width > 100 && !strings.HasPrefix(line, "  winnow ") || harmful.MatchString(line) {
				t.Fatalf("%d columns: %q", width, line)
			}
		}
		if colored == plain || strings.Join(strings.Fields(paint.ReplaceAllString(colored, "")), " ") != strings.Join(strings.Fields(plain), " ") {
			t.Fatalf("colour changes the text:\n%s\n%s", plain, colored)
		}
	})
}

func TestATableShowsThreeFindingsAndEachCommandOnce(t *testing.T) {
	p := &analyze.Profile{}
	for i := range 5 {
		p.Findings = append(p.Findings, analyze.Finding{Rule: fmt.Sprint("rule", i), Fix: "winnow fields logs", Advice: "Mend it."})
	}
	if text := renderProfiles(t, report.AnalysisOptions{}, p); strings.Count(text, "Mend it.") != 3 || !strings.Contains(text, "rule3, rule4") {
		t.Error(text)
	}
	if text := renderProfiles(t, report.AnalysisOptions{Top: 20}, p); strings.Count(text, "Mend it.") != 5 || strings.Count(text, "winnow fields") != 1 {
		t.Error(text)
	}
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func TestRowsAreWrittenInWholeLinesThatAPipeKeepsTogether(t *testing.T) {
	rows := 0
	out, err := report.NewAnalysis(bufio.NewWriter(writerFunc(func(p []byte) (int, error) {
		rows += bytes.Count(p, []byte("\n"))
		if len(p) > 4096 || !bytes.HasSuffix(p, []byte("\n")) {
			t.Errorf("a write of %d bytes: %s", len(p), p)
		}
		return len(p), nil
	})), report.AnalysisOptions{Format: "jsonl"})
	if err != nil {
		t.Fatal(err)
	}
	if err := out.Add(&analyze.Profile{Results: make([]analyze.Result, 500)}); err != nil || rows != 500 {
		t.Errorf("%d rows, %v", rows, err)
	}
}
