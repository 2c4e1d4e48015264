package compact

import (
	"slices"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/archive"
	"github.com/winnow/winnow/internal/digest"
	"github.com/winnow/winnow/internal/fields"
	"github.com/winnow/winnow/internal/placeholder"
	"github.com/winnow/winnow/internal/transcript"
)

// requested lists the strategies that run because they were asked for.
var requested = []func(*job){(*job).slideWindow, (*job).carryFacts, (*job).trimFields, (*job).dropOldThinking, (*job).keepThinkingTurns, (*job).clearInputs, (*job).capResults}

// cheapestFirst lists the strategies for old results. Under a budget, each runs only for as long as it is needed.
var cheapestFirst = []func(*job){(*job).dropDuplicates, (*job).dropRetriedErrors, (*job).dropSuperseded, (*job).dropNearRepeats, (*job).dropMedia, (*job).shorten}

// job plans the edits of one transcript.
type job struct {
	*policy
	t    *transcript.Transcript
	plan transcript.Plan
	contextEditing

	recent    int          // the first step that stays as it is
	results   []int        // the live results
	spared    map[int]bool // the results that stay whole at any cost
	changes   map[int]change
	originals map[int]string
	trimmed   map[int]string // the text that field rules left of the results that they matched

	before, now sizes
	firstSizes  sizes // before winnow's first edit, in this run or an earlier one
	limits      sizes // 0 for none
	margin      int   // how far to stay under them
	grace       int   // how far digests may go over them

	unmatched                map[string]int // by tool, the results that its field rule did not match
	cut                      []int          // the blocks before the window
	valuesCut, valuesCarried int
	deferred                 string
	err                      error
}

// change is the planned state of a block.
type change struct {
	strategy string
	tokens   int
	// digest is set where the new content has a placeholder.
	digest *digest.Digest
}

func newJob(t *transcript.Transcript, p *policy, margin int) *job {
	j := &job{policy: p, t: t, recent: t.FirstOfLast(p.Keep), results: agent.LiveResults(t), before: sizesOf(t), margin: margin, originals: map[int]string{}}
	j.reset()
	j.limits = j.setLimits()
	return j
}

func (j *job) reset() {
	j.plan = transcript.Plan{}
	j.now = j.before
	j.changes = map[int]change{}
	j.trimmed = map[int]string{}
	j.unmatched = map[string]int{}
	j.cut, j.valuesCut, j.valuesCarried = nil, 0, 0
}

func (j *job) run() {
	j.spare()
	for _, strategy := range requested {
		strategy(j)
	}
	for _, strategy := range cheapestFirst {
		if j.needsMore() {
			strategy(j)
		}
	}
	j.settleThinking()
	j.summarize()
	j.settleThinking()
	j.recordUnmarked()
	j.deferUnlessWorthwhile()
}

// needsMore reports whether old results should go on being shortened.
func (j *job) needsMore() bool { return !j.budgeted() || j.excess() > 0 }

// tokens is a block's size as planned so far.
func (j *job) tokens(i int) int {
	if c, changed := j.changes[i]; changed {
		return c.tokens
	}
	return j.t.Blocks[i].Tokens
}

// text is a block's text as planned so far.
func (j *job) text(i int) string {
	if rewrite, rewritten := j.plan.Rewrites[i]; rewritten {
		return rewrite.Text
	}
	return j.t.Text(i)
}

// editable reports whether a result's content may be replaced at all.
func (j *job) editable(i int) bool {
	return !j.t.Blocks[i].Fixed && !j.spared[i] && !j.plan.Removed[i]
}

// open reports whether a result is old and still waits for a strategy.
func (j *job) open(i int) bool {
	block, strategy := &j.t.Blocks[i], j.changes[i].strategy
	if j.ruled(i) && !j.budgeted() && !j.Bare {
		return false
	}
	return j.old(i) && j.editable(i) && !block.Marked && (strategy == "" || strategy == byFields || strategy == byCap)
}

// ruled reports whether a field rule has said what matters in a result.
func (j *job) ruled(i int) bool {
	if _, matched := j.trimmed[i]; !matched {
		return false
	}
	rule, _ := fields.For(j.fields, j.t.Blocks[i].Tool)
	return len(rule.Keep) > 0
}

// remaining lists the live results that are not being removed.
func (j *job) remaining() []int { return j.where(func(i int) bool { return !j.plan.Removed[i] }) }

// where lists the live results that suit.
func (j *job) where(suits func(result int) bool) []int {
	return slices.DeleteFunc(slices.Clone(j.results), func(i int) bool { return !suits(i) })
}

