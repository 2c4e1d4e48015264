package analyze

import (
	"cmp"
	"math"
	"slices"

	"github.com/winnow/winnow/internal/transcript"
)

// sourceHistory says how many tokens each source had in each of a session's requests, as a list of changes.
type sourceHistory struct {
	sources []sourceKey
	changes []sourceChange // in the order of the steps
	rates   []rates
	// fixedPrompt is what the first recorded request held beyond the file, such as a client's system prompt.
	fixedPrompt int
}

// sourceChange is tokens that come into the context at a request, or leave it if they are negative.
type sourceChange struct {
	step, source int32 // indexes
	tokens       int
}

// sourceCost is a source's part of a bill.
type sourceCost struct {
	sourceKey
	tokens  int
	dollars float64
}

func (s *session) sourceHistory() *sourceHistory {
	h, index := &sourceHistory{rates: s.bill.rates}, map[sourceKey]int32{}
	if first := slices.IndexFunc(s.Steps, func(step transcript.Step) bool { return step.Recorded() }); first >= 0 {
		h.fixedPrompt = max(0, s.Steps[first].Size()-s.Steps[first].Estimate)
	}
	for i := range s.Blocks {
		block := &s.Blocks[i]
		if block.Resent() == 0 {
			continue
		}
		s.eachShare(i, func(part share) {
			source, seen := index[part.sourceKey]
			if !seen {
				source = int32(len(h.sources))
				index[part.sourceKey], h.sources = source, append(h.sources, part.sourceKey)
			}
			h.changes = append(h.changes, sourceChange{int32(block.Step), source, part.tokens})
			if block.Until < len(s.Steps) {
				h.changes = append(h.changes, sourceChange{int32(block.Until), source, -part.tokens})
			}
		})
	}
	slices.SortFunc(h.changes, func(a, b sourceChange) int { return cmp.Compare(a.step, b.step) })
	return h
}

// sourceReplay walks a sourceHistory from request to request.
type sourceReplay struct {
	*sourceHistory
	next        int   // the first change that is not applied yet
	held, added []int // by source: its tokens in the current request, and those of them that are new
	costs       []sourceCost
}

// replay starts before the first request. Without a history it returns nil, which divides nothing.
func (h *sourceHistory) replay() *sourceReplay {
	if h == nil {
		return nil
	}
	return &sourceReplay{sourceHistory: h, held: make([]int, len(h.sources)), added: make([]int, len(h.sources))}
}

func (r *sourceReplay) advanceTo(step int32) {
	clear(r.added)
	for ; r.next < len(r.changes) && r.changes[r.next].step <= step; r.next++ {
		change := r.changes[r.next]
		r.held[change.source] += change.tokens
		if change.step == step && change.tokens > 0 {
			r.added[change.source] += change.tokens
		}
	}
}

// divide shares a charge among its sources. Charges must come in their order, and the result lasts until the next call.
func (r *sourceReplay) divide(c *charge) []sourceCost {
	if r == nil {
		return nil
	}
	r.costs = r.costs[:0]
	if c.extra {
		return append(r.costs, sourceCost{sourceKey{"extra", "compactions and other extra calls"}, c.input, c.dollars()})
	}
	r.divideInput(c)
	if c.outputDollars > 0 {
		r.costs = append(r.costs, sourceCost{sourceKey{"output", "output"}, 0, c.outputDollars})
	}
	if c.searchDollars > 0 {
		r.costs = append(r.costs, sourceCost{sourceKey{"search", "web searches"}, 0, c.searchDollars})
	}
	return r.costs
}

// divideInput charges new tokens the request's rate for fresh input, and the others its rate for carried input.
// What the provider counted beyond the file is unlogged. The parts are then scaled to add up to the charge.
func (r *sourceReplay) divideInput(c *charge) {
	r.advanceTo(c.step)
	fresh, carried := r.rates[c.step].fresh, r.rates[c.step].carriedSoFar
	if c.step > 0 {
		carried -= r.rates[c.step-1].carriedSoFar
	}
	tokens, dollars := 0, 0.0
	add := func(source sourceKey, held, added int) {
		if held > 0 {
			cost := sourceCost{source, held, float64(added)*fresh + float64(held-added)*carried}
			r.costs, tokens, dollars = append(r.costs, cost), tokens+held, dollars+cost.dollars
		}
	}
	for source, held := range r.held {
		add(r.sources[source], held, min(r.added[source], held))
	}
	add(sourceKey{unloggedKind, "fixed prompt"}, min(r.fixedPrompt, c.input-tokens), 0)
	add(sourceKey{unloggedKind, "later growth"}, c.input-tokens, 0)

	tokensSoFar, scaledSoFar := 0, 0
	for i := range r.costs {
		cost := &r.costs[i]
		if dollars > 0 {
			cost.dollars *= c.inputDollars / dollars
		} else {
			cost.dollars = c.inputDollars * float64(cost.tokens) / float64(tokens)
		}
		tokensSoFar += cost.tokens
		scaled := int(math.Round(float64(tokensSoFar) / float64(tokens) * float64(c.input)))
		cost.tokens, scaledSoFar = scaled-scaledSoFar, scaled
	}
}
