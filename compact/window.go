package compact

import (
	"slices"

	"github.com/winnow/winnow/internal/handoff"
	"github.com/winnow/winnow/internal/texts"
	"github.com/winnow/winnow/internal/transcript"
)

// windowBridge stands between two user turns that a window has brought together, where roles must alternate.
const windowBridge = "(Some steps are left out here.)"

// slideWindow removes the steps before the last few. The system prompt and the first and latest request stay.
func (j *job) slideWindow() {
	if j.Window == 0 {
		return
	}
	before := j.t.Live[:j.windowStart()]
	stays := j.requestsIn(before)
	var cut []int
	for _, i := range before {
		if !stays[i] {
			cut = append(cut, i)
		}
	}
	if !slices.ContainsFunc(cut, j.isOfStep) {
		return
	}
	j.remove(cut, byWindow)
	j.cut = cut
	if j.t.Rules.Alternating {
		j.bridgeUserTurns(before)
	}
}

// isOfStep reports whether a block is part of a real step, and not of a turn that winnow added.
func (j *job) isOfStep(i int) bool {
	if block := &j.t.Blocks[i]; block.Kind != transcript.Assistant {
		return block.FromModel()
	}
	text := j.t.Text(i)
	return text != windowBridge && !handoff.IsFiller(text)
}

// windowStart returns where in the live blocks the window's first step starts.
func (j *job) windowStart() int {
	t := j.t
	first := t.FirstOfLast(max(j.Window, j.Keep))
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
	return block.Kind == transcript.User || block.Kind == transcript.Summary
}

// requestsIn picks what stays of the blocks before the window: system messages,
// the first turn, the latest request, and what leads up to the window's first step.
func (j *job) requestsIn(before []int) map[int]bool {
	t, stays := j.t, map[int]bool{}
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
		stays[i] = opening || t.Messages[block.Message].Role == transcript.System || !block.FromModel() && (block.Message == first || block.Message == latest)
	}
	for _, i := range slices.Backward(before) {
		if t.Blocks[i].FromModel() || t.Messages[t.Blocks[i].Message].Role == transcript.Assistant && !stays[i] {
			break
		}
		stays[i] = true
	}
	return stays
}

func (j *job) bridgeUserTurns(blocks []int) {
	previous := transcript.None
	for _, i := range blocks {
		message := j.t.Blocks[i].Message
		if role := j.t.Messages[message].Role; j.plan.Removed[i] || role == transcript.System || message == previous {
			continue
		}
		if previous != transcript.None {
			j.insert(transcript.Insert{Before: message, Role: transcript.Assistant, Text: windowBridge})
		}
		previous = message
	}
}

// countCutValues counts the exact values that stood only in what the window cut, and those of them that a text carries.
func (j *job) countCutValues(carrier string) {
	lost := map[texts.Key]bool{}
	for _, i := range j.cut {
		for value := range texts.Values(j.t.Text(i)) {
			lost[texts.KeyOf(value)] = true
		}
	}
	forget := func(text string) {
		for value := range texts.Values(text) {
			delete(lost, texts.KeyOf(value))
		}
	}
	for i := range j.t.LiveBlocks() {
		if !j.plan.Removed[i] {
			forget(j.t.Text(i))
		}
	}
	j.valuesCut = len(lost)
	forget(carrier)
	j.valuesCarried = j.valuesCut - len(lost)
}
