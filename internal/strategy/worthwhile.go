package strategy

import (
	"fmt"

	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/model"
)

const (
	// fullWindow is the share of a model's window from which edits are made whatever they cost.
	fullWindow = 0.8
	// leastSaving is the share of the context below which an edit is not worth its loss.
	leastSaving = 0.05
)

// CacheCost is what a plan means for the prompt cache, in tokens.
type CacheCost struct {
	Saved int // of every later request
	// Rewritten is what is cached now and has to be written to the cache again.
	Rewritten int
	// wasted is what past requests have read that they would not have, had each edit been made as soon as it could.
	wasted int
}

// CacheCost measures the draft's edits against the prompt cache.
func (d *Draft) CacheCost() CacheCost {
	c := CacheCost{Saved: d.before.Context - d.now.Context, Rewritten: d.unwritten}
	last, edited := d.t.FirstOfLast(1), false
	for i, block := range d.t.LiveBlocks() {
		edited = edited || d.changed(i)
		if block.Lapsed || block.Step >= last { // the latest step is not in the cache yet
			continue
		}
		if edited {
			c.Rewritten += d.weight(i)
		}
		c.wasted += (block.Weight() - d.weight(i)) * max(0, block.Resent()-d.Keep)
	}
	for _, insert := range d.plan.Inserts {
		c.Rewritten += d.t.Tokenizer().Count(insert.Text)
	}
	return c
}

// BreakEven is the number of requests after which the edits have paid for writing the cache again, or 0 if there is nothing to pay.
func (d *Draft) BreakEven() int {
	if c := d.CacheCost(); c.Saved > 0 && !d.CacheExpired() {
		return model.BreakEven(model.RelativePrice(d.t.Model), c.Rewritten, c.Saved)
	}
	return 0
}

// CacheExpired reports whether the prompt cache has lapsed by Options.Now, which makes edits free.
func (v *View) CacheExpired() bool {
	last := v.t.FirstOfLast(1)
	if last == 0 {
		return false
	}
	step := &v.t.Steps[last-1]
	return v.t.ModelOf(step).CacheExpired(step.Time, v.Now, step.Usage.CacheWriteHour > 0)
}

// notWorthwhile says why Options.WhenWorthwhile puts the edits off, or is "". It decides as one
// would between renting and buying: edit once resending the needless tokens has cost as much
// as rewriting the cache would. That needs no guess at how long the session will go on.
func (v *View) notWorthwhile() string {
	context, window := float64(v.before.Context), float64(v.t.Model.Window)
	if !v.WhenWorthwhile || v.asked.excess(v.before) > 0 || window > 0 && context >= fullWindow*window {
		return ""
	}
	d := v.estimate()
	c, price := d.CacheCost(), model.RelativePrice(v.t.Model)
	pays := v.CacheExpired() || price.CacheRead*float64(c.wasted+c.Saved) >= (price.CacheWrite-price.CacheRead)*float64(c.Rewritten)
	if d.changes == nil || pays && float64(c.Saved) >= leastSaving*context {
		return ""
	}
	return fmt.Sprintf("an edit would save %s tokens and write %s to the cache again, which takes %s to pay back",
		display.Tokens(c.Saved), display.Tokens(c.Rewritten), display.Plural(d.BreakEven(), "request"))
}
