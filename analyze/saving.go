package analyze

import (
	"slices"

	"github.com/winnow/winnow/internal/strategy"
)

func (s *session) estimateSavings() {
	if s.savings = strategy.EstimateSavings(s.Transcript); !s.writable {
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
