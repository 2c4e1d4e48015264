package framework

import (
	"fmt"
	"maps"
	"slices"

	"github.com/winnow/winnow/internal/format/editor"
	"github.com/winnow/winnow/internal/format/provider"
	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

// ADK is a session of Google's Agent Development Kit: events around Gemini contents, as JavaScript or Python spells them.
var ADK = reader.Format{
	Name:   "google-adk",
	Vendor: model.Google,
	Rules:  transcript.Rules{Trimmed: true}, // each agent is sent only its own branch
	Claims: func(event jsonspan.Value) reader.Claim {
		return reader.Certain.If(event.Get("author").IsString() && event.GetAny("invocationId", "invocation_id").IsString())
	},
	Holds: func(session jsonspan.Value) jsonspan.Value {
		if !session.GetAny("appName", "app_name").IsString() {
			return jsonspan.Value{}
		}
		return session.Get("events")
	},
	Sent:          func(event jsonspan.Value) jsonspan.Value { return event.Get("content").Or(event) },
	OrdersEntries: true,
	NewReader: func(b *transcript.Builder, session jsonspan.Value) reader.Reader {
		b.Session = session.Get("id").Str()
		return &adkReader{b: b, agent: `"agent"`}
	},
}

// adkEvent is an event that is still in the context.
type adkEvent struct {
	message    int
	time       float64
	invocation string
}

type adkReader struct {
	b     *transcript.Builder
	live  []adkEvent
	agent string // the last one that answered, as JSON
}

func (r *adkReader) Entry(v jsonspan.Value) {
	b, content, actions := r.b, v.Get("content"), v.Get("actions")
	b.Ignore(actions, v.Get("output"), v.GetAny("errorMessage", "error_message"))
	event := adkEvent{time: reader.Number(v.Get("timestamp")), invocation: b.Intern(v.GetAny("invocationId", "invocation_id"))}
	switch compaction, rewind := actions.Get("compaction"), actions.GetAny("rewindBeforeInvocationId", "rewind_before_invocation_id"); {
	case rewind.IsString():
		if first := slices.IndexFunc(r.live, func(e adkEvent) bool { return rewind.Is(e.invocation) }); first >= 0 {
			r.retire(first, len(r.live))
		}
	case v.Get("isCompacted").Bool():
		b.Ignore(content)
		r.compact(v, v.Get("compactedContent"), 0, reader.Number(v.Get("endTime")))
	case compaction.IsObject():
		start, end := compaction.GetAny("startTimestamp", "start_timestamp"), compaction.GetAny("endTimestamp", "end_timestamp")
		r.compact(v, compaction.GetAny("compactedContent", "compacted_content").Get("parts"), reader.Number(start), reader.Number(end))
	case v.Get("partial").Bool(): // a piece of a stream, which a whole event repeats
		b.Ignore(content)
	case content.Get("parts").Len() > 0:
		event.message = r.content(v, content)
		r.live = append(r.live, event)
	}
}

func (r *adkReader) content(v, content jsonspan.Value) int {
	b := r.b
	role, _ := reader.RoleOf(content)
	if role != transcript.Assistant {
		role = transcript.User
	}
	usage := v.GetAny("usageMetadata", "usage_metadata")
	if usage.IsObject() && len(b.Steps) > 0 && b.LastStep().Recorded() { // one agent may answer straight after another
		b.EndStep()
	}
	message := b.Message(role, v)
	provider.AddGeminiParts(b, role, content)
	if role == transcript.Assistant {
		r.agent = string(v.Get("author").Or(jsonspan.Of(r.agent)).Raw())
		b.LastStep().Time = reader.UnixTime(reader.Number(v.Get("timestamp")))
		reader.RecordResponse(b, v.GetAny("modelVersion", "model_version"), usage)
	}
	return message
}

// compact puts a summary in place of the events between two times.
func (r *adkReader) compact(v, summary jsonspan.Value, start, end float64) {
	first := slices.IndexFunc(r.live, func(e adkEvent) bool { return e.time >= start })
	if first < 0 {
		first = len(r.live)
	}
	last := first
	for last < len(r.live) && r.live[last].time <= end {
		last++
	}
	r.retire(first, last)
	r.b.Compacted()
	r.live = slices.Insert(r.live, first, adkEvent{message: r.b.Message(transcript.User, v), time: start})
	r.b.Add(transcript.Block{Kind: transcript.Summary, Shape: reader.ProseShape}, v, summary)
}

func (r *adkReader) retire(first, end int) {
	for _, event := range r.live[first:end] {
		r.b.Retire(event.message, event.message+1)
	}
	r.live = slices.Delete(r.live, first, end)
}

func (r *adkReader) Close(entries *editor.List) transcript.Editor {
	live := make([]int, len(r.live))
	for i, event := range r.live {
		live[i] = event.message
	}
	r.b.Arrange(live)
	return adkEditor{&editor.ListEditor{List: entries, Write: r.textEvent, NoSystemRole: true}}
}

// textEvent has the time of the event beside it, since sessions are sorted and compacted by time.
func (r *adkReader) textEvent(m editor.NewMessage) string {
	author, role, beside := `"user"`, "user", m.Next.Or(m.Previous)
	if m.Role == transcript.Assistant {
		author, role = r.agent, "model"
	}
	actions := `{"stateDelta":{},"artifactDelta":{},"requestedAuthConfigs":{},"requestedToolConfirmations":{}}`
	return fmt.Sprintf(`{"id":"winnow-%016x",%s"author":%s,"actions":%s,"content":{"role":"%s","parts":[{"text":%s}]}}`,
		m.Hash(), editor.CopyMembers(beside, "invocationId", "invocation_id", "timestamp"), author, actions, role, jsonspan.Quote(m.Text))
}

// adkEditor keeps what a removed event did to the session's state, which a session service replays from the events.
type adkEditor struct{ *editor.ListEditor }

func (e adkEditor) Edit(t *transcript.Transcript, c *transcript.Change) ([]source.Splice, error) {
	gone := e.GoneEntries(t, c)
	e.Spared = map[int]bool{}
	for _, index := range slices.Sorted(maps.Keys(gone)) {
		if !gone[index] {
			continue
		}
		event := t.Source.Value(e.Entries[index])
		actions, content := event.Get("actions"), event.Get("content")
		if content.Exists() && actions.GetAny("stateDelta", "state_delta").Len()+actions.GetAny("artifactDelta", "artifact_delta").Len() > 0 {
			c.Splices = slices.DeleteFunc(c.Splices, func(s source.Splice) bool { return e.IndexOf(s.Span) == index })
			e.Spared[index], c.Splices = true, append(c.Splices, transcript.RemoveWithin(event, content.MemberSpan())...)
		}
	}
	return e.ListEditor.Edit(t, c)
}
