package compact

import "github.com/winnow/winnow/internal/transcript"

// bindsThinking reports whether an edit invalidates all later thinking. That is
// assumed of an unknown Claude model, unless the request is in a mode that only older ones have.
func bindsThinking(t *transcript.Transcript) bool {
	return t.Model.BindsThinking && (t.Model.Known || !t.ManualThinking)
}

// dropStaleThinking adds its staleThinking to a plan, and returns those blocks.
func dropStaleThinking(t *transcript.Transcript, plan *transcript.Plan) []int {
	stale := staleThinking(t, plan)
	for _, i := range stale {
		plan.Remove(i)
	}
	return stale
}

// staleThinking lists the signed thinking that a plan's edits would invalidate.
// Dropping thinking is itself no such edit.
func staleThinking(t *transcript.Transcript, plan *transcript.Plan) (stale []int) {
	if !bindsThinking(t) {
		return nil
	}
	inserted := map[int]bool{}
	for _, insert := range plan.Inserts {
		inserted[insert.Before] = true
	}
	edited := plan.System != nil
	for i, block := range t.LiveBlocks() {
		_, rewritten := plan.Rewrites[i]
		edited = edited || inserted[block.Message] || block.Kind != transcript.Thinking && (rewritten || plan.Removed[i])
		if edited && block.Signed && !plan.Removed[i] {
			stale = append(stale, i)
		}
	}
	return stale
}

// oldThinking lists the thinking before a step that may be left out. Most
// models want all of it back for as long as a tool loop is open.
func oldThinking(t *transcript.Transcript, before int) (blocks []int) {
	loop, open := 0, false // the first step of the latest turn, and whether it goes on
	for _, block := range t.LiveBlocks() {
		switch {
		case block.Kind == transcript.User:
			loop, open = block.Step+1, false
		case block.FromModel():
			open = block.Kind != transcript.Assistant
		}
	}
	if open && !bindsThinking(t) {
		before = min(before, loop)
	}
	answered := map[int]bool{} // a response that is all thinking stays, or roles might no longer alternate
	for _, block := range t.LiveBlocks() {
		answered[block.Step] = answered[block.Step] || block.Kind == transcript.Assistant || block.Kind == transcript.ToolUse
	}
	for i, block := range t.LiveBlocks() {
		if block.Kind == transcript.Thinking && block.Step < before && (answered[block.Step] || !t.Rules.Alternating) {
			blocks = append(blocks, i)
		}
	}
	return blocks
}
