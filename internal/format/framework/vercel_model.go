// Package framework holds the formats in which agent frameworks store their messages.
package framework

import (
	"strings"

	"github.com/winnow/winnow/internal/format/editor"
	"github.com/winnow/winnow/internal/format/provider"
	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/transcript"
)

// VercelModel is the Vercel AI SDK's ModelMessage, and the CoreMessage of version 4.
var VercelModel = reader.Format{
	Name:   "vercel-model",
	Vendor: model.OpenAI,
	Rules:  transcript.Rules{ResultsFirst: true, AnyServer: true},
	Claims: func(entry jsonspan.Value) reader.Claim {
		for part := range entry.Get("content").Items() {
			if part.Get("toolCallId").IsString() && entry.Get("role").Exists() && (part.Get("type").Is("tool-call") || part.Get("type").Is("tool-result")) {
				return reader.Certain
			}
			if part.Get("providerOptions").IsObject() && entry.Get("role").Exists() {
				return reader.Likely
			}
		}
		return reader.ClaimsPlain(entry)
	},
	NewReader: func(b *transcript.Builder, request jsonspan.Value) reader.Reader {
		reader.AddSystem(b, request.GetAny("instructions", "system"))
		return &vercelModelReader{VercelReader{B: b, Reasoning: transcript.None}}
	},
}

// VercelReader is what the SDK's two kinds of message share.
type VercelReader struct {
	B         *transcript.Builder
	Reasoning int // the block of this step's latest reasoning, or None
}

// Provider notes whose model wrote a part, from the provider's own data on it.
// OpenAI refuses an item that keeps its id but has lost its reasoning.
func (r *VercelReader) Provider(data jsonspan.Value) {
	if r.Reasoning != transcript.None { // OpenRouter repeats the signed thinking on the calls
		r.B.DropWith(r.Reasoning, data.Get("openrouter", "reasoning_details"))
	}
	switch {
	case data.Get("anthropic").Exists() || data.Get("bedrock").Exists():
		r.B.AssumeVendor(model.Anthropic)
	case data.Get("google").Exists() || data.Get("vertex").Exists():
		r.B.AssumeVendor(model.Google)
	case r.Reasoning != transcript.None:
		r.B.DropWith(r.Reasoning, data.Get("openai", "itemId"))
	}
}

// messageStart reads the part in which the SDK keeps the model and usage of one of Claude's responses, and reports whether it is that.
func (r *VercelReader) messageStart(role transcript.Kind, part jsonspan.Value) bool {
	if role != transcript.Assistant || !part.Get("kind").Is("anthropic.message_start") {
		return false
	}
	start := part.GetAny("providerMetadata", "providerOptions").Get("anthropic")
	reader.RecordResponse(r.B, start.Get("model"), start.Get("usage"))
	r.B.Ignore(part)
	return true
}

// AddReasoning adds a reasoning part, which the parts after it may depend on.
func (r *VercelReader) AddReasoning(part jsonspan.Value) {
	r.Reasoning = r.B.Add(transcript.Block{Kind: transcript.Thinking, Shape: vercelReasoningShape}, part, part)
}

var vercelReasoningShape transcript.Shape = reader.FixedShape(func(part jsonspan.Value, c *transcript.Content) {
	c.Text = part.GetAny("text", "reasoning").AppendText(c.Text)
	c.Encrypted += len(part.GetAny("signature", "data").Bytes())
	if len(c.Text) == 0 { // version 4, as Mastra stores it
		provider.GatewayThinkingShape.Decode(part.Get("details"), c)
	}
	for _, data := range part.GetAny("providerOptions", "providerMetadata", "metadata").Members() {
		for detail := range data.Get("reasoning_details").Items() {
			c.Encrypted += len(detail.GetAny("signature", "data").Bytes())
		}
		c.Encrypted += len(data.GetAny("signature", "redactedData", "reasoningEncryptedContent", "reasoningOpaque").Bytes())
	}
})

type vercelModelReader struct{ VercelReader }

func (r *vercelModelReader) Entry(v jsonspan.Value) {
	role, ok := reader.KnownRole(r.B, v)
	if !ok {
		return
	}
	b, content := r.B, v.Get("content")
	b.Message(role, v)
	r.Reasoning = transcript.None
	if role == transcript.ToolResult {
		role = transcript.Injected // what such a message holds besides results
	}
	if !content.IsArray() {
		reader.AddContent(b, role, content)
	}
	approvals := map[string]jsonspan.Value{} // their signatures cover the calls' input
	for part := range content.Items() {
		if part.Get("type").Is("tool-approval-request") {
			approvals[part.Get("toolCallId").Str()] = part
		}
	}
	for part := range content.Items() {
		r.Provider(part.Get("providerOptions"))
		switch string(part.Get("type").Bytes()) {
		case "tool-call":
			call := reader.CallBlock(b, part.Get("toolCallId"), part.Get("toolName"))
			call.Server, call.Fixed = part.Get("providerExecuted").Bool(), approvals[call.ID].Exists()
			b.CalledBy(call.ID, part.Get("providerOptions", "anthropic", "caller", "toolId"))
			b.DropWith(b.Add(call, part, part.GetAny("input", "args")), approvals[call.ID])
		case "tool-result":
			r.result(part, role == transcript.Assistant)
		case "reasoning", "redacted-reasoning":
			r.AddReasoning(part)
		case "tool-approval-request", "tool-approval-response": // the SDK's own, which go with their message
		default:
			if !r.messageStart(role, part) {
				reader.AddPart(b, role, part)
			}
		}
	}
}

func (r *vercelModelReader) result(part jsonspan.Value, server bool) {
	output := part.Get("output")
	result := reader.ResultBlock(r.B, part.Get("toolCallId"), part.Get("toolName"), reader.TextOpens(output.Get("type"), "error-") || part.Get("isError").Bool())
	result.Server, result.Fixed, result.Shape = server, server, VercelOutputShape{}
	if !output.Get("type").IsString() {
		output, result.Shape = output.Or(part.Get("result")), reader.ValueShape{}
	}
	r.B.Add(result, part, output)
}

func (r *vercelModelReader) Close(entries *editor.List) transcript.Editor {
	return &editor.ListEditor{List: entries, Write: editor.NewMessage.Plain, SystemKey: "instructions", HistoryKey: "messages"}
}

// VercelOutputShape is a result's {type, value}, which change together.
type VercelOutputShape struct{}

// Decode implements transcript.Shape.
func (VercelOutputShape) Decode(body jsonspan.Value, c *transcript.Content) {
	switch value := body.Get("value"); {
	case !value.Exists(): // the user denied the call, perhaps with a reason
		reader.UnknownShape.Decode(body, c)
	case body.Get("type").Is("content"):
		reader.TextParts.Decode(value, c)
	default:
		reader.StringShape{}.Decode(value, c)
	}
}

// Encode implements transcript.Shape.
func (VercelOutputShape) Encode(body jsonspan.Value, with transcript.Rewrite) string {
	kind, value := body.Get("type").Str(), body.Get("value")
	text := reader.ValueShape{}.Encode(value, with)
	if kind == "content" {
		text = reader.TextParts.Encode(value, with)
	}
	if text[0] == '"' && !value.IsString() {
		kind = strings.NewReplacer("json", "text", "content", "text").Replace(kind)
	}
	return editor.Spliced(body, editor.SetMember(body, "type", jsonspan.Quote(kind)), editor.SetMember(body, "value", text))
}
