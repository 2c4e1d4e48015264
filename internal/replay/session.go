// Package replay plays a recorded session again, request by request, under a
// policy. The policy is the real engine, run on the history as it grows.
package replay

import (
	"cmp"
	"slices"

	"github.com/winnow/winnow/internal/bill"
	"github.com/winnow/winnow/internal/texts"
	"github.com/winnow/winnow/internal/transcript"
)

// A plan looks at the whole history, so planning before each request takes
// quadratic time. A long session is planned less often, to keep within these.
const (
	mostBlocksPlanned = 1_000_000 // summed over the plans
	fewestPlans       = 40
)

// Session is what happened, request by request. Request n+1, after the last step, stands for the final context.
type Session struct {
	t     *transcript.Transcript
	steps []transcript.Step
	// arrivals holds, by step, the blocks that join the context after it.
	arrivals [][]int
	// departures has the steps after which the session itself drops blocks, as by a compaction
	// or a rewind, each with the step that the earliest of those came after.
	departures map[int]int
	// unchanged is, by step, the size of the blocks in the context after it where no policy acts.
	unchanged  []int
	blocksSent int

	charges [][]bill.Charge // by request, what the session itself was billed
	// final is the session's own last size, and overhead what its first request held beyond the blocks.
	final, overhead        int
	writesCache, longCache bool // whether it pays for writes to the cache, and for one that lasts longer

	// The rest is for scoring only, and no policy sees it.
	used      map[texts.Key]int // the values that calls took from results, numbered
	firstUses [][]int           // by step, those that its calls were the first to use
	holds     map[int][]int     // by block, those that it holds
}

// NewSession prepares a transcript's own steps for replays.
func NewSession(t *transcript.Transcript) *Session {
	steps := t.OwnSteps()
	n := len(steps)
	s := &Session{t: t, steps: steps, arrivals: make([][]int, n+1), departures: map[int]int{}, unchanged: make([]int, n+2), firstUses: make([][]int, n+2)}
	for i := range t.Blocks {
		block := &t.Blocks[i]
		leaves := s.leaves(block)
		if block.Step > n || block.Until > n || leaves <= block.Step {
			continue
		}
		s.arrivals[block.Step] = append(s.arrivals[block.Step], i)
		if since, known := s.departures[leaves]; !known || block.Step < since {
			s.departures[leaves] = block.Step
		}
		s.unchanged[block.Step] += block.Tokens + block.Framing
		s.unchanged[leaves] -= block.Tokens + block.Framing
		s.blocksSent += leaves - block.Step
	}
	// A log can have results between the calls of one response, which could not see them.
	rank := func(i int) transcript.Kind {
		if block := &t.Blocks[i]; block.FromModel() {
			return max(block.Kind, transcript.ToolUse)
		}
		return transcript.Other
	}
	for step, blocks := range s.arrivals {
		slices.SortStableFunc(blocks, func(a, b int) int { return cmp.Compare(rank(a), rank(b)) })
		s.unchanged[step+1] += s.unchanged[step]
	}
	s.readBill()
	s.findUses()
	return s
}

// leaves returns the step after which a block is no longer in the context. For one that stays it is past the last.
func (s *Session) leaves(block *transcript.Block) int {
	if block.Live && !block.Lapsed {
		return len(s.steps) + 1
	}
	return block.Until
}

// Requests is how many the session made.
func (s *Session) Requests() int { return len(s.steps) }

// ValuesUsed counts the exact values that calls took from results, and from nowhere else.
func (s *Session) ValuesUsed() int { return len(s.used) }

// PlannedEvery is the number of requests from one plan to the next.
func (s *Session) PlannedEvery() int {
	return max(1, min(s.blocksSent/mostBlocksPlanned+1, len(s.steps)/fewestPlans))
}

// findUses finds the values that a call was the first to take from a result still in the context.
func (s *Session) findUses() {
	const elsewhere = -1
	shownUntil := map[texts.Key]int{} // the last request that has it in a result, or elsewhere
	s.used, s.holds = map[texts.Key]int{}, map[int][]int{}
	for step, blocks := range s.arrivals {
		for _, i := range blocks {
			block := &s.t.Blocks[i]
			if block.Kind == transcript.Thinking {
				continue
			}
			for value := range texts.Values(s.t.Text(i)) {
				key := texts.KeyOf(value)
				switch until := shownUntil[key]; {
				case until == elsewhere:
				case block.Kind == transcript.ToolResult:
					shownUntil[key] = max(until, block.Until)
				default:
					shownUntil[key] = elsewhere
					if block.Kind == transcript.ToolUse && until >= step {
						s.firstUses[step] = append(s.firstUses[step], len(s.used))
						s.used[key] = len(s.used)
					}
				}
			}
		}
	}
	for _, i := range slices.Concat(s.arrivals...) {
		if s.t.Blocks[i].Kind == transcript.ToolResult && len(s.used) > 0 {
			s.holds[i] = s.usedIn(s.t.Text(i))
		}
	}
}

func (s *Session) usedIn(text string) (held []int) {
	for value := range texts.Values(text) {
		if n, found := s.used[texts.KeyOf(value)]; found {
			held = append(held, n)
		}
	}
	return held
}
