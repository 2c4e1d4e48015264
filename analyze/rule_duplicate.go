package analyze

import (
	"fmt"
	"slices"

	"github.com/winnow/winnow/internal/digest"
)

var duplicateResult = rule{
	Rule: Rule{"duplicate-result", "The same result is in the context more than once."},
	find: func(s *session) []Finding {
		isCopy := func(i int) bool {
			_, comesAgain := s.duplicates[i]
			return comesAgain && s.Blocks[i].Tokens > digest.SmallResult && !s.Blocks[i].IsError
		}
		copies := slices.DeleteFunc(slices.Clone(s.live), func(i int) bool { return !isCopy(i) })
		if !s.worthReporting(s.tokensOf(copies)) {
			return nil
		}
		f := Finding{Tokens: s.tokensOf(copies), Places: s.places(copies), Fix: s.firstCommandFor(copies)}
		f.Advice = s.forUser(remedies{
			client:    "Ask the agent not to fetch again what has not changed.",
			developer: "Have the tool answer that nothing has changed.",
		})
		f.Message = fmt.Sprintf("%s returned the same at steps %d and %d.",
			s.label(copies[0]), s.stepOf(copies[0]), s.stepOf(s.duplicates[copies[0]]))
		f.Message += byCount(len(copies)-1, " One more result is a copy too.", " %d more results are copies too.")
		seen := map[uint64]bool{}
		for _, i := range s.live { // what need not have been fetched is every copy but the first
			b := &s.Blocks[i]
			if seen[b.Hash] {
				s.prevent(&f, i, b.Tokens)
			}
			seen[b.Hash] = seen[b.Hash] || isCopy(i)
		}
		return []Finding{f}
	},
}
