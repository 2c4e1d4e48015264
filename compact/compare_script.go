package compact

import (
	"cmp"
	"slices"

	"github.com/winnow/winnow/internal/texts"
	"github.com/winnow/winnow/internal/transcript"
)

// script is what happened in a session, request by request, for policies to be
// replayed against. Request n+1, after the last step, stands for the final context.
type script struct {
	t     *transcript.Transcript
	steps []transcript.Step
	// arrivals and departures hold, by step, the blocks that join the context after it and those that leave.
	arrivals, departures [][]int
	position             []int // of each block among all arrivals

	// The rest is for scoring only, and no policy sees it.
	used      map[texts.Key]int // the values that calls took from results, numbered
	firstUses [][]int           // by step, those that its calls were the first to use
	holds     map[int][]int     // by block, those that it holds
}

func newScript(t *transcript.Transcript) *script {
	steps := t.OwnSteps()
	n := len(steps)
	s := &script{t: t, steps: steps, arrivals: make([][]int, n+1), departures: make([][]int, n+1), firstUses: make([][]int, n+2), position: make([]int, len(t.Blocks))}
	for i := range t.Blocks {
		block := &t.Blocks[i]
		stays := block.Live && !block.Lapsed
		if block.Step > n || block.Until > n || !stays && block.Resent() == 0 {
			continue
		}
		s.arrivals[block.Step] = append(s.arrivals[block.Step], i)
		if !stays {
			s.departures[block.Until] = append(s.departures[block.Until], i)
		}
	}
	// A log can have results between the calls of one response, which could not see them.
	rank := func(i int) transcript.Kind {
		if block := &t.Blocks[i]; block.FromModel() {
			return max(block.Kind, transcript.ToolUse)
		}
		return transcript.Other
	}
	for _, blocks := range s.arrivals {
		slices.SortStableFunc(blocks, func(a, b int) int { return cmp.Compare(rank(a), rank(b)) })
	}
	for at, i := range slices.Concat(s.arrivals...) {
		s.position[i] = at
	}
	s.findUses()
	return s
}

// findUses finds the values that a call was the first to take from a result still in the context.
func (s *script) findUses() {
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

func (s *script) usedIn(text string) (held []int) {
	for value := range texts.Values(text) {
		if n, found := s.used[texts.KeyOf(value)]; found {
			held = append(held, n)
		}
	}
	return held
}

// prefixSums is a Fenwick tree of the blocks' sizes, by position.
type prefixSums []int

func (p prefixSums) add(position, tokens int) {
	for i := position + 1; i < len(p); i += i & -i {
		p[i] += tokens
	}
}

// before returns the size of everything before a position.
func (p prefixSums) before(position int) (tokens int) {
	for i := min(position, len(p)-1); i > 0; i -= i & -i {
		tokens += p[i]
	}
	return tokens
}
