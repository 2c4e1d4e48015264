package format

import (
	"bytes"
	"strings"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/transcript"
)

// vercelModel is the Vercel AI SDK's ModelMessage, and the CoreMessage of version 4.
var vercelModel = format{
	name:   "vercel-model",
	vendor: model.OpenAI,
	rules:  transcript.Rules{ResultsFirst: true},
	claims: func(entry jsonspan.Value) claim {
		for part := range entry.Get("content").Items() {
			if part.Get("toolCallId").IsString() && entry.Get("role").Exists() && (part.Get("type").Is("tool-call") || part.Get("type").Is("tool-result")) {
				return certain
			}
			if part.Get("providerOptions").IsObject() && entry.Get("role").Exists() {
				return likely
			}
		}
		return claimsPlain(entry)
	},
	newReader: func(b *transcript.Builder, request jsonspan.Value) reader {
		b.AssumeModel()
		addSystem(b, firstMember(request, "instructions", "system"))
		return &vercelModelReader{vercelReader{b: b, reasoning: transcript.None}}
	},
}

// vercelReader is what the SDK's two kinds of message share.
type vercelReader struct {
	b         *transcript.Builder
	reasoning int // the block of this step's latest reasoning, or None
}

// provider notes whose model wrote a part, from the provider's own data on it.
// OpenAI refuses an item that keeps its id but has lost its reasoning.
func (r *vercelReader) provider(data jsonspan.Value) {
	if r.reasoning != transcript.None { // OpenRouter repeats the signed thinking on the calls
		r.b.DropWith(r.reasoning, data.Get("openrouter", "reasoning_details"))
	}
	switch {
	case data.Get("anthropic").Exists() || data.Get("bedrock").Exists():
		r.b.AssumeVendor(model.Anthropic)
	case data.Get("google").Exists() || data.Get("vertex").Exists():
		r.b.AssumeVendor(model.Google)
	case r.reasoning != transcript.None:
		r.b.DropWith(r.reasoning, data.Get("openai", "itemId"))
	}
}

// messageStart reads the part in which the SDK keeps the model and usage of one of Claude's responses, and reports whether it is that.
func (r *vercelReader) messageStart(role transcript.Kind, part jsonspan.Value) bool {
	if role != transcript.Assistant || !part.Get("kind").Is("anthropic.message_start") {
		return false
	}
	start := firstMember(part, "providerMetadata", "providerOptions").Get("anthropic")
	recordResponse(r.b, start.Get("model"), start.Get("usage"))
	r.b.Ignore(part)
	return true
}

func (r *vercelReader) addReasoning(part jsonspan.Value) {
	r.reasoning = r.b.Add(transcript.Block{Kind: transcript.Thinking, Shape: vercelReasoningShape}, part, part)
}

var vercelReasoningShape transcript.Shape = fixedShape(func(part jsonspan.Value, c *transcript.Content) {
	c.Text = firstMember(part, "text", "reasoning").AppendText(c.Text)
	c.Encrypted += len(firstMember(part, "signature", "data").Bytes())
	if len(c.Text) == 0 { // version 4, as Mastra stores it
		gatewayThinkingShape.Decode(part.Get("details"), c)
	}
	for _, data := range firstMember(part, "providerOptions", "providerMetadata", "metadata").Members() {
		for detail := range data.Get("reasoning_details").Items() {
			c.Encrypted += len(firstMember(detail, "signature", "data").Bytes())
		}
		c.Encrypted += len(firstMember(data, "signature", "redactedData", "reasoningEncryptedContent", "reasoningOpaque").Bytes())
	}
})

type vercelModelReader struct{ vercelReader }

func (r *vercelModelReader) entry(v jsonspan.Value) {
	role, ok := knownRole(r.b, v)
	if !ok {
		return
	}
	b, content := r.b, v.Get("content")
	b.Message(role, v)
	r.reasoning = transcript.None
	if role == transcript.ToolResult {
		role = transcript.Injected // what such a message holds besides results
	}
	if !content.IsArray() {
		addContent(b, role, content)
	}
	approvals := map[string]jsonspan.Value{} // their signatures cover the calls' input
	for part := range content.Items() {
		if part.Get("type").Is("tool-approval-request") {
			approvals[part.Get("toolCallId").Str()] = part
		}
	}
	for part := range content.Items() {
		r.provider(part.Get("providerOptions"))
		switch string(part.Get("type").Bytes()) {
		case "tool-call":
			id, server := part.Get("toolCallId").Str(), part.Get("providerExecuted").Bool()
			call := transcript.Block{
				Kind: transcript.ToolUse, ID: id, Tool: b.Intern(part.Get("toolName")),
				Server: server, Fixed: server || approvals[id].Exists(), Shape: argumentsShape{},
			}
			b.DropWith(b.Add(call, part, firstMember(part, "input", "args")), approvals[id])
		case "tool-result":
			r.result(part, role == transcript.Assistant)
		case "reasoning", "redacted-reasoning":
			r.addReasoning(part)
		case "tool-approval-request", "tool-approval-response": // the SDK's own, which go with their message
		default:
			if !r.messageStart(role, part) {
				addPart(b, role, part)
			}
		}
	}
}

func (r *vercelModelReader) result(part jsonspan.Value, server bool) {
	result := transcript.Block{
		Kind: transcript.ToolResult, ID: part.Get("toolCallId").Str(), Tool: r.b.Intern(part.Get("toolName")),
		Server: server, Fixed: server, Shape: vercelOutputShape{},
	}
	output := part.Get("output")
	result.IsError = bytes.HasPrefix(output.Get("type").Bytes(), []byte("error-")) || part.Get("isError").Bool()
	if !output.Get("type").IsString() {
		output, result.Shape = output.Or(part.Get("result")), valueShape{}
	}
	r.b.Add(result, part, output)
}

func (r *vercelModelReader) close(entries *list) transcript.Editor {
	return &listEditor{list: entries, textMessage: plainMessage, systemKey: "instructions", historyKey: "messages"}
}

// vercelOutputShape is a result's {type, value}, which change together.
type vercelOutputShape struct{}

func (vercelOutputShape) Decode(body jsonspan.Value, c *transcript.Content) {
	switch value := body.Get("value"); {
	case !value.Exists(): // the user denied the call, perhaps with a reason
		unknownShape.Decode(body, c)
	case body.Get("type").Is("content"):
		textParts.Decode(value, c)
	default:
		stringShape{}.Decode(value, c)
	}
}

func (vercelOutputShape) Encode(body jsonspan.Value, with transcript.Rewrite) string {
	kind, value := body.Get("type").Str(), body.Get("value")
	text := valueShape{}.Encode(value, with)
	if kind == "content" {
		text = textParts.Encode(value, with)
	}
	if text[0] == '"' && !value.IsString() {
		kind = strings.NewReplacer("json", "text", "content", "text").Replace(kind)
	}
	return spliced(body, setMember(body, "type", jsonspan.Quote(kind)), setMember(body, "value", text))
}
