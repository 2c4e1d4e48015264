package strategy

import (
	"slices"

	"github.com/winnow/winnow/internal/transcript"
)

// bindsThinking reports whether an edit invalidates all later thinking. That is
// assumed of an unknown Claude model, unless the request is in a mode that only older ones have.
func bindsThinking(t *transcript.Transcript) bool {
	return t.Model.BindsThinking && (t.Model.Known || !t.ManualThinking)
}

// StaleThinking lists the signed thinking that a plan's edits would invalidate. Dropping thinking is itself no such edit.
func StaleThinking(t *transcript.Transcript, plan *transcript.Plan) (stale []int) {
	if !bindsThinking(t) {
		return nil
	}
	inserted := map[int]bool{}
	for _, insert := range plan.Inserts {
		inserted[insert.Before] = true
	}
	edited := plan.System != nil
	for i, block := range t.LiveBlocks() {
		if !edited {
			_, rewritten := plan.Rewrites[i]
			edited = inserted[block.Message] || block.Kind != transcript.Thinking && (rewritten || plan.Removed[i])
		}
		if edited && block.Signed && !plan.Removed[i] {
			stale = append(stale, i)
		}
	}
	return stale
}

// thinkingInvalidatedBy lists the thinking that an edit of a block would invalidate.
func thinkingInvalidatedBy(t *transcript.Transcript, block int) []int {
	return StaleThinking(t, &transcript.Plan{Rewrites: map[int]transcript.Rewrite{block: {}}})
}

// dropThinkingBeforeDigests drops the thinking that digests are about to invalidate, so that they can use its room.
func dropThinkingBeforeDigests(v *View) Proposal {
	if v.aim.Context == 0 || v.now.Context <= v.aim.Context || !v.uses(Digest) {
		return Proposal{}
	}
	first := slices.IndexFunc(v.results, func(i int) bool { return v.canShorten(i) && v.tokens(i) > v.bareSize(i) })
	if first < 0 {
		return Proposal{}
	}
	return Proposal{Edits: removals(Thinking, thinkingInvalidatedBy(v.t, v.results[first]))}
}

// dropOldThinking drops the thinking of the steps before those that are kept.
func dropOldThinking(v *View) Proposal {
	if !v.DropThinking {
		return Proposal{}
	}
	return Proposal{Edits: removals(Thinking, oldThinking(v.t, v.recent))}
}

// keepThinkingTurns drops the thinking before the last turns that have any. A turn is all that answers one prompt.
func keepThinkingTurns(v *View) Proposal {
	if v.KeepThinking == 0 {
		return Proposal{}
	}
	var starts []int // the step of each turn's first thinking
	thought := false
	for _, block := range v.t.LiveBlocks() {
		if block.Kind == transcript.Thinking && !thought {
			starts = append(starts, block.Step)
		}
		thought = block.Kind == transcript.Thinking || thought && block.Kind != transcript.User
	}
	if len(starts) <= v.KeepThinking {
		return Proposal{}
	}
	return Proposal{Edits: removals(Thinking, oldThinking(v.t, starts[len(starts)-v.KeepThinking]))}
}

// openLoop returns the first step of the latest turn, and whether that turn still goes on.
func openLoop(t *transcript.Transcript) (first int, open bool) {
	for _, block := range t.LiveBlocks() {
		switch {
		case block.Kind == transcript.User:
			first, open = block.Step+1, false
		case block.FromModel():
			open = block.Kind != transcript.Assistant
		}
	}
	return first, open
}

// oldThinking lists the thinking before a step that may be left out. Most
// models want all of it back for as long as a tool loop is open.
func oldThinking(t *transcript.Transcript, before int) []int {
	if first, open := openLoop(t); open && !bindsThinking(t) {
		before = min(before, first)
	}
	return thinkingBefore(t, before)
}

// thinkingBefore lists the thinking before a step. A response that is all thinking stays where roles must alternate.
func thinkingBefore(t *transcript.Transcript, step int) (blocks []int) {
	answered := make([]bool, len(t.Steps)+1)
	for _, block := range t.LiveBlocks() {
		answered[block.Step] = answered[block.Step] || block.Kind == transcript.Assistant || block.Kind == transcript.ToolUse
	}
	for i, block := range t.LiveBlocks() {
		if block.Kind == transcript.Thinking && block.Step < step && (answered[block.Step] || !t.Rules.Alternating) {
			blocks = append(blocks, i)
		}
	}
	return blocks
}
