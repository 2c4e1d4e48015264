// Package trace holds the formats of tracing tools, which record each request with its whole conversation.
package trace

import (
	"bytes"
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/winnow/winnow/internal/format/editor"
	"github.com/winnow/winnow/internal/format/framework"
	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

// A trace records requests, each with the whole conversation again, often as JSON inside a string. So its
// messages are collected once each into a text of their own, which the transcript then has as its source.

// tracedRequest is one call to a model, as one span or run recorded it.
type tracedRequest struct {
	line       int
	trace, run string // run is the conversation's own id, where it has one
	span       string
	start, end time.Time
	response   string // its id
	model      string
	usage      model.Usage

	tools         int   // an index into trace.messages, or None
	input, output []int // the same
}

// tracedMessage is one message, however many requests hold it.
type tracedMessage struct {
	json   string
	line   int
	system bool
	reply  bool // from the model
}

// tracedSpan is the place of any span in its tree.
type tracedSpan struct {
	parent string
	isTool bool
}

// trace collects what a file's records say.
type trace struct {
	lineAt   func(offset int64) int
	requests []*tracedRequest
	spans    map[string]tracedSpan
	// toolRuns holds calls and results from the spans of tools, as inputs. They are used where no request holds messages.
	toolRuns []*tracedRequest

	messages []tracedMessage
	indexes  map[uint64]int // by fingerprint
}

// collecting returns what reads a kind of trace, given what takes each of its records. A file with fewer than leastRequests is something else.
func collecting(leastRequests int, collect func(t *trace, record jsonspan.Value)) func(*source.Scanner) iter.Seq[reader.Run] {
	return func(scanner *source.Scanner) iter.Seq[reader.Run] {
		return func(yield func(reader.Run) bool) {
			t := &trace{lineAt: scanner.Line, spans: map[string]tracedSpan{}, indexes: map[uint64]int{}}
			for scanner.Next() {
				collect(t, scanner.Record())
			}
			if scanner.Err() != nil || len(t.requests) < leastRequests {
				return
			}
			for _, requests := range t.runs() {
				if !yield(t.newRun(requests)) {
					return
				}
			}
		}
	}
}

func (t *trace) newRequest(record jsonspan.Value) *tracedRequest {
	return &tracedRequest{line: t.lineAt(record.Span().Start), tools: transcript.None}
}

// intern returns the index of a message. Two are the same if their words are, whatever their form and their cache marks.
func (t *trace) intern(r *tracedRequest, message jsonspan.Value) int {
	role, hasRole := reader.RoleOf(message)
	body := message
	if chainRole, fields, ok := framework.LangChainMessage(message); ok {
		role, hasRole, body = chainRole, true, fields
	}
	digest := xxhash.New()
	fmt.Fprint(digest, role)
	wordless := digest.Sum64()
	if hasRole {
		for _, key := range []string{"content", "parts", "tool_calls", "tool_call_id", "function_call"} {
			writeWords(digest, body.Get(key))
		}
	}
	if digest.Sum64() == wordless { // it has no role, or keeps its words under keys that are not known
		writeWords(digest, message)
	}
	index, seen := t.indexes[digest.Sum64()]
	if !seen {
		kind := message.Get("type").Bytes()
		isReply := role == transcript.Assistant || !hasRole && (bytes.HasSuffix(kind, []byte("_call")) || string(kind) == "reasoning")
		index, t.indexes[digest.Sum64()] = len(t.messages), len(t.messages)
		t.messages = append(t.messages, tracedMessage{string(message.AppendCompact(nil)), r.line, hasRole && role == transcript.System, isReply})
	}
	return index
}

func writeWords(digest *xxhash.Digest, v jsonspan.Value) {
	for item := range v.Items() {
		writeWords(digest, item)
	}
	for key, member := range v.Members() {
		if string(key) != "cache_control" && string(key) != "type" && string(key) != "providerOptions" {
			writeWords(digest, member)
		}
	}
	if !v.IsArray() && !v.IsObject() && !v.IsNull() {
		_, _ = digest.Write(reader.LeafText(v)) // a digest takes all that it is given
	}
}

// internAll interns a list of messages, or one alone. Bare text is a message in the given role.
func (t *trace) internAll(r *tracedRequest, messages jsonspan.Value, role transcript.Kind) (indexes []int) {
	switch {
	case messages.IsObject():
		indexes = append(indexes, t.intern(r, messages))
	case len(messages.Bytes()) > 0:
		indexes = append(indexes, t.intern(r, jsonspan.Of(editor.PlainMessage(role, messages.Str()))))
	}
	for message := range messages.Items() {
		indexes = append(indexes, t.internAll(r, message, role)...)
	}
	return indexes
}

// setPrompt gives a request its tools, and a system prompt that was recorded apart from its messages: text, or a list of parts.
func (t *trace) setPrompt(r *tracedRequest, system, tools jsonspan.Value) {
	if tools.Len() > 0 {
		r.tools = t.intern(r, tools)
	}
	var texts []string
	for part := range system.Items() {
		texts = append(texts, part.GetAny("content", "text").Or(part).Str())
	}
	if text := cmp.Or(strings.Join(texts, "\n"), system.Str()); text != "" {
		if index := t.intern(r, jsonspan.Of(editor.PlainMessage(transcript.System, text))); !slices.Contains(r.input, index) {
			r.input = slices.Insert(r.input, 0, index)
		}
	}
}

// runs groups the requests by conversation, or else by trace, each in the order of time and with no request twice.
func (t *trace) runs() (runs [][]*tracedRequest) {
	runOf, positions := map[string]string{}, map[string]int{}
	for _, r := range t.requests {
		runOf[r.trace] = cmp.Or(runOf[r.trace], r.run)
	}
	requests := t.withoutWrappers()
	slices.SortStableFunc(requests, func(a, b *tracedRequest) int {
		return cmp.Or(a.start.Compare(b.start), len(a.input)-len(b.input)) // without times, a history grows
	})
	for _, r := range requests {
		r.run = cmp.Or(r.run, runOf[r.trace])
		key := cmp.Or(r.run, r.trace)
		position, seen := positions[key]
		if !seen {
			position, positions[key], runs = len(runs), len(runs), append(runs, nil)
		}
		const lookBack = 64 // repeats start at about the same time
		recent := runs[position][max(0, len(runs[position])-lookBack):]
		if i := slices.IndexFunc(recent, r.repeats); i >= 0 {
			recent[i] = r.filledFrom(recent[i])
		} else {
			runs[position] = append(runs[position], r)
		}
	}
	return runs
}

// withoutWrappers drops the spans that stand around requests and repeat or add up their usage.
func (t *trace) withoutWrappers() []*tracedRequest {
	bySpan, within := map[string]*tracedRequest{}, map[*tracedRequest][]*tracedRequest{}
	for _, r := range t.requests {
		bySpan[r.span] = r
	}
	for _, r := range t.requests {
		const deepest = 100 // which also ends a cycle
		for span, depth := t.spans[r.span].parent, 0; span != "" && span != r.span && !t.spans[span].isTool && depth < deepest; depth++ {
			if wrapper := bySpan[span]; wrapper != nil {
				within[wrapper] = append(within[wrapper], r)
			}
			span = t.spans[span].parent
		}
	}
	for _, wrapper := range t.requests {
		if inner := slices.DeleteFunc(slices.Clone(within[wrapper]), func(r *tracedRequest) bool { return within[r] != nil }); len(inner) == 1 {
			inner[0].filledFrom(wrapper)
		}
	}
	return slices.DeleteFunc(slices.Clone(t.requests), func(r *tracedRequest) bool { return within[r] != nil })
}

// repeats reports whether r records the same call as an earlier one, as happens when two libraries both trace it.
func (r *tracedRequest) repeats(earlier *tracedRequest) bool {
	sameUsage := r.usage.Prompt() == earlier.usage.Prompt() && r.usage.Output == earlier.usage.Output
	switch {
	case r.span != "" && r.span == earlier.span:
		return true
	case !sameUsage && r.usage.Prompt() > 0 && earlier.usage.Prompt() > 0:
		return false
	case r.response != "" && earlier.response != "":
		return r.response == earlier.response && (sameUsage || len(r.input) == len(earlier.input))
	case r.start.IsZero() || !r.start.Before(earlier.end) && !r.start.Equal(earlier.start):
		return false
	case sameUsage && r.usage.Prompt() > 0:
		return true
	}
	return len(r.input) > 0 && len(r.input) == len(earlier.input) && r.input[len(r.input)-1] == earlier.input[len(r.input)-1]
}

// filledFrom gives r what it lacks and another record of the same call has, and returns it.
func (r *tracedRequest) filledFrom(other *tracedRequest) *tracedRequest {
	if len(r.input) == 0 {
		r.input = other.input
	}
	if len(r.output) == 0 {
		r.output = other.output
	}
	if r.tools == transcript.None {
		r.tools = other.tools
	}
	if r.usage.Prompt() == 0 || r.usage.Prompt() == other.usage.Prompt() && r.usage.CacheRead+r.usage.CacheWrite == 0 {
		r.usage = other.usage
	}
	r.model, r.response, r.run = cmp.Or(r.model, other.model), cmp.Or(r.response, other.response), cmp.Or(r.run, other.run)
	return r
}
