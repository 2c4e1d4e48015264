package analyze

import (
	"slices"

	"github.com/winnow/winnow/internal/transcript"
)

// Removed says that an edit took steps out of a file, and their usage with them. A bill then covers only the requests that are left.
type Removed struct {
	FoldedSteps int `json:"folded_steps,omitempty"` // those that ledgers stand for; nothing counts what a window or a summary took
	// RunDollars is what the agent itself recorded for the whole run, if it did. A Statement of several sessions has none.
	RunDollars float64 `json:"run_dollars,omitempty"`
}

// removed returns nil if the session's bill shows no sign of lacking steps.
func (s *session) removed() *Removed {
	// The histories of opencode and pi keep the usage of a step that is out of the context, and a shared total is still that of every step.
	if len(s.Steps) == 0 || s.Rules.KeepsFolded || s.Rules.Resumed || s.Steps[0].Shared {
		return nil
	}
	folded := s.Number(len(s.Steps)) - len(s.Steps)
	if s.Rules.FoldsToBranch {
		folded = 0
	}
	if folded == 0 && !s.startsLate() {
		return nil
	}
	return &Removed{FoldedSteps: folded, RunDollars: roundDollars(s.RunDollars)}
}

// startsLate reports whether winnow has edited the file, and its first recorded request held clearly more than now comes before it.
// A window or a summary leaves no other trace in every format. Shortening results does not leave it, as none precedes the first request.
func (s *session) startsLate() bool {
	const slack = 100
	own := s.OwnSteps()
	first := slices.IndexFunc(own, func(step transcript.Step) bool { return step.Recorded() })
	edited := s.EditedAfter > 0 || slices.ContainsFunc(own, func(step transcript.Step) bool { return step.Rewritten > 0 })
	if first < 0 || !edited || s.Rules.Client && len(s.Compactions) > 0 { // which left the earlier steps in the log
		return false
	}
	unlogged, _ := s.Unlogged()
	explained := own[first].Estimate + max(0, unlogged)
	if s.Rules.Client { // whose own prompt can shrink a good deal in a session
		return own[first].Size() > 2*explained
	}
	return own[first].Size() > explained*5/4+slack
}
