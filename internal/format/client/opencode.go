package client

import (
	"slices"
	"time"

	"github.com/winnow/winnow/internal/format/editor"
	"github.com/winnow/winnow/internal/format/framework"
	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/transcript"
)

// OpenCode is what `opencode export` prints: a session's info, and messages that each have info and parts.
var OpenCode = reader.Format{
	Name:   "opencode",
	Vendor: model.Anthropic,
	Rules:  transcript.Rules{OptionalResults: true, Trimmed: true, FlagsExit: true, KeepsFolded: true}, // opencode makes up a missing result
	Claims: func(entry jsonspan.Value) reader.Claim {
		_, ok := reader.RoleOf(entry.Get("info"))
		return reader.Certain.If(ok && entry.Get("parts").IsArray())
	},
	Sent:          func(entry jsonspan.Value) jsonspan.Value { return entry.Get("parts") },
	OrdersEntries: true,
	NewReader: func(b *transcript.Builder, export jsonspan.Value) reader.Reader {
		info := export.Get("info")
		readOpencodeInfo(b, info)
		return &opencodeReader{
			VercelReader: framework.VercelReader{B: b}, byID: map[string]int{},
			undoneFrom: info.Get("revert", "messageID").Str(), asked: transcript.None,
		}
	},
}

func readOpencodeInfo(b *transcript.Builder, info jsonspan.Value) {
	b.Session, b.Parent, b.Title = info.Get("id").Str(), info.Get("parentID").Str(), info.Get("title").Str()
	b.SetFolder(info.Get("directory").Or(info.Get("location", "directory")))
}

type opencodeReader struct {
	framework.VercelReader
	byID       map[string]int // of messages
	live       []int
	undoneFrom string // the id of the first message that the user has undone
	undone     bool
	// asked is the message that asked for a compaction, and tail the first of those that it keeps, or None.
	asked, tail int
}

func (r *opencodeReader) Entry(v jsonspan.Value) {
	b, info := r.B, v.Get("info")
	role, ok := reader.RoleOf(info)
	if !ok {
		return
	}
	b.EndStep()
	message, kind := b.Message(role, v), role
	r.byID[info.Get("id").Str()], r.Reasoning = message, transcript.None
	isSummary := role == transcript.Assistant && info.Get("summary").Bool()
	if isSummary {
		kind = transcript.Summary
	}
	if role == transcript.Assistant {
		r.usage(info, info)
	}
	r.parts(kind, info, v.Get("parts"))

	failure, m := info.Get("error"), b.Messages[message]
	answered := slices.ContainsFunc(b.Blocks[m.First:m.End], func(block transcript.Block) bool { return block.Kind != transcript.Thinking })
	r.undone = r.undone || r.undoneFrom != "" && info.Get("id").Is(r.undoneFrom)
	if r.undone || failure.IsObject() && (!answered || !failure.Get("name").Is("MessageAbortedError")) {
		b.Retire(message, message+1)
		return
	}
	if r.live = append(r.live, message); isSummary && r.asked != transcript.None && info.Get("finish").IsString() && !failure.IsObject() {
		r.compact()
	}
}

// compact leaves the request for a summary and the summary, and then the tail.
func (r *opencodeReader) compact() {
	asked := max(0, slices.Index(r.live, r.asked))
	tail := slices.Index(r.live[:asked], r.tail)
	if tail < 0 {
		tail = asked
	}
	for _, message := range r.live[:tail] {
		r.B.Retire(message, message+1)
	}
	r.B.Compacted()
	r.live, r.asked = slices.Concat(r.live[asked:], r.live[tail:asked]), transcript.None
}

// usage reads the tokens of a message, or of one of its steps.
func (r *opencodeReader) usage(info, holder jsonspan.Value) {
	b, step, tokens := r.B, r.B.LastStep(), holder.Get("tokens")
	step.Time, step.Model, step.Usage = opencodeTime(info), b.Intern(info.Get("modelID")), opencodeUsage(tokens)
	b.SetModel(step.Model)
	if holder.Span() == info.Span() {
		reader.KeepClientUsage(b, tokens, tokens.Get("total"))
	}
}

func opencodeTime(message jsonspan.Value) time.Time {
	return reader.UnixTime(reader.Number(message.Get("time", "created")))
}

func opencodeUsage(tokens jsonspan.Value) model.Usage {
	count := func(keys ...string) int { return reader.CountOf(tokens, keys...) }
	usage := model.Usage{Input: count("input"), CacheRead: count("cache", "read"), CacheWrite: count("cache", "write"), Output: count("output")}
	if count("total") != usage.Prompt()+usage.Output { // older versions count reasoning within the output
		usage.Output += count("reasoning")
	}
	return usage
}

