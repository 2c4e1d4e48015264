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
			rule = Rule{[]float64{0.2, 0.35, 0.5, 0.65, 0.8, 0.9}, 6, 8_000}
		}
		err := training.add(s.Cuts(rule), func(c Cut) error {
			_, err := c.CompactResults(trainingShare, 0)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return training, nil
}

// add records one session's cuts. Together they count for the square root of their needed values, so that no session dominates.
func (t *Training) add(cuts []Cut, compact func(Cut) error) error {
	const leastNeeded = 10
	first, needed := len(t.examples), 0
	for _, c := range cuts {
		e, err := observe(c, compact)
		if err != nil {
			return err
		}
		if len(e.needed) > 0 {
			t.examples, needed = append(t.examples, e), needed+len(e.needed)
		}
	}
	for i := first; i < len(t.examples); i++ {
		t.examples[i].importance = 2 / math.Sqrt(float64(max(needed, leastNeeded)))
	}
	return nil
}

func observe(c Cut, compact func(Cut) error) (example, error) {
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
	err := compact(c)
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
