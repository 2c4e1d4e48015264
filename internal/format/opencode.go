package format

import (
	"slices"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/transcript"
)

// opencode is what `opencode export` prints: a session's info, and messages that each have info and parts.
var opencode = format{
	name:   "opencode",
	vendor: model.Anthropic,
	rules:  transcript.Rules{OptionalResults: true, Trimmed: true}, // opencode makes up a result for a call that has none
	claims: func(entry jsonspan.Value) claim {
		if _, ok := roleOf(entry.Get("info")); ok && entry.Get("parts").IsArray() {
			return certain
		}
		return notMine
	},
	sent:          func(entry jsonspan.Value) jsonspan.Value { return entry.Get("parts") },
	ordersEntries: true,
	newReader: func(b *transcript.Builder, export jsonspan.Value) reader {
		info := export.Get("info")
		b.Session, b.Parent, b.Folder, b.Title = info.Get("id").Str(), info.Get("parentID").Str(), info.Get("directory").Str(), info.Get("title").Str()
		b.Project = b.Folder
		return &opencodeReader{vercelReader: vercelReader{b: b}, byID: map[string]int{}, undoneFrom: info.Get("revert", "messageID").Str(), asked: transcript.None}
	},
}

type opencodeReader struct {
	vercelReader
	byID       map[string]int // of messages
	live       []int
	undoneFrom string // the id of the first message that the user has undone
	undone     bool
	// asked is the message that asked for a compaction, and tail the first of those that it keeps, or None.
	asked, tail int
}

func (r *opencodeReader) entry(v jsonspan.Value) {
	b, info := r.b, v.Get("info")
	role, ok := roleOf(info)
	if !ok {
		return
	}
	b.EndStep()
	message, kind := b.Message(role, v), role
	r.byID[info.Get("id").Str()], r.reasoning = message, transcript.None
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
		r.b.Retire(message, message+1)
	}
	r.b.Compacted()
	r.live, r.asked = slices.Concat(r.live[asked:], r.live[tail:asked]), transcript.None
}

// usage reads the tokens of a message, or of one of its steps.
func (r *opencodeReader) usage(info, holder jsonspan.Value) {
	b, tokens := r.b, holder.Get("tokens")
	step := b.LastStep()
	step.Time, step.Model = unixTime(number(info.Get("time", "created"))), b.Intern(info.Get("modelID"))
	b.SetModel(step.Model)
	count := func(keys ...string) int { return countOf(tokens, keys...) }
	usage := model.Usage{Input: count("input"), CacheRead: count("cache", "read"), CacheWrite: count("cache", "write"), Output: count("output")}
	if total := count("total"); total != usage.Prompt()+usage.Output { // older versions count reasoning within the output
		usage.Output += count("reasoning")
	}
	step.Usage = usage
	if holder.Span() == info.Span() {
		keepClientUsage(b, tokens, tokens.Get("total"))
	}
}

func (r *opencodeReader) parts(kind transcript.Kind, info, parts jsonspan.Value) {
	b, finished := r.b, false
	for part := range parts.Items() {
		r.provider(part.Get("metadata"))
		switch string(part.Get("type").Bytes()) {
		case "text":
			r.text(kind, part)
		case "reasoning":
			r.addReasoning(part)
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
			b.Add(transcript.Block{Kind: transcript.Summary, Shape: jsonShape}, part, part.Get("type"))
		case "patch", "snapshot", "subtask", "agent", "retry":
			b.Ignore(part)
		default:
			addPart(b, kind, part)
		}
	}
}

func (r *opencodeReader) text(kind transcript.Kind, part jsonspan.Value) {
	if kind == transcript.User && part.Get("synthetic").Bool() {
		kind = transcript.Injected
	}
	if text := part.Get("text"); part.Get("ignored").Bool() || len(text.Bytes()) == 0 {
		r.b.Ignore(part)
	} else {
		addText(r.b, kind, part, text)
	}
}

func (r *opencodeReader) tool(part, state jsonspan.Value) {
	b := r.b
	b.Ignore(state.Get("output"), state.Get("error"), state.Get("title"), state.Get("attachments"))
	block := callBlock(b, part.Get("callID"), part.Get("tool"))
	call := b.Add(block, part, state.Get("input"))
	body := firstMember(state, "output", "error")
	block.Kind, block.Shape = transcript.ToolResult, stringShape{}
	block.IsError = state.Get("status").Is("error") || state.Get("metadata", "exit").Int() != 0
	switch partial := state.Get("metadata", "output"); {
	case !body.Exists():
		return
	case state.Get("time", "compacted").Int() > 0:
		block.Shape = opencodeClearedShape
	case state.Get("metadata", "interrupted").Bool() && partial.IsString():
		body = partial
	case state.Get("attachments").Len() > 0:
		block.Shape = opencodeOutputShape{attachments: opencodeMedia(state.Get("attachments"))}
	}
	result := b.Add(block, part, body)
	b.Blocks[call].Pair, b.Blocks[result].Pair = result, call // ids may collide
}

func (r *opencodeReader) close(entries *list) transcript.Editor {
	r.b.Arrange(r.live)
	markCopiesUnbilled(r.b.Steps, func(*transcript.Step) bool { return true }) // a request that was cut off, or a message that winnow wrote
	return &opencodeEditor{list: entries, live: r.live}
}

// opencodeClearedShape is output that opencode has pruned. The text stays in the file, and a notice is sent.
var opencodeClearedShape transcript.Shape = fixedShape(func(_ jsonspan.Value, c *transcript.Content) {
	c.Text = append(c.Text, "[Old tool result content cleared]"...)
})

var opencodeFileShape transcript.Shape = fixedShape(func(file jsonspan.Value, c *transcript.Content) {
	c.Media = append(c.Media, measure(file.Get("url"), !textOpens(file.Get("mime"), "image")))
})

func opencodeMedia(files jsonspan.Value) []model.Media {
	var c transcript.Content
	for file := range files.Items() {
		opencodeFileShape.Decode(file, &c)
	}
	return c.Media
}

// opencodeOutputShape is output whose attachments stand beside it. It is counted with them, and left alone.
type opencodeOutputShape struct {
	stringShape
	attachments []model.Media
}

func (s opencodeOutputShape) Decode(body jsonspan.Value, c *transcript.Content) {
	s.stringShape.Decode(body, c)
	c.Media, c.Fixed = append(c.Media, s.attachments...), true
}
