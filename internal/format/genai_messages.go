package format

import (
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/transcript"
)

// genAIMessages is a list of messages as OpenTelemetry's GenAI conventions write them. It is read only.
var genAIMessages = format{
	name:   "otel-messages",
	vendor: model.OpenAI,
	claims: func(entry jsonspan.Value) claim {
		if _, ok := roleOf(entry); !ok {
			return notMine
		}
		for part := range entry.Get("parts").Items() {
			if kind := part.Get("type"); kind.Is("tool_call") || kind.Is("tool_call_response") || kind.Is("text") && part.Get("content").IsString() {
				return certain
			}
		}
		return notMine
	},
	newReader: func(b *transcript.Builder, _ jsonspan.Value) reader {
		b.AssumeModel()
		return genAIReader{b}
	},
}

type genAIReader struct{ b *transcript.Builder }

func (r genAIReader) entry(v jsonspan.Value) {
	role, ok := knownRole(r.b, v)
	if !ok {
		return
	}
	if r.b.Message(role, v); role == transcript.ToolResult {
		role = transcript.Injected
	}
	for part := range v.Get("parts").Items() {
		r.part(role, part)
	}
}

func (r genAIReader) part(role transcript.Kind, part jsonspan.Value) {
	b, content := r.b, firstMember(part, "content", "text")
	switch kind := part.Get("type").Str(); kind {
	case "text":
		addText(b, role, part, content)
	case "reasoning", "thinking":
		b.Add(transcript.Block{Kind: transcript.Thinking, Shape: jsonShape}, part, content)
	case "compaction":
		b.Add(transcript.Block{Kind: transcript.Summary, Shape: proseShape}, part, part)
	case "tool_call", "server_tool_call":
		call := transcript.Block{
			Kind: transcript.ToolUse, ID: part.Get("id").Str(), Tool: b.Intern(part.Get("name")),
			Server: kind != "tool_call", Shape: argumentsShape{},
		}
		b.Add(call, part, firstMember(part, "arguments", "server_tool_call"))
	case "tool_call_response", "server_tool_call_response":
		result := transcript.Block{
			Kind: transcript.ToolResult, ID: part.Get("id").Str(), Tool: b.Intern(part.Get("name")),
			Server: kind != "tool_call_response", Shape: textParts,
		}
		body := firstMember(part, "response", "result", "server_tool_call_response")
		if body.Get("type").IsString() && body.Get("value").Exists() { // as the Vercel AI SDK passes it on
			result.Shape = vercelOutputShape{}
		}
		b.Add(result, part, body)
	case "blob", "uri", "file":
		b.Add(transcript.Block{Kind: role, Shape: genAIMediaShape}, part, part)
	default:
		addPart(b, role, part)
	}
}

var genAIMediaShape transcript.Shape = fixedShape(func(part jsonspan.Value, c *transcript.Content) {
	c.Media = append(c.Media, measure(part.Get("content"), !part.Get("modality").Is("image")))
})

func (genAIReader) close(*list) transcript.Editor { return nil }
