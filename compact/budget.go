package compact

import (
	"math"
	"slices"

	"github.com/winnow/winnow/internal/digest"
	"github.com/winnow/winnow/internal/placeholder"
	"github.com/winnow/winnow/internal/transcript"
)

// recordTokens is room enough for a placeholder's record of what was cut elsewhere.
const recordTokens = 32

// sizes are the two figures that budgets bound.
type sizes struct{ context, results int }

func sizesOf(t *transcript.Transcript) sizes {
	size := t.Size()
	return sizes{size.Tokens, size.ByKind[transcript.ToolResult]}
}

// excess is by how much the worse of two sizes is over its limit. It is negative where there is room.
func (limits sizes) excess(s sizes) int {
	excess := math.MinInt32
	if limits.context > 0 {
		excess = s.context - limits.context
	}
	if limits.results > 0 {
		excess = max(excess, s.results-limits.results)
	}
	return excess
}

// excess is how many more tokens have to go.
func (j *job) excess() int {
	excess := j.limits.excess(j.now)
	if len(j.changes) == 0 { // nothing is predicted yet
		return excess
	}
	return excess + j.reserve()
}

func (j *job) reserve() int { return j.margin + j.recordRoom() }

// recordRoom is what a placeholder may yet grow by, to record edits that leave none of their own.
func (j *job) recordRoom() int {
	if j.byShare() && (len(j.fields)+len(j.Pins)+len(j.plan.Removed) > 0 || j.clearsInputs() || j.Budget.Share > 0 && bindsThinking(j.t)) {
		return recordTokens
	}
	return 0
}

func (p *policy) byShare() bool { return p.Budget.Share > 0 || p.ResultsBudget.Share > 0 }

// roomFor is how many tokens some results may take together.
func (j *job) roomFor(results []int) int {
	return j.sum(results) - j.limits.excess(j.now) - j.reserve()
}

// graceFor returns what digests get where the latest results are all that is in the way
// of a budget. Those will soon be old, but what a digest loses is lost for good.
func (j *job) graceFor(missedBy int) int {
	// allowed is what the budget leaves for them and the digests together.
	allowed := j.sum(j.where(func(i int) bool { return !j.old(i) })) - missedBy
	if missedBy <= 0 || missedBy > 2*allowed || j.Summarize || j.Bare {
		return 0
	}
	return allowed / 4
}

func (j *job) setLimits() sizes {
	j.firstSizes = j.before
	if j.byShare() {
		j.firstSizes = j.original()
	}
	return sizes{j.Budget.of(j.firstSizes.context), j.ResultsBudget.of(j.firstSizes.results)}
}

// of returns the limit for something of an original size, or 0 for none.
func (b Budget) of(original int) int {
	if b.Share > 0 {
		return max(1, int(b.Share*float64(original)))
	}
	return b.Tokens
}

// original returns the sizes before winnow's first edit, as far as the history, as planned so far, records them.
func (j *job) original() sizes {
	s := j.now
	for _, i := range j.results {
		var m placeholder.Mark
		if c, changed := j.changes[i]; c.digest != nil {
			m = c.digest.Mark
		} else if j.t.Blocks[i].Marked && !changed {
			m = j.markFor(i)
		} else {
			continue
		}
		cut := m.Tokens - j.tokens(i) + m.Elsewhere.Results
		s.context, s.results = s.context+cut+m.Elsewhere.Other, s.results+cut
	}
	return s
}

// recordUnmarked has one placeholder carry what was saved without one, so that
// a second run takes its share of the same size and changes nothing.
func (j *job) recordUnmarked() {
	if !j.byShare() || len(j.changes) == 0 {
		return
	}
	recorded := j.original()
	results := j.firstSizes.results - recorded.results
	other := j.firstSizes.context - recorded.context - results
	if j.Budget.Share == 0 {
		other = 0
	}
	carrier := j.carrier()
	if results == 0 && other == 0 || carrier == transcript.None {
		return
	}
	if j.excess() > 0 && j.grace == 0 && j.changes[carrier].digest == nil { // a second run could cut nothing but this record
		return
	}
	c := j.changes[carrier]
	d := digest.Digest{Mark: j.markFor(carrier), Kept: j.unmarked(carrier)}
	if c.digest != nil {
		d = *c.digest
	} else {
		d.Mark.Excerpt, d.JSON = d.Kept != "", digest.IsJSON(d.Kept)
		if !j.t.Blocks[carrier].Marked {
			d.Mark.Tokens = j.tokens(carrier)
		}
	}
	d.Mark.Elsewhere.Results += results
	d.Mark.Elsewhere.Other += other
	c.digest = &d
	if c.strategy == "" {
		c.strategy = byPlaceholder
	}
	j.set(carrier, c, transcript.Rewrite{Text: d.Text(), KeepMedia: j.changes[carrier].digest == nil || j.keepsMedia(carrier)})
}

// carrier picks a result that has a new placeholder, or else one that is edited anyway, or else the oldest.
func (j *job) carrier() int {
	for _, suits := range []func(i int) bool{
		func(i int) bool { return j.changes[i].digest != nil },
		func(i int) bool { return j.changes[i].strategy == byFields },
		func(i int) bool { return j.editable(i) && j.old(i) },
	} {
		if n := slices.IndexFunc(j.results, suits); n >= 0 {
			return j.results[n]
		}
	}
	return transcript.None
}
