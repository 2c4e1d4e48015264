package client

import (
	"github.com/winnow/winnow/internal/format/editor"
	"github.com/winnow/winnow/internal/format/provider"
	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/transcript"
)

// QwenCode is a session log of Qwen Code: Gemini contents in Claude Code's envelope. It is read only.
var QwenCode = reader.Format{
	Name:   "qwen-code",
	Vendor: model.OpenAI,
	Rules:  transcript.Rules{Client: true},
	Claims: func(entry jsonspan.Value) reader.Claim {
		return reader.Dialect.If(entry.Get("parentUuid").Exists() && (entry.Get("message", "parts").IsArray() || entry.Get("systemPayload").Exists()))
	},
	Sent: reader.SentMessage,
	NewReader: func(b *transcript.Builder, _ jsonspan.Value) reader.Reader {
		return &qwenReader{entryTree{b: b, byID: map[string]int{}}}
	},
}

type qwenReader struct{ entryTree }

func (r *qwenReader) Entry(v jsonspan.Value) {
	b, id, message := r.b, v.Get("uuid"), v.Get("message")
	if !id.IsString() {
		return
	}
	reader.KeepLatest(&b.Session, v.Get("sessionId"))
	b.SetFolder(v.Get("cwd"))
	reader.KeepLatest(&b.Branch, v.Get("gitBranch"))
	parent := v.Get("parentUuid")
	if r.nodeOf(id) != transcript.None { // a further piece of the same record
		parent = id
	}
	node := r.branch(transcript.None, parent)
	role, _ := reader.RoleOf(message)
	switch history := v.Get("systemPayload", "compressedHistory"); {
	case history.IsArray():
		node.compacts = true
		b.Message(transcript.User, v)
		for content := range history.Items() {
			b.Add(transcript.Block{Kind: transcript.Summary, Shape: reader.ProseShape}, content, content.Get("parts"))
		}
	case role == transcript.Assistant || v.Get("type").Is("assistant"):
		usage := v.Get("usageMetadata")
		if usage.IsObject() && len(b.Steps) > 0 && b.LastStep().Recorded() {
			b.EndStep()
		}
		b.Message(transcript.Assistant, v)
		provider.AddGeminiParts(b, transcript.Assistant, message)
		b.LastStep().Time = reader.TimeOf(v.Get("timestamp"))
		reader.RecordResponse(b, v.Get("model"), usage)
		b.SetWindow(v.Get("contextWindowSize").Int())
	case message.Get("parts").Exists():
		b.Message(transcript.User, v)
		provider.AddGeminiParts(b, transcript.User, message)
		if last := len(b.Blocks) - 1; last >= 0 && b.Blocks[last].Kind == transcript.ToolResult && v.Get("toolCallResult", "status").Is("error") {
			b.Blocks[last].IsError = true
		}
	}
	r.add(id, node)
}

func (r *qwenReader) Close(*editor.List) transcript.Editor {
	r.arrange()
	return nil
}
