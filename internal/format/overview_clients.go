package format

import (
	"cmp"
	"io"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/transcript"
)

// ClaudeCode reads the ends of a Claude Code log.
func (r *OverviewReader) ClaudeCode(log *io.SectionReader) (o Overview) {
	sized := false
	for line, following := range r.backward(log) {
		if sized && following > tailBytes {
			break
		}
		if !sized && (o.Updated.IsZero() || lineHas(line, `"usage"`) || lineHas(line, `"compact_boundary"`)) {
			record := r.parse(line)
			o.noteTime(record)
			o.Tokens, sized = claudeContext(record)
		}
		if isClaudeTitle(line) {
			o.noteClaudeTitle(r.parse(line))
		}
	}
	read, command := 0, ""
	for line := range r.forward(log) {
		record := r.parse(line)
		read += len(line)
		o.noteClaudeTitle(record)
		if o.Folder == "" {
			o.Folder = record.Get("cwd").Str()
		}
		if kind := record.Get("type"); kind.Is("user") || kind.Is("assistant") {
			o.ID, o.Subagent = cmp.Or(o.ID, record.Get("sessionId").Str()), record.Get("isSidechain").Bool()
			if kind.Is("user") && !record.Get("isMeta").Bool() && !record.Get("isCompactSummary").Bool() {
				content := record.Get("message", "content")
				o.Prompt, command = typedText(content), cmp.Or(command, agent.SlashCommand(content.Str()))
			}
			if o.Prompt != "" || read > tailBytes {
				break
			}
		}
	}
	o.Prompt = cmp.Or(o.Prompt, command)
	return o
}

func isClaudeTitle(line []byte) bool {
	const longest = 2 << 10
	return len(line) < longest && (lineHas(line, `-title"`) || lineHas(line, `"summary"`))
}

// noteClaudeTitle keeps the first title of each kind that it is given.
func (o *Overview) noteClaudeTitle(record jsonspan.Value) {
	switch string(record.Get("type").Bytes()) {
	case "custom-title":
		o.UserTitle = cmp.Or(o.UserTitle, record.Get("customTitle").Str())
	case "ai-title":
		o.Title = cmp.Or(o.Title, record.Get("aiTitle").Str())
	case "summary":
		o.Title = cmp.Or(o.Title, record.Get("summary").Str())
	}
}

// claudeContext returns the size of the context after a record, and whether that record settles it.
func claudeContext(record jsonspan.Value) (tokens int, settled bool) {
	if record.Get("subtype").Is("compact_boundary") {
		return max(0, record.Get("compactMetadata", "postTokens").Int()), true
	}
	if !record.Get("type").Is("assistant") || record.Get("isSidechain").Bool() {
		return 0, false
	}
	var step transcript.Step
	recordAnthropicUsage(&step, record.Get("message", "usage"))
	return cmp.Or(step.Context, step.Usage.Prompt()) + step.Usage.Output, step.Recorded()
}

// ClaudeSideTitle reads the file beside a log in which Claude Code keeps the user's title.
func ClaudeSideTitle(content []byte) string {
	side, _ := jsonspan.Parse(content, 0)
	return side.Get("customTitle").Str()
}

// Codex reads the ends of a Codex rollout.
func (r *OverviewReader) Codex(log *io.SectionReader) (o Overview) {
	for line := range r.forward(log) {
		record := r.parse(line)
		payload := record.Get("payload").Or(record)
		if o.ID == "" && (record.Get("type").Is("session_meta") || isLegacyHeader(record)) {
			o.ID, o.Folder, o.Subagent = payload.Get("id").Str(), payload.Get("cwd").Str(), payload.Get("source", "subagent").Exists()
			if r.unwanted(&o) {
				return o
			}
		} else if o.noteCodexTitle(payload); o.noteCodexPrompt(payload) {
			break
		}
	}
	for line := range r.backward(log) {
		if !o.Updated.IsZero() && !lineHas(line, `"last_token_usage"`) && !lineHas(line, `"thread_name"`) {
			continue
		}
		record := r.parse(line)
		o.noteTime(record)
		o.noteCodexTitle(record.Get("payload"))
		last := record.Get("payload", "info", "last_token_usage")
		if o.Tokens = max(0, last.Get("total_tokens").Int()); o.Tokens > 0 {
			break
		}
	}
	return o
}

