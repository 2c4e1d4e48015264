package analyze

import (
	"slices"

	"github.com/winnow/winnow/internal/strategy"
)

// estimateSavings asks the compaction engine what its defaults would do, plain and deep.
func (s *session) estimateSavings() {
	s.plain = strategy.Estimate(s.Transcript, strategy.Options{Keep: strategy.DefaultKeep})
	s.plainSaving = s.plain.Saved()
	if s.writable {
		s.deepSaving = strategy.Estimate(s.Transcript, strategy.Options{Keep: strategy.DefaultKeep, Deep: true}).Saved()
	}
}

// shortenable lists the live results that compact would shorten.
func (s *session) shortenable() []int {
	return slices.DeleteFunc(slices.Clone(s.live), func(i int) bool {
		name, _ := s.plain.Change(i)
		return name == ""
	})
}

func (s *session) tokensOf(blocks []int) (tokens int) {
	for _, i := range blocks {
		tokens += s.Blocks[i].Tokens
	}
	return tokens
}
