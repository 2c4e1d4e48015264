// Package strategy is the compaction engine. A [Strategy] looks at a read-only
// [View] of a history and proposes edits. [Plan] runs the strategies in order,
// takes as many of their edits as the budget needs, and drops the thinking that
// those invalidate. Nothing here writes: the result is a transcript.Plan.
package strategy

import (
	"github.com/winnow/winnow/internal/digest"
	"github.com/winnow/winnow/internal/transcript"
)

// The names of edits, as reports and Options.Skip use them.
const (
	Clean       = "clean"
	Repeat      = "repeat"
	Error       = "error"
	Superseded  = "superseded"
	Media       = "media"
	Digest      = "digest"
	Placeholder = "placeholder"
	Fields      = "fields"
	Cap         = "cap"
	Thinking    = "thinking"
	Input       = "input"
	Window      = "window"
	Facts       = "facts"
	Summary     = "summary"
	Ledger      = "ledger"
	Paste       = "paste"
	Reminder    = "reminder"
)

// Skippable lists the names that Options.Skip takes.
func Skippable() []string { return []string{Clean, Repeat, Error, Superseded, Media, Digest} }

// Strategy is one way to make a history smaller.
type Strategy struct {
	Name string
	// Propose returns the edits that the strategy would make to the history as it is planned so far.
	Propose func(*View) Proposal
}

// requested lists the strategies that run whether or not a budget needs them. Each proposes nothing unless its option is set.
var requested = []Strategy{
	{Window, slideWindow},
	{Facts, pinInSystem},
	{Facts, carryFacts},
	{Fields, trimFields},
	{Thinking, dropOldThinking},
	{Thinking, keepThinkingTurns},
	{Input, clearInputs},
	{Clean, cleanOverCap},
	{Cap, capResults},
}

// cheapestFirst lists the strategies for old results, by what they lose. Under a budget they run only until it is met.
var cheapestFirst = []Strategy{
	{Clean, cleanOld},
	{Repeat, dropDuplicates},
	{Error, dropRetriedErrors},
	{Superseded, dropSuperseded},
	{Repeat, dropNearRepeats},
	{Media, dropMedia},
	{Thinking, dropThinkingBeforeDigests},
	{Digest, digestResults},
}

// quickest is enough for an Estimate. The others read much text, and the room that they free goes to digests anyway.
var quickest = []Strategy{{Repeat, dropDuplicates}, {Media, dropMedia}, {Thinking, dropThinkingBeforeDigests}, {Digest, digestResults}}

// lastResort takes the place of all the others where they miss a budget and Options.Summarize is set.
var lastResort = []Strategy{
	{Facts, pinInSystem},
	{Fields, trimFields},
	{Cap, capResults},
	{Summary, summarize},
}

// Proposal is what a strategy would do.
type Proposal struct {
	Edits []Edit
	// Separable says that each edit stands alone, so that the planner may stop at any of them.
	Separable bool

	// Folded lists further blocks to remove, which as Edits would take much memory.
	Folded  []int
	Inserts []transcript.Insert
	// Estimated is the size of inserts that were not written, in an Estimate.
	Estimated int
	System    *string // a new system prompt
	Folds     bool    // see transcript.Plan
	// OverBudget says that the edits stop short of the budget on purpose.
	OverBudget bool
	// Deferred says why there are no edits, where the user may wonder.
	Deferred string
	Err      error
}

// Edit removes a block of any kind, or gives it new content. The planner passes over content that is no smaller, unless MayGrow is set.
type Edit struct {
	Block  int
	Name   string // if it is not the strategy's
	Remove bool

	transcript.Rewrite
	MayGrow bool
	// Digest is set where the content has a placeholder.
	Digest *digest.Digest
	// Estimated is the size of content that was not written, in an Estimate.
	Estimated int
}

func removals(name string, blocks []int) []Edit {
	edits := make([]Edit, len(blocks))
	for n, i := range blocks {
		edits[n] = Edit{Block: i, Name: name, Remove: true}
	}
	return edits
}
