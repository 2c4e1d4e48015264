package analyze

import (
	"fmt"

	"github.com/winnow/winnow/internal/digest"
)

var duplicateResult = rule{
	Rule: Rule{"duplicate-result", "The same result is in the context more than once."},
	find: func(s *session) []Finding {
		var copies []int
		for i := range s.duplicates {
			if b := &s.Blocks[i]; b.Tokens > digest.SmallResult && !b.IsError {
				copies = append(copies, i)
			}
		}
		if !s.worthReporting(s.tokensOf(copies)) {
			return nil
		}
		f := Finding{Tokens: s.tokensOf(copies), Places: s.places(copies), Fix: s.firstCommandFor(copies)}
		f.Advice = s.forUser(remedies{
			client:    "Ask the agent not to fetch again what has not changed.",
			developer: "Have the tool answer that nothing has changed.",
		})
		f.Message = fmt.Sprintf("%s returned the same at steps %d and %d.",
			s.label(copies[0]), s.Number(s.Blocks[copies[0]].Step), s.Number(s.Blocks[s.duplicates[copies[0]]].Step))
		if len(copies) > 1 {
			f.Message += byCount(len(copies)-1, " One more result is a copy too.", " %d more results are copies too.")
		}
		seen := map[uint64]bool{}
		for _, i := range s.live { // what need not have been fetched is every copy but the first
			b := &s.Blocks[i]
			if seen[b.Hash] {
				s.prevent(&f, i, b.Tokens)
			}
			if _, isCopy := s.duplicates[i]; isCopy && b.Tokens > digest.SmallResult && !b.IsError {
				seen[b.Hash] = true
			}
		}
		return []Finding{f}
	},
}
