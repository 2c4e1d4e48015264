package analyze

import (
	"fmt"
	"slices"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/display"
)

// An error is worth a finding from leastTries, or from two if a second copy matters.
const leastTries = 3

var repeatedError = rule{
	Rule: Rule{"repeated-error", "A tool failed in the same way again and again."},
	find: func(s *session) []Finding {
		groups := slices.DeleteFunc(agent.RepeatedErrors(s.Transcript, s.results), func(group []int) bool {
			return len(group) < leastTries && !s.worthReporting(s.Blocks[group[0]].Tokens) || errorLine(s.Text(group[0])) == ""
		})
		if len(groups) == 0 {
			return nil
		}
		slices.SortStableFunc(groups, func(a, b []int) int { return s.tokensOfTries(b) - s.tokensOfTries(a) })
		worst := groups[0]
		f := Finding{Subject: display.Line(s.Blocks[worst[0]].Tool), Fix: s.forUser(remedies{
			client:    "Remove the cause, or say in the project's instructions file what to do instead, so that the agent stops trying.",
			developer: "Remove the cause, or have the error say what to do instead, so that the model stops trying.",
		})}
		f.Message = fmt.Sprintf("%s failed %d times from step %d to %d with “%s”.", shortQuote(s.Blocks[worst[0]].Tool), len(worst),
			s.stepOf(worst[0]), s.stepOf(worst[len(worst)-1]), shortQuote(errorLine(s.Text(worst[0]))))
		f.Message += byCount(len(groups)-1, " One more error came back too.", " %d more errors came back too.")
		for _, group := range groups {
			f.Tokens, f.Places = f.Tokens+s.tokensOfTries(group), append(f.Places, s.places(group)...)
		}
		return []Finding{f}
	},
}

// tokensOfTries is the size of every try but the first, with its call.
func (s *session) tokensOfTries(results []int) int {
	tokens := s.tokensOf(results[1:])
	for _, i := range results[1:] {
		if call := s.Blocks[i].Pair; call >= 0 {
			tokens += s.Blocks[call].Tokens
		}
	}
	return tokens
}

// errorLine is the line that best says what went wrong. It is "" for a bare
// exit status, which unrelated commands share, and for a person's refusal.
func errorLine(result string) string {
	if _, refused := agent.Refusal(result, true); refused {
		return ""
	}
	if lines := agent.DiagnosisLines(agent.ReadOutput(result).Text); len(lines) > 0 {
		return lines[0]
	}
	return ""
}
