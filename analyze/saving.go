package analyze

import (
	"cmp"
	"slices"

	"github.com/winnow/winnow/internal/strategy"
	"github.com/winnow/winnow/internal/transcript"
)

// deepUnfitted is what compact --deep would save where FitToUsage is about to change the blocks, and otherwise 0.
// Compact sets its aim by the blocks as they are before that.
func deepUnfitted(t *transcript.Transcript) int {
	if t.Size().Unlogged >= 0 {
		return 0
	}
	return strategy.EstimateDeep(t)
}

func (s *session) estimateSavings() {
	s.savings = strategy.EstimateSavings(s.Transcript)
	if s.savings.Deep = cmp.Or(s.deepUnfitted, s.savings.Deep); !s.writable {
		s.savings.Deep = 0
	}
}

// shortenable lists the live results that compact would shorten.
func (s *session) shortenable() []int {
	return slices.DeleteFunc(slices.Clone(s.live), func(i int) bool {
		name, _ := s.savings.Plain.Change(i)
		return name == ""
	})
}
