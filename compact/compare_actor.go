package compact

import (
	"slices"

	"github.com/winnow/winnow/internal/digest"
	"github.com/winnow/winnow/internal/facts"
	"github.com/winnow/winnow/internal/fields"
	"github.com/winnow/winnow/internal/handoff"
	"github.com/winnow/winnow/internal/transcript"
)

// replayPolicy is a way to keep a context small.
type replayPolicy struct {
	name, command string
	*policy
	summaryEvery int // steps, or 0 for never
}

// actor applies a policy before each request of a replay. It does what Compact
// would, but only to the blocks that have newly come of age, so that a whole
// replay takes linear time. It is told of a block only once that has arrived.
type actor struct {
	*replay
	replayPolicy
	job *job // for placeholders and digests

	young    []int // the blocks that are still among the latest steps
	waiting  []int // the old results that are still to be shortened
	digested []int
	// What shortening the waiting results would save, and what not having done so has cost.
	saving, wasted int
	old, oldNow    int // the original and the present size of old results

	history         []int // what a window or summary may cut, in order
	opening, latest int   // the blocks of the first request and of the latest that was passed over
	facts           *facts.Set
	handoff         *handoff.Handoff
	summarizedAt    int
}

func newActor(r *replay, p replayPolicy) *actor {
	a := &actor{replay: r, replayPolicy: p, opening: transcript.None, latest: transcript.None, facts: &facts.Set{Rules: p.rules}, handoff: &handoff.Handoff{}}
	a.job = &job{policy: p.policy, t: r.t, trimmed: map[int]string{}}
	if !p.Bare && (p.uses(byDigest) || p.MaxResultTokens > 0) {
		r.notes = digest.NewNotes(r.t.Tokenizer())
	}
	return a
}

func (a *actor) editable(i int) bool {
	block := &a.t.Blocks[i]
	return a.present[i] && !block.Fixed && !block.Marked && !a.job.protects(i)
}

// receive applies what holds at any age to a new block.
func (a *actor) receive(i int) {
	block := &a.t.Blocks[i]
	a.young = append(a.young, i)
	if isRequest(block) && (a.opening == transcript.None || !a.present[a.opening]) {
		a.opening = i
	}
	if a.t.Messages[block.Message].Role != transcript.System {
		a.history = append(a.history, i)
	}
	if block.Kind != transcript.ToolResult || len(a.fields)+a.MaxResultTokens == 0 || !a.editable(i) {
		return
	}
	if rule, found := fields.For(a.fields, block.Tool); found {
		if text, matched := fields.Apply(a.text(i), rule); matched {
			a.job.trimmed[i] = text
			a.replace(i, text)
		}
	}
	if a.MaxResultTokens > 0 && a.tokens(i) > a.MaxResultTokens {
		a.shorten([]int{i}, digest.Room{Tokens: a.MaxResultTokens})
	}
}

func (a *actor) replace(i int, text string) {
	if a.notes != nil {
		a.notes.Hide(a.text(i))
		a.notes.Show(text)
	}
	a.rewrite(i, text)
}

// act edits the context before a request of the given size.
func (a *actor) act(size int, cacheExpired bool) {
	for len(a.young) > 0 && a.t.Blocks[a.young[0]].Step <= a.step-a.Keep {
		a.age(a.young[0])
		a.young = a.young[1:]
	}
	unlogged := size - a.now.context
	a.wasted += a.saving
	if !a.WhenWorthwhile || a.excess(unlogged) > 0 || a.pending(size).worthwhile(a.t.Model, cacheExpired) {
		a.slideWindow()
		a.shortenWaiting(unlogged)
	}
	if a.summaryEvery > 0 && a.step-a.summarizedAt >= a.summaryEvery || a.Summarize && a.excess(unlogged) > 0 {
		a.summarize()
	}
}

func (a *actor) age(i int) {
	block := &a.t.Blocks[i]
	switch {
	case block.Kind == transcript.Thinking && a.DropThinking:
		a.drop(i)
	case block.Kind == transcript.ToolUse && a.ClearInputs && block.Bytes >= longArgument && a.editable(i):
		if text, cleared := a.job.clearedArguments(block.Tool, a.t.Arguments(i)); cleared {
			a.replace(i, text)
		}
	case block.Kind != transcript.ToolResult || !a.Bare && (!a.uses(byDigest) || a.job.ruled(i)) || !a.editable(i):
	default:
		a.old, a.oldNow = a.old+block.Tokens, a.oldNow+a.tokens(i)
		if least := a.job.leastOf(i); a.tokens(i) > least && (a.Bare || a.tokens(i) > digest.SmallResult) {
			a.waiting, a.saving = append(a.waiting, i), a.saving+a.tokens(i)-max(least, int(usualShare*float64(a.tokens(i))))
		}
	}
}

