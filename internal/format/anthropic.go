package format

import (
	"bytes"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/transcript"
)

// anthropic is Anthropic's Messages API. It also takes histories of plain text that nothing else tells apart.
var anthropic = format{
	name:          "anthropic",
	vendor:        model.Anthropic,
	rules:         transcript.Rules{UniqueIDs: true, ResultsFirst: true, NoEmptyText: true, SystemLeads: true},
	claims:        claimsAnthropic,
	claimsRequest: claimsAnthropicRequest,
	newReader:     newAnthropicReader,
}

func claimsAnthropic(entry jsonspan.Value) claim {
	role, ok := roleOf(entry)
	if !ok || role == transcript.ToolResult || !entry.Get("content").Exists() || role == transcript.Assistant && entry.Get("tool_calls").Len() > 0 {
		return notMine
	}
	for block := range entry.Get("content").Items() {
		switch string(block.Get("type").Bytes()) {
		case "tool_use", "tool_result", "thinking", "redacted_thinking", "server_tool_use", "mcp_tool_use", "compaction":
			return certain
		case "image", "document":
			if block.Get("source").Exists() {
				return certain
			}
		}
	}
	return possible
}

func claimsAnthropicRequest(request jsonspan.Value) claim {
	if request.Get("anthropic_version").Exists() || request.Get("tools").First().Get("input_schema").Exists() {
		return certain
	}
	if request.Get("system").Exists() || bytes.HasPrefix(request.Get("model").Bytes(), []byte("claude")) {
		return likely
	}
	return notMine
}

type anthropicReader struct {
	b     *transcript.Builder
	first int // the first message of the history, after those of the request
}

func newAnthropicReader(b *transcript.Builder, request jsonspan.Value) reader {
	b.AssumeModel()
	b.Rules.Partial = request.Get("thread", "type").Is("continue")
	b.Rules.Trimmed = request.Get(contextManagement).Exists()
	b.ManualThinking = request.Get("thinking", "type").Is("enabled")
	addTools(b, request.Get("tools"))
	addSystem(b, request.Get("system"))
	return &anthropicReader{b: b, first: len(b.Messages)}
}

func (r *anthropicReader) entry(v jsonspan.Value) {
	role, ok := knownRole(r.b, v)
	if !ok {
		return
	}
	b, content := r.b, v.Get("content")
	if opening := content.First(); opening.Get("type").Is("compaction") && !opening.Get("content").Or(opening.Get("encrypted_content")).IsNull() {
		b.Retire(r.first, len(b.Messages)) // the provider ignores everything before it
		b.Compacted()
		r.first = len(b.Messages)
	}
	if b.SetModel(v.Get("model").Str()); b.Model.Name == "" && role == transcript.Assistant {
		b.SetModel(modelNamedIn(v))
	}
	b.Message(role, v)
	addAnthropicContent(b, role, content)
	if usage := v.Get("usage"); role == transcript.Assistant && usage.Exists() { // a response, saved whole
		recordUsage(b.LastStep(), usage)
		keepMessageUsage(b, usage)
	}
}

func (r *anthropicReader) close(entries *list) transcript.Editor {
	return &listEditor{list: entries, textMessage: plainMessage, systemKey: "system", historyKey: "messages"}
}

// addAnthropicContent adds a message's blocks. Kind is what its text counts as.
func addAnthropicContent(b *transcript.Builder, kind transcript.Kind, content jsonspan.Value) {
	if !content.IsArray() {
		addContent(b, kind, content)
	}
	for block := range content.Items() {
		addAnthropicBlock(b, kind, block)
	}
}

func addAnthropicBlock(b *transcript.Builder, kind transcript.Kind, v jsonspan.Value) {
	switch name := v.Get("type").Bytes(); string(name) {
	case "tool_use", "server_tool_use", "mcp_tool_use":
		server := string(name) != "tool_use"
		call := transcript.Block{
			Kind: transcript.ToolUse, ID: v.Get("id").Str(), Tool: b.Intern(v.Get("name")),
			Server: server, Fixed: server, Shape: argumentsShape{},
		}
		b.Add(call, v, v.Get("input"))
	case "tool_result", "mcp_tool_result":
		result := transcript.Block{
			Kind: transcript.ToolResult, ID: v.Get("tool_use_id").Str(), IsError: v.Get("is_error").Bool(),
			Server: string(name) != "tool_result", Shape: textParts,
		}
		b.Add(result, v, v.Get("content"))
	case "thinking", "redacted_thinking":
		b.Add(transcript.Block{Kind: transcript.Thinking, Shape: thinkingShape}, v, v)
	case "compaction":
		b.Add(transcript.Block{Kind: transcript.Summary, Shape: proseShape}, v, v.Get("content").Or(v))
	default:
		if !bytes.HasSuffix(name, []byte("_tool_result")) {
			addPart(b, kind, v)
			return
		}
		// A server tool's result is typed, and partly encrypted: no placeholder fits it.
		content := v.Get("content")
		failed := bytes.HasSuffix(content.Get("type").Bytes(), []byte("_error"))
		b.Add(transcript.Block{Kind: transcript.ToolResult, ID: v.Get("tool_use_id").Str(), IsError: failed, Server: true, Shape: proseShape}, v, content)
	}
}

var thinkingShape transcript.Shape = fixedShape(func(block jsonspan.Value, c *transcript.Content) {
	c.Text = block.Get("thinking").AppendText(c.Text)
	c.Encrypted += len(firstMember(block, "signature", "data", "thinkingSignature").Bytes())
})
