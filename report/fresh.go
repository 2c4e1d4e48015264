package report

import (
	"fmt"
	"slices"

	"github.com/winnow/winnow/compact"
	"github.com/winnow/winnow/internal/clients/sessions"
	"github.com/winnow/winnow/internal/display"
)

// DescribeFreshStart sums up, in one line, the fresh starts of one input.
func DescribeFreshStart(starts []compact.Start) string {
	if len(starts) == 0 {
		return ""
	}
	var sum compact.Start
	for _, s := range starts {
		sum.Before += s.Before
		sum.After += s.After
		sum.HandoffTokens += s.HandoffTokens
		sum.FactsFound += s.FactsFound
		sum.FactsKept += s.FactsKept
	}
	line := fmt.Sprintf("%s → %s tokens (%s)", display.Tokens(sum.Before), display.Tokens(sum.After), starts[0].CountMethod)
	if len(starts) > 1 {
		line = display.Plural(len(starts), "conversation") + ", " + line
	}
	if sum.HandoffTokens == 0 {
		return line + ", with no handoff"
	}
	line += ", of which the handoff is " + display.Tokens(sum.HandoffTokens)
	if sum.FactsFound > 0 {
		line += fmt.Sprintf("; kept %d of %s (%d%%)", sum.FactsKept, display.Plural(sum.FactsFound, "case fact"), 100*sum.FactsKept/sum.FactsFound)
	}
	return line
}

// DescribeResuming says how to go on from a fresh history that was written to path, which is ""
// for standard output. It returns "" if the history can be sent as it is.
func DescribeResuming(starts []compact.Start, path string) string {
	if len(starts) == 0 {
		return ""
	}
	if how := (sessions.Written{Format: starts[0].Format, ID: starts[0].Session, Path: path}).HowToResume(); how != "" {
		return fmt.Sprintf("new session %s; %s", starts[0].Session, how)
	}
	if slices.ContainsFunc(starts, func(s compact.Start) bool { return s.NeedsUserTurn }) {
		return "add a user turn before sending this history, or give one with --next"
	}
	return ""
}