// sum is the size of some blocks as planned so far.
func (j *job) sum(blocks []int) (tokens int) {
	for _, i := range blocks {
		tokens += j.tokens(i)
	}
	return tokens
}

// markFor returns a result's placeholder: the one that it has, or a new one.
func (j *job) markFor(i int) placeholder.Mark {
	block := &j.t.Blocks[i]
	if block.Marked {
		m, _, _ := placeholder.Parse(j.t.Text(i))
		m.Excerpt, m.Note = false, ""
		return m
	}
	return placeholder.Mark{Tool: block.Tool, Failed: block.IsError, Tokens: block.Tokens, Original: j.originalOf(i)}
}

// originalOf returns where a result's original will be once the output is saved.
// It is remembered, because finding it reads and hashes the whole result.
func (j *job) originalOf(i int) string {
	if j.Archive == nil {
		return ""
	}
	if j.originals[i] == "" {
		j.originals[i] = archive.OriginalOf(j.t, i).Path(j.Archive)
	}
	return j.originals[i]
}

// unmarked is the text to digest a result from: all that field rules and earlier runs left of it.
func (j *job) unmarked(i int) string {
	text, trimmed := j.trimmed[i]
	if !trimmed {
		text = j.t.Text(i)
	}
	if _, kept, marked := placeholder.Parse(text); marked {
		return kept
	}
	return text
}

// keepsMedia reports whether a result's images and documents outlast an edit of its text.
func (j *job) keepsMedia(i int) bool {
	media := j.t.Blocks[i].MediaTokens
	return media > 0 && !j.uses(byMedia) && (j.MaxResultTokens == 0 || media+digest.SmallResult <= j.MaxResultTokens)
}

// replace plans a placeholder, with whatever it keeps, for a result, if that is smaller.
func (j *job) replace(i int, strategy string, d digest.Digest) {
	j.rewrite(i, change{strategy: strategy, digest: &d}, transcript.Rewrite{Text: d.Text(), KeepMedia: j.keepsMedia(i)})
}

// rewrite plans new content for a block, if that is smaller.
func (j *job) rewrite(i int, c change, with transcript.Rewrite) {
	if c.tokens = j.sizeOf(i, with); c.tokens < j.tokens(i) {
		j.plan.Rewrite(i, with)
		j.record(i, c)
	}
}

// set plans new content for a block, whatever its size.
func (j *job) set(i int, c change, with transcript.Rewrite) {
	c.tokens = j.sizeOf(i, with)
	j.plan.Rewrite(i, with)
	j.record(i, c)
}

func (j *job) sizeOf(i int, with transcript.Rewrite) int {
	if with.KeepMedia {
		return j.t.Count(with.Text) + j.t.Blocks[i].MediaTokens
	}
	return j.t.Count(with.Text)
}

// remove plans to take out those of the blocks that are not going already.
func (j *job) remove(blocks []int, strategy string) {
	for _, i := range blocks {
		if j.plan.Removed[i] {
			continue
		}
		j.plan.Remove(i)
		j.record(i, change{strategy: strategy})
		if block := &j.t.Blocks[i]; !block.Lapsed {
			j.now.context -= block.Framing
		}
	}
}

func (j *job) insert(insert transcript.Insert) {
	j.plan.Inserts = append(j.plan.Inserts, insert)
	j.now.context += j.t.Count(insert.Text) + j.t.Model.Framing.Message
}

func (j *job) record(i int, c change) {
	block, saved := &j.t.Blocks[i], j.tokens(i)-c.tokens
	j.changes[i] = c
	if !block.Lapsed {
		j.now.context -= saved
	}
	if block.Kind == transcript.ToolResult {
		j.now.results -= saved
	}
}

func (j *job) outcome(after sizes) Outcome {
	o := Outcome{
		Source: j.t.Name, CountMethod: j.t.CountMethod(),
		Before: j.before.context, After: after.context, ResultsBefore: j.before.results, ResultsAfter: after.results,
		ValuesCut: j.valuesCut, ValuesCarried: j.valuesCarried, Deferred: j.deferred, Betas: j.betas, Shortfall: j.shortfall(after),
	}
	for i, block := range j.t.LiveBlocks() {
		if c, changed := j.changes[i]; changed {
			o.Edits = append(o.Edits, Edit{Strategy: c.strategy, Step: block.Step, Line: block.Line, ID: block.ID, Tool: block.Tool, Before: block.Tokens, After: c.tokens})
		}
	}
	if len(o.Edits) > 0 {
		o.BreakEven, o.CacheExpired = j.breakEven(), j.cacheExpired()
	}
	return o
}