func (o *Overview) noteCodexTitle(payload jsonspan.Value) {
	if payload.Get("type").Is("thread_name_updated") {
		o.Title = cmp.Or(payload.Get("thread_name").Str(), o.Title)
	}
}

// noteCodexPrompt reports whether the first prompt is settled. The event holds just what the user
// typed. Failing that, the prompt is the last of the user's messages before the model's first.
func (o *Overview) noteCodexPrompt(payload jsonspan.Value) bool {
	switch kind, role := payload.Get("type"), payload.Get("role"); {
	case kind.Is("user_message"):
		o.Prompt = cmp.Or(typedText(payload.Get("message")), o.Prompt)
		return o.Prompt != ""
	case role.Is("user") && !agent.IsOneElement(payload.Get("content").First().Get("text").Str()):
		o.Prompt = cmp.Or(typedText(payload.Get("content")), o.Prompt)
	case role.Is("assistant"), kind.Is("reasoning"), payload.Get("call_id").Exists():
		return true
	}
	return false
}

// CodexTitles reads Codex's index of the names given to sessions, and returns the latest for each id.
func CodexTitles(index string) map[string]string {
	titles := map[string]string{}
	for line := range strings.Lines(index) {
		entry, _ := jsonspan.ParseString(line)
		titles[entry.Get("id").Str()] = entry.Get("thread_name").Str()
	}
	return titles
}

// Pi reads the ends of a pi session.
func (r *OverviewReader) Pi(log *io.SectionReader) (o Overview) {
	sized := false
	for line, following := range r.backward(log) {
		if sized && following > tailBytes {
			break
		}
		if sized && !lineHas(line, `"session_info"`) {
			continue
		}
		record := r.parse(line)
		o.noteTime(record)
		o.notePiTitle(record)
		if usage := record.Get("message", "usage"); !sized {
			o.Tokens = max(0, usage.Get("input").Int()+usage.Get("cacheRead").Int()+usage.Get("cacheWrite").Int()+usage.Get("output").Int())
			sized = o.Tokens > 0 || record.Get("type").Is("compaction")
		}
	}
	for line := range r.forward(log) {
		record := r.parse(line)
		o.notePiTitle(record)
		if record.Get("type").Is("session") {
			o.ID, o.Folder = record.Get("id").Str(), record.Get("cwd").Str()
		}
		if message := record.Get("message"); message.Get("role").Is("user") {
			if text := typedText(message.Get("content")); !agent.IsOneElement(text) { // as a ledger is
				o.Prompt = text
				break
			}
		}
	}
	return o
}

func (o *Overview) notePiTitle(record jsonspan.Value) {
	if record.Get("type").Is("session_info") {
		o.UserTitle = cmp.Or(o.UserTitle, record.Get("name").Str())
	}
}

// Copilot reads the ends of a Copilot CLI event log. It records the size of the context only on shutting down.
func (r *OverviewReader) Copilot(log *io.SectionReader) (o Overview) {
	for line := range r.forward(log) {
		record := r.parse(line)
		if data := record.Get("data"); record.Get("type").Is("session.start") {
			o.ID, o.Folder = data.Get("sessionId").Str(), data.Get("context", "cwd").Str()
			if r.unwanted(&o) {
				return o
			}
		} else if record.Get("type").Is("user.message") {
			o.Prompt = typedText(data.Get("content"))
			break
		}
	}
	for line := range r.backward(log) {
		record := r.parse(line)
		o.noteTime(record)
		if o.Tokens = max(0, record.Get("data", "currentTokens").Int()); o.Tokens > 0 || record.Get("type").Is("assistant.message") {
			break
		}
	}
	return o
}

// typedText returns the first of a message's texts that the user wrote, without what the client put around it.
func typedText(content jsonspan.Value) string {
	for part := range content.Items() {
		if words := agent.OwnWords(part.Get("text").Str()); words != "" {
			return words
		}
	}
	return agent.OwnWords(content.Str())
}
