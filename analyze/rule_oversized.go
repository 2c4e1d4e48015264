package analyze

import (
	"fmt"
	"slices"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/display"
)

// A result is oversized from one part in oversizedShare of the peak context, within these bounds.
const (
	oversizedShare  = 8
	neverOversized  = 2500
	alwaysOversized = 10_000
)

var oversizedResult = rule{
	Rule: Rule{"oversized-result", "One result takes a large part of the context."},
	find: func(s *session) []Finding {
		limit := max(neverOversized, min(alwaysOversized, s.peak/oversizedShare))
		large := slices.DeleteFunc(s.resultsFrom(limit), func(i int) bool { return agent.IsSubagent(s.Blocks[i].Tool) })
		if len(large) == 0 {
			return nil
		}
		f, worst := Finding{Tokens: s.tokensOf(large), Places: s.places(large)}, &s.Blocks[large[0]]
		f.Message = fmt.Sprintf("%s returned %s tokens", s.label(large[0]), display.Tokens(worst.Tokens))
		if worst.Resent() > 1 {
			f.Message += fmt.Sprintf(", which were sent %d times", worst.Resent())
		}
		f.Message += "."
		if len(large) > 1 {
			f.Message += fmt.Sprintf(" %s %s or more.", either(len(large)-1, "One more result has", "%d more results have"), display.Tokens(limit))
		}
		f.Fix, f.Advice = s.capping(large, limit/2, "Have the tool filter, page or cap what it returns.")
		return []Finding{f}
	},
}

// capping returns the fix for results that are too long: a cap while any is still sent, and otherwise the advice alone.
func (s *session) capping(results []int, tokens int, advice string) (fix, more string) {
	const round = 500
	if !slices.ContainsFunc(results, func(i int) bool { return s.Blocks[i].Live && !s.Blocks[i].Fixed }) {
		return advice, ""
	}
	return compactWith("--max-result-tokens", fmt.Sprint(tokens/round*round)), advice
}
