package report

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/winnow/winnow/analyze"
	"github.com/winnow/winnow/internal/display"
)

// DiffOptions say how to render a diff. The zero value is a plain table.
type DiffOptions struct {
	Format        string // "table", "json" or "markdown"
	Color         bool
	Before, After string   // what to call the two sides
	MaxGrowth     *float64 // a fraction, if there is a limit
}

// WriteDiff writes how two sets of runs differ.
func WriteDiff(w io.Writer, d *analyze.Diff, options DiffOptions) error {
	if err := checkFormat(options.Format, []string{"table", "json", "markdown"}); err != nil {
		return err
	}
	over := []string{}
	if options.MaxGrowth != nil {
		over = append(over, d.Over(*options.MaxGrowth)...)
	}
	if options.Format == "json" {
		return writeJSON(w, struct {
			Schema int      `json:"schema"`
			Passed bool     `json:"passed"`
			Over   []string `json:"over_limit"`
			*analyze.Diff
		}{schemaVersion, len(over) == 0, over, d})
	}
	p := newPage(options.Format, options.Color)
	runs := fmt.Sprintf("%d and %s", d.RunsBefore, display.Plural(d.RunsAfter, "run"))
	if d.Test != "none" {
		runs += ", " + d.Test
	}
	p.title(options.Before+" → "+options.After, runs, d.CountMethod)
	outliers := slices.Compact(slices.Sorted(slices.Values(slices.Concat(d.PeakTokens.Outliers, d.InputTokens.Outliers))))
	p.paragraph(append(diffVerdict(d, over, options.MaxGrowth), nameRuns("Far larger than on the other side", outliers),
		nameRuns("Missing from "+options.After+", and left out", d.Missing), nameRuns("New in "+options.After+", and left out", d.Added))...)

	totals := changeTable("mean of a run")
	totals.add(changeRow(d, "peak", d.PeakTokens, roundTokens)...)
	totals.add(changeRow(d, "total input", d.InputTokens, roundTokens)...)
	if d.Dollars != nil {
		totals.add(changeRow(d, "cost", *d.Dollars, display.Dollars)...)
	}
	totals.add(changeRow(d, "steps", d.Steps, func(steps float64) string { return fmt.Sprintf("%.1f", steps) })...)
	p.table(totals)

	const largestShown, mostShown = 5, 30
	sources := changeTable("source")
	for n, s := range d.Sources {
		if s.After != s.Before && (n < largestShown || s.Significant) && len(sources.rows) < mostShown {
			sources.add(changeRow(d, sourceLabel(s.Kind, s.Name), s.Change, roundTokens)...)
		}
	}
	p.table(sources)
	if len(d.Sources) > len(sources.rows) && len(sources.rows) > 0 {
		p.note(fmt.Sprintf("Of %d sources; --format json has them all.", len(d.Sources)))
	}
	return writePage(w, p)
}

// nameRuns is a sentence that names the first of some runs, or "" if there are none.
func nameRuns(what string, names []string) string {
	const mostNamed = 10
	if len(names) == 0 {
		return ""
	}
	return what + ": " + display.List(names, mostNamed) + "."
}

func diffVerdict(d *analyze.Diff, over []string, limit *float64) (sentences []string) {
	verdict := map[string]string{"grew": "The runs grew", "shrank": "The runs shrank", "same": "The runs are the same size"}[d.Verdict]
	if d.Verdict == "same" && d.Test != "none" {
		verdict = "The runs show no change in size beyond chance"
	}
	for _, s := range d.Sources {
		if (s.Significant || d.Test == "none") && (d.Verdict == "grew" && s.After > s.Before || d.Verdict == "shrank" && s.After < s.Before) {
			verdict += fmt.Sprintf(", most of all %s, by %s tokens", sourceLabel(s.Kind, s.Name), roundTokens(math.Abs(s.After-s.Before)))
			break
		}
	}
	sentences = []string{verdict + "."}
	if d.Test == "none" {
		sentences = append(sentences, "These are too few runs to tell a change from chance, so they are compared plainly. A test needs 5 on each side.")
	}
	if limit == nil {
		return sentences
	}
	allowed := humanize.FtoaWithDigits(100**limit, 6) + "%"
	if len(over) == 0 {
		return append(sentences, "Passed: no real growth of more than "+allowed+".")
	}
	if over[0] == "sources" {
		return append(sentences, fmt.Sprintf("Failed: the sources that really changed add %.1f%% to the peak, which is more than %s.", 100*d.SourceGrowth, allowed))
	}
	return append(sentences, "Failed: real growth of more than "+allowed+" in "+strings.Join(over, ", ")+".")
}

func roundTokens(mean float64) string { return display.Tokens(int(math.Round(mean))) }

func changeTable(title string) *table {
	return newTable(clipped(title, clipEnd), figure("before"), figure("after"), figure("change").in(bold), words("cause"))
}

func changeRow(d *analyze.Diff, name string, c analyze.Change, amount func(float64) string) []string {
	growth, cause := fmt.Sprintf("%+.1f%%", 100*c.Growth()), ""
	if c.Before == 0 && c.After != 0 {
		growth = "new"
	}
	switch {
	case d.Test == "none" || c.After == c.Before:
	case len(c.Outliers) > 0:
		cause = "real (" + display.Plural(len(c.Outliers), "outlier") + ")"
	case c.Significant:
		cause = fmt.Sprintf("real (p=%.3f)", max(c.P, 0.001))
	default:
		cause = fmt.Sprintf("may be chance (p=%.2f)", c.P)
	}
	return []string{name, amount(c.Before), amount(c.After), growth, cause}
}
