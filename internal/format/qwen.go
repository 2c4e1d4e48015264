package format

import (
	"cmp"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/transcript"
)

// qwenCode is a session log of Qwen Code: Gemini contents in Claude Code's envelope. It is read only.
var qwenCode = format{
	name:   "qwen-code",
	vendor: model.OpenAI,
	rules:  transcript.Rules{Client: true},
	claims: func(entry jsonspan.Value) claim {
		if entry.Get("parentUuid").Exists() && (entry.Get("message", "parts").IsArray() || entry.Get("systemPayload").Exists()) {
			return dialect
		}
		return notMine
	},
	sent: sentMessage,
	newReader: func(b *transcript.Builder, _ jsonspan.Value) reader {
		b.AssumeModel()
		return &qwenReader{entryTree{b: b, byID: map[string]int{}}}
	},
}

type qwenReader struct{ entryTree }

func (r *qwenReader) entry(v jsonspan.Value) {
	b, id, message := r.b, v.Get("uuid"), v.Get("message")
	if !id.IsString() {
		return
	}
	keepLatest(&b.Session, v.Get("sessionId"))
	keepLatest(&b.Folder, v.Get("cwd"))
	keepLatest(&b.Branch, v.Get("gitBranch"))
	b.Project = cmp.Or(b.Project, b.Folder)
	parent := v.Get("parentUuid")
	if r.nodeOf(id) != transcript.None { // a further piece of the same record
		parent = id
	}
	node := r.branch(transcript.None, parent)
	role, _ := roleOf(message)
	switch history := v.Get("systemPayload", "compressedHistory"); {
	case history.IsArray():
		node.compacts = true
		b.Message(transcript.User, v)
		for content := range history.Items() {
			b.Add(transcript.Block{Kind: transcript.Summary, Shape: proseShape}, content, content.Get("parts"))
		}
	case role == transcript.Assistant || v.Get("type").Is("assistant"):
		usage := v.Get("usageMetadata")
		if usage.IsObject() && len(b.Steps) > 0 && b.LastStep().Recorded() {
			b.EndStep()
		}
		b.Message(transcript.Assistant, v)
		addGeminiParts(b, transcript.Assistant, message)
		b.LastStep().Time = timeOf(v.Get("timestamp"))
		recordResponse(b, v.Get("model"), usage)
		b.SetWindow(v.Get("contextWindowSize").Int())
	case message.Get("parts").Exists():
		b.Message(transcript.User, v)
		addGeminiParts(b, transcript.User, message)
		if last := len(b.Blocks) - 1; last >= 0 && b.Blocks[last].Kind == transcript.ToolResult && v.Get("toolCallResult", "status").Is("error") {
			b.Blocks[last].IsError = true
		}
	}
	r.add(id, node)
}

func (r *qwenReader) close(*list) transcript.Editor {
	r.arrange()
	return nil
}
