package analyze

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/chance"
	"github.com/winnow/winnow/internal/display"
)

const (
	// falseAlarms is the share of diffs of an unchanged agent in which anything at all is significant by its ranks.
	falseAlarms = 0.02
	// With fewer runs than these, not even a change in every one of them is that unlikely.
	leastPairs, leastRuns = 8, 5
	// leastChange is the share of a total from which a change counts for the verdict.
	leastChange = 0.01
)

// Diff is how two sets of runs of an agent differ. Its figures are the means of a run.
type Diff struct {
	Verdict string `json:"verdict"` // "grew", "shrank" or "same"
	// Test is "paired" or "unpaired". It is "none" where there are too few runs, and every change is taken as it stands.
	Test       string `json:"test"`
	RunsBefore int    `json:"runs_before"`
	RunsAfter  int    `json:"runs_after"`
	// Missing and Added name the runs that only the earlier side has, and only the later, where most have a namesake. They are not among those above.
	Missing     []string `json:"missing,omitempty"`
	Added       []string `json:"added,omitempty"`
	CountMethod string   `json:"count_method"`

	PeakTokens  Change  `json:"peak_tokens"`
	InputTokens Change  `json:"total_input_tokens"`
	Dollars     *Change `json:"dollars,omitempty"` // nil unless every request has a price
	Steps       Change  `json:"steps"`

	Sources []SourceChange `json:"sources"` // the largest change first
	// SourceGrowth is what the significant Sources add together, as a fraction of the peak before. A
	// longer prompt is plain to see there, even where the peak varies too much to show it.
	SourceGrowth float64 `json:"source_growth"`
}

// Change is one measure on the two sides.
type Change struct {
	Before float64 `json:"before"`
	After  float64 `json:"after"`
	// P is how often chance alone would move any of the Diff's measures as far. It is 1 with no test.
	P float64 `json:"p"`
	// Outliers names the runs of the heavier side that are far beyond the other. Only the peak, input and cost have any.
	Outliers    []string `json:"outliers,omitempty"`
	Significant bool     `json:"significant"` // by P or by Outliers
}

// SourceChange is the Change in one source's tokens.
type SourceChange struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
	Change
}

// Growth is the change as a fraction of Before. It is infinite for something new.
func (c Change) Growth() float64 {
	if c.After == c.Before {
		return 0
	}
	return (c.After - c.Before) / c.Before
}

// NewDiff compares two sets of runs.
func NewDiff(before, after *Runs) (*Diff, error) {
	all := slices.Concat(before.sessions, after.sessions)
	if !slices.ContainsFunc(before.sessions, sessionSize.hasContent) || !slices.ContainsFunc(after.sessions, sessionSize.hasContent) {
		return nil, errors.New("each side needs a transcript that holds a message")
	}
	d := &Diff{CountMethod: all[0].CountMethod, Dollars: &Change{}, Sources: []SourceChange{}}
	for _, s := range all {
		if s.CountMethod != d.CountMethod {
			return nil, fmt.Errorf("some runs were counted by %s and others by %s; give the --count that the report was saved with",
				display.Line(d.CountMethod), display.Line(s.CountMethod))
		}
		if s.Cost == nil || s.Cost.UnpricedRequests > 0 {
			d.Dollars = nil
		}
	}
	was, now := d.match(withSubagents(before.sessions), withSubagents(after.sessions))
	d.measure(was, now)
	slices.SortStableFunc(d.Sources, func(a, b SourceChange) int {
		return cmp.Compare(math.Abs(b.After-b.Before), math.Abs(a.After-a.Before))
	})
	for _, source := range d.Sources {
		if source.Significant {
			d.SourceGrowth += (source.After - source.Before) / max(d.PeakTokens.Before, 1)
		}
	}
	switch {
	case len(d.Over(leastChange)) > 0:
		d.Verdict = "grew"
	case len(d.movedBy(-1, leastChange)) > 0:
		d.Verdict = "shrank"
	default:
		d.Verdict = "same"
	}
	return d, nil
}

