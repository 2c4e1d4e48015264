package analyze

// What compact does by default, in round figures.
const (
	recentSteps = 3    // are left alone
	smallResult = 80   // tokens; up to this size a result stays whole
	digestShare = 0.15 // is what remains of the others
)

// shortenable lists the live results that compact would shorten.
func (s *session) shortenable() (results []int) {
	recent := s.FirstOfLast(recentSteps)
	for _, i := range s.live {
		if b := &s.Blocks[i]; b.Step < recent && b.Tokens > smallResult && !b.Fixed && !b.Marked {
			results = append(results, i)
		}
	}
	return results
}

func (s *session) compactSaves() int {
	return int(float64(s.tokensOf(s.shortenable())) * (1 - digestShare))
}

// deepSaves is what compact --deep would remove: it aims at the fixed prompt and a fifth of the rest.
func (s *session) deepSaves() int {
	const smallHistory, keptShare = 10_000, 5
	recent, history, old := s.FirstOfLast(recentSteps), 0, 0
	for _, b := range s.LiveBlocks() {
		if history += b.Weight(); b.FromModel() && b.Step < recent {
			old += b.Weight()
		}
	}
	if !s.writable || history < smallHistory {
		return 0
	}
	return min(old, history-history/keptShare)
}

func (s *session) tokensOf(blocks []int) (tokens int) {
	for _, i := range blocks {
		tokens += s.Blocks[i].Tokens
	}
	return tokens
}
