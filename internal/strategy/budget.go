package strategy

import (
	"math"
	"slices"

	"github.com/winnow/winnow/internal/digest"
	"github.com/winnow/winnow/internal/placeholder"
	"github.com/winnow/winnow/internal/transcript"
)

const (
	// Attempts is how often a budget is planned for. See Draft.WiderMargin.
	Attempts = 3
	// recordTokens is room enough for a placeholder's record of what was cut elsewhere.
	recordTokens = 32
)

// Sizes are the two figures that budgets bound, in tokens.
type Sizes struct{ Context, Results int }

// SizesOf measures a transcript's live context.
func SizesOf(t *transcript.Transcript) Sizes {
	size := t.Size()
	return Sizes{size.Tokens, size.ByKind[transcript.ToolResult]}
}

// excess is by how much the worse of two sizes is over its limit, where 0 is no limit. It is negative where there is room.
func (limits Sizes) excess(s Sizes) int {
	excess := math.MinInt32
	if limits.Context > 0 {
		excess = s.Context - limits.Context
	}
	if limits.Results > 0 {
		excess = max(excess, s.Results-limits.Results)
	}
	return excess
}

// budget is where a plan stands against its limits.
type budget struct {
	first       Sizes // before winnow's first edit, in this run or an earlier one
	before, now Sizes
	asked       Sizes // the limits that the options give
	aim         Sizes // the limits to plan for, which may be lower
}

func newBudget(v *View) budget {
	before := SizesOf(v.t)
	before.Context += v.Unlogged
	b := budget{first: before, before: before, now: before}
	if v.byShare() || v.Deep {
		b.first = v.original(before)
	}
	b.asked = Sizes{v.Budget.of(b.first.Context), v.ResultsBudget.of(b.first.Results)}
	b.aim = b.asked
	if v.WhenWorthwhile && b.asked.excess(before) > 0 {
		b.aim = wellBelow(v, b.asked, before)
	}
	return b
}

// wellBelow returns limits halfway from the given ones to what no edit can remove. A loop
// that only just met its budget would be over it again at the next step, and lose its cache every time.
func wellBelow(v *View, limits, before Sizes) Sizes {
	removable := v.sum(v.where(v.old))
	least := Sizes{before.Context - removable, before.Results - removable}
	if v.Deep || v.Summarize {
		least.Context = v.fixedPrompt(before)
	}
	return Sizes{min(limits.Context, (limits.Context+least.Context)/2), min(limits.Results, (limits.Results+least.Results)/2)}
}

// needsMore reports whether old results should go on being shortened.
func (v *View) needsMore() bool { return !v.Budgeted() || v.excess() > 0 }

// excess is how many more tokens have to go.
func (v *View) excess() int { return v.excessOver(v.aim) }

func (v *View) excessOver(limits Sizes) int {
	if v.changes == nil { // nothing is predicted yet
		return limits.excess(v.now)
	}
	return limits.excess(v.now) + v.reserve()
}

// reserve is how far under the limits a prediction has to stay.
func (v *View) reserve() int { return v.Margin + v.recordRoom() }

// recordRoom is what a placeholder may yet grow by, to record edits that leave none of their own.
func (v *View) recordRoom() int {
	unmarked := len(v.Fields)+len(v.whole)+len(v.Pins)+len(v.plan.Removed) > 0 || v.Deep || v.clearsInputs() || v.Budget.Share > 0 && bindsThinking(v.t)
	if v.byShare() && unmarked {
		return recordTokens
	}
	return 0
}

// roomFor is how many tokens some results may take together.
func (v *View) roomFor(results []int) int { return v.sum(results) - v.aim.excess(v.now) - v.reserve() }

// WiderMargin is for an output that came out at the given sizes. Sizes are predicted, and can be
// a few tokens off. If only that missed a budget, it returns the Options.Margin to plan again with.
func (d *Draft) WiderMargin(after Sizes) (margin int, retry bool) {
	over := d.asked.excess(after)
	if over <= 0 || d.asked.excess(d.now) > 0 || d.changes == nil {
		return d.Margin, false
	}
	return max(d.Margin, after.Context-d.now.Context) + over, true
}

