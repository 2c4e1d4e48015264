// Package client holds the formats of the agent programs other than Claude Code and Codex.
package client

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/format/editor"
	"github.com/winnow/winnow/internal/format/provider"
	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/transcript"
)

// Pi is a session of the pi coding agent: a header, and then a tree of entries.
var Pi = reader.Format{
	Name:   "pi",
	Vendor: model.Anthropic,
	Rules:  transcript.Rules{OptionalResults: true, Trimmed: true, Resumed: true, FlagsExit: true}, // pi makes up a result for a call that has none
	Claims: func(entry jsonspan.Value) reader.Claim {
		kind, message := entry.Get("type"), entry.Get("message")
		isHeader := kind.Is("session") && entry.Get("id").IsString() && entry.Get("cwd").IsString()
		isMessage := kind.Is("message") && message.Get("role").IsString() && (entry.Get("parentId").Exists() || message.Get("timestamp").Exists())
		return reader.Certain.If(isHeader || isMessage)
	},
	Sent:          reader.SentMessage,
	OrdersEntries: true,
	Overview:      piOverview,
	NewReader: func(b *transcript.Builder, _ jsonspan.Value) reader.Reader {
		return &piReader{entryTree: entryTree{b: b, byID: map[string]int{}}, header: transcript.None, edits: map[int]piEdit{}}
	},
}

type piReader struct {
	entryTree
	entries int // how many have been read
	header  int
	edits   map[int]piEdit // by the node of a context_edit
}

// piEdit is an entry that changes what is sent of an earlier one.
type piEdit struct {
	target     int
	content    jsonspan.Span // the new content, or zero to leave the target out
	first, end int           // the messages that were read from it, unless the target is a result
}

func (r *piReader) Entry(v jsonspan.Value) {
	b, kind := r.b, v.Get("type").Bytes()
	if r.entries++; string(kind) == "session" {
		r.header, b.Session = r.entries-1, v.Get("id").Str()
		b.SetFolder(v.Get("cwd"))
		return
	}
	if len(kind) == 0 {
		return
	}
	node := r.branch(r.entries-1, v.Get("parentId"))
	switch string(kind) {
	case "message":
		r.message(&node, v, v.Get("message"))
	case "custom_message":
		reader.AddMessage(b, transcript.Injected, v, v.Get("content"))
	case "branch_summary":
		r.summary(v, v.Get("summary"))
	case "compaction":
		r.compaction(&node, v)
	case "context_edit":
		r.edit(v)
		node.first = len(b.Messages)
	case "model_change":
		b.SetModel(v.Get("modelId").Str())
	case "session_info":
		reader.KeepLatest(&b.Title, v.Get("name"))
	default:
		reader.AddUnknownRecord(b, v, v.Get("message", "content"))
	}
	r.add(v.Get("id"), node)
}

func (r *piReader) message(node *treeNode, v, message jsonspan.Value) {
	b, content := r.b, message.Get("content")
	b.Ignore(message.Get("details"), message.Get("errorMessage"))
	switch strings.ToLower(message.Get("role").Str()) {
	case "system":
		node.system = true
		r.system(v, message)
	case "user":
		reader.AddMessage(b, transcript.User, v, content)
	case "assistant":
		node.unsent = message.Get("stopReason").Is("error") || message.Get("stopReason").Is("aborted")
		r.response(v, message)
	case "toolresult":
		b.Message(transcript.ToolResult, v)
		b.Add(reader.ResultBlock(b, message.Get("toolCallId"), message.Get("toolName"), message.Get("isError").Bool()), content, content)
	case "bashexecution": // a command that the user ran
		node.unsent = message.Get("excludeFromContext").Bool()
		reader.AddMessage(b, transcript.Injected, v, message.Get("command"))
		reader.AddContent(b, transcript.Injected, message.Get("output"))
	case "custom", "hookmessage":
		reader.AddMessage(b, transcript.Injected, v, content)
	case "branchsummary", "compactionsummary":
		r.summary(v, message.Get("summary"))
	default:
		b.Message(transcript.User, v)
		b.Add(transcript.Block{Kind: transcript.Other, Shape: reader.UnknownShape}, message, message)
	}
}

func (r *piReader) system(entry, message jsonspan.Value) {
	reader.AddMessage(r.b, transcript.System, entry, message.Get("content"))
	for _, section := range message.Get("sections").Members() {
		reader.AddContent(r.b, transcript.System, section)
	}
	for tool := range message.Get("toolsAdded").Items() {
		reader.AddTool(r.b, tool)
	}
}

func (r *piReader) summary(entry, text jsonspan.Value) {
	r.b.Message(transcript.User, entry)
	r.b.Add(transcript.Block{Kind: transcript.Summary, Shape: reader.StringShape{}}, text, text)
}

func (r *piReader) response(v, message jsonspan.Value) {
	b, usage := r.b, message.Get("usage")
	if usage.Get("totalTokens").Int()+usage.Get("input").Int() == 0 && message.Get("content").Len() == 0 { // no answer came
		return
	}
	b.EndStep()
	b.Message(transcript.Assistant, v)
	step := b.LastStep()
	step.Time, step.Model = reader.TimeOf(v.Get("timestamp")), b.Intern(message.Get("model"))
	b.SetModel(step.Model)
	step.RequestID = reader.IDOf(message.Get("responseId")) // a fork copies the responses before it
	step.Usage = piUsage(usage)
	reader.KeepClientUsage(b, usage, usage.Get("totalTokens"))
	r.responseContent(message.Get("content"))
}

