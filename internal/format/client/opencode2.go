package client

import (
	"encoding/base64"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/format/editor"
	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/transcript"
)

// OpenCode2 is a session that opencode 2 exports: its info, and messages that each have a type. It is read only.
var OpenCode2 = reader.Format{
	Name:   "opencode-2",
	Vendor: model.Anthropic,
	Rules:  transcript.Rules{FlagsExit: true, Client: true, OptionalResults: true},
	Claims: func(entry jsonspan.Value) reader.Claim {
		kind := entry.Get("type")
		isTurn := kind.Is("user") && entry.Get("text").IsString() || kind.Is("assistant") && entry.Get("content").IsArray()
		return reader.Certain.If(isTurn && entry.Get("time", "created").Exists())
	},
	NewReader: func(b *transcript.Builder, export jsonspan.Value) reader.Reader {
		info := export.Get("info")
		readOpencodeInfo(b, info)
		return &opencode2Reader{b: b, undoneFrom: info.Get("revert", "messageID").Str(), firstUndone: transcript.None}
	},
}

type opencode2Reader struct {
	b           *transcript.Builder
	first       int    // the first message that a compaction replaces
	undoneFrom  string // the id of the first message that the user has undone
	firstUndone int
}

func (r *opencode2Reader) Entry(v jsonspan.Value) {
	b := r.b
	if r.undoneFrom != "" && v.Get("id").Is(r.undoneFrom) {
		r.firstUndone = len(b.Messages)
	}
	b.Ignore(v.Get("native"), v.Get("description"), v.Get("error"), v.Get("retry"), v.Get("agents"))
	switch string(v.Get("type").Bytes()) {
	case "user":
		r.prompt(v)
	case "assistant":
		r.response(v)
	case "synthetic", "system":
		reader.AddMessage(b, transcript.Injected, v, v.Get("text"))
	case "skill":
		b.Message(transcript.User, v)
		r.skill(v)
	case "shell": // a command that the user ran
		b.Message(transcript.User, v)
		r.inject(agent.OriginCommand, v.Get("command"))
		r.inject(agent.OriginCommandOutput, v.Get("output", "output"))
	case "compaction":
		r.compaction(v)
	case "location-switched":
		b.SetFolder(v.Get("location", "directory"))
	case "agent-switched", "model-switched", "idle":
	default:
		reader.AddUnknownMessage(b, v, v)
	}
}

func (r *opencode2Reader) inject(origin string, text jsonspan.Value) {
	if text.IsString() {
		r.b.Add(transcript.Block{Kind: transcript.Injected, Origin: origin, Shape: reader.StringShape{}}, text, text)
	}
}

func (r *opencode2Reader) skill(v jsonspan.Value) {
	r.inject(agent.SkillOrigin(v.Get("name").Str()), v.Get("text"))
}

func (r *opencode2Reader) prompt(v jsonspan.Value) {
	reader.AddMessage(r.b, transcript.User, v, v.Get("text"))
	for file := range v.Get("files").Items() {
		block := transcript.Block{Kind: transcript.User, Shape: opencode2Content}
		if isTextFile(file) {
			block.Kind, block.Origin = transcript.Injected, agent.OriginAttachedFile
		}
		r.b.Add(block, file, file)
	}
	for skill := range v.Get("skills").Items() {
		r.skill(skill)
	}
}

func (r *opencode2Reader) response(v jsonspan.Value) {
	b := r.b
	b.EndStep()
	b.Message(transcript.Assistant, v)
	step := b.LastStep()
	step.Time, step.Model, step.Usage = opencodeTime(v), b.Intern(v.Get("model", "id")), opencodeUsage(v.Get("tokens"))
	b.SetModel(step.Model)
	for part := range v.Get("content").Items() {
		switch string(part.Get("type").Bytes()) {
		case "reasoning":
			b.Add(transcript.Block{Kind: transcript.Thinking, Shape: reader.ProseShape}, part, part)
		case "tool":
			r.tool(part, part.Get("state"))
		default:
			reader.AddPart(b, transcript.Assistant, part)
		}
	}
}

func (r *opencode2Reader) tool(part, state jsonspan.Value) {
	b := r.b
	b.Ignore(part.Get("native"), state.Get("error"), state.Get("content"))
	block := reader.CallBlock(b, part.Get("id"), part.Get("name"))
	block.Server = part.Get("executed").Bool()
	b.Add(block, part, state.Get("input"))
	if body := state.Get("content").Or(state.Get("error", "message")); body.Exists() {
		block.Kind, block.Shape = transcript.ToolResult, opencode2Content
		block.IsError = state.Get("status").Is("error") || state.Get("metadata", "exit").Int() != 0
		b.Add(block, part, body)
	}
}

func (r *opencode2Reader) compaction(v jsonspan.Value) {
	b, summary := r.b, v.Get("summary")
	if step, usage := b.LastStep(), opencodeUsage(v.Get("tokens")); step != nil && usage.Prompt() > 0 {
		step.Extra = append(step.Extra, transcript.ExtraCall{Model: v.Get("model", "id").Str(), Time: opencodeTime(v), Usage: usage})
	}
	if b.Ignore(summary); !v.Get("status").Is("completed") || r.firstUndone != transcript.None {
		return
	}
	b.Retire(r.first, len(b.Messages))
	b.Compacted()
	r.first = b.Message(transcript.User, v)
	summary = v.Get("native", "messages").Or(summary) // what a provider's own compaction left
	b.Add(transcript.Block{Kind: transcript.Summary, Shape: reader.ProseShape}, summary, summary)
}

func (r *opencode2Reader) Close(*editor.List) transcript.Editor {
	if r.firstUndone != transcript.None {
		r.b.Retire(r.firstUndone, len(r.b.Messages))
	}
	reader.MarkCopiesUnbilled(r.b.Steps, func(*transcript.Step) bool { return true }) // a request that was cut off
	return nil
}

func isTextFile(file jsonspan.Value) bool {
	return reader.TextOpens(file.Get("mime"), "text/") || file.Get("mime").Is("application/x-directory")
}

// opencode2Content is text, a file, or a list of those.
var opencode2Content transcript.Shape = reader.FixedShape(decodeOpencode2)

func decodeOpencode2(v jsonspan.Value, c *transcript.Content) {
	switch {
	case v.IsArray():
		for part := range v.Items() {
			decodeOpencode2(part, c)
		}
	case isTextFile(v):
		c.Break()
		c.Text, _ = base64.StdEncoding.AppendDecode(c.Text, v.Get("data").Bytes()) // as far as it is sound
	case v.Get("mime").Exists():
		c.Media = append(c.Media, reader.Measure(v.GetAny("data", "uri"), !reader.TextOpens(v.Get("mime"), "image")))
	default:
		c.Break()
		reader.StringShape{}.Decode(v.Get("text").Or(v), c)
	}
}
