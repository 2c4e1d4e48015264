package analyze

import (
	"fmt"
	"slices"

	"github.com/winnow/winnow/internal/display"
)

// Results are stale after staleSteps, and worth a finding from leastStale tokens and one part in staleShare of the context.
const (
	staleSteps = 5
	leastStale = 2000
	staleShare = 10
)

var staleResult = rule{
	Rule: Rule{"stale-result", "Old results are sent again with every request."},
	find: func(s *session) []Finding {
		recent := s.FirstOfLast(staleSteps)
		stale := slices.DeleteFunc(slices.Clone(s.live), func(i int) bool { return s.Blocks[i].Step >= recent || !s.isShortenable(i) })
		tokens, resent := s.tokensOf(stale), 0
		if tokens < max(leastStale, s.size.Tokens/staleShare) {
			return nil
		}
		for _, i := range stale {
			resent += s.Blocks[i].Tokens * s.Blocks[i].Resent()
		}
		return []Finding{{
			Tokens: tokens, Places: s.places(stale),
			Message: fmt.Sprintf("Results from before the last %d steps are %d%% of the context. Resending %s has taken %s tokens of input.",
				staleSteps, 100*tokens/s.size.Tokens, byCount(len(stale), "this one", "these %d"), display.Tokens(resent)),
			Fix: s.firstCommandFor(stale),
			Advice: s.forUser(remedies{
				client:    "Start a new session for each task, or leave long searches to a subagent.",
				developer: "In an agent's loop, use compact's --when-worthwhile, which edits only when that pays.",
			}),
		}}
	},
}
