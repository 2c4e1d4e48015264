package strategy

import (
	"slices"

	"github.com/winnow/winnow/internal/handoff"
	"github.com/winnow/winnow/internal/transcript"
)

// slideWindow removes the steps before the last few. The system prompt and the first and latest request stay.
func slideWindow(v *View) (p Proposal) {
	if v.Window == 0 {
		return p
	}
	before := v.t.Live[:firstOfStep(v.t, v.t.FirstOfLast(max(v.Window, v.Keep)))]
	stays := v.requestsIn(before)
	cut := slices.DeleteFunc(slices.Clone(before), func(i int) bool { return stays[i] })
	if !slices.ContainsFunc(cut, v.isOfStep) {
		return p
	}
	return Proposal{Edits: removals(Window, cut)}
}

// isOfStep reports whether a block is part of a real step, and not of a turn that winnow added.
func (v *View) isOfStep(i int) bool {
	if block := &v.t.Blocks[i]; block.Kind != transcript.Assistant {
		return block.FromModel()
	}
	return !handoff.IsFiller(v.t.Text(i))
}

// firstOfStep returns where in the live blocks a step starts, or the earlier one that it cannot be parted from.
func firstOfStep(t *transcript.Transcript, step int) int {
	step = t.FirstTied(step)
	if at := slices.IndexFunc(t.Live, func(i int) bool { return t.Blocks[i].FromModel() && t.Blocks[i].Step >= step }); at >= 0 {
		return at
	}
	return len(t.Live)
}

// isRequest reports whether a block says what the user wants, in their words or in a summary of them.
func isRequest(block *transcript.Block) bool {
	return block.Kind == transcript.User || block.Kind == transcript.Summary && !block.Marked
}

// requestsIn picks what stays of the blocks before the window: system messages,
// the first turn, the latest request, and what leads up to the window's first step.
func (v *View) requestsIn(before []int) map[int]bool {
	t, stays := v.t, map[int]bool{}
	first, latest := transcript.None, transcript.None
	for _, i := range t.Live {
		if isRequest(&t.Blocks[i]) {
			latest = t.Blocks[i].Message
			if first == transcript.None {
				first = latest
			}
		}
	}
	opening := true
	for _, i := range before {
		block := &t.Blocks[i]
		opening = opening && !block.FromModel() && (!isRequest(block) || block.Message == first)
		inRequest := !block.FromModel() && (block.Message == first || block.Message == latest)
		stays[i] = opening || inRequest || t.Messages[block.Message].Role == transcript.System
	}
	for _, i := range slices.Backward(before) {
		if t.Blocks[i].FromModel() || t.Messages[t.Blocks[i].Message].Role == transcript.Assistant && !stays[i] {
			break
		}
		stays[i] = true
	}
	return stays
}
