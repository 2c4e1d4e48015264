package provider

import (
	"bytes"

	"github.com/winnow/winnow/internal/format/editor"
	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/transcript"
)

// AgentsFormat names the items as the Agents SDK for JavaScript spells them.
const AgentsFormat = "openai-agents"

// IsAgentsItem recognises that spelling.
func IsAgentsItem(item jsonspan.Value) bool {
	kind := item.Get("type").Bytes()
	isTool := bytes.Contains(kind, []byte("_call")) && item.Get("callId").IsString()
	return isTool || item.Get("providerData").IsObject() && (item.Get("content").Exists() || string(kind) == "hosted_tool_call")
}

// agentsTextItem is a message of text as the SDK's schema wants it.
func agentsTextItem(m editor.NewMessage) string {
	if m.Role != transcript.Assistant {
		return textItem(m)
	}
	return `{"type":"message","role":"assistant","status":"completed","content":[{"type":"output_text","text":` + jsonspan.Quote(m.Text) + "}]}"
}

// addAgentsResult adds a function_call_result or a computer_call_result.
func addAgentsResult(b *transcript.Builder, item jsonspan.Value) {
	output := item.Get("output")
	result := transcript.Block{Kind: transcript.ToolResult, ID: item.Get("callId").Str(), Tool: b.Intern(item.Get("name")), Shape: functionOutput}
	if text := reader.TextOf(output); text.IsString() {
		output = text
	} else if output.IsObject() {
		result.Shape = agentsMediaShape
	}
	result.IsError = item.Get("status").Is("incomplete") || reader.TextOpens(output, "An error occurred while running the tool")
	b.Add(result, item, output)
}

// agentsMediaShape is an output that is one image, file or screenshot.
var agentsMediaShape transcript.Shape = reader.FixedShape(func(output jsonspan.Value, c *transcript.Content) {
	if data := output.GetAny("image", "file", "data"); data.Exists() {
		c.Media = append(c.Media, reader.Measure(data.GetAny("data", "url").Or(data), output.Get("file").Exists()))
	}
})
