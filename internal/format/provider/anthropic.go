// Package provider holds the formats of the providers' own APIs, which most other formats are built from.
package provider

import (
	"bytes"
	"slices"

	"github.com/winnow/winnow/internal/format/editor"
	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/transcript"
)

// Anthropic is Anthropic's Messages API. It also takes histories of plain text that nothing else tells apart.
var Anthropic = reader.Format{
	Name:          "anthropic",
	Vendor:        model.Anthropic,
	Rules:         transcript.Rules{UniqueIDs: true, ResultsFirst: true, NoEmptyText: true, SystemLeads: true},
	Claims:        claimsAnthropic,
	ClaimsRequest: claimsAnthropicRequest,
	NewReader:     newAnthropicReader,
}

func claimsAnthropic(entry jsonspan.Value) reader.Claim {
	role, ok := reader.RoleOf(entry)
	if !ok || role == transcript.ToolResult || !entry.Get("content").Exists() || role == transcript.Assistant && entry.Get("tool_calls").Len() > 0 {
		return reader.NotMine
	}
	for block := range entry.Get("content").Items() {
		switch string(block.Get("type").Bytes()) {
		case "tool_use", "tool_result", "thinking", "redacted_thinking", "server_tool_use", "mcp_tool_use", "compaction":
			return reader.Certain
		case "image", "document":
			if block.Get("source").Exists() {
				return reader.Certain
			}
		}
	}
	return reader.Possible
}

func claimsAnthropicRequest(request jsonspan.Value) reader.Claim {
	if request.Get("anthropic_version").Exists() || request.Get("tools").First().Get("input_schema").Exists() {
		return reader.Certain
	}
	return reader.Likely.If(request.Get("system").Exists() || bytes.HasPrefix(request.Get("model").Bytes(), []byte("claude")))
}

type anthropicReader struct {
	b     *transcript.Builder
	first int // the first message of the history, after those of the request
}

func newAnthropicReader(b *transcript.Builder, request jsonspan.Value) reader.Reader {
	b.Rules.Partial = request.Get("thread", "type").Is("continue")
	b.Rules.Trimmed = request.Get(contextManagement).Exists()
	b.ManualThinking = request.Get("thinking", "type").Is("enabled")
	reader.AddTools(b, request.Get("tools"))
	reader.AddSystem(b, request.Get("system"))
	return &anthropicReader{b: b, first: len(b.Messages)}
}

func (r *anthropicReader) Entry(v jsonspan.Value) {
	role, ok := reader.KnownRole(r.b, v)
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
		b.SetModel(reader.ModelNamedIn(v))
	}
	b.Message(role, v)
	AddAnthropicContent(b, role, content)
	if usage := v.Get("usage"); role == transcript.Assistant && usage.Exists() { // a response, saved whole
		reader.RecordUsage(b.LastStep(), usage)
		reader.KeepMessageUsage(b, usage)
	}
}

func (r *anthropicReader) Close(entries *editor.List) transcript.Editor {
	// Plain text is read as this format wherever it goes, and other servers take these blocks for their own models.
	r.b.Rules.AnyServer = r.b.Model.Name != "" || !slices.ContainsFunc(r.b.Blocks, func(b transcript.Block) bool { return b.Kind == transcript.ToolUse })
	return &editor.ListEditor{List: entries, Write: editor.NewMessage.Plain, SystemKey: "system", HistoryKey: "messages"}
}

// AddAnthropicContent adds a message's blocks. Kind is what its text counts as.
func AddAnthropicContent(b *transcript.Builder, kind transcript.Kind, content jsonspan.Value) {
	if !content.IsArray() {
		reader.AddContent(b, kind, content)
	}
	for block := range content.Items() {
		AddAnthropicBlock(b, kind, block)
	}
}

// AddAnthropicBlock adds one block. Kind is what its text counts as.
func AddAnthropicBlock(b *transcript.Builder, kind transcript.Kind, v jsonspan.Value) {
	switch name := v.Get("type").Bytes(); string(name) {
	case "tool_use", "server_tool_use", "mcp_tool_use":
		call := reader.CallBlock(b, v.Get("id"), v.Get("name"))
		call.Server = string(name) != "tool_use"
		b.Add(call, v, v.Get("input"))
		b.CalledBy(call.ID, v.Get("caller", "tool_id"))
	case "tool_result", "mcp_tool_result":
		result := reader.ResultBlock(b, v.Get("tool_use_id"), jsonspan.Value{}, v.Get("is_error").Bool())
		result.Server = string(name) != "tool_result"
		b.Add(result, v, v.Get("content"))
	case "thinking", "redacted_thinking":
		b.Add(transcript.Block{Kind: transcript.Thinking, Shape: ThinkingShape}, v, v)
	case "compaction":
		b.Add(transcript.Block{Kind: transcript.Summary, Shape: reader.ProseShape}, v, v.Get("content").Or(v))
	default:
		if !bytes.HasSuffix(name, []byte("_tool_result")) {
			reader.AddPart(b, kind, v)
			return
		}
		// A server tool's result is typed, and partly encrypted: no placeholder fits it.
		content := v.Get("content")
		failed := bytes.HasSuffix(content.Get("type").Bytes(), []byte("_error"))
		b.Add(transcript.Block{Kind: transcript.ToolResult, ID: v.Get("tool_use_id").Str(), IsError: failed, Server: true, Shape: reader.ProseShape}, v, content)
	}
}

// ThinkingShape is Claude's thinking with its signature.
var ThinkingShape transcript.Shape = reader.FixedShape(func(block jsonspan.Value, c *transcript.Content) {
	c.Text = block.Get("thinking").AppendText(c.Text)
	c.Encrypted += len(block.GetAny("signature", "data", "thinkingSignature").Bytes())
})