// Over names those of "peak", "total input" and "cost" whose growth is both real and over
// a limit, which is a fraction. Failing those, it names "sources" if SourceGrowth is.
func (d *Diff) Over(limit float64) []string { return d.movedBy(1, limit) }

// movedBy is Over in a direction, which is 1 or -1.
func (d *Diff) movedBy(direction, limit float64) (names []string) {
	const roundoff = 1e-12
	judge := func(name string, c Change) {
		if (c.Significant || d.Test == "none") && direction*c.Growth() > limit+roundoff {
			names = append(names, name)
		}
	}
	judge("peak", d.PeakTokens)
	judge("total input", d.InputTokens)
	if d.Dollars != nil {
		judge("cost", *d.Dollars)
	}
	// Where the peak went the other way, a longer prompt may have paid for itself in fewer calls.
	if len(names) == 0 && direction*d.PeakTokens.Growth() > 0 && direction*d.SourceGrowth > limit+roundoff {
		names = append(names, "sources")
	}
	return names
}

// measure fills in every Change. A group is the runs that count as one, by their mean.
func (d *Diff) measure(before, after [][]sessionSize) {
	groups := slices.Concat(before, after)
	all := slices.Concat(groups...)
	view := viewOf(true, all)
	overall := view.mean(all...)
	keys := slices.DeleteFunc(slices.SortedFunc(maps.Keys(overall), compareSources), func(key sourceKey) bool { return overall[key] == 0 })
	rows := make([][]float64, len(groups))
	for n, group := range groups {
		var peak, input, dollars, steps float64
		for _, s := range group {
			peak, input, steps = peak+float64(s.PeakTokens), input+float64(s.TotalInputTokens), steps+float64(s.Steps)
			if d.Dollars != nil {
				dollars += s.Cost.Dollars
			}
		}
		runs, sources := float64(len(group)), view.mean(group...)
		rows[n] = []float64{peak / runs, input / runs, dollars / runs, steps / runs}
		for _, key := range keys {
			rows[n] = append(rows[n], sources[key])
		}
	}
	changes := d.test(rows[:len(before)], rows[len(before):])
	const sizes = 3 // the peak, the input and the cost
	for m := 0; m < sizes && d.Test != "none"; m++ {
		var column []float64
		for _, row := range rows {
			column = append(column, row[m])
		}
		c, heavier, lighter, runs := &changes[m], column[len(before):], column[:len(before)], after
		if c.After < c.Before {
			heavier, lighter, runs = lighter, heavier, before
		}
		for _, n := range chance.Outliers(heavier, lighter, d.Test == "paired") {
			largest := slices.MaxFunc(runs[n], func(a, b sessionSize) int { return a.TotalInputTokens - b.TotalInputTokens })
			c.Outliers, c.Significant = append(c.Outliers, largest.Source), true
		}
	}
	if d.PeakTokens, d.InputTokens, d.Steps = changes[0], changes[1], changes[3]; d.Dollars != nil {
		*d.Dollars = changes[2]
	}
	for n, change := range changes[len(changes)-len(keys):] {
		d.Sources = append(d.Sources, SourceChange{keys[n].kind, keys[n].name, change})
	}
}

func compareSources(a, b sourceKey) int {
	return cmp.Or(strings.Compare(a.kind, b.kind), strings.Compare(a.name, b.name))
}

// test returns the Change in each column.
func (d *Diff) test(before, after [][]float64) []Change {
	results := slices.Repeat([]chance.Result{{P: 1}}, len(before[0]))
	switch d.Test {
	case "paired":
		results = chance.Paired(before, after)
	case "unpaired":
		results = chance.Unpaired(before, after)
	}
	mean := func(rows [][]float64, column int) (sum float64) {
		for _, row := range rows {
			sum += row[column]
		}
		return roundDollars(sum / float64(len(rows)))
	}
	changes := make([]Change, len(results))
	for m, result := range results {
		c := Change{Before: mean(before, m), After: mean(after, m), P: 1}
		if c.After != c.Before && c.After > c.Before == result.Rose { // or else a few runs have moved the mean against the rest
			c.P, c.Significant = result.P, result.P <= falseAlarms
		}
		changes[m] = c
	}
	return changes
}
