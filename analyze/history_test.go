package analyze_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/winnow/winnow/analyze"
)

type object = map[string]any

// history builds an Anthropic request body, a message at a time.
type history struct {
	Model    string   `json:"model,omitempty"`
	Tools    []object `json:"tools,omitempty"`
	Messages []object `json:"messages"`
}

func newHistory() *history { return (&history{Model: "claude-sonnet-4-5"}).user("Look into it.") }

func (h *history) say(role string, content any) *history {
	h.Messages = append(h.Messages, object{"role": role, "content": content})
	return h
}

func (h *history) user(text string) *history      { return h.say("user", text) }
func (h *history) assistant(text string) *history { return h.say("assistant", text) }

// call adds a step that calls one tool.
func (h *history) call(tool string, input object, result any) *history {
	id := fmt.Sprint("t", len(h.Messages))
	h.say("assistant", []object{{"type": "tool_use", "id": id, "name": tool, "input": input}})
	return h.say("user", []object{{"type": "tool_result", "tool_use_id": id, "content": result}})
}

// work adds steps whose results differ and have the given size by chars4.
func (h *history) work(steps, tokens int) *history {
	for range steps {
		h.call("probe", object{}, prose(len(h.Messages), tokens))
	}
	return h
}

func (h *history) define(tools ...string) *history {
	for _, name := range tools {
		h.Tools = append(h.Tools, object{"name": name, "description": prose(0, 200), "input_schema": object{"type": "object"}})
	}
	return h
}

func (h *history) json() []byte { return marshal(h) }

// prose is a text of exactly so many tokens by chars4. Different seeds give different texts.
func prose(seed, tokens int) string {
	return (fmt.Sprint(seed) + strings.Repeat(" all is well", tokens/3+1))[:4*tokens]
}

func marshal(value any) []byte {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return text
}

// clientLog builds a Claude Code log, a record at a time.
type clientLog struct {
	bytes.Buffer
	records int
	model   string
	tool    string
	now     time.Time
}

func newClientLog() *clientLog {
	l := &clientLog{model: "claude-opus-4-8", tool: "probe", now: time.Date(2026, 6, 1, 9, 0, 0, 0, time.UTC)}
	return l.user("Look into it.")
}

func (l *clientLog) add(record object) *clientLog {
	if _, set := record["parentUuid"]; !set && l.records > 0 {
		record["parentUuid"] = fmt.Sprint("u", l.records)
	} else {
		record["parentUuid"] = nil
	}
	l.records++
	record["uuid"], record["sessionId"], record["timestamp"] = fmt.Sprint("u", l.records), "s", l.now
	l.Write(append(marshal(record), '\n'))
	return l
}

func (l *clientLog) user(content any) *clientLog {
	return l.add(object{"type": "user", "message": object{"role": "user", "content": content}})
}

// line adds one line of the response with the given id.
func (l *clientLog) line(id string, block object, read, written, output int) *clientLog {
	usage := object{"input_tokens": 0, "cache_read_input_tokens": read, "cache_creation_input_tokens": written, "output_tokens": output}
	return l.add(object{"type": "assistant", "message": object{"id": id, "role": "assistant", "model": l.model, "content": []object{block}, "usage": usage}})
}

// step adds a call and its result, for a request that read and wrote so much of the cache.
func (l *clientLog) step(read, written int, result string) *clientLog {
	id := fmt.Sprint("t", l.records)
	l.line(id, object{"type": "tool_use", "id": id, "name": l.tool, "input": object{}}, read, written, 100)
	return l.user([]object{{"type": "tool_result", "tool_use_id": id, "content": result}})
}

func (l *clientLog) attach(attachment object) *clientLog {
	return l.add(object{"type": "attachment", "attachment": attachment})
}

func (l *clientLog) calling(tool string) *clientLog {
	l.tool = tool
	return l
}

func (l *clientLog) wait(pause time.Duration) *clientLog {
	l.now = l.now.Add(pause)
	return l
}

func (l *clientLog) use(model string) *clientLog {
	l.model = model
	return l
}

func (l *clientLog) compacted() *clientLog {
	l.add(object{"type": "system", "subtype": "compact_boundary", "parentUuid": nil})
	return l.add(object{"type": "user", "isCompactSummary": true, "message": object{"role": "user", "content": "A summary."}})
}

func (l *clientLog) json() []byte { return l.Bytes() }

type transcript interface{ json() []byte }

type fataler interface{ Fatal(args ...any) }

func profileOf(t fataler, of transcript, count string) *analyze.Profile {
	file, err := analyze.Read(bytes.NewReader(of.json()), analyze.Options{Input: analyze.Input{Name: "test", Count: count}, Detail: true})
	if err != nil {
		t.Fatal(err)
	}
	return file.Profiles[0]
}

func findingOf(p *analyze.Profile, rule string) (analyze.Finding, bool) {
	if i := slices.IndexFunc(p.Findings, func(f analyze.Finding) bool { return f.Rule == rule }); i >= 0 {
		return p.Findings[i], true
	}
	return analyze.Finding{}, false
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}
