package format

import (
	"slices"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/transcript"
)

// readSurroundings reads what programs save beside a list of messages under names of
// their own, where the format's reader has not: a system prompt, tools and the session's usage.
func readSurroundings(b *transcript.Builder, h history) {
	has := func(kind transcript.Kind) bool {
		return slices.ContainsFunc(b.Blocks, func(block transcript.Block) bool { return block.Kind == kind })
	}
	prompt := firstMember(h.parent, "system_prompt", "systemPrompt", "system_message", "systemMessage", "system", "instructions")
	if role, ok := roleOf(h.value.First()); prompt.IsString() && len(prompt.Bytes()) > 0 && !has(transcript.System) {
		if isCopy := ok && role == transcript.System; !isCopy {
			addSystem(b, prompt)
		}
		b.Ignore(prompt)
	}
	if tools := firstMember(h.parent, "tools", "tool_definitions", "toolDefinitions"); !has(transcript.Tools) {
		addTools(b, tools)
	}
	b.Ignore(h.parent.Get("tools")) // whose deferred ones are not sent

	count := func(key string) int { return max(0, h.parent.Get(key).Int()) }
	total := model.Usage{
		Input: count("input_tokens"), CacheRead: count("cache_read_tokens"),
		CacheWrite: count("cache_write_tokens"), Output: count("output_tokens"),
	}
	if total.Prompt() > 0 {
		b.Total = total
		keepUsage(b, h.parent, transcript.None)
	} else if usage := h.parent.Get("usage"); usage.IsObject() {
		var step transcript.Step
		recordUsage(&step, usage)
		b.LastOrTotal = step.Usage
		keepUsage(b, usage, transcript.None)
	}
}

// sentMessage is the part of a client's record that a model is sent, where that is its message.
func sentMessage(record jsonspan.Value) jsonspan.Value {
	message, kind := record.Get("message"), record.Get("type")
	if message.IsObject() {
		return message
	}
	if kind.Is("user") || kind.Is("assistant") || kind.Is("message") || isToolRecord(kind.Bytes()) {
		return record
	}
	return jsonspan.Value{}
}

// isToolRecord recognises, by its type, a record in which a client's fork keeps calls or results.
func isToolRecord(kind []byte) bool {
	return keyHas(kind, "tool", "function") && keyHas(kind, "call", "result", "output", "response")
}

// sentCodexItem is the part of a rollout's record that a model is sent.
func sentCodexItem(record jsonspan.Value) jsonspan.Value {
	item, kind := record.Get("payload").Or(record), record.Get("type") // a legacy item has no envelope
	if (kind.Is("response_item") || kind.Is("message") || isToolRecord(kind.Bytes())) && !item.Get("type").Is("ghost_snapshot") {
		return item
	}
	return jsonspan.Value{}
}

// sentNothing is for a log whose reader counts unknown content itself, or whose records are mostly for display.
func sentNothing(jsonspan.Value) jsonspan.Value { return jsonspan.Value{} }
