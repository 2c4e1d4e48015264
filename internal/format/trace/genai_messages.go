package trace

import (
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
		return reader.ReadOnly(func(message jsonspan.Value) { addGenAIMessage(b, message) })
	},
}

func addGenAIMessage(b *transcript.Builder, v jsonspan.Value) {
	role, ok := reader.KnownRole(b, v)
	if !ok {
		return
	}
	if b.Message(role, v); role == transcript.ToolResult {
		role = transcript.Injected
	}
	for part := range v.Get("parts").Items() {
		addGenAIPart(b, role, part)
	}
}

func addGenAIPart(b *transcript.Builder, role transcript.Kind, part jsonspan.Value) {
	content := part.GetAny("content", "text")
	switch kind := part.Get("type").Str(); kind {
	case "text":
		reader.AddText(b, role, part, content)
	case "reasoning", "thinking":
		b.Add(transcript.Block{Kind: transcript.Thinking, Shape: reader.JSONShape}, part, content)
	case "compaction":
		b.Add(transcript.Block{Kind: transcript.Summary, Shape: reader.ProseShape}, part, part)
	case "tool_call", "server_tool_call":
		call := reader.CallBlock(b, part.Get("id"), part.Get("name"))
		call.Server = kind != "tool_call"
		b.Add(call, part, part.GetAny("arguments", "server_tool_call"))
	case "tool_call_response", "server_tool_call_response":
		result := reader.ResultBlock(b, part.Get("id"), part.Get("name"), false)
		result.Server = kind != "tool_call_response"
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
