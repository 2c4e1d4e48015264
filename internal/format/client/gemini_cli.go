package client

import (
	"cmp"
	"io"
	"slices"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/format/editor"
	"github.com/winnow/winnow/internal/format/provider"
	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/transcript"
)

// GeminiCLI is a chat that Gemini CLI recorded: a log of operations on a list of records. It is read only.
var GeminiCLI = reader.Format{
	Name:   "gemini-cli",
	Vendor: model.Google,
	Rules:  transcript.Rules{Client: true},
	Claims: func(entry jsonspan.Value) reader.Claim {
		isHeader := entry.Get("sessionId").IsString() && entry.Get("projectHash").IsString()
		return reader.Certain.If(isHeader || entry.Get("type").Is("gemini") && entry.Get("id").IsString())
	},
	Sent:     reader.SentNothing,
	Overview: geminiOverview,
	NewReader: func(b *transcript.Builder, _ jsonspan.Value) reader.Reader {
		return &geminiLogReader{b: b, records: map[string]*geminiRecord{}, calls: map[string]int{}, results: map[string]int{}}
	},
}

// geminiRecord is all that the lines with one id have said.
type geminiRecord struct {
	thoughts int // tokens of reasoning, which the client sends back in a signature that it does not log
	messages []int
	step     int // of a response, from 1
	hasText  bool
	live     bool
}

// geminiLogReader makes each call and result a message of its own, since the log holds up to three copies of one in different records.
type geminiLogReader struct {
	b              *transcript.Builder
	records        map[string]*geminiRecord
	live           []*geminiRecord
	calls, results map[string]int // the message of each call id
}

func (r *geminiLogReader) Entry(v jsonspan.Value) {
	reader.KeepLatest(&r.b.Session, v.Get("sessionId"))
	if target := v.Get("$rewindTo"); target.IsString() {
		r.dropFrom(max(0, slices.Index(r.live, r.records[target.Str()])))
	} else if all := v.Get("$set", "messages").Or(v.Get("messages")); all.IsArray() {
		r.replaceAll(all)
	} else {
		r.record(v, false)
	}
}

func (r *geminiLogReader) dropFrom(first int) {
	for _, record := range r.live[first:] {
		record.live = false
		for _, message := range record.messages {
			if m := r.b.Messages[message]; m.First < m.End {
				r.b.Place(message, r.b.Blocks[m.First].Step, len(r.b.Steps))
			}
		}
	}
	r.live = r.live[:first]
}

// replaceAll reads a whole new history. Once there are steps, its new records retell old ones after a compaction.
func (r *geminiLogReader) replaceAll(records jsonspan.Value) {
	retold, known := len(r.b.Steps) > 0, len(r.records)
	r.dropFrom(0)
	for record := range records.Items() {
		r.record(record, retold)
	}
	if retold && len(r.records) > known {
		r.b.Compacted()
	}
}

func (r *geminiLogReader) record(v jsonspan.Value, retold bool) {
	b, fromModel := r.b, v.Get("type").Is("gemini")
	if kind := v.Get("type"); !fromModel && !kind.Is("user") {
		if !kind.Is("info") && !kind.Is("warning") && !kind.Is("error") { // which are only shown
			reader.AddUnknownRecord(b, v, v.Get("content"))
		}
		return
	}
	id := v.Get("id").Str()
	record := r.records[id]
	if record == nil || id == "" {
		record = &geminiRecord{}
		r.records[id] = record
		if fromModel && !retold {
			b.OpenStep(b.LineOf(v))
			record.step = len(b.Steps)
		}
	}
	if !record.live {
		record.live, r.live = true, append(r.live, record)
	}
	if record.step > 0 {
		r.usage(&b.Steps[record.step-1], v)
		record.thoughts = max(record.thoughts, v.Get("tokens", "thoughts").Int())
	}
	r.content(record, v.Get("content"), fromModel)
	for call := range v.Get("toolCalls").Items() {
		r.call(record, call)
		result := call.Get("result")
		for part := range result.Items() {
			result = part.Get("functionResponse").Or(result)
		}
		if !result.IsNull() {
			r.result(record, call, result, call.Get("status").Is("error"))
		}
	}
}

func (r *geminiLogReader) usage(step *transcript.Step, v jsonspan.Value) {
	step.Time = reader.TimeOf(v.Get("timestamp"))
	reader.RecordModel(r.b, step, v.Get("model"))
	if tokens := v.Get("tokens"); tokens.IsObject() {
		step.Usage = reader.InclusiveUsage(tokens.Get("input"), tokens.Get("cached"), tokens.Get("output"))
		step.Usage.Output += max(0, tokens.Get("thoughts").Int())
	}
}

