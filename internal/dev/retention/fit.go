package retention

import (
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/digest"
	"github.com/winnow/winnow/internal/texts"
)

const (
	// penalty is the strength of the regularisation, in needed values.
	penalty = 5
	// trainingShare is the budget under which values are observed. Their features hardly depend on it.
	trainingShare = 0.2
)

// Owner returns the account that a session's repository belongs to, where the folder is named OWNER__REPOSITORY.
// Owners are held out whole, since one team's repositories share names and habits.
func (s *Session) Owner() string {
	owner, _, _ := strings.Cut(s.Repository, "__")
	return owner
}

// Training is what the weights are fitted to: the values that competed for room at many cuts, and which of them were needed.
type Training struct{ examples []example }

// NewTraining compacts cuts of the sessions and records what the chooser saw. It is not safe for concurrent use with compaction.
func NewTraining(sessions []*Session) (*Training, error) {
	training := &Training{}
	for _, s := range sessions {
		rule := RuleFor(s.Kind)
		if len(rule.Shares) > 1 { // more cuts and shorter sessions than are scored
			rule = Rule{Shares: []float64{0.2, 0.35, 0.5, 0.65, 0.8, 0.9}, LeastSteps: 6, LeastBytes: 8_000}
		}
		var examples []example
		for _, c := range s.Cuts(rule) {
			e, err := c.observe()
			if err != nil {
				return nil, err
			}
			examples = append(examples, e)
		}
		training.add(examples)
	}
	return training, nil
}

// add records one session's cuts. Together they count for the square root of their needed values, so that no session dominates.
func (t *Training) add(examples []example) {
	const leastNeeded = 10
	needed := 0
	for _, e := range examples {
		needed += len(e.needed)
	}
	for _, e := range examples {
		if e.importance = 2 / math.Sqrt(float64(max(needed, leastNeeded))); len(e.needed) > 0 {
			t.examples = append(t.examples, e)
		}
	}
}

// observe returns the values that compete for room when the cut's results are compacted.
func (c Cut) observe() (example, error) {
	needed, seen := map[texts.Key]bool{}, map[texts.Key]bool{}
	for value := range c.Needed {
		needed[texts.KeyOf(value)] = true
	}
	e := example{owner: c.Owner()}
	digest.Observe = func(key texts.Key, features digest.Features) {
		if seen[key] { // a budget may be planned for more than once
			return
		}
		if seen[key] = true; needed[key] {
			e.needed = append(e.needed, len(e.candidates))
		}
		e.candidates = append(e.candidates, features)
	}
	defer func() { digest.Observe = nil }()
	_, err := c.CompactResults(trainingShare, 0)
	return e, err
}

// Fit returns the weights for all sessions but those of one owner, or for all if that is "".
func (t *Training) Fit(without string) (digest.Features, error) {
	examples := slices.DeleteFunc(slices.Clone(t.examples), func(e example) bool { return e.owner == without })
	if len(examples) == 0 {
		return digest.Features{}, errors.New("nothing to fit to: the corpus needs longer sessions, from at least two owners")
	}
	return fit(examples, penalty), nil
}
