// Package claudecode holds the formats of Claude Code: its session log, and the stream that it prints.
package claudecode

import (
	"slices"
	"time"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/format/editor"
	"github.com/winnow/winnow/internal/format/provider"
	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/transcript"
)

// Log is a Claude Code session log: a tree of records, one path of which the client resumes.
var Log = reader.Format{
	Name:   agent.ClaudeCodeFormat,
	Vendor: model.Anthropic,
	Rules:  transcript.Rules{Client: true, Program: transcript.ClaudeCode, FoldsToBranch: true, LogsBranch: true, FlagsExit: true},
	Claims: func(entry jsonspan.Value) reader.Claim {
		return reader.Certain.If(entry.Get("parentUuid").Exists() && entry.Get("uuid").Or(entry.Get("sessionId")).IsString())
	},
	Sent:          reader.SentMessage,
	Overview:      overview,
	RecordedUsage: recordedUsage,
	NewReader: func(b *transcript.Builder, _ jsonspan.Value) reader.Reader {
		return &logReader{b: b, tree: newRecordTree(), responses: map[uint64]int{}, replacements: map[string]jsonspan.Span{}}
	},
}

// syntheticModel marks a message that the client made up.
const syntheticModel = "<synthetic>"

type logReader struct {
	b          *transcript.Builder
	tree       *recordTree
	entries    int            // how many have been read
	time       time.Time      // of the current record
	responses  map[uint64]int // the step of each message id, from 1 and in file order
	agent      string
	injections injections
	named      bool // the user gave the title
	carrying   bool // no request has been made since the last compaction, so records may be copies of those that it kept
	// replacements are what the client sends in place of results, by call id.
	replacements map[string]jsonspan.Span
}

func (r *logReader) Entry(v jsonspan.Value) {
	entry := r.entries
	r.entries++
	kind := v.Get("type").Bytes()
	switch string(kind) {
	case "last-prompt":
		r.tree.pointLeaf(entry, reader.IDOf(v.Get("leafUuid")), v.Get("explicit").Bool())
		return
	case "content-replacement":
		r.noteReplacements(v)
		return
	case "custom-title":
		r.b.Title = v.Get("customTitle").Str()
		r.named = r.b.Title != ""
		return
	case "ai-title":
		if !r.named {
			r.b.Title = v.Get("aiTitle").Str()
		}
		return
	}
	parent := v.Get("parentUuid")
	if !parent.Exists() && string(kind) != "user" && string(kind) != "assistant" {
		return
	}
	record := treeRecord{
		id: reader.IDOf(v.Get("uuid")), parentID: reader.IDOf(parent), entry: int32(entry),
		message: transcript.None, sidechain: v.Get("isSidechain").Bool(),
	}
	if r.time = reader.TimeOf(v.Get("timestamp")); !r.time.IsZero() {
		record.millis = r.time.UnixMilli()
	}
	if !r.repeats(&record, v) {
		r.content(&record, kind, v)
	}
	if room := cap(r.b.Messages) - len(r.tree.records); len(r.tree.records) == cap(r.tree.records) && room > 0 { // the builder has a forecast
		r.tree.records = slices.Grow(r.tree.records, min(room, 16*len(r.tree.records)))
	}
	r.tree.add(record)
}

func (r *logReader) content(record *treeRecord, kind []byte, v jsonspan.Value) {
	b, message := r.b, v.Get("message")
	switch string(kind) {
	case "assistant":
		record.turn = true
		r.response(record, v, message)
	case "user":
		record.turn, record.message = true, int32(b.Message(transcript.User, v))
		r.prompt(v, message.Get("content"))
	case "attachment":
		r.attachment(record, v)
	case "system":
		if v.Get("subtype").Is("compact_boundary") {
			r.tree.addBoundary(v.Get("compactMetadata"))
			r.carrying = true
		}
		for id := range v.Get("microcompactMetadata", "compactedToolIds").Items() {
			b.Clear(id.Str())
		}
	default:
		reader.AddUnknownRecord(b, v, message.Get("content"))
	}
	if record.turn && (b.Session == "" || !v.Get("sessionId").Is(b.Session)) {
		b.Session, r.agent = v.Get("sessionId").Str(), v.Get("agentId").Str()
	}
	if record.turn && (!record.sidechain || b.Folder == "") { // a subagent may work elsewhere
		b.SetFolder(v.Get("cwd"))
		reader.KeepLatest(&b.Branch, v.Get("gitBranch"))
	}
}

// response reads one line of a response, which may have many with results between them.
func (r *logReader) response(record *treeRecord, v, message jsonspan.Value) {
	b, name := r.b, message.Get("model")
	if name.Is(syntheticModel) { // no request was made, so it is no step
		if !v.Get("isApiErrorMessage").Bool() {
			record.message = int32(b.Message(transcript.User, v))
			provider.AddAnthropicContent(b, transcript.Injected, message.Get("content"))
		}
		return
	}
	id := reader.IDOf(message.Get("id"))
	number, known := r.responses[id]
	b.EndStep()
	if known && id != 0 {
		b.ResumeStep()
	} else {
		number = len(b.Steps) + 1
		r.responses[id] = number
		r.carrying = record.carried
	}
	record.message, record.step = int32(b.Message(transcript.Assistant, v)), int32(number)
	step := &b.Steps[number-1]
	if step.Time.IsZero() {
		step.Time, step.Model, step.Folder, step.Subagent = r.time, b.Intern(name), b.Intern(v.Get("cwd")), record.sidechain
	}
	if !record.sidechain || len(b.Steps) == 1 {
		b.SetModel(step.Model)
	}
	if !record.carried { // the client clears a copy's usage only in part
		recordUsage(step, message.Get("usage"))
	}
	if !known || id == 0 {
		step.RequestID, step.Inherited = requestID(message.Get("id"), step), v.Get("forkedFrom").IsObject()
	}

	first := len(b.Blocks)
	provider.AddAnthropicContent(b, transcript.Assistant, message.Get("content"))
	r.addWireInputs(v, first, len(b.Blocks))
}

// addWireInputs notes the second copies that a record holds of its calls' arguments, which are the blocks from first to end.
func (r *logReader) addWireInputs(record jsonspan.Value, first, end int) {
	for i, wire := first, record.Get("wireToolInputs"); i < end && wire.Exists(); i++ {
		r.b.AddCopy(i, wire.Get(r.b.Blocks[i].ID), reader.ArgumentsShape{})
	}
}

func (r *logReader) noteReplacements(v jsonspan.Value) {
	for item := range v.Get("replacements").Items() {
		if text := item.Get("replacement"); text.IsString() {
			r.replacements[item.Get("toolUseId").Str()] = text.Span()
		}
	}
}

func (r *logReader) Close(entries *editor.List) transcript.Editor {
	b := r.b
	for i := range b.Blocks {
		if span, ok := r.replacements[b.Blocks[i].ID]; ok && b.Blocks[i].Kind == transcript.ToolResult {
			b.Replace(i, b.Source.Value(span), reader.StringShape{})
		}
	}
	if r.tree.adoptSidechain(b.Steps) && r.agent != "" {
		b.Session, b.Parent = r.agent, b.Session
	}
	reader.MarkCopiesUnbilled(b.Steps, func(*transcript.Step) bool { return true }) // the client logs usage with every response that it gets
	r.tree.link()
	arrangeLog(b, r.tree)
	return &logEditor{List: entries, tree: r.tree}
}
