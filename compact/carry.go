package compact

import (
	"errors"
	"maps"
	"slices"

	"github.com/winnow/winnow/internal/facts"
	"github.com/winnow/winnow/internal/handoff"
	"github.com/winnow/winnow/internal/transcript"
)

// leastCarried is the least room, in tokens, that case facts or a handoff are given.
const leastCarried = 400

// carryFacts adds the pins, and the facts of what the window cut, to the first request.
func (j *job) carryFacts() {
	if j.PinsInSystem && len(j.Pins) > 0 {
		j.pinInSystem()
	}
	options := facts.Options{Rules: j.rules}
	if !j.PinsInSystem {
		options.Pins = j.Pins
	}
	if len(options.Pins)+len(j.cut) == 0 {
		return
	}
	for _, i := range j.cut {
		options.Limit += j.t.Blocks[i].Tokens
	}
	options.Limit = min(max(options.Limit/4, leastCarried), facts.DefaultLimit)

	text := ""
	if at := slices.IndexFunc(j.t.Live, j.canCarry); at >= 0 {
		text = j.addFacts(j.t.Live[at], j.cut, options)
	} else if len(options.Pins) > 0 {
		j.err = errors.New("the history has no user text to hold the pins; try --pins-in-system")
	}
	if len(j.cut) > 0 {
		j.countCutValues(text)
	}
}

func (j *job) canCarry(i int) bool {
	block := &j.t.Blocks[i]
	return isRequest(block) && !block.Fixed && !j.plan.Removed[i]
}

// addFacts gives a block its case facts, and returns its new text.
func (j *job) addFacts(i int, cut []int, options facts.Options) string {
	old := j.t.Text(i)
	text := facts.Carry(j.t, old, cut, options)
	if text != old {
		j.set(i, change{strategy: byFacts}, transcript.Rewrite{Text: text, KeepMedia: true})
	}
	return text
}

// pinInSystem adds to the last block of the system prompt, which leaves its cache breakpoints as they are.
func (j *job) pinInSystem() {
	last, options := transcript.None, facts.Options{Pins: j.Pins}
	for i, block := range j.t.LiveBlocks() {
		if j.t.Messages[block.Message].Role != transcript.System {
			break
		}
		if block.Kind == transcript.System && !block.Fixed {
			last = i
		}
	}
	if last != transcript.None {
		j.addFacts(last, nil, options)
		return
	}
	text := facts.Carry(j.t, "", nil, options)
	j.plan.System, j.now.context = &text, j.now.context+j.t.Count(text)+j.t.Model.Framing.Message
}

// summarize is the last resort: it starts again, with a handoff in place of all but the latest steps.
func (j *job) summarize() {
	if !j.Summarize || j.excess() <= 0 {
		return
	}
	folded := handoff.NewFold(j.t, j.Keep).Folded
	if !slices.ContainsFunc(folded, j.isOfStep) {
		return
	}
	attempt := newJob(j.t, j.policy, j.margin)
	attempt.spared, attempt.contextEditing = j.spared, j.contextEditing
	// If that misses the budget too, it has to gain much for all that it loses.
	attempt.fold(folded)
	if attempt.err != nil || attempt.excess() <= 0 || attempt.now.context < j.now.context*2/3 {
		*j = *attempt
	}
}

func (j *job) fold(folded []int) {
	j.remove(folded, bySummary)
	j.trimFields()
	j.capResults()
	options := facts.Options{Pins: j.Pins, Rules: j.rules, Limit: handoff.DefaultLimit}
	if j.limits.context > 0 {
		const fillerTokens = 80 // the short turns around a handoff
		options.Limit = min(max(j.limits.context-j.now.context-j.reserve()-fillerTokens, leastCarried), options.Limit)
	}
	f := handoff.NewFold(j.t, j.Keep)
	h, err := f.Extract(options)
	if j.err = err; err != nil {
		return
	}
	plan := f.Plan(f.Fit(h, options.Limit).String(), handoff.Acknowledgement, "")
	j.remove(slices.Sorted(maps.Keys(plan.Removed)), bySummary)
	for _, insert := range plan.Inserts {
		j.insert(insert)
	}
	if j.t.Rules.Client { // only a new chain of records can take new messages
		j.plan.Fresh = j.t.Session
	}
}
