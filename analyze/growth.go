package analyze

import (
	"cmp"
	"slices"

	"github.com/winnow/winnow/internal/transcript"
)

// listedJumps is how many jumps a profile has without Options.Detail.
const listedJumps = 3

// ofBlocks points to the figure for each kind of block.
func (k *Kinds) ofBlocks() [transcript.Kinds]*int {
	return [...]*int{
		transcript.System: &k.System, transcript.Tools: &k.Tools, transcript.User: &k.User, transcript.Injected: &k.Injected,
		transcript.Summary: &k.Summary, transcript.Assistant: &k.Assistant, transcript.Thinking: &k.Thinking,
		transcript.ToolUse: &k.ToolUse, transcript.ToolResult: &k.ToolResult, transcript.Other: &k.Other,
	}
}

// add counts a block's weight, or takes it off for a sign of -1.
func (k *Kinds) add(b *transcript.Block, sign int) {
	*k.ofBlocks()[b.Kind] += sign * b.Tokens
	k.Thinking += sign * int(b.Reasoning)
	k.Framing += sign * (b.Framing - int(b.Reasoning))
}

// eachChange visits the tokens that came into the requests or left them, with the index of the first request that it bore on.
func (s *session) eachChange(visit func(request int, b *transcript.Block, sign int)) {
	hold := func(b *transcript.Block, from, until int32) {
		if from < until {
			if visit(int(from), b, 1); int(until) < len(s.Steps) {
				visit(int(until), b, -1)
			}
		}
	}
	for i, stay := range s.stays {
		if hold(&s.Blocks[i], stay.From, stay.Until); stay.Cut > 0 {
			hold(&transcript.Block{Kind: transcript.ToolResult, Tokens: int(stay.Cut)}, stay.From, stay.WholeUntil)
		}
	}
}

// addGrowth gives each request what was added and removed since the one before, and notes what it held beyond its blocks.
func (s *session) addGrowth(requests []Request) {
	s.eachChange(func(request int, b *transcript.Block, sign int) {
		if sign > 0 {
			requests[request].Added.add(b, 1)
		} else {
			requests[request].RemovedTokens += b.Tokens + b.Framing
		}
	})
	s.unlogged = make([]int, len(requests))
	reply := s.ReplyFraming()
	held := 0
	for i := range requests {
		r := &requests[i]
		held -= r.RemovedTokens
		startsThread := i == 0 || r.Subagent && held == 0
		for _, tokens := range r.Added.All() {
			held += tokens
		}
		s.unlogged[i] = s.Steps[i].Size() - held - reply
		if startsThread {
			r.Added.Unlogged, r.Added.Framing, r.RemovedTokens = max(0, s.unlogged[i]), r.Added.Framing+reply, max(0, -s.unlogged[i])
		} else {
			change := s.unlogged[i] - s.unlogged[i-1]
			r.Added.Unlogged, r.RemovedTokens = max(0, change), r.RemovedTokens+max(0, -change)
		}
	}
}

// sizeAfter is the size of the context after one of the session's own steps, with its results and what followed them.
func (s *session) sizeAfter(step int) int {
	if step < len(s.OwnSteps()) {
		return s.Steps[step].Size()
	}
	return s.size.Tokens
}

// jumps explains the largest rises of the context, or with all, every change.
func (s *session) jumps(all bool) []Jump {
	own := s.OwnSteps()
	steps, change := make([]int, len(own)), make([]int, len(own)+1)
	for i := range own {
		steps[i], change[i+1] = i+1, s.sizeAfter(i+1)-own[i].Size()
	}
	slices.SortFunc(steps, func(a, b int) int {
		return cmp.Or(change[b]-change[a], a-b)
	})
	if !all {
		steps = slices.DeleteFunc(steps[:min(len(steps), listedJumps)], func(step int) bool { return change[step] <= 0 })
	}
	added := make(map[int][]int, len(steps)) // blocks, by step
	for _, step := range steps {
		added[step] = nil
	}
	for i, stay := range s.stays {
		b, step, sent := &s.Blocks[i], int(stay.From), stay.Requests() > 0
		if step == len(own) { // only the next request holds it, unless it is a subagent's
			sent = b.Live && !b.Lapsed
		}
		if blocks, wanted := added[step]; wanted && sent {
			added[step] = append(blocks, i)
		}
	}
	jumps := make([]Jump, len(steps))
	for n, step := range steps {
		jumps[n] = s.jump(step, change[step], added[step])
	}
	return jumps
}

func (s *session) jump(step, change int, blocks []int) Jump {
	var tally sourceTally
	for _, i := range blocks {
		s.eachShare(i, tally.add)
		if stay := s.stays[i]; stay.WholeUntil > stay.From {
			tally.of(s.sourceOf(i)).Tokens += int(stay.Cut)
		}
	}
	unlogged := s.size.Unlogged
	if step < len(s.OwnSteps()) {
		unlogged = s.unlogged[step]
	}
	tally.add(share{sourceKey{unloggedKind, "not in the log"}, max(0, unlogged-s.unlogged[step-1])})
	jump := Jump{Step: s.Number(step), Line: s.Steps[step-1].Line, Tokens: change, RemovedTokens: -change, Sources: tally.ranked()}
	for _, source := range jump.Sources {
		jump.RemovedTokens += source.Tokens
	}
	return jump
}

// divideRequests gives each request its context by kind.
func (s *session) divideRequests(requests []Request) {
	changes := make([]Kinds, len(requests))
	s.eachChange(func(request int, b *transcript.Block, sign int) { changes[request].add(b, sign) })
	held := Kinds{Framing: s.ReplyFraming()}
	for n := range requests {
		for kind, tokens := range held.ofBlocks() {
			*tokens += *changes[n].ofBlocks()[kind]
		}
		held.Framing, held.Unlogged = held.Framing+changes[n].Framing, s.unlogged[n]
		requests[n].ByKind = new(held)
	}
}
