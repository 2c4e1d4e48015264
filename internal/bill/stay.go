package bill

import (
	"cmp"
	"slices"

	"github.com/winnow/winnow/internal/transcript"
)

// usualKeep is how many of the latest steps an edit is taken to have spared.
const usualKeep = 3

// Stay says which requests held a block when they were made: those at the indexes From up to Until of the steps.
// That differs from the block's own Step and Until in a file that winnow has edited since, which reads as if it had always been so.
type Stay struct {
	From, Until int32
	Tokens      int32 // of its content, as counted
	// Cut is what a placeholder's result had beyond Tokens, in the requests up to WholeUntil.
	Cut, WholeUntil int32
}

// Requests is how many held the block.
func (s Stay) Requests() int { return int(max(0, s.Until-s.From)) }

// staysOf returns each block's Stay.
func staysOf(t *transcript.Transcript) []Stay {
	stays, isEdited := make([]Stay, len(t.Blocks)), false
	for i := range t.Blocks {
		b := &t.Blocks[i]
		stays[i], isEdited = Stay{From: int32(b.Step), Until: int32(max(b.Step, b.Until)), Tokens: int32(b.Tokens)}, isEdited || b.Marked
	}
	if !isEdited {
		return stays
	}
	if edits := findEdits(t); len(edits) > 0 {
		edits.findFolds(t).undo(t, stays)
		edits.undoCuts(t, stays)
	}
	return stays
}

// edits is the steps after which winnow may have edited a history, in order. Only recorded usage can tell them.
type edits []int

// findEdits takes the steps that have winnow's note, and those after which the context shrank. A client's context also
// shrinks a little by itself, as thinking lapses. Elsewhere an edit may leave no note, so the last recorded step counts too.
func findEdits(t *transcript.Transcript) (found edits) {
	own := t.OwnSteps()
	for i := range own {
		step := &own[i]
		if !step.Recorded() || t.CountMethod() == transcript.Chars4 {
			continue
		}
		next := 0
		if i+1 < len(own) && own[i+1].Recorded() {
			next = own[i+1].Size()
		}
		shrank := next < step.Size()
		if t.Rules.SavedByClient() {
			shrank = next > 0 && next < step.Size()*3/4
		}
		if shrank || step.Rewritten > 0 || i+1 == t.EditedAfter {
			found = append(found, i+1)
		}
	}
	return found
}

// first returns the first edit from a step on that suits. Failing that, as where an
// early release's note says too little, it is the first edit that would not have spared the step, or else the last.
func (e edits) first(t *transcript.Transcript, step int, suits func(edit *transcript.Step, at int) bool) int32 {
	n, _ := slices.BinarySearch(e, step)
	for _, at := range e[n:] {
		if suits(&t.Steps[at-1], at) {
			return int32(at)
		}
	}
	n, _ = slices.BinarySearch(e, step+usualKeep)
	return int32(max(step, e[min(n, len(e)-1)]))
}

// folds says when a history was folded: after which step, or 0 for never.
type folds struct {
	byLedger []int32      // by the step where a ledger stands
	byStep   []int32      // by a step that a ledger stands for
	lines    map[int]bool // of a client's records that hold ledgers
}

func (e edits) findFolds(t *transcript.Transcript) folds {
	f := folds{make([]int32, len(t.Steps)+1), make([]int32, len(t.Steps)+1), map[int]bool{}}
	for i := range t.Blocks {
		b := &t.Blocks[i]
		if !b.IsLedger() {
			continue
		}
		at := cmp.Or(f.byLedger[b.Step], e.first(t, b.Step, func(edit *transcript.Step, _ int) bool { return edit.Rewritten == 0 || edit.Folded >= b.Step }))
		f.byLedger[b.Step], f.lines[b.Line] = at, t.Rules.Client
		fold := t.FoldOf(i)
		for step := fold.First; step <= min(fold.Last, b.Step) && fold.Steps() > 0 && t.Rules.SavedByClient(); step++ {
			f.byStep[step] = cmp.Or(f.byStep[step], at)
		}
	}
	return f
}

// undo keeps folded blocks in the requests up to their fold, and the ledgers out of them. In the file,
// folded blocks leave where their ledger stands, or on a side branch wherever a record that stayed cuts it.
func (f folds) undo(t *transcript.Transcript, stays []Stay) {
	turnEnd := int32(len(t.Steps))
	for i := range slices.Backward(stays) {
		b, stay := &t.Blocks[i], &stays[i]
		if b.Kind == transcript.User {
			turnEnd = stay.From
		}
		if !b.Live && !b.Lapsed {
			at := cmp.Or(f.byStep[stay.From], f.byLedger[stay.Until])
			if !b.FromModel() { // it may have come before its run's first step
				at = cmp.Or(at, f.byStep[stay.Until])
			}
			if b.Kind == transcript.Thinking && !t.Model.KeepsThinking {
				at = min(at, turnEnd)
			}
			stay.Until = max(stay.Until, at)
		}
		if b.IsLedger() || f.lines[b.Line] { // a record of Codex's holds copies of the user's messages too
			stay.From = min(max(stay.From, f.byLedger[stay.From]), stay.Until)
		}
	}
}

// undoCuts gives a placeholder its result's size in the requests before the edit. A result that
// was shortened as it came, by a hook, shows in that the next request did not grow by its size.
func (e edits) undoCuts(t *transcript.Transcript, stays []Stay) {
	own := t.OwnSteps()
	for i := range t.Blocks {
		b, stay := &t.Blocks[i], &stays[i]
		cut := b.OriginalTokens() - b.Tokens
		if b.Kind != transcript.ToolResult || cut <= 0 || b.Step == 0 || b.Step >= len(own) {
			continue
		}
		before := &own[b.Step-1]
		if growth := own[b.Step].Size() - cmp.Or(before.Rewritten, before.Size()); growth <= 0 || growth >= b.Tokens+cut/2 {
			at := e.first(t, b.Step, func(edit *transcript.Step, at int) bool { return edit.Folded == 0 && at >= b.Step+usualKeep })
			stay.Cut, stay.WholeUntil = int32(cut), min(at, stay.Until)
		}
	}
}
