package compact

import (
	"fmt"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/transcript"
)

// shortfall says what is in the way of a budget, if one was missed.
func (j *job) shortfall(after sizes) string {
	if j.limits.excess(after) <= 0 {
		return ""
	}
	var recent, spared, fixed, placeholders int
	for _, i := range j.remaining() {
		switch block := &j.t.Blocks[i]; {
		case !j.old(i):
			recent += j.tokens(i)
		case block.Fixed:
			fixed += j.tokens(i)
		case j.spared[i]:
			spared += j.tokens(i)
		default:
			placeholders += j.tokens(i)
		}
	}
	obstacles := []obstacle{
		{recent, "results of the last " + display.Plural(j.Keep, "step") + " (lower --keep, or cap them with --max-result-tokens)"},
		{spared, "excluded, protected and referred-to results"},
		{fixed, "results that can take no placeholder"},
		{placeholders, "placeholders and results too small for one (--window drops whole steps)"},
	}
	what, size, limit := "tool results are", after.results, j.limits.results
	if j.limits.context > 0 && after.context > j.limits.context {
		what, size, limit = "the context is", after.context, j.limits.context
		obstacles = append(obstacles, j.otherObstacles()...)
	}
	obstacles = slices.DeleteFunc(obstacles, func(o obstacle) bool { return o.tokens <= size/20 })
	slices.SortStableFunc(obstacles, func(a, b obstacle) int { return b.tokens - a.tokens })
	var named []string
	for _, o := range obstacles[:min(len(obstacles), 3)] {
		named = append(named, display.Tokens(o.tokens)+" of "+o.what)
	}
	return fmt.Sprintf("%s still %d tokens, over the budget of %d; in the way: %s", what, size, limit, strings.Join(named, "; "))
}

type obstacle struct {
	tokens int
	what   string
}

func (j *job) otherObstacles() []obstacle {
	var kinds [transcript.Kinds]int
	calls := "tool calls (--window drops whole steps)"
	for i, block := range j.t.LiveBlocks() {
		if !block.Lapsed {
			kinds[block.Kind] += j.tokens(i)
		}
		if block.Kind == transcript.ToolUse && block.Bytes > longArgument && j.old(i) && !j.ClearInputs {
			calls = "tool calls (try --clear-inputs)"
		}
	}
	size := j.t.Size()
	return []obstacle{
		{kinds[transcript.System] + kinds[transcript.Tools], "system prompt and tool definitions"},
		{size.Unlogged, "what the log leaves out, such as the system prompt"},
		{kinds[transcript.ToolUse] + size.Framing, calls},
		{kinds[transcript.Thinking], "thinking (try --drop-thinking)"},
		{kinds[transcript.User] + kinds[transcript.Injected] + kinds[transcript.Summary] + kinds[transcript.Assistant], "conversation (try --window or --summarize)"},
	}
}
