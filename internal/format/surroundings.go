package format

import (
	"slices"
	"strconv"

	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/transcript"
)

// mostDollars is more than any run costs, and keeps a damaged figure from overflowing a sum.
const mostDollars = 1e9

// readSurroundings reads what programs save beside a list of messages under names of
// their own, where the format's reader has not: a system prompt, tools and the session's usage.
func readSurroundings(b *transcript.Builder, h history) {
	has := func(kind transcript.Kind) bool {
		return slices.ContainsFunc(b.Blocks, func(block transcript.Block) bool { return block.Kind == kind })
	}
	prompt := h.parent.GetAny("system_prompt", "systemPrompt", "system_message", "systemMessage", "system", "instructions")
	if role, ok := reader.RoleOf(h.value.First()); prompt.IsString() && len(prompt.Bytes()) > 0 && !has(transcript.System) {
		if isCopy := ok && role == transcript.System; !isCopy {
			reader.AddSystem(b, prompt)
		}
		b.Ignore(prompt)
	}
	if tools := h.parent.GetAny("tools", "tool_definitions", "toolDefinitions"); !has(transcript.Tools) {
		reader.AddTools(b, tools)
	}
	b.Ignore(h.parent.Get("tools")) // whose deferred ones are not sent

	// SWE-agent and mini-swe-agent keep this, whichever format their messages have.
	stats := h.parent.Get("info").Get("model_stats")
	if cost, err := strconv.ParseFloat(string(stats.Get("instance_cost").Raw()), 64); err == nil && cost > 0 && cost < mostDollars {
		b.RunDollars = cost
	}
	count := func(key string) int { return max(0, h.parent.Get(key).Int()) }
	total := model.Usage{
		Input: count("input_tokens"), CacheRead: count("cache_read_tokens"),
		CacheWrite: count("cache_write_tokens"), Output: count("output_tokens"),
	}
	if total.Prompt() > 0 {
		b.Total = total
		reader.KeepUsage(b, h.parent, transcript.None)
	} else if usage := h.parent.Get("usage"); usage.IsObject() {
		var step transcript.Step
		reader.RecordUsage(&step, usage)
		b.LastOrTotal = step.Usage
		reader.KeepUsage(b, usage, transcript.None)
	}
}
