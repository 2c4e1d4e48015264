package compact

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

// pendingEdits is what deciding on a batch of edits needs to know of them, in tokens.
type pendingEdits struct {
	context int // the size without them
	saved   int
	tail    int // what is cached now and would have to be written again
	// wasted is what past requests have read that they would not have, had each edit been made as soon as it could.
	wasted int
}

// worthwhile decides as one would between renting and buying: edit once
// resending the needless tokens has cost as much as rewriting the cache would.
// That needs no guess at how long the session will go on.
func (e pendingEdits) worthwhile(m model.Model, cacheExpired bool) bool {
	price := model.RelativePrice(m)
	switch {
	case m.Window > 0 && float64(e.context) >= fullWindow*float64(m.Window):
		return true
	case float64(e.saved) < leastSaving*float64(e.context):
		return false
	}
	return cacheExpired || price.CacheRead*float64(e.wasted+e.saved) >= (price.CacheWrite-price.CacheRead)*float64(e.tail)
}

func (j *job) pending() pendingEdits {
	e := pendingEdits{context: j.before.context, saved: j.before.context - j.now.context}
	last, edited := j.t.FirstOfLast(1), false
	for i, block := range j.t.LiveBlocks() {
		_, changed := j.changes[i]
		edited = edited || changed
		if block.Lapsed || block.Step >= last { // the latest step is not in the cache yet
			continue
		}
		if edited && !j.plan.Removed[i] {
			e.tail += j.tokens(i) + block.Framing
		}
		e.wasted += (block.Tokens - j.tokens(i)) * max(0, block.Resent()-j.Keep)
	}
	return e
}

func (j *job) breakEven() int {
	if e := j.pending(); e.saved > 0 && !j.cacheExpired() {
		return model.BreakEven(model.RelativePrice(j.t.Model), e.tail, e.saved)
	}
	return 0
}

func (j *job) cacheExpired() bool {
	last := j.t.FirstOfLast(1)
	if last == 0 {
		return false
	}
	step := &j.t.Steps[last-1]
	return j.t.ModelOf(step).CacheExpired(step.Time, j.Now, step.Usage.CacheWriteHour > 0)
}

// deferUnlessWorthwhile takes the whole plan back if it is too early for it.
func (j *job) deferUnlessWorthwhile() {
	if !j.WhenWorthwhile || len(j.changes) == 0 || j.limits.excess(j.before) > 0 {
		return
	}
	if e := j.pending(); !e.worthwhile(j.t.Model, j.cacheExpired()) {
		j.deferred = fmt.Sprintf("an edit would save %s tokens and write %s to the cache again, which takes %s to pay back",
			display.Tokens(e.saved), display.Tokens(e.tail), display.Plural(j.breakEven(), "request"))
		j.reset()
	}
}
