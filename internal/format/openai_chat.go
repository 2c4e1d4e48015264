package format

import (
	"bytes"

	"github.com/winnow/winnow/internal/cost"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/transcript"
)

// openAIChat is OpenAI's Chat Completions API.
var openAIChat = format{
	name:          "openai-chat",
	vendor:        model.OpenAI,
	rules:         transcript.Rules{ResultsFirst: true},
	claims:        claimsChat,
	claimsRequest: claimsChatRequest,
	newReader:     newChatReader,
}

func claimsChat(entry jsonspan.Value) claim {
	role, ok := roleOf(entry)
	switch {
	case !ok:
		return notMine
	case entry.Get("tool_calls").Len() > 0, entry.Get("function_call").IsObject(), entry.Get("tool_call_id").IsString():
		return certain
	case !entry.Get("content").Exists():
		return notMine
	case role == transcript.System || role == transcript.ToolResult:
		return likely
	}
	for part := range entry.Get("content").Items() {
		if part.Get("type").Is("image_url") || part.Get("file").IsObject() {
			return likely
		}
	}
	return possible
}

func claimsChatRequest(request jsonspan.Value) claim {
	name := request.Get("model").Bytes()
	if request.Get("tools").First().Get("function").Exists() || len(name) > 0 && !bytes.Contains(name, []byte("claude")) && !request.Get("system").Exists() {
		return likely
	}
	return notMine
}

type chatReader struct {
	b *transcript.Builder
}

func newChatReader(b *transcript.Builder, request jsonspan.Value) reader {
	b.AssumeModel()
	addTools(b, request.Get("tools").Or(request.Get("functions")))
	return &chatReader{b: b}
}

func (r *chatReader) entry(v jsonspan.Value) {
	role, ok := roleOf(v)
	if !ok {
		return
	}
	b, content := r.b, v.Get("content")
	b.Message(role, v)
	switch role {
	case transcript.ToolResult:
		result := transcript.Block{Kind: transcript.ToolResult, ID: v.Get("tool_call_id").Str(), Tool: b.Intern(v.Get("name")), Shape: textParts}
		b.Add(result, v, content)
	case transcript.Assistant:
		r.response(v)
	default:
		addContent(b, role, content)
	}
}

func (r *chatReader) response(v jsonspan.Value) {
	b := r.b
	if reasoning := v.Get("reasoning_content").Or(v.Get("reasoning")); len(reasoning.Bytes()) > 0 {
		b.Add(transcript.Block{Kind: transcript.Thinking, Fixed: true, Shape: stringShape{}}, reasoning, reasoning)
	}
	addContent(b, transcript.Assistant, v.Get("content").Or(v.Get("refusal")))
	for call := range v.Get("tool_calls").Items() {
		r.call(call, call.Get("function").Or(call.Get("custom")).Or(call))
	}
	if legacy := v.Get("function_call"); legacy.IsObject() {
		r.call(legacy, legacy)
	}
	if usage := v.Get("usage"); usage.IsObject() {
		cached := usage.Get("prompt_tokens_details", "cached_tokens")
		b.LastStep().Usage = inclusiveUsage(usage.Get("prompt_tokens"), cached, usage.Get("completion_tokens"))
		b.DropWhenFresh(usage)
	}
}

func (r *chatReader) call(entry, function jsonspan.Value) {
	call := transcript.Block{Kind: transcript.ToolUse, ID: entry.Get("id").Str(), Tool: r.b.Intern(function.Get("name")), Shape: argumentsShape{}}
	r.b.Add(call, entry, function.Get("arguments").Or(function.Get("input")))
}

func (r *chatReader) close(entries *list) transcript.Editor {
	return &listEditor{list: entries, textMessage: plainMessage}
}

// inclusiveUsage reads usage whose prompt figure includes the cached part.
func inclusiveUsage(prompt, cached, output jsonspan.Value) cost.Usage {
	total := max(0, prompt.Int())
	read := max(0, min(cached.Int(), total))
	return cost.Usage{Input: total - read, CacheRead: read, Output: max(0, output.Int())}
}