func piUsage(usage jsonspan.Value) model.Usage {
	count := func(key string) int { return reader.CountOf(usage, key) }
	return model.Usage{
		Input: count("input"), CacheRead: count("cacheRead"), CacheWrite: count("cacheWrite"),
		CacheWriteHour: count("cacheWrite1h"), Output: count("output"),
	}
}

func (r *piReader) responseContent(content jsonspan.Value) {
	b, thinking := r.b, transcript.None
	if !content.IsArray() {
		reader.AddContent(b, transcript.Assistant, content)
	}
	for block := range content.Items() {
		switch string(block.Get("type").Bytes()) {
		case "toolCall":
			b.Ignore(block.Get("partialJson"), block.Get("partialArgs"))
			call := reader.CallBlock(b, block.Get("id"), block.Get("name"))
			b.CarrySignature(b.Add(call, block, block.Get("arguments")), block.Get("thoughtSignature").Bytes())
		case "thinking":
			thinking = b.Add(transcript.Block{Kind: transcript.Thinking, Shape: provider.ThinkingShape}, block, block)
		default:
			reader.AddPart(b, transcript.Assistant, block)
			if thinking != transcript.None { // it holds OpenAI's id, which is refused without its reasoning
				b.DropWith(thinking, block.Get("textSignature"))
			}
		}
	}
}

func (r *piReader) compaction(node *treeNode, v jsonspan.Value) {
	node.compacts, node.keepsFrom = true, r.nodeOf(v.Get("firstKeptEntryId"))
	if index := v.Get("firstKeptEntryIndex"); index.Exists() { // version 1 has no ids
		node.keepsFrom = slices.IndexFunc(r.nodes, func(n treeNode) bool { return n.entry == index.Int() })
	}
	if system := v.Get("systemMessage"); system.IsObject() {
		r.system(system, system)
	}
	r.summary(v, v.Get("summary"))
}

func (r *piReader) edit(v jsonspan.Value) {
	b, content := r.b, v.Get("replacement", "content")
	edit := piEdit{target: r.nodeOf(v.Get("targetId")), content: content.Span(), first: len(b.Messages)}
	if edit.target == transcript.None || r.nodes[edit.target].first == r.nodes[edit.target].end {
		return
	}
	switch role := b.Messages[r.nodes[edit.target].first].Role; {
	case !content.Exists() || role == transcript.ToolResult:
	case role == transcript.Assistant:
		b.ResumeStep()
		b.Message(role, v)
		r.responseContent(content)
	default:
		reader.AddMessage(b, role, v, content)
	}
	edit.end = len(b.Messages)
	b.Retire(edit.first, edit.end)
	r.edits[len(r.nodes)] = edit
	if step := b.LastStep(); step != nil {
		step.Stale = true
	}
}

// applyEdits gives the nodes in the context the content of their latest edits.
func (r *piReader) applyEdits() {
	b := r.b
	for _, index := range r.context {
		edit, isEdit := r.edits[index]
		if !isEdit {
			continue
		}
		target := &r.nodes[edit.target]
		old := b.Messages[target.first]
		switch target.unsent = edit.content.Len() == 0; {
		case old.First == old.End:
		case edit.first < edit.end:
			b.Retire(target.first, target.end)
			b.Place(edit.first, b.Blocks[old.First].Step, len(b.Steps))
			target.first, target.end = edit.first, edit.end
		case target.unsent:
			b.Retire(target.first, target.end)
		default:
			b.Replace(old.First, b.Source.Value(edit.content), reader.TextParts)
		}
	}
}

func (r *piReader) Close(entries *editor.List) transcript.Editor {
	r.applyEdits()
	r.arrange()
	reader.MarkCopiesUnbilled(r.b.Steps, func(*transcript.Step) bool { return true }) // a request that was cut off, or a message that winnow wrote
	return &piEditor{List: entries, entryTree: &r.entryTree, header: r.header}
}

// piOverview reads the ends of a pi session.
func piOverview(r *reader.OverviewReader, log *io.SectionReader) (o reader.Overview) {
	sized := false
	for line, following := range r.Backward(log) {
		if sized && following > reader.TailBytes {
			break
		}
		if sized && !reader.LineHas(line, `"session_info"`) {
			continue
		}
		record := r.Parse(line)
		o.NoteTime(record)
		notePiTitle(&o, record)
		if usage := record.Get("message", "usage"); !sized {
			recorded := piUsage(usage)
			o.Tokens = cmp.Or(reader.CountOf(usage, "totalTokens"), recorded.Prompt()+recorded.Output) // an edit corrects only the total
			sized = o.Tokens > 0 || record.Get("type").Is("compaction")
		}
	}
	for line := range r.Forward(log) {
		record := r.Parse(line)
		notePiTitle(&o, record)
		if record.Get("type").Is("session") {
			o.ID, o.Folder = record.Get("id").Str(), record.Get("cwd").Str()
		}
		if message := record.Get("message"); message.Get("role").Is("user") {
			if text := reader.TypedText(message.Get("content")); !agent.IsOneElement(text) { // as a ledger is
				o.Prompt = text
				break
			}
		}
	}
	return o
}

func notePiTitle(o *reader.Overview, record jsonspan.Value) {
	if record.Get("type").Is("session_info") {
		o.UserTitle = cmp.Or(o.UserTitle, record.Get("name").Str())
	}
}
