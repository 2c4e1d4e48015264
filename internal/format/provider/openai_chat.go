package provider

import (
	"bytes"

	"github.com/winnow/winnow/internal/format/editor"
	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/transcript"
)

// OpenAIChat is OpenAI's Chat Completions API.
var OpenAIChat = reader.Format{
	Name:          "openai-chat",
	Vendor:        model.OpenAI,
	Rules:         transcript.Rules{ResultsFirst: true, AnyServer: true},
	Claims:        claimsChat,
	ClaimsRequest: claimsChatRequest,
	NewReader:     func(b *transcript.Builder, request jsonspan.Value) reader.Reader { return StartChat(b, request) },
}

func claimsChat(entry jsonspan.Value) reader.Claim {
	role, ok := reader.RoleOf(entry)
	switch {
	case !ok:
		return reader.NotMine
	case entry.Get("tool_calls").Len() > 0, entry.Get("function_call").IsObject(), entry.Get("tool_call_id").IsString():
		return reader.Certain
	case role == transcript.Assistant && entry.GetAny("thinking_blocks", "reasoning_details").Len() > 0:
		return reader.Likely
	case !entry.Get("content").Exists():
		return reader.NotMine
	case role == transcript.System || role == transcript.ToolResult:
		return reader.Likely
	}
	for part := range entry.Get("content").Items() {
		if part.Get("type").Is("image_url") || part.Get("file").IsObject() {
			return reader.Likely
		}
	}
	return reader.Possible
}

func claimsChatRequest(request jsonspan.Value) reader.Claim {
	name := request.Get("model").Bytes()
	isOtherModel := len(name) > 0 && !bytes.Contains(name, []byte("claude")) && !request.Get("system").Exists()
	return reader.Likely.If(isOtherModel || request.Get("tools").First().Get("function").Exists())
}

// ChatReader reads the messages of Chat Completions.
type ChatReader struct{ B *transcript.Builder }

// StartChat reads the request around such messages, which may be missing.
func StartChat(b *transcript.Builder, request jsonspan.Value) *ChatReader {
	b.ManualThinking = request.Get("thinking", "type").Is("enabled")
	reader.AddTools(b, request.Get("tools").Or(request.Get("functions")))
	return &ChatReader{b}
}

// Entry implements reader.Reader.
func (r *ChatReader) Entry(v jsonspan.Value) {
	role, ok := reader.KnownRole(r.B, v)
	if !ok {
		return
	}
	b, content := r.B, v.Get("content")
	message := b.Message(role, v)
	switch role {
	case transcript.ToolResult:
		r.result(v, content)
	case transcript.Assistant:
		AddGatewayThinking(b, v)
		AddAnthropicContent(b, transcript.Assistant, content.Or(v.Get("refusal")))
		r.calls(v)
		r.Usage(v)
	default:
		reader.AddContent(b, role, content)
		r.calls(v)
	}
	// In tau2 the simulated user has tools too, which the agent never sees.
	if role == transcript.User && v.Get("tool_calls").Len() > 0 || v.Get("requestor").Is("user") {
		b.Retire(message, message+1)
	}
}

func (r *ChatReader) result(v, content jsonspan.Value) {
	id := v.Get("tool_call_id").Or(v.Get("tool_call_ids").First()) // SWE-agent's
	if v.Get("requestor").Exists() || !id.Exists() && !v.Get("name").Exists() {
		id = id.Or(v.Get("id")) // tau2's
	}
	failed := v.Get("error").Bool() || v.Get("is_error").Bool() || reader.ReportsFailure(content)
	r.B.Add(reader.ResultBlock(r.B, id, v.GetAny("name", "tool_name"), failed), v, content)
}

func (r *ChatReader) calls(v jsonspan.Value) {
	first, calls := len(r.B.Blocks), v.Get("tool_calls")
	for call := range calls.Items() {
		r.call(call, call.Get("function").Or(call.Get("custom")).Or(call))
	}
	r.B.DropWithAll(first, len(r.B.Blocks), calls) // the API refuses an empty list
	if legacy := v.Get("function_call"); legacy.IsObject() {
		r.call(legacy, legacy)
	}
}

// Usage reads what a harness saved of the response, in the message or as mini-swe-agent does.
func (r *ChatReader) Usage(v jsonspan.Value) {
	b, response := r.B, v.Get("extra", "response").Or(v)
	if usage := response.Get("usage"); usage.IsObject() {
		reader.RecordUsage(b.LastStep(), usage)
		reader.RecordOpenAITier(b.LastStep(), response)
		reader.KeepMessageUsage(b, usage)
	}
	if b.Model.Name == "" {
		b.SetModel(reader.ModelNamedIn(response))
	}
}

func (r *ChatReader) call(entry, function jsonspan.Value) {
	call := reader.CallBlock(r.B, entry.Get("id"), function.Get("name"))
	block := r.B.Add(call, entry, function.GetAny("arguments", "input", "args"))
	r.B.CarrySignature(block, entry.Get("extra_content", "google", "thought_signature").Bytes())
}

// Close implements reader.Reader.
func (r *ChatReader) Close(entries *editor.List) transcript.Editor {
	return &editor.ListEditor{List: entries, Write: editor.NewMessage.Plain}
}