func (a *actor) pending(size int) pendingEdits {
	e := pendingEdits{context: size, saved: a.saving, wasted: a.wasted - a.saving}
	if len(a.waiting) > 0 && len(a.arrivals[a.step]) > 0 {
		e.tail = a.sums.before(a.position[a.arrivals[a.step][0]]) - a.sums.before(a.position[a.waiting[0]]) - a.saving
	}
	return e
}

// excess is by how much the context is over a budget, if there is one.
func (a *actor) excess(unlogged int) int {
	limits := sizes{a.Budget.of(a.original.context + unlogged), a.ResultsBudget.of(a.original.results)}
	return limits.excess(sizes{a.now.context + unlogged, a.now.results})
}

// shortenWaiting shortens every waiting result, or under a budget the oldest, as many as it takes.
func (a *actor) shortenWaiting(unlogged int) {
	var batch []int
	own := 0
	for excess := a.excess(unlogged); len(a.waiting) > 0 && (excess > 0 || !a.budgeted()); a.waiting = a.waiting[1:] {
		if i := a.waiting[0]; a.present[i] {
			batch, own = append(batch, i), own+a.tokens(i)
			excess -= int((1 - usualShare) * float64(a.tokens(i)))
		}
	}
	if len(a.waiting) == 0 {
		a.saving, a.wasted = 0, 0
	}
	a.shorten(batch, digest.Room{Tokens: usualRoom(own, a.old, a.oldNow-own), Soft: true})
	for _, i := range batch {
		a.oldNow += a.tokens(i)
	}
	a.oldNow -= own
	for a.digested = append(a.digested, batch...); len(a.digested) > 0 && a.excess(unlogged) > 0; a.digested = a.digested[1:] {
		if i := a.digested[0]; a.present[i] && a.tokens(i) > a.job.leastOf(i) {
			a.replace(i, a.job.markFor(i).Over(""))
		}
	}
}

func (a *actor) shorten(batch []int, room digest.Room) {
	if a.notes == nil {
		for _, i := range batch {
			if a.Placeholder != "" {
				a.rewrite(i, a.Placeholder)
			} else {
				a.rewrite(i, a.job.markFor(i).Over(""))
			}
		}
		return
	}
	results := make([]digest.Result, len(batch))
	for n, i := range batch {
		a.notes.Hide(a.text(i))
		results[n] = a.job.digestible(i)
	}
	for n, d := range a.notes.Choose(results, room) {
		a.rewrite(batch[n], d.Text())
	}
}

// takeBefore takes from the history the blocks before the last few steps and the prompt that leads to them.
func (a *actor) takeBefore(steps int) (blocks []int) {
	for len(a.history) > 0 {
		block := &a.t.Blocks[a.history[0]]
		if block.Step > a.step-steps || block.Step == a.step-steps && !block.FromModel() {
			break
		}
		if a.present[a.history[0]] {
			blocks = append(blocks, a.history[0])
		}
		a.history = a.history[1:]
	}
	return blocks
}

// slideWindow cuts the older steps, and adds their case facts to the first request.
func (a *actor) slideWindow() {
	if a.Window == 0 {
		return
	}
	cut := slices.DeleteFunc(a.takeBefore(max(a.Window, a.Keep)), func(i int) bool { return i == a.opening })
	for _, i := range cut {
		if a.t.Blocks[i].Kind == transcript.User {
			i, a.latest = a.latest, i
		}
		if i != transcript.None {
			a.remove(i)
		}
	}
	if len(cut) > 0 && a.opening != transcript.None && a.present[a.opening] {
		a.facts.Collect(a.t, cut)
		a.facts = a.facts.Ranked().Within(facts.DefaultLimit, a.t.Tokenizer().Count)
		if text := a.t.Text(a.opening) + "\n\n" + a.facts.String(); a.facts.Len() > 0 && text != a.text(a.opening) {
			a.replace(a.opening, text)
		}
	}
}

// summarize puts a handoff in the place of the first request, and removes the rest of the older steps.
func (a *actor) summarize() {
	if a.opening == transcript.None || !a.present[a.opening] {
		return
	}
	folded := a.takeBefore(a.Keep)
	if len(folded) == 0 {
		return
	}
	a.t.Source.Fail(a.handoff.Absorb(a.t, folded))
	a.handoff, a.summarizedAt = a.handoff.Fit(handoff.DefaultLimit, a.t.Tokenizer().Count), a.step
	for _, i := range folded {
		if i != a.opening {
			a.remove(i)
		}
	}
	a.replace(a.opening, a.handoff.String())
}
