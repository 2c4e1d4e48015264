package report

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/winnow/winnow/analyze"
	"github.com/winnow/winnow/internal/display"
)

// GateOptions say how to render a gate's outcome. The zero value is a plain table.
type GateOptions struct {
	Format  string // one of GateFormats
	Color   bool
	Version string // of the tool, for SARIF
}

// GateFormats names the formats of WriteGate, the default first.
func GateFormats() []string { return []string{"table", "json", "markdown", "github", "sarif", "junit"} }

// WriteGate renders a gate's outcome.
func WriteGate(w io.Writer, outcome analyze.Outcome, options GateOptions) error {
	switch options.Format {
	case "table", "":
		return writePage(w, gateTable(outcome, options.Color))
	case "json":
		return writeJSON(w, struct {
			Schema int  `json:"schema"`
			Passed bool `json:"passed"`
			analyze.Outcome
		}{schemaVersion, outcome.Level.Compare(analyze.Failed) < 0, outcome})
	case "markdown":
		return writePage(w, gateMarkdown(outcome))
	case "github":
		return writeAnnotations(w, outcome)
	case "sarif":
		return writeJSON(w, gateSARIF(outcome, options.Version))
	case "junit":
		return writeJUnit(w, outcome)
	}
	return display.Unknown("format", options.Format, GateFormats())
}

// summarize is the outcome in a sentence.
func summarize(outcome analyze.Outcome) string {
	transcripts, violations := 0, map[analyze.Level]int{}
	for _, verdict := range outcome.Verdicts {
		if verdict.CountMethod != "" {
			transcripts++
		}
		for _, v := range verdict.Violations {
			violations[v.Level]++
		}
	}
	counts := []string{display.Plural(transcripts, "transcript") + " checked"}
	for _, level := range []analyze.Level{analyze.Failed, analyze.Warned} {
		if violations[level] > 0 {
			counts = append(counts, display.Plural(violations[level], string(level)))
		}
	}
	if n := violations[analyze.Unjudged]; n > 0 {
		counts = append(counts, display.Plural(n, "check")+" could not be made")
	}
	headline := map[analyze.Level]string{analyze.Unjudged: "Incomplete", analyze.Failed: "Failed"}[outcome.Level]
	return cmp.Or(headline, "Passed") + ": " + strings.Join(counts, ", ") + "."
}

// defaultsNote says which limits applied where none was set, or nothing.
func defaultsNote(outcome analyze.Outcome) string {
	n, windows := 0, 0
	for _, verdict := range outcome.Verdicts {
		if verdict.Defaults {
			n, windows = n+1, windows+min(verdict.Window, 1)
		}
	}
	if n == 0 {
		return ""
	}
	var limits []string
	for _, limit := range analyze.DefaultLimits() {
		switch {
		case limit.Name != "max-window-share" || windows == n:
			limits = append(limits, limit.String())
		case windows > 0:
			limits = append(limits, fmt.Sprintf("%s for the %d with a known window", limit, windows))
		}
	}
	if n == len(outcome.Verdicts) {
		return "Default limits: " + strings.Join(limits, ", ") + "."
	}
	return "Default limits, for " + display.Plural(n, "transcript") + ": " + strings.Join(limits, ", ") + "."
}

// skippedNote names the first of the files that were skipped, or says nothing.
func skippedNote(outcome analyze.Outcome) string {
	const mostNamed = 20
	var names []string
	for _, file := range outcome.Skipped {
		names = append(names, safeLine(file.Path))
	}
	if len(names) == 0 {
		return ""
	}
	return "Skipped " + display.Plural(len(names), "file") + " with no transcript: " + display.List(names, mostNamed) + "."
}

// explain is a violation in full, for formats that show each on its own.
func explain(verdict analyze.Verdict, v analyze.Violation) (lines []string) {
	lines = []string{verdict.Source + ": " + v.Message}
	for _, r := range v.Blame {
		line := fmt.Sprintf("- %s tokens, step %d, line %d, %s: %s %s", display.Tokens(r.Tokens), r.Step, r.Line, r.ID, r.Tool, r.Call)
		lines = append(lines, strings.TrimSpace(line))
	}
	if v.Fix != "" {
		lines = append(lines, "Fix: "+v.Fix)
	}
	for i, line := range lines {
		lines[i] = safeLine(line)
	}
	return lines
}

// severity is a level in the two words that CI systems know.
func severity(level analyze.Level) string {
	if level == analyze.Warned {
		return "warning"
	}
	return "error"
}

// checkoutPath is a file's path from the working folder, which in CI is the checkout. It is "" if there is no file.
func checkoutPath(path string) string {
	if path == "" || path == "-" {
		return ""
	}
	if folder, err := os.Getwd(); err == nil && filepath.IsAbs(path) {
		if relative, err := filepath.Rel(folder, path); err == nil && filepath.IsLocal(relative) {
			path = relative
		}
	}
	return filepath.ToSlash(filepath.Clean(path))
}
