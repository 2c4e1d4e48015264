package report

import (
	"cmp"
	"slices"

	"github.com/winnow/winnow/analyze"
)

// weight is what rows are ranked by.
type weight struct {
	tokens, sent int // its size, and how much of it was sent in all
	dollars      float64
}

func weightOfResult(r analyze.Result) weight { return weight{r.Tokens, r.ResentTokens, r.Dollars} }
func weightOfTool(t analyze.Tool) weight     { return weight{t.Tokens, t.ResentTokens, t.Dollars} }

func (o AnalysisOptions) byCost() bool { return o.Sort == "cost" }

// ranked returns rows with the weightiest first, and equal ones as they were.
func ranked[Row any](rows []Row, o AnalysisOptions, weigh func(Row) weight) []Row {
	compare := func(a, b Row) int {
		x, y := weigh(a), weigh(b)
		if o.byCost() {
			return cmp.Or(cmp.Compare(y.dollars, x.dollars), cmp.Compare(y.sent, x.sent))
		}
		return cmp.Compare(y.tokens, x.tokens)
	}
	if !slices.IsSortedFunc(rows, compare) {
		rows = slices.Clone(rows)
		slices.SortStableFunc(rows, compare)
	}
	return rows
}

// first returns the first n rows, or all for an n of 0.
func first[Row any](rows []Row, n int) []Row {
	if n <= 0 {
		return rows
	}
	return rows[:min(n, len(rows))]
}

// topResults returns the results that the options ask for, in their order.
func (o AnalysisOptions) topResults(p *analyze.Profile) []analyze.Result {
	return first(ranked(p.Results, o, weightOfResult), o.Top)
}
