package strategy

import (
	"maps"
	"slices"
	"sort"

	"github.com/winnow/winnow/internal/facts"
	"github.com/winnow/winnow/internal/handoff"
	"github.com/winnow/winnow/internal/transcript"
)

// fillerTokens is room enough for the short turns around a handoff.
const fillerTokens = 80

// leastWithSummary returns the sizes with the smallest handoff in place of all but the kept steps. They
// do not depend on how earlier runs have shortened those steps, so a second run decides as the first did.
func leastWithSummary(start *View) (least Sizes, possible bool) {
	folded := handoff.NewFold(start.t, start.fewestSteps()).Folded
	if !slices.ContainsFunc(folded, start.isOfStep) {
		return Sizes{}, false
	}
	d := start.draft()
	d.accept(Summary, Proposal{Edits: removals(Summary, folded)})
	d.run(Strategy{Fields, trimFields}, Strategy{Cap, capResults})
	return Sizes{d.now.Context + leastCarried + fillerTokens, d.now.Results}, true
}

// summarize puts a handoff in place of the older steps. As many of the newest stay whole as fit beside it.
func summarize(v *View) Proposal {
	steps := v.stepsBesideHandoff(handoff.DefaultLimit)
	p := v.summarizeAllBut(steps)
	if len(p.Inserts) == 0 {
		return p
	}
	// A short handoff leaves room for more steps, which is worth a second one where it is much of the budget.
	if size := v.t.Tokenizer().Count(p.Inserts[0].Text); handoff.DefaultLimit-size > v.aim.Context/20 {
		if more := v.stepsBesideHandoff(max(size, leastCarried)); more > steps {
			return v.summarizeAllBut(more)
		}
	}
	return p
}

func (v *View) summarizeAllBut(steps int) Proposal {
	fold := handoff.NewFold(v.t, steps)
	options := facts.Options{Rules: v.FactRules, Limit: handoff.DefaultLimit}
	if !v.PinsInSystem {
		options.Pins = v.Pins
	}
	if v.aim.Context > 0 {
		options.Limit = min(max(v.aim.Context-v.without(fold.Folded).Context-v.reserve()-fillerTokens, leastCarried), options.Limit)
	}
	h, err := fold.Extract(options)
	if err != nil {
		return Proposal{Err: err}
	}
	h.RecallWith = v.RecallWith
	plan := fold.Plan(fold.Fit(h, options.Limit).String(), handoff.Acknowledgement, "")
	if v.t.Rules.Client { // it puts the messages in order itself, so it needs no turns between them
		plan.Inserts = plan.Inserts[:1]
	}
	return Proposal{Edits: removals(Summary, slices.Sorted(maps.Keys(plan.Removed))), Inserts: plan.Inserts, Folds: true}
}

// fewestSteps is how many steps stay beside a handoff in any case. A client resumes no log without a response.
func (v *View) fewestSteps() int {
	if v.t.Rules.Client {
		return max(v.Keep, 1)
	}
	return v.Keep
}

// stepsBesideHandoff is the most steps that fit the budget beside a handoff of so many tokens, and no fewer than Keep.
func (v *View) stepsBesideHandoff(tokens int) int {
	tooMany := func(steps int) bool {
		folded := handoff.NewFold(v.t, steps).Folded
		left := v.without(folded)
		left.Context += tokens + fillerTokens
		return v.aim.excess(left)+v.reserve() > 0 || !slices.ContainsFunc(folded, v.isOfStep)
	}
	fewest := v.fewestSteps()
	return fewest + sort.Search(len(v.t.Steps)-fewest-1, func(more int) bool { return tooMany(fewest + more + 1) })
}

// without returns the sizes once some blocks, which are in order, have gone with the thinking that depends on them.
func (v *View) without(blocks []int) Sizes {
	left, gone := v.now, make([]bool, len(v.t.Blocks))
	// Dropping thinking invalidates nothing, so the first edit is that of another block.
	if first := slices.IndexFunc(blocks, func(i int) bool { return v.t.Blocks[i].Kind != transcript.Thinking }); first >= 0 {
		blocks = slices.Concat(blocks, thinkingInvalidatedBy(v.t, blocks[first]))
	}
	for _, i := range blocks {
		if !gone[i] {
			gone[i], left.Context = true, left.Context-v.weight(i)
			if v.t.Blocks[i].Kind == transcript.ToolResult {
				left.Results -= v.tokens(i)
			}
		}
	}
	return left
}