// original returns the sizes before winnow's first edit, as far as placeholders and ledgers record them.
func (v *View) original(now Sizes) Sizes {
	for i, block := range v.t.LiveBlocks() {
		var m placeholder.Mark
		switch c := v.change(i); {
		case c.digest != nil:
			m = c.digest.Mark
		case c.name != "" || !block.Marked:
			continue
		case block.Kind != transcript.ToolResult:
			now.Context += block.OriginalTokens() - block.Tokens
			continue
		default:
			m = v.markFor(i)
		}
		cut := m.Tokens - v.tokens(i) + m.Elsewhere.Results
		now.Context, now.Results = now.Context+cut+m.Elsewhere.Other, now.Results+cut
	}
	for _, insert := range v.plan.Inserts {
		if fold, _, isLedger := placeholder.ParseFold(insert.Text); isLedger {
			now.Context += fold.Tokens - v.t.Count(insert.Text)
		}
	}
	return now
}

// recordUnmarked has one ledger or placeholder record what was saved without one,
// so that a second run takes its share of the same size and changes nothing.
func (d *Draft) recordUnmarked() {
	if !d.byShare() && !d.Deep || d.changes == nil || d.estimating {
		return
	}
	recorded := d.original(d.now)
	missing := Sizes{d.first.Context - recorded.Context, d.first.Results - recorded.Results}
	for n, insert := range slices.Backward(d.plan.Inserts) {
		if fold, body, isLedger := placeholder.ParseFold(insert.Text); isLedger {
			fold.Tokens = max(1, fold.Tokens+missing.Context)
			d.plan.Inserts[n].Text, missing.Context = fold.Around(body), 0
			break
		}
	}
	elsewhere := placeholder.Elsewhere{Results: missing.Results}
	if d.Budget.Share > 0 || d.Deep {
		elsewhere.Other = missing.Context - missing.Results
	}
	if d.ResultsBudget.Share > 0 || d.Budget.Share > 0 && missing.Context != 0 {
		d.recordInPlaceholder(elsewhere)
	}
}

func (d *Draft) recordInPlaceholder(elsewhere placeholder.Elsewhere) {
	recordHolder := d.recordHolder()
	if elsewhere == (placeholder.Elsewhere{}) || recordHolder == transcript.None {
		return
	}
	c := d.change(recordHolder)
	if d.excess() > 0 && !d.overBudget && c.digest == nil { // a second run could cut nothing but this record
		return
	}
	record := digest.Digest{Mark: d.markFor(recordHolder), Kept: d.unmarked(recordHolder)}
	if c.digest != nil {
		record = *c.digest
	} else {
		record.Mark.Excerpt, record.JSON = record.Kept != "", digest.IsJSON(record.Kept)
		if !d.t.Blocks[recordHolder].Marked {
			record.Mark.Tokens = d.tokens(recordHolder)
		}
	}
	record.Mark.Elsewhere.Results += elsewhere.Results
	record.Mark.Elsewhere.Other += elsewhere.Other
	edit := d.replacement(recordHolder, record)
	edit.Name, edit.MayGrow, edit.KeepMedia = c.name, true, edit.KeepMedia || c.digest == nil
	d.accept(Placeholder, Proposal{Edits: []Edit{edit}})
}

// recordHolder picks the result whose placeholder records the edits that leave none:
// one that has a new placeholder, or else one that is edited anyway, or else the oldest.
func (v *View) recordHolder() int {
	for _, suits := range []func(i int) bool{
		func(i int) bool { return v.change(i).digest != nil },
		func(i int) bool { return v.change(i).name == Fields || v.change(i).name == Clean },
		func(i int) bool { return v.editable(i) && v.old(i) },
	} {
		if n := slices.IndexFunc(v.results, suits); n >= 0 {
			return v.results[n]
		}
	}
	return transcript.None
}
