package strategy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/transcript"
)

// Shortfall says what is in the way of a budget, if one was missed.
func (d *Draft) Shortfall(after Sizes) string {
	if d.asked.excess(after) <= 0 {
		return ""
	}
	var recent, protected, fixed, placeholders int
	for _, i := range d.remaining() {
		switch block := &d.t.Blocks[i]; {
		case !d.old(i):
			recent += d.tokens(i)
		case block.Fixed:
			fixed += d.tokens(i)
		case d.protected[i]:
			protected += d.tokens(i)
		default:
			placeholders += d.tokens(i)
		}
	}
	old := "placeholders and results too small for one (try --deep)"
	if d.Deep {
		old = "results in old steps that stay whole"
	}
	obstacles := []obstacle{
		{recent, "results of the last " + display.Plural(d.Keep, "step") + " (lower --keep, or cap them with --max-result-tokens)"},
		{protected, "excluded, protected and referred-to results"},
		{fixed, "results that can take no placeholder"},
		{placeholders, old},
	}
	what, size, limit := "tool results are", after.Results, d.asked.Results
	if d.asked.Context > 0 && after.Context > d.asked.Context {
		what, size, limit = "the context is", after.Context, d.asked.Context
		obstacles = append(obstacles, d.otherObstacles()...)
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

func (d *Draft) otherObstacles() []obstacle {
	var kinds [transcript.Kinds]int
	for i, block := range d.t.LiveBlocks() {
		kinds[block.Kind] += d.weight(i)
	}
	for _, insert := range d.plan.Inserts {
		kinds[transcript.Summary] += d.t.Tokenizer().Count(insert.Text)
	}
	hint := " (try --deep)"
	if d.Deep {
		hint = " in the steps that stay whole"
	}
	return []obstacle{
		{kinds[transcript.System] + kinds[transcript.Tools], "system prompt and tool definitions"},
		{d.t.Size().Unlogged - d.t.Shed(&d.plan), "what the log leaves out, such as the system prompt"},
		{kinds[transcript.ToolUse], "tool calls" + hint},
		{kinds[transcript.Thinking], "thinking" + hint},
		{kinds[transcript.Assistant], "the agent's replies" + hint},
		{kinds[transcript.User], "the user's messages (try --summarize)"},
		{kinds[transcript.Injected], "the client's lists, instructions and reminders"},
		{kinds[transcript.Summary], "summaries and ledgers"},
	}
}
