package provider

import (
	"strings"

	"github.com/winnow/winnow/internal/format/editor"
	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/transcript"
)

// Bedrock is Amazon Bedrock's Converse API, whose blocks are named by their one key.
var Bedrock = reader.Format{
	Name:   "bedrock-converse",
	Vendor: model.Anthropic,
	Rules:  transcript.Rules{UniqueIDs: true, ResultsFirst: true, OneReply: true, Alternating: true, OpensWithUser: true, NoEmptyText: true},
	Claims: func(entry jsonspan.Value) reader.Claim {
		block := entry.Get("content").First()
		_, hasRole := reader.RoleOf(entry)
		known := block.GetAny("text", "toolUse", "toolResult", "reasoningContent", "image", "document", "guardContent")
		return reader.Certain.If(hasRole && block.Len() == 1 && known.Exists())
	},
	NewReader: newBedrockReader,
}

type bedrockReader struct{ b *transcript.Builder }

func newBedrockReader(b *transcript.Builder, request jsonspan.Value) reader.Reader {
	reader.AddTools(b, request.Get("toolConfig", "tools"))
	r := bedrockReader{b}
	if system := request.Get("system"); !system.IsNull() {
		b.Message(transcript.System, system)
		r.content(transcript.System, system)
	}
	return r
}

func (r bedrockReader) Entry(v jsonspan.Value) {
	if role, ok := reader.KnownRole(r.b, v); ok {
		r.b.Message(role, v)
		r.content(role, v.Get("content"))
	}
}

func (r bedrockReader) content(kind transcript.Kind, content jsonspan.Value) {
	b := r.b
	if !content.IsArray() {
		reader.AddContent(b, kind, content)
	}
	for block := range content.Items() {
		if call := block.Get("toolUse"); call.Exists() {
			use := reader.CallBlock(b, call.Get("toolUseId"), call.Get("name"))
			use.Server = call.Get("type").Is("server_tool_use")
			b.Add(use, block, call.Get("input"))
		} else if result := block.Get("toolResult"); result.Exists() {
			server := kind == transcript.Assistant
			b.Add(transcript.Block{
				Kind: transcript.ToolResult, ID: result.Get("toolUseId").Str(), IsError: result.Get("status").Is("error"),
				Server: server, Fixed: server, Shape: bedrockResultShape{},
			}, block, result.Get("content"))
		} else if reasoning := block.Get("reasoningContent"); reasoning.Exists() {
			b.Add(transcript.Block{Kind: transcript.Thinking, Shape: bedrockReasoningShape}, block, reasoning)
		} else if !block.Get("cachePoint").Exists() {
			reader.AddPart(b, kind, block)
		}
	}
}

func (bedrockReader) Close(entries *editor.List) transcript.Editor {
	blocks := func(text string) string { return `[{"text":` + jsonspan.Quote(text) + "}]" }
	return &editor.ListEditor{
		List: entries, SystemKey: "system", SystemValue: blocks, HistoryKey: "messages", NoSystemRole: true,
		Write: func(m editor.NewMessage) string {
			return `{"role":"` + m.Role.String() + `","content":` + blocks(m.Text) + "}"
		},
	}
}

var bedrockReasoningShape transcript.Shape = reader.FixedShape(func(body jsonspan.Value, c *transcript.Content) {
	c.Text = body.Get("reasoningText", "text").AppendText(c.Text)
	c.Encrypted += len(body.Get("reasoningText", "signature").Or(body.Get("redactedContent")).Bytes())
})

// bedrockResultShape is a result's array of text, json and media blocks.
type bedrockResultShape struct{}

func (bedrockResultShape) Decode(body jsonspan.Value, c *transcript.Content) {
	for block := range body.Items() {
		if text := block.GetAny("text", "json"); text.Exists() {
			c.Break()
			reader.StringShape{}.Decode(text, c)
		} else if info, ok := reader.MediaOf(block); ok {
			c.Media = append(c.Media, info)
		} else { // a search result, which backs citations
			reader.UnknownShape.Decode(block, c)
		}
	}
}

func (bedrockResultShape) Encode(body jsonspan.Value, with transcript.Rewrite) string {
	blocks := []string{`{"text":` + jsonspan.Quote(with.Text) + "}"}
	for block := range body.Items() {
		if _, isMedia := reader.MediaOf(block); isMedia && with.KeepMedia {
			blocks = append(blocks, string(block.Raw()))
		} else if block.Get("json").Exists() && reader.AsJSON(with.Text).IsObject() {
			blocks[0] = `{"json":` + with.Text + "}"
		}
	}
	return "[" + strings.Join(blocks, ",") + "]"
}