// open starts a message of a record.
func (r *geminiLogReader) open(record *geminiRecord, fromModel bool, v jsonspan.Value) int {
	role := transcript.User
	if fromModel && record.step > 0 {
		role = transcript.Assistant
		r.b.ResumeStep()
	}
	message := r.b.Message(role, v)
	record.messages = append(record.messages, message)
	return message
}

func (r *geminiLogReader) content(record *geminiRecord, content jsonspan.Value, fromModel bool) {
	parts, hadText := slices.Collect(content.Items()), record.hasText
	if content.IsObject() || len(content.Bytes()) > 0 {
		parts = append(parts, content)
	}
	for _, part := range parts {
		if call := part.Get("functionCall"); call.Exists() {
			r.call(record, call)
		} else if result := part.Get("functionResponse"); result.Exists() {
			r.result(record, result, result, false)
		} else if !hadText && !part.Get("thought").Bool() {
			record.hasText = true
			r.open(record, fromModel, part)
			reader.AddPart(r.b, geminiTextKind(part.Get("text").Or(part), fromModel, record.step > 0), part)
		}
	}
}

func geminiTextKind(text jsonspan.Value, fromModel, isStep bool) transcript.Kind {
	switch {
	case isStep:
		return transcript.Assistant
	case fromModel || reader.TextOpens(text, "<scratchpad>") || reader.TextOpens(text, "<state_snapshot>"):
		return transcript.Summary
	}
	return transcript.User
}

func (r *geminiLogReader) call(record *geminiRecord, call jsonspan.Value) {
	id := call.Get("id").Str()
	if message, seen := r.calls[id]; seen && id != "" {
		record.messages = append(record.messages, message)
		return
	}
	r.calls[id] = r.open(record, true, call)
	r.b.Add(reader.CallBlock(r.b, call.Get("id"), call.Get("name")), call, call.Get("args"))
}

// result adds the result of the call that named has the id and name of.
func (r *geminiLogReader) result(record *geminiRecord, named, body jsonspan.Value, failed bool) {
	id := named.Get("id").Str()
	if message, seen := r.results[id]; seen && id != "" {
		record.messages = append(record.messages, message)
		return
	}
	r.results[id] = r.open(record, false, body)
	result := provider.FunctionResponseBlock(r.b, named, body)
	if result.IsError = result.IsError || failed; !body.Get("response").Exists() {
		result.Shape = reader.ProseShape
	}
	r.b.Add(result, body, body)
}

func (r *geminiLogReader) Close(*editor.List) transcript.Editor {
	var live []int
	placed := make([]bool, len(r.b.Messages))
	for _, record := range r.live {
		if record.thoughts > 0 && len(record.messages) > 0 {
			r.b.CarryReasoning(r.b.Messages[record.messages[0]].First, record.thoughts)
		}
		for _, message := range record.messages {
			if !placed[message] {
				live, placed[message] = append(live, message), true
			}
		}
	}
	r.b.Arrange(live)
	return nil
}

// geminiOverview reads the ends of a chat. An older one is a single document, which has to be read whole.
func geminiOverview(r *reader.OverviewReader, log *io.SectionReader) (o reader.Overview) {
	const largestDocument = 64 << 20
	note := func(record jsonspan.Value) {
		if id := record.Get("sessionId"); id.IsString() {
			o.ID, o.FolderHash, o.Subagent = id.Str(), record.Get("projectHash").Str(), record.Get("kind").Is("subagent")
		}
		update := record.Get("$set").Or(record)
		o.Title = cmp.Or(o.Title, update.Get("summary").Str())
		for _, m := range append(slices.Collect(update.Get("messages").Items()), record) {
			if at := reader.TimeOf(m.Get("timestamp")); at.After(o.Updated) {
				o.Updated = at
			}
			if m.Get("type").Is("user") && o.Prompt == "" {
				if text := reader.TypedText(m.Get("content")); !agent.IsOneElement(text) {
					o.Prompt = text
				}
			}
			o.Tokens = cmp.Or(max(0, m.Get("tokens", "input").Int()+m.Get("tokens", "output").Int()), o.Tokens)
		}
	}
	for line := range r.Forward(log) {
		if note(r.Parse(line)); o.Prompt != "" || o.ID == "" {
			break
		}
	}
	if o.ID == "" {
		document, _ := io.ReadAll(io.NewSectionReader(log, 0, largestDocument))
		note(r.Parse(document))
		return o
	}
	prompt := o.Prompt
	o.Tokens = 0
	for line := range r.Backward(log) {
		if note(r.Parse(line)); o.Tokens > 0 {
			break
		}
	}
	o.Prompt = prompt
	return o
}
