package format

import (
	"bytes"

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
	newReader:     func(b *transcript.Builder, request jsonspan.Value) reader { return startChat(b, request) },
}

func claimsChat(entry jsonspan.Value) claim {
	role, ok := roleOf(entry)
	switch {
	case !ok:
		return notMine
	case entry.Get("tool_calls").Len() > 0, entry.Get("function_call").IsObject(), entry.Get("tool_call_id").IsString():
		return certain
	case role == transcript.Assistant && firstMember(entry, "thinking_blocks", "reasoning_details").Len() > 0:
		return likely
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

type chatReader struct{ b *transcript.Builder }

func startChat(b *transcript.Builder, request jsonspan.Value) *chatReader {
	b.AssumeModel()
	b.ManualThinking = request.Get("thinking", "type").Is("enabled")
	addTools(b, request.Get("tools").Or(request.Get("functions")))
	return &chatReader{b}
}

func (r *chatReader) entry(v jsonspan.Value) {
	role, ok := knownRole(r.b, v)
	if !ok {
		return
	}
	b, content := r.b, v.Get("content")
	message := b.Message(role, v)
	switch role {
	case transcript.ToolResult:
		r.result(v, content)
	case transcript.Assistant:
		addGatewayThinking(b, v)
		addAnthropicContent(b, transcript.Assistant, content.Or(v.Get("refusal")))
		r.calls(v)
		r.usage(v)
	default:
		addContent(b, role, content)
		r.calls(v)
	}
	// In tau2 the simulated user has tools too, which the agent never sees.
	if role == transcript.User && v.Get("tool_calls").Len() > 0 || v.Get("requestor").Is("user") {
		b.Retire(message, message+1)
	}
}

func (r *chatReader) result(v, content jsonspan.Value) {
	id := v.Get("tool_call_id").Or(v.Get("tool_call_ids").First()) // SWE-agent's
	if v.Get("requestor").Exists() || !id.Exists() && !v.Get("name").Exists() {
		id = id.Or(v.Get("id")) // tau2's
	}
	status, isOutput := bytes.CutPrefix(content.Raw(), []byte(`"`+returnCode))
	failed := v.Get("error").Bool() || v.Get("is_error").Bool() || isOutput && isFailure(status) || endsInFailure(content.First().Get("text").Or(content).Raw())
	r.b.Add(transcript.Block{
		Kind: transcript.ToolResult, ID: id.Str(), Tool: r.b.Intern(firstMember(v, "name", "tool_name")),
		IsError: failed, Shape: textParts,
	}, v, content)
}

func (r *chatReader) calls(v jsonspan.Value) {
	first, calls := len(r.b.Blocks), v.Get("tool_calls")
	for call := range calls.Items() {
		r.call(call, call.Get("function").Or(call.Get("custom")).Or(call))
	}
	r.b.DropWithAll(first, len(r.b.Blocks), calls) // the API refuses an empty list
	if legacy := v.Get("function_call"); legacy.IsObject() {
		r.call(legacy, legacy)
	}
}

// usage reads what a harness saved of the response, in the message or as mini-swe-agent does.
func (r *chatReader) usage(v jsonspan.Value) {
	b, response := r.b, v.Get("extra", "response").Or(v)
	if usage := response.Get("usage"); usage.IsObject() {
		recordUsage(b.LastStep(), usage)
		recordOpenAITier(b.LastStep(), response)
		keepMessageUsage(b, usage)
	}
	if b.Model.Name == "" {
		b.SetModel(modelNamedIn(response))
	}
}

func (r *chatReader) call(entry, function jsonspan.Value) {
	call := callBlock(r.b, entry.Get("id"), function.Get("name"))
	block := r.b.Add(call, entry, firstMember(function, "arguments", "input", "args"))
	r.b.CarrySignature(block, entry.Get("extra_content", "google", "thought_signature").Bytes())
}

func (r *chatReader) close(entries *list) transcript.Editor {
	return &listEditor{list: entries, textMessage: plainMessage}
}
