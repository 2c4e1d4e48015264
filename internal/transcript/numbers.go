package transcript

import (
	"slices"

	"github.com/winnow/winnow/internal/placeholder"
)

// Number returns the number that a step had before any was folded. That is the one to show, and the one that a user names.
func (t *Transcript) Number(step int) int {
	if step < 0 || step >= len(t.numbers) {
		return step
	}
	return t.numbers[step]
}

// StepNumbers returns Number for every step. A client's log still holds its folded steps, and other histories have lost them.
func (t *Transcript) StepNumbers() []int {
	numbers, folded, inFile := make([]int, len(t.Steps)+1), 0, 0
	for _, step := range t.OwnSteps() {
		if !step.Live && (t.Rules.SavedByClient() || t.Rules.KeepsFolded) {
			inFile++
		}
	}
	next := 0 // the first step that has no number yet
	numberThrough := func(step int) {
		for ; next <= step; next++ {
			numbers[next] = next + max(0, folded-inFile)
		}
	}
	for i, block := range t.LiveBlocks() {
		if block.IsLedger() {
			fold := t.FoldOf(i)
			folded += fold.Steps()
		}
		numberThrough(block.Step)
	}
	numberThrough(len(t.Steps))
	return numbers
}

// FoldOf returns what the tag of a block that is a ledger says.
func (t *Transcript) FoldOf(block int) placeholder.Fold {
	fold, _, _ := placeholder.ParseFold(t.Text(block))
	return fold
}

// HasLedger reports whether steps of the live context were folded.
func (t *Transcript) HasLedger() bool {
	return slices.ContainsFunc(t.Live, func(i int) bool { return t.Blocks[i].IsLedger() })
}
