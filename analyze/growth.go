package analyze

import (
	"cmp"
	"slices"

	"github.com/winnow/winnow/internal/transcript"
)

// listedJumps is how many jumps a profile has without Options.Detail.
const listedJumps = 3

// add counts a block's weight, or takes it off for a sign of -1.
func (k *Kinds) add(b *transcript.Block, sign int) {
	byKind := [transcript.Kinds]*int{
		transcript.System: &k.System, transcript.Tools: &k.Tools, transcript.User: &k.User, transcript.Injected: &k.Injected,
		transcript.Summary: &k.Summary, transcript.Assistant: &k.Assistant, transcript.Thinking: &k.Thinking,
		transcript.ToolUse: &k.ToolUse, transcript.ToolResult: &k.ToolResult, transcript.Other: &k.Other,
	}
	*byKind[b.Kind] += sign * b.Tokens
	k.Thinking += sign * int(b.Reasoning)
	k.Framing += sign * (b.Framing - int(b.Reasoning))
}

// addGrowth gives each request what was added and removed since the one before, and notes what it held beyond its blocks.
func (s *session) addGrowth(requests []Request) {
	reply := s.size.Framing // less every block's, below, which leaves the framing of the reply to come
	for i := range s.Blocks {
		b := &s.Blocks[i]
		if b.Live && !b.Lapsed {
			reply -= b.Framing - int(b.Reasoning)
		}
		if b.Resent() > 0 {
			requests[b.Step].Added.add(b, 1)
		}
		if b.Resent() > 0 && b.Until < len(requests) {
			requests[b.Until].RemovedTokens += b.Tokens + b.Framing
		}
	}
	s.replyFraming, s.unlogged = reply, make([]int, len(requests))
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
	for i := range s.Blocks {
		b := &s.Blocks[i]
		sent := b.Resent() > 0
		if b.Step == len(own) { // only the next request holds it, unless it is a subagent's
			sent = b.Live && !b.Lapsed
		}
		if blocks, wanted := added[b.Step]; wanted && sent {
			added[b.Step] = append(blocks, i)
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
	}
	unlogged := s.size.Unlogged
	if step < len(s.OwnSteps()) {
		unlogged = s.unlogged[step]
	}
	tally.add(share{sourceKey{unloggedKind, "not in the log"}, max(0, unlogged-s.unlogged[step-1])})
	jump := Jump{Step: step, Line: s.Steps[step-1].Line, Tokens: change, RemovedTokens: -change, Sources: tally.ranked()}
	for _, source := range jump.Sources {
		jump.RemovedTokens += source.Tokens
	}
	return jump
}

// divideRequests gives each request its context by kind.
func (s *session) divideRequests(requests []Request) {
	starts, ends := make([][]int, len(requests)+1), make([][]int, len(requests)+1)
	for i := range s.Blocks {
		if b := &s.Blocks[i]; b.Resent() > 0 {
			starts[b.Step], ends[b.Until] = append(starts[b.Step], i), append(ends[b.Until], i)
		}
	}
	var held Kinds
	for n := range requests {
		for _, i := range starts[n] {
			held.add(&s.Blocks[i], 1)
		}
		for _, i := range ends[n] {
			held.add(&s.Blocks[i], -1)
		}
		kinds := held
		kinds.Framing, kinds.Unlogged = kinds.Framing+s.replyFraming, s.unlogged[n]
		requests[n].ByKind = &kinds
	}
}
