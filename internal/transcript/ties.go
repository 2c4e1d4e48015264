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
