package ledger

import (
	"github.com/winnow/winnow/internal/placeholder"
	"github.com/winnow/winnow/internal/transcript"
)

// StepNumbers returns, by step, the number that it had before any was folded. A
// client's log still holds its folded steps, and other histories have lost them.
func StepNumbers(t *transcript.Transcript) []int {
	numbers, folded, inFile := make([]int, len(t.Steps)+1), 0, 0
	next := 0 // the first step that has no number yet
	for i, block := range t.LiveBlocks() {
		if block.IsLedger() {
			fold, _, _ := placeholder.ParseFold(t.Text(i))
			folded += fold.Steps()
		}
		for ; next <= block.Step; next++ {
			if next > 0 && !t.Steps[next-1].Live && t.Rules.Client {
				inFile++
			}
			numbers[next] = next + max(0, folded-inFile)
		}
	}
	return numbers
}

// Covers reports whether one of a history's ledgers stands for a step, by its number before any was folded.
func Covers(t *transcript.Transcript, step int) bool {
	for i, block := range t.LiveBlocks() {
		if block.IsLedger() {
			if fold, _, _ := placeholder.ParseFold(t.Text(i)); fold.First <= step && step <= fold.Last {
				return true
			}
		}
	}
	return false
}
