package report

import (
	"fmt"
	"io"
	"math"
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
	over := []string{}
	if options.MaxGrowth != nil {
		over = append(over, d.Over(*options.MaxGrowth)...)
	}
	var p page = &terminalPage{color: options.Color}
	switch options.Format {
	case "json":
		return writeJSON(w, struct {
			Schema int      `json:"schema"`
			Passed bool     `json:"passed"`
			Over   []string `json:"over_limit"`
			*analyze.Diff
		}{schemaVersion, len(over) == 0, over, d})
	case "markdown":
		p = &markdownPage{}
	case "table", "":
	default:
		return display.Unknown("format", options.Format, []string{"table", "json", "markdown"})
	}
	runs := fmt.Sprintf("%d and %s", d.RunsBefore, display.Plural(d.RunsAfter, "run"))
	if d.Test != "none" {
		runs += ", " + d.Test
	}
	p.title(options.Before+" → "+options.After, runs, d.CountMethod)
	p.paragraph(diffVerdict(d, over, options.MaxGrowth)...)

	totals := changeTable("mean of a run", d.Test)
	totals.change("peak", d.PeakTokens, roundTokens)
	totals.change("total input", d.InputTokens, roundTokens)
	if d.Dollars != nil {
		totals.change("cost", *d.Dollars, display.Dollars)
	}
	totals.change("steps", d.Steps, func(steps float64) string { return fmt.Sprintf("%.1f", steps) })
	p.tables(&totals.table)

	const largestShown, mostShown = 5, 30
	sources := changeTable("source", d.Test)
	for n, s := range d.Sources {
		if s.After != s.Before && (n < largestShown || s.Significant) && len(sources.rows) < mostShown {
			sources.change(sourceLabel(analyze.Source{Kind: s.Kind, Name: s.Name}), s.Change, roundTokens)
		}
	}
	p.tables(&sources.table)
	if len(d.Sources) > len(sources.rows) && len(sources.rows) > 0 {
		p.note(fmt.Sprintf("Of %d sources; --format json has them all.", len(d.Sources)))
	}
	if d.LeftOut > 0 {
		p.note("Left out, for want of a run of the same name on the other side: " + display.Plural(d.LeftOut, "run") + ".")
	}
	_, err := io.WriteString(w, p.String())
	return err
}

func diffVerdict(d *analyze.Diff, over []string, limit *float64) (sentences []string) {
	verdict := map[string]string{"grew": "The runs grew", "shrank": "The runs shrank", "same": "The runs are the same size"}[d.Verdict]
	if d.Verdict == "same" && d.Test != "none" {
		verdict = "The runs show no change in size beyond chance"
	}
	for _, s := range d.Sources {
		if (s.Significant || d.Test == "none") && (d.Verdict == "grew" && s.After > s.Before || d.Verdict == "shrank" && s.After < s.Before) {
			verdict += fmt.Sprintf(", most of all %s, by %s tokens", sourceLabel(analyze.Source{Kind: s.Kind, Name: s.Name}), roundTokens(math.Abs(s.After-s.Before)))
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

// changes is a table with a row for each measure.
type changes struct {
	table
	tested bool
}

func changeTable(title, test string) *changes {
	return &changes{tested: test != "none", table: table{columns: []column{
		{title: title, clip: clipEnd},
		{title: "before", right: true},
		{title: "after", right: true},
		{title: "change", right: true, style: bold},
		{title: "cause"},
	}}}
}

func (t *changes) change(name string, c analyze.Change, amount func(float64) string) {
	growth, cause := fmt.Sprintf("%+.1f%%", 100*c.Growth()), ""
	if c.Before == 0 && c.After != 0 {
		growth = "new"
	}
	switch {
	case !t.tested || c.After == c.Before:
	case c.Significant:
		cause = fmt.Sprintf("real (p=%.3f)", max(c.P, 0.001))
	default:
		cause = fmt.Sprintf("may be chance (p=%.2f)", c.P)
	}
	t.add(name, amount(c.Before), amount(c.After), growth, cause)
}