func (r *opencodeReader) parts(kind transcript.Kind, info, parts jsonspan.Value) {
	b, finished := r.B, false
	for part := range parts.Items() {
		r.Provider(part.Get("metadata"))
		switch string(part.Get("type").Bytes()) {
		case "text":
			r.text(kind, part)
		case "reasoning":
			r.AddReasoning(part)
		case "tool":
			r.tool(part, part.Get("state"))
		case "file":
			if mime := part.Get("mime"); !mime.Is("text/plain") && !mime.Is("application/x-directory") { // those come as text as well
				b.Add(transcript.Block{Kind: kind, Shape: opencodeFileShape}, part, part)
			}
			b.Ignore(part)
		case "step-start":
			if finished { // older versions keep a whole turn in one message
				b.OpenStep(b.LineOf(part))
			}
		case "step-finish":
			if finished = b.Messages[len(b.Messages)-1].Role == transcript.Assistant; finished && part.Get("tokens").IsObject() {
				r.usage(info, part)
			}
		case "compaction":
			r.asked, r.tail = len(b.Messages)-1, transcript.None
			if tail, found := r.byID[part.Get("tail_start_id").Str()]; found {
				r.tail = tail
			}
			b.Add(transcript.Block{Kind: transcript.Summary, Shape: reader.JSONShape}, part, part.Get("type"))
		case "patch", "snapshot", "subtask", "agent", "retry":
			b.Ignore(part)
		default:
			reader.AddPart(b, kind, part)
		}
	}
}

func (r *opencodeReader) text(kind transcript.Kind, part jsonspan.Value) {
	if kind == transcript.User && part.Get("synthetic").Bool() {
		kind = transcript.Injected
	}
	if text := part.Get("text"); part.Get("ignored").Bool() || len(text.Bytes()) == 0 {
		r.B.Ignore(part)
	} else {
		reader.AddText(r.B, kind, part, text)
	}
}

func (r *opencodeReader) tool(part, state jsonspan.Value) {
	b := r.B
	b.Ignore(state.Get("output"), state.Get("error"), state.Get("title"), state.Get("attachments"))
	block := reader.CallBlock(b, part.Get("callID"), part.Get("tool"))
	call := b.Add(block, part, state.Get("input"))
	body := state.GetAny("output", "error")
	block.Kind, block.Shape = transcript.ToolResult, reader.StringShape{}
	block.IsError = state.Get("status").Is("error") || state.Get("metadata", "exit").Int() != 0
	switch partial := state.Get("metadata", "output"); {
	case !body.Exists():
		return
	case state.Get("time", "compacted").Int() > 0:
		block.Shape = opencodeClearedShape
	case state.Get("metadata", "interrupted").Bool() && partial.IsString():
		body = partial
	case state.Get("attachments").Len() > 0:
		block.Shape = withAttachments(state.Get("attachments"))
	}
	result := b.Add(block, part, body)
	b.Blocks[call].Pair, b.Blocks[result].Pair = result, call // ids may collide
}

func (r *opencodeReader) Close(entries *editor.List) transcript.Editor {
	r.B.Arrange(r.live)
	reader.MarkCopiesUnbilled(r.B.Steps, func(*transcript.Step) bool { return true }) // a request that was cut off, or a message that winnow wrote
	return &opencodeEditor{List: entries, live: r.live}
}

// opencodeClearedShape is output that opencode has pruned. The text stays in the file, and a notice is sent.
var opencodeClearedShape transcript.Shape = reader.FixedShape(func(_ jsonspan.Value, c *transcript.Content) {
	c.Text = append(c.Text, "[Old tool result content cleared]"...)
})

var opencodeFileShape transcript.Shape = reader.FixedShape(func(file jsonspan.Value, c *transcript.Content) {
	c.Media = append(c.Media, reader.Measure(file.Get("url"), !reader.TextOpens(file.Get("mime"), "image")))
})

// withAttachments is the shape of output whose attachments stand beside it. It is counted with them, and left alone.
func withAttachments(files jsonspan.Value) transcript.Shape {
	var attached transcript.Content
	for file := range files.Items() {
		opencodeFileShape.Decode(file, &attached)
	}
	return reader.FixedShape(func(body jsonspan.Value, c *transcript.Content) {
		reader.StringShape{}.Decode(body, c)
		c.Media = append(c.Media, attached.Media...)
	})
}
