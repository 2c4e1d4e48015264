package transcript

import (
	"maps"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/source"
)

// tie is a piece of a message that makes sense only beside one of the blocks
// from first up to end, or, where first is None, only in its own session.
type tie struct {
	first, end, message int
	member              jsonspan.Span
}

// DropWith notes an item or member of the open message that must go if a block goes.
func (b *Builder) DropWith(block int, member jsonspan.Value) { b.DropWithAll(block, block+1, member) }

// DropWithAll is DropWith for a member that goes once all the blocks from first up to end do, as a list that must not be empty.
func (b *Builder) DropWithAll(first, end int, member jsonspan.Value) {
	if member.Exists() && first < end {
		b.ties = append(b.ties, tie{first, end, len(b.Messages) - 1, member.MemberSpan()})
	}
}

// DropWhenFresh notes a member of the open message that a new session must not hold, such as recorded usage.
func (b *Builder) DropWhenFresh(member jsonspan.Value) { b.DropWith(None, member) }

// tiedMembers returns, by message, the pieces that a plan takes along.
func (t *Transcript) tiedMembers(p *Plan) map[int][]jsonspan.Span {
	members := map[int][]jsonspan.Span{}
	for _, tie := range t.ties {
		left := tie.first
		for left < tie.end && p.Removed[left] {
			left++
		}
		if left == tie.end || tie.first == None && p.Fresh != "" {
			members[tie.message] = append(members[tie.message], tie.member)
		}
	}
	return members
}

// CalledBy notes that a call was made by a program that the server runs for an earlier call. Caller is that one's id, or missing.
func (b *Builder) CalledBy(id string, caller jsonspan.Value) {
	if caller.IsString() {
		b.callers[id] = caller.Str()
	}
}

// StepRun is the steps from First to Last.
type StepRun struct{ First, Last int }

// ServerRuns returns, in order, the runs of steps over which a server's call is open: up to its result, or the last call that
// its program made. Such steps stay together or go together.
func (t *Transcript) ServerRuns() (runs []StepRun) {
	opened := map[string]int{} // the steps of the server's calls, by id
	for _, b := range t.LiveBlocks() {
		first := 0
		switch {
		case b.Kind == ToolUse && b.Server:
			opened[b.ID] = b.Step
		case b.Kind == ToolUse && t.callers[b.ID] != "":
			first = opened[t.callers[b.ID]]
		case b.Kind == ToolResult && b.Server && b.Pair != None:
			first = t.Blocks[b.Pair].Step
		}
		if first == 0 || first >= b.Step {
			continue
		}
		for ; len(runs) > 0 && runs[len(runs)-1].Last >= first; runs = runs[:len(runs)-1] {
			first = min(first, runs[len(runs)-1].First)
		}
		runs = append(runs, StepRun{first, b.Step})
	}
	return runs
}

// FirstTied returns the step at which a history must be cut if the given one is to stay: itself, or the first of its server's run.
func (t *Transcript) FirstTied(step int) int {
	for _, run := range t.ServerRuns() {
		if run.First <= step && step <= run.Last {
			return run.First
		}
	}
	return step
}

// withStrandedReasoning adds to removed the reasoning whose next item is removed, where it cannot stay alone.
func (t *Transcript) withStrandedReasoning(removed map[int]bool) map[int]bool {
	if !t.Rules.ReasoningLeads || len(removed) == 0 {
		return removed
	}
	removed = maps.Clone(removed)
	for i := len(t.Live) - 2; i >= 0; i-- {
		block, next := &t.Blocks[t.Live[i]], &t.Blocks[t.Live[i+1]]
		if block.Kind == Thinking && next.Kind != Thinking && t.Messages[next.Message].Role == Assistant && removed[t.Live[i+1]] {
			for j := i; j >= 0 && t.Blocks[t.Live[j]].Kind == Thinking; j-- {
				removed[t.Live[j]] = true
			}
		}
	}
	return removed
}

// cutShared takes a removed block out of a body that it shares with a neighbour that stays.
func (t *Transcript) cutShared(p *Plan, block int) (source.Splice, bool) {
	b := &t.Blocks[block]
	shape, shared := b.Shape.(SharedShape)
	for _, other := range []int{block - 1, block + 1} {
		if shared && other >= 0 && other < len(t.Blocks) && t.Blocks[other].Body == b.Body && !p.Removed[other] {
			return source.Splice{Span: b.Body, Text: shape.Without(t.Source.Value(b.Body))}, true
		}
	}
	return source.Splice{}, false
}
