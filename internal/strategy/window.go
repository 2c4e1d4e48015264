package strategy

import (
	"slices"

	"github.com/winnow/winnow/internal/handoff"
	"github.com/winnow/winnow/internal/transcript"
)

// windowBridge stands between two user turns that a window has brought together, where roles must alternate.
const windowBridge = "(Some steps are left out here.)"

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
	if p.Edits = removals(Window, cut); v.t.Rules.Alternating {
		p.Inserts = v.bridgeUserTurns(slices.DeleteFunc(slices.Clone(before), func(i int) bool { return !stays[i] }))
	}
	return p
}

// isOfStep reports whether a block is part of a real step, and not of a turn that winnow added.
func (v *View) isOfStep(i int) bool {
	if block := &v.t.Blocks[i]; block.Kind != transcript.Assistant {
		return block.FromModel()
	}
	text := v.t.Text(i)
	return text != windowBridge && !handoff.IsFiller(text)
}

// firstOfStep returns where in the live blocks a step starts, or the earlier one whose call it answers.
func firstOfStep(t *transcript.Transcript, first int) int {
	start := len(t.Live)
	for at, i := range slices.Backward(t.Live) {
		block := &t.Blocks[i]
		if !block.FromModel() || block.Step < first {
			continue
		}
		start = at
		if block.Kind == transcript.ToolResult && block.Pair != transcript.None { // a server tool can answer a step later
			first = min(first, t.Blocks[block.Pair].Step)
		}
	}
	return start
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

// bridgeUserTurns puts a short reply between the messages of the given blocks.
func (v *View) bridgeUserTurns(blocks []int) (inserts []transcript.Insert) {
	previous := transcript.None
	for _, i := range blocks {
		message := v.t.Blocks[i].Message
		if v.t.Messages[message].Role == transcript.System || message == previous {
			continue
		}
		if previous != transcript.None {
			inserts = append(inserts, transcript.Insert{Before: message, Role: transcript.Assistant, Text: windowBridge})
		}
		previous = message
	}
	return inserts
}
