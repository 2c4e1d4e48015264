package strategy

import (
	"cmp"
	"fmt"

	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/transcript"
)

// Draft is a history with the edits that were planned for it.
type Draft struct {
	View
	// Deferred says why nothing was edited yet, if that is so.
	Deferred string

	overBudget bool // a strategy stopped short of the budget on purpose
	unwritten  int  // the size of the inserts that an Estimate did not write
	err        error
}

// Plan decides on the edits of one transcript.
func Plan(t *transcript.Transcript, options Options) (*Draft, error) {
	start := newView(t, &options)
	d := start.draft()
	if d.Deferred = start.untriggered(); d.Deferred == "" && !options.OnlyThinking {
		if d.Deferred = start.notWorthwhile(); d.Deferred != "" {
			return d, nil
		}
		d = start.planEdits()
		saved := d.Saved()
		if d.changes == nil || d.err != nil {
			return d, d.err
		}
		if d.Deferred = ""; saved >= options.ClearAtLeast {
			return d, nil
		}
		d = start.draft()
		d.Deferred = fmt.Sprintf("an edit would save %d tokens, and must save at least %d", saved, options.ClearAtLeast)
	}
	d.run(Strategy{Thinking, keepThinkingTurns}) // which has no trigger
	return d, nil
}

// Estimate returns about the sizes that Plan would, in a small part of the time:
// digests and ledgers get their room, but are not written. Its plan cannot be carried out.
func Estimate(t *transcript.Transcript, options Options) *Draft {
	return newView(t, &options).estimate()
}

// Savings is what the defaults would remove from a history, plain and deep, by Estimate.
type Savings struct {
	Plain *Draft
	Deep  int
}

// EstimateSavings is the one source of what analyze promises and advise offers.
func EstimateSavings(t *transcript.Transcript) Savings {
	s := Savings{Plain: Estimate(t, Options{Keep: DefaultKeep})}
	if d := Estimate(t, Options{Keep: DefaultKeep, Deep: true}); d.Saved() > 0 {
		unlogged, _ := t.Unlogged()
		s.Deep = max(0, d.Saved()-d.unloggedGrowth(d.now.Context-unlogged))
	}
	return s
}

// OffersDeep reports whether a plain compaction would do little: less than half of what a deep one would.
func (s Savings) OffersDeep() bool { return s.Deep > 2*s.Plain.Saved() }

func (v View) estimate() *Draft {
	v.estimating = true
	return v.planEdits()
}

// draft starts a plan with no edits.
func (v View) draft() *Draft {
	v.plan, v.changes, v.now = transcript.Plan{}, nil, v.before
	v.trimmed, v.whole = map[int]bool{}, map[int]string{}
	return &Draft{View: v}
}

// untriggered says why it is too early to edit, or is "".
func (v *View) untriggered() string {
	if v.TriggerTokens > 0 && v.before.Context <= v.TriggerTokens {
		return fmt.Sprintf("not over the trigger of %s tokens", display.Tokens(v.TriggerTokens))
	}
	if v.TriggerUses > 0 && len(liveCalls(v.t)) <= v.TriggerUses {
		return "not over the trigger of " + display.Plural(v.TriggerUses, "tool use")
	}
	return ""
}

func (v View) planEdits() *Draft {
	d := v.draft()
	d.run(requested...)
	if d.Deep {
		d.run(Strategy{Ledger, foldSteps})
	}
	if !d.Deep || d.ResultsBudget != (Budget{}) {
		d.shortenOldResults()
	}
	if d.Summarize && d.asked.excess(d.now) > 0 && d.err == nil {
		// If a summary misses the budget too, it has to gain much for all that it loses.
		if least, possible := leastWithSummary(&v); possible && (d.asked.excess(least) <= 0 || least.Context < d.now.Context*2/3) {
			d = v.draft()
			d.run(lastResort...)
		}
	}
	d.recordUnmarked()
	for i := range d.changes { // they served the planning, and are much of a long history's memory
		d.changes[i].digest = nil
	}
	return d
}

// run takes all that the strategies propose.
func (d *Draft) run(strategies ...Strategy) {
	for _, strategy := range strategies {
		proposal := strategy.Propose(&d.View)
		proposal.Separable = false
		d.accept(strategy.Name, proposal)
	}
}

