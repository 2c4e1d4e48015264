package compact_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/winnow/winnow/compact"
)

// runLoop compacts a long, growing history before each request, and calls edited with the history before and after each edit.
func runLoop(t *testing.T, seed uint64, options compact.Options, edited func(before, after string)) (requests int) {
	t.Helper()
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 3))}
	var steps []madeStep
	for len(steps) < 60 {
		steps = append(steps, g.steps()...)
	}
	history := ""
	for line := range strings.Lines(chatHistory(steps, "")) {
		if strings.Contains(line, `"role":"assistant"`) {
			smaller, outcome, err := compacted(history, options)
			if err != nil {
				t.Fatal(err)
			}
			if requests++; outcome.Changed {
				edited(history, smaller)
			}
			history = smaller
		}
		history += line
	}
	return requests
}

func TestLaterRoundsLeaveEarlierLedgers(t *testing.T) {
	compared := 0
	runLoop(t, 1, compact.Options{Keep: compact.DefaultKeep, Deep: true, WhenWorthwhile: true}, func(before, after string) {
		for line := range strings.Lines(before) {
			if !strings.Contains(line, `"content":"<ledger `) {
				continue
			}
			if compared++; !strings.Contains(after, line) {
				t.Fatalf("a ledger has changed: %s", line)
			}
		}
	})
	if compared == 0 {
		t.Error("no round followed another")
	}
}

func TestABudgetInALoopEditsInBatches(t *testing.T) {
	for _, deep := range []bool{false, true} {
		edits, options := 0, compact.Options{Keep: 1, Deep: deep, WhenWorthwhile: true, Budget: compact.Budget{Tokens: 40_000}}
		if requests := runLoop(t, 2, options, func(_, _ string) { edits++ }); edits == 0 || edits > requests/5 {
			t.Errorf("deep %v: %d edits in %d requests", deep, edits, requests)
		}
	}
}
