// Package codex holds the format of Codex's rollouts.
package codex

import (
	"bufio"
	"bytes"
	"io"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/format/editor"
	"github.com/winnow/winnow/internal/format/provider"
	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/transcript"
)

// Rollout is a Codex rollout: items of the Responses API among the client's own records.
var Rollout = reader.Format{
	Name:          agent.CodexFormat,
	Vendor:        model.OpenAI,
	Rules:         transcript.Rules{Client: true, Program: transcript.Codex, ReasoningLeads: true, FlagsExit: true},
	Claims:        claims,
	Sent:          sentItem,
	Overview:      overview,
	RecordedUsage: recordedUsage,
	NewReader: func(b *transcript.Builder, _ jsonspan.Value) reader.Reader {
		return &rolloutReader{
			b: b, eras: []era{{}}, items: provider.ItemReader{B: b, Reasoning: transcript.None},
			prompts: prompts{b: b, typed: map[uint64]bool{}, injected: map[uint64]bool{}},
			billing: billing{responses: map[uint64]bool{}, repeats: map[uint64]int{}},
		}
	},
}

// summaryOpening opens the message that Codex puts in place of a history that it compacts itself.
const summaryOpening = "Another language model started to solve this problem"

func claims(entry jsonspan.Value) reader.Claim {
	switch string(entry.Get("type").Bytes()) {
	case "session_meta", "response_item", "turn_context", "event_msg", "compacted":
		return reader.Certain.If(entry.Get("payload").IsObject())
	case "":
		return reader.Certain.If(isLegacyHeader(entry) || entry.Get("record_type").Is("state"))
	}
	return reader.NotMine
}

// isLegacyHeader recognises the first line of a rollout from before records had an envelope.
func isLegacyHeader(v jsonspan.Value) bool {
	for key := range v.Members() {
		switch string(key) {
		case "id", "timestamp", "instructions", "git":
		default:
			return false
		}
	}
	return v.Get("id").IsString() && v.Get("timestamp").IsString() && v.Get("instructions").Exists()
}

// RolloutIDs reads the first line of r. If that is the header of a Codex rollout, it
// returns the session's id and, if its history starts in another's file, the other's.
// Such a fork points at a byte offset, so that file must not be rewritten.
func RolloutIDs(r io.Reader) (session, forkedFrom string) {
	const longestHeader = 4 << 20
	line, _ := bufio.NewReader(io.LimitReader(r, longestHeader)).ReadBytes('\n') // what cannot be read is no header
	header, _ := jsonspan.Parse(bytes.TrimPrefix(line, []byte("\ufeff")), 0)
	return header.Get("payload", "id").Str(), header.Get("payload", "history_base", "thread_id").Str()
}

type rolloutReader struct {
	b       *transcript.Builder
	items   provider.ItemReader
	prompts prompts
	editor  rolloutEditor
	model   string

	eras    []era // at least one
	billing billing
}

func (r *rolloutReader) Entry(v jsonspan.Value) {
	r.editor.note(v)
	switch payload := v.Get("payload"); string(v.Get("type").Bytes()) {
	case "session_meta":
		r.billing.header(payload)
		r.header(payload)
	case "response_item":
		r.item(v, payload)
	case "turn_context":
		r.model = r.b.Intern(payload.Get("model"))
		r.b.SetModel(r.model)
		r.b.SetFolder(payload.Get("cwd"))
		r.billing.turnContext(payload)
	case "token_usage_record":
		r.usageRecord(v, payload)
	case "compacted":
		r.compacted(v, payload)
	case "event_msg":
		r.event(v, payload)
	default:
		if isLegacyHeader(v) {
			r.header(v)
		} else if !payload.Exists() {
			r.editor.legacy = true
			r.item(v, v)
		}
	}
}

func (r *rolloutReader) event(record, event jsonspan.Value) {
	switch string(event.Get("type").Bytes()) {
	case "token_count":
		r.b.SetWindow(event.Get("info", "model_context_window").Int())
		r.tokenCount(record, event)
	case "task_started", "turn_started":
		r.b.SetWindow(event.Get("model_context_window").Int())
		r.billing.startTurn(event.Get("turn_id"))
	case "thread_settings_applied":
		r.billing.tier = reader.OpenAITier(event.Get("thread_settings").Or(event).Get("service_tier"))
	case "thread_name_updated":
		reader.KeepLatest(&r.b.Title, event.Get("thread_name"))
	case "user_message":
		r.prompts.event(event)
	case "item_completed":
		if event.Get("item", "type").Is("UserMessage") {
			r.prompts.event(event)
		}
	case "thread_rolled_back":
		r.prompts.closeLast()
		r.rollBack(event.Get("num_turns").Int())
	}
}

// header reads the first session_meta. Later ones were copied from the sessions that this one forks.
func (r *rolloutReader) header(meta jsonspan.Value) {
	b := r.b
	if r.editor.header.Len() > 0 {
		return
	}
	r.editor.header, b.Session = meta.Span(), meta.Get("id").Str()
	b.Parent = meta.Get("source", "subagent", "thread_spawn", "parent_thread_id").Str()
	b.Branch = meta.Get("git", "branch").Str()
	b.SetFolder(meta.Get("cwd"))
	b.Rules.Partial = meta.Get("history_base").IsObject()
	reader.AddSystem(b, meta.Get("base_instructions", "text"))
}

func (r *rolloutReader) item(entry, item jsonspan.Value) {
	if item.Get("type").Is("ghost_snapshot") { // the client's undo point, which it never sends
		return
	}
	b := r.b
	message, steps := len(b.Messages), len(b.Steps)
	r.items.Item(entry, item)
	if len(b.Messages) == message {
		return
	}
	r.era().messages = append(r.era().messages, message)
	r.prompts.item(item.Get("content"), r.items.Retold || r.model == "") // no turn of Codex's own has begun
	if step := b.LastStep(); len(b.Steps) > steps {
		step.Time, step.Model = reader.TimeOf(entry.Get("timestamp")), r.model
		r.billing.openStep(step)
	}
	if m := b.Messages[message]; r.items.Retold && m.First < m.End && reader.TextOpens(item.Get("content").First().Get("text"), summaryOpening) {
		b.Blocks[m.First].Kind = transcript.Summary
	}
}

func (r *rolloutReader) Close(entries *editor.List) transcript.Editor {
	r.retireEras()
	// A fork may copy a response without its usage, and a fresh start puts the steps that it keeps before the first turn.
	reader.MarkCopiesUnbilled(r.b.Steps, func(step *transcript.Step) bool { return step.Inherited || step.Model == "" && r.model != "" })
	r.editor.List = entries
	return &r.editor
}

// sentItem is the part of a rollout's record that a model is sent.
func sentItem(record jsonspan.Value) jsonspan.Value {
	item, kind := record.Get("payload").Or(record), record.Get("type") // a legacy item has no envelope
	isUntyped := !kind.Exists() && !isLegacyHeader(record)
	if (kind.Is("response_item") || kind.Is("message") || reader.IsToolRecord(kind.Bytes()) || isUntyped) && !item.Get("type").Is("ghost_snapshot") {
		return item
	}
	return jsonspan.Value{}
}