// shortenOldResults takes the strategies' edits only until the budget is met.
func (d *Draft) shortenOldResults() {
	strategies := cheapestFirst
	if d.Bare {
		strategies = []Strategy{{Placeholder, clearResults}}
	} else if d.estimating && d.uses(Digest) {
		strategies = quickest
	}
	for _, strategy := range strategies {
		if d.needsMore() && d.uses(strategy.Name) {
			d.accept(strategy.Name, strategy.Propose(&d.View))
		}
	}
}

func (d *Draft) accept(name string, p Proposal) {
	d.err, d.overBudget, d.plan.Folds = cmp.Or(d.err, p.Err), d.overBudget || p.OverBudget, d.plan.Folds || p.Folds
	d.Deferred = cmp.Or(d.Deferred, p.Deferred)
	for _, edit := range p.Edits {
		if p.Separable && !d.needsMore() {
			break
		}
		edit.Name = cmp.Or(edit.Name, name)
		d.apply(edit)
	}
	if d.plan.Removed == nil && len(p.Folded) > 0 {
		d.plan.Removed = make(map[int]bool, len(p.Folded))
	}
	for _, i := range p.Folded {
		d.apply(Edit{Block: i, Name: name, Remove: true})
	}
	d.now.Context, d.unwritten = d.now.Context+p.Estimated, d.unwritten+p.Estimated
	for _, insert := range p.Inserts {
		d.plan.Inserts = append(d.plan.Inserts, insert)
		d.now.Context += d.t.Count(insert.Text) + d.t.Model.Framing.Message
	}
	if p.System != nil {
		d.plan.System = p.System
		d.now.Context += d.t.Count(*p.System) + d.t.Model.Framing.Message
	}
	if len(p.Edits)+len(p.Folded)+len(p.Inserts) > 0 || p.System != nil {
		if p.Folds {
			d.now.Context, d.growth = d.now.Context-d.growth, 0
		}
		for _, edit := range removals(Thinking, StaleThinking(d.t, &d.plan)) {
			d.apply(edit)
		}
	}
}

// apply is the one place where a block's planned state changes.
func (d *Draft) apply(e Edit) {
	if d.plan.Removed[e.Block] {
		return
	}
	if e.Name == Fields && e.Digest == nil {
		d.trimmed[e.Block], d.whole[e.Block] = true, e.Text
	}
	block, was := &d.t.Blocks[e.Block], d.tokens(e.Block)
	c, framing := change{name: e.Name, digest: e.Digest}, 0
	if e.Remove {
		d.plan.Remove(e.Block)
		framing = block.Framing
	} else {
		if e.Name != Fields { // the user has asked for another shape
			fitted := d.t.Fit(e.Block, e.Rewrite)
			e.Rewrite, e.MayGrow = fitted, e.MayGrow && (fitted == e.Rewrite || block.Marked)
		}
		if c.tokens = e.Estimated + d.t.SizeOf(e.Block, e.Rewrite); c.tokens >= was && !e.MayGrow {
			return
		}
		d.plan.Rewrite(e.Block, e.Rewrite)
		if e.Name == Clean && e.Digest == nil {
			d.whole[e.Block] = e.Text
		}
	}
	if d.changes == nil {
		d.changes = make([]change, len(d.t.Blocks))
	}
	d.changes[e.Block] = c
	if block.Lapsed {
		return
	}
	d.now.Context -= was - c.tokens + framing
	if block.Kind == transcript.ToolResult {
		d.now.Results -= was - c.tokens
	}
}

// Plan returns the edits, for a format to carry out.
func (d *Draft) Plan() transcript.Plan { return d.plan }

// Sizes returns the size of the history, and that which is predicted once it is edited.
func (d *Draft) Sizes() (before, after Sizes) { return d.before, d.now }

// Saved is by how many tokens the edits are predicted to make the context smaller.
func (d *Draft) Saved() int { return max(0, d.before.Context-d.now.Context) }

// Changes is how many blocks have an edit.
func (d *Draft) Changes() int { return len(d.plan.Rewrites) + len(d.plan.Removed) }

// Change returns the name of a block's edit and the block's size after it, or "" if it has none.
func (d *Draft) Change(block int) (name string, tokens int) {
	return d.change(block).name, d.tokens(block)
}
