package trace

import (
	"github.com/winnow/winnow/internal/format/editor"
	"github.com/winnow/winnow/internal/format/framework"
	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/transcript"
)

// GenAIMessages is a list of messages as OpenTelemetry's GenAI conventions write them. It is read only.
var GenAIMessages = reader.Format{
	Name:   "otel-messages",
	Vendor: model.OpenAI,
	Claims: func(entry jsonspan.Value) reader.Claim {
		if _, ok := reader.RoleOf(entry); !ok {
			return reader.NotMine
		}
		for part := range entry.Get("parts").Items() {
			if kind := part.Get("type"); kind.Is("tool_call") || kind.Is("tool_call_response") || kind.Is("text") && part.Get("content").IsString() {
				return reader.Certain
			}
		}
		return reader.NotMine
	},
	NewReader: func(b *transcript.Builder, _ jsonspan.Value) reader.Reader {
		b.AssumeModel()
		return genAIReader{b}
	},
}

type genAIReader struct{ b *transcript.Builder }

func (r genAIReader) Entry(v jsonspan.Value) {
	role, ok := reader.KnownRole(r.b, v)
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
	b, content := r.b, part.GetAny("content", "text")
	switch kind := part.Get("type").Str(); kind {
	case "text":
		reader.AddText(b, role, part, content)
	case "reasoning", "thinking":
		b.Add(transcript.Block{Kind: transcript.Thinking, Shape: reader.JSONShape}, part, content)
	case "compaction":
		b.Add(transcript.Block{Kind: transcript.Summary, Shape: reader.ProseShape}, part, part)
	case "tool_call", "server_tool_call":
		call := transcript.Block{
			Kind: transcript.ToolUse, ID: part.Get("id").Str(), Tool: b.Intern(part.Get("name")),
			Server: kind != "tool_call", Shape: reader.ArgumentsShape{},
		}
		b.Add(call, part, part.GetAny("arguments", "server_tool_call"))
	case "tool_call_response", "server_tool_call_response":
		result := transcript.Block{
			Kind: transcript.ToolResult, ID: part.Get("id").Str(), Tool: b.Intern(part.Get("name")),
			Server: kind != "tool_call_response", Shape: reader.TextParts,
		}
		body := part.GetAny("response", "result", "server_tool_call_response")
		if body.Get("type").IsString() && body.Get("value").Exists() { // as the Vercel AI SDK passes it on
			result.Shape = framework.VercelOutputShape{}
		}
		b.Add(result, part, body)
	case "blob", "uri", "file":
		b.Add(transcript.Block{Kind: role, Shape: genAIMediaShape}, part, part)
	default:
		reader.AddPart(b, role, part)
	}
}

var genAIMediaShape transcript.Shape = reader.FixedShape(func(part jsonspan.Value, c *transcript.Content) {
	c.Media = append(c.Media, reader.Measure(part.Get("content"), !part.Get("modality").Is("image")))
})

func (genAIReader) Close(*editor.List) transcript.Editor { return nil }
