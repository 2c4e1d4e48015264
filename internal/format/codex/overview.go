package codex

import (
	"cmp"
	"io"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/jsonspan"
)

// overview reads the ends of a Codex rollout.
func overview(r *reader.OverviewReader, log *io.SectionReader) (o reader.Overview) {
	for line := range r.Forward(log) {
		record := r.Parse(line)
		payload := record.Get("payload").Or(record)
		if o.ID == "" && (record.Get("type").Is("session_meta") || isLegacyHeader(record)) {
			o.ID, o.Folder, o.Subagent = payload.Get("id").Str(), payload.Get("cwd").Str(), payload.Get("source", "subagent").Exists()
			o.Parent = payload.Get("source", "subagent", "thread_spawn", "parent_thread_id").Str()
			if r.Unwanted(&o) {
				return o
			}
		} else if noteTitle(&o, payload); notePrompt(&o, payload) {
			break
		}
	}
	for line := range r.Backward(log) {
		if !o.Updated.IsZero() && !reader.LineHas(line, `"last_token_usage"`) && !reader.LineHas(line, `"thread_name"`) {
			continue
		}
		record := r.Parse(line)
		o.NoteTime(record)
		noteTitle(&o, record.Get("payload"))
		last := record.Get("payload", "info", "last_token_usage")
		if o.Tokens = max(0, last.Get("total_tokens").Int()); o.Tokens > 0 {
			break
		}
	}
	return o
}

func noteTitle(o *reader.Overview, payload jsonspan.Value) {
	if payload.Get("type").Is("thread_name_updated") {
		o.Title = cmp.Or(payload.Get("thread_name").Str(), o.Title)
	}
}

// notePrompt reports whether the first prompt is settled. The event holds just what the user
// typed. Failing that, the prompt is the last of the user's messages before the model's first.
func notePrompt(o *reader.Overview, payload jsonspan.Value) bool {
	switch kind, role := payload.Get("type"), payload.Get("role"); {
	case kind.Is("user_message"):
		o.Prompt = cmp.Or(reader.TypedText(payload.Get("message")), o.Prompt)
		return o.Prompt != ""
	case role.Is("user") && !agent.IsOneElement(payload.Get("content").First().Get("text").Str()):
		o.Prompt = cmp.Or(reader.TypedText(payload.Get("content")), o.Prompt)
	case role.Is("assistant"), kind.Is("reasoning"), payload.Get("call_id").Exists():
		return true
	}
	return false
}

// Titles reads Codex's index of the names given to sessions, and returns the latest for each id.
func Titles(index string) map[string]string {
	titles := map[string]string{}
	for line := range strings.Lines(index) {
		entry, _ := jsonspan.ParseString(line)
		titles[entry.Get("id").Str()] = entry.Get("thread_name").Str()
	}
	return titles
}
