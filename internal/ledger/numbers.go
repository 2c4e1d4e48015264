package ledger

import (
	"github.com/winnow/winnow/internal/placeholder"
	"github.com/winnow/winnow/internal/transcript"
)

// StepNumbers returns, by step, the number that it had before any was folded.
func StepNumbers(t *transcript.Transcript) []int { return t.StepNumbers() }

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
