package ledger

import (
	"github.com/winnow/winnow/internal/transcript"
)

// StepNumbers returns, by step, the number that it had before any was folded.
func StepNumbers(t *transcript.Transcript) []int { return t.StepNumbers() }
