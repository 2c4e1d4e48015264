package retention

import (
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/texts"
	"github.com/winnow/winnow/internal/transcript"
)

// Cut is a session up to the results of one step, and the values in it that later calls needed.
type Cut struct {
	*Session
	Before []Entry
	Needed map[string]bool
}

// Rule says where sessions are cut, and which are long enough.
type Rule struct {
	Shares      []float64 // of the steps that have calls
	LeastSteps  int
	LeastBytes  int // of results before the cut
	LeastTokens int // of a log's conversation before the cut
}

// RuleFor returns the rule by which a kind of session is scored. Customer service conversations are short.
func RuleFor(kind string) Rule {
	if strings.HasPrefix(kind, "tau") {
		return Rule{Shares: []float64{0.6}, LeastSteps: 4, LeastBytes: 2_000}
	}
	return Rule{Shares: []float64{0.4, 0.6, 0.8}, LeastSteps: 20, LeastBytes: 30_000}
}

// Cuts returns the cuts after which some value was needed that stood only in results.
func (s *Session) Cuts(rule Rule) (cuts []Cut) {
	for _, end := range s.cutPoints(rule) {
		before := s.Entries[:end]
		results := textsOf(before, isResult)
		if totalBytes(results) < rule.LeastBytes {
			continue
		}
		atRisk := valuesOnlyIn(results, textsOf(before, func(e Entry) bool { return !isResult(e) }))
		if needed := usedLater(atRisk, s.Entries[end:]); len(needed) > 0 {
			cuts = append(cuts, Cut{s, before, needed})
		}
	}
	return cuts
}

// cutPoints returns the number of entries before each cut.
func (s *Session) cutPoints(rule Rule) (ends []int) {
	var stepEnds []int
	for i, entry := range s.Entries {
		if isResult(entry) && (i+1 == len(s.Entries) || !isResult(s.Entries[i+1])) {
			stepEnds = append(stepEnds, i+1)
		}
	}
	if len(stepEnds) < rule.LeastSteps {
		return nil
	}
	for _, share := range rule.Shares {
		ends = append(ends, stepEnds[int(share*float64(len(stepEnds)))])
	}
	return slices.Compact(ends)
}

func valuesOnlyIn(these, others []string) map[string]bool {
	values := map[string]bool{}
	for _, text := range these {
		for value := range texts.Values(text) {
			values[value] = true
		}
	}
	for _, text := range others {
		for value := range texts.Values(text) {
			delete(values, value)
		}
	}
	return values
}

// usedLater returns the values that a call used before anything showed them to the agent again. It empties atRisk as it goes.
func usedLater(atRisk map[string]bool, later []Entry) map[string]bool {
	used := map[string]bool{}
	for _, entry := range later {
		if entry.Kind == transcript.Assistant {
			continue
		}
		for value := range texts.Values(entry.Text) {
			if atRisk[value] && entry.Kind == transcript.ToolUse {
				used[value] = true
			}
			delete(atRisk, value)
		}
	}
	return used
}

func isResult(e Entry) bool { return e.Kind == transcript.ToolResult }

func textsOf(entries []Entry, wanted func(Entry) bool) (found []string) {
	for _, entry := range entries {
		if wanted(entry) {
			found = append(found, entry.Text)
		}
	}
	return found
}

func totalBytes(all []string) (total int) {
	for _, text := range all {
		total += len(text)
	}
	return total
}
