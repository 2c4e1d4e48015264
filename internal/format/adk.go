package format

import (
	"fmt"
	"maps"
	"slices"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

// adk is a session of Google's Agent Development Kit: events around Gemini contents, as JavaScript or Python spells them.
var adk = format{
	name:   "google-adk",
	vendor: model.Google,
	rules:  transcript.Rules{Trimmed: true}, // each agent is sent only its own branch
	claims: func(event jsonspan.Value) claim {
		if event.Get("author").IsString() && firstMember(event, "invocationId", "invocation_id").IsString() {
			return certain
		}
		return notMine
	},
	holds: func(session jsonspan.Value) jsonspan.Value {
		if !firstMember(session, "appName", "app_name").IsString() {
			return jsonspan.Value{}
		}
		return session.Get("events")
	},
	sent:          func(event jsonspan.Value) jsonspan.Value { return event.Get("content").Or(event) },
	ordersEntries: true,
	newReader: func(b *transcript.Builder, session jsonspan.Value) reader {
		b.AssumeModel()
		b.Session = session.Get("id").Str()
		return &adkReader{b: b, agent: `"agent"`}
	},
}

// adkEvent is an event that is still in the context.
type adkEvent struct {
	message    int
	time       float64
	invocation string
	isSummary  bool
}

type adkReader struct {
	b     *transcript.Builder
	live  []adkEvent
	agent string // the last one that answered, as JSON
}

func (r *adkReader) entry(v jsonspan.Value) {
	b, content, actions := r.b, v.Get("content"), v.Get("actions")
	b.Ignore(actions, v.Get("output"), firstMember(v, "errorMessage", "error_message"))
	event := adkEvent{time: number(v.Get("timestamp")), invocation: b.Intern(firstMember(v, "invocationId", "invocation_id"))}
	switch compaction, rewind := actions.Get("compaction"), firstMember(actions, "rewindBeforeInvocationId", "rewind_before_invocation_id"); {
	case rewind.IsString():
		if first := slices.IndexFunc(r.live, func(e adkEvent) bool { return rewind.Is(e.invocation) }); first >= 0 {
			r.retire(first, len(r.live))
		}
	case v.Get("isCompacted").Bool():
		b.Ignore(content)
		r.compact(v, v.Get("compactedContent"), 0, number(v.Get("endTime")))
	case compaction.IsObject():
		start, end := firstMember(compaction, "startTimestamp", "start_timestamp"), firstMember(compaction, "endTimestamp", "end_timestamp")
		r.compact(v, firstMember(compaction, "compactedContent", "compacted_content").Get("parts"), number(start), number(end))
	case v.Get("partial").Bool(): // a piece of a stream, which a whole event repeats
		b.Ignore(content)
	case content.Get("parts").Len() > 0:
		event.message = r.content(v, content)
		r.live = append(r.live, event)
	}
}

func (r *adkReader) content(v, content jsonspan.Value) int {
	b := r.b
	role, ok := roleOf(content)
	if !ok || role != transcript.Assistant {
		role = transcript.User
	}
	usage := firstMember(v, "usageMetadata", "usage_metadata")
	if usage.IsObject() && len(b.Steps) > 0 && b.LastStep().Recorded() { // one agent may answer straight after another
		b.EndStep()
	}
	message := b.Message(role, v)
	addGeminiParts(b, role, content)
	if role == transcript.Assistant {
		r.agent = string(v.Get("author").Or(parsed(r.agent)).Raw())
		b.LastStep().Time = unixTime(number(v.Get("timestamp")))
		recordResponse(b, firstMember(v, "modelVersion", "model_version"), usage)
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
	r.live = slices.Insert(r.live, first, adkEvent{message: r.b.Message(transcript.User, v), time: start, isSummary: true})
	r.b.Add(transcript.Block{Kind: transcript.Summary, Shape: proseShape}, v, summary)
}

func (r *adkReader) retire(first, end int) {
	for _, event := range r.live[first:end] {
		r.b.Retire(event.message, event.message+1)
	}
	r.live = slices.Delete(r.live, first, end)
}

func (r *adkReader) close(entries *list) transcript.Editor {
	live := make([]int, len(r.live))
	for i, event := range r.live {
		live[i] = event.message
	}
	r.b.Arrange(live)
	return adkEditor{&listEditor{list: entries, placedMessage: r.textEvent, noSystemRole: true}}
}

// textEvent has the time of the event beside it, since sessions are sorted and compacted by time.
func (r *adkReader) textEvent(m newMessage) string {
	author, role, beside := `"user"`, "user", m.next.Or(m.previous)
	if m.role == transcript.Assistant {
		author, role = r.agent, "model"
	}
	actions := `{"stateDelta":{},"artifactDelta":{},"requestedAuthConfigs":{},"requestedToolConfirmations":{}}`
	return fmt.Sprintf(`{"id":"winnow-%016x",%s"author":%s,"actions":%s,"content":{"role":"%s","parts":[{"text":%s}]}}`,
		m.hash(), copyMembers(beside, "invocationId", "invocation_id", "timestamp"), author, actions, role, jsonspan.Quote(m.text))
}

// adkEditor keeps what a removed event did to the session's state, which a session service replays from the events.
type adkEditor struct{ *listEditor }

func (e adkEditor) Edit(t *transcript.Transcript, c *transcript.Change) ([]source.Splice, error) {
	gone := e.goneEntries(t, c)
	e.spared = map[int]bool{}
	for _, index := range slices.Sorted(maps.Keys(gone)) {
		if !gone[index] {
			continue
		}
		event := t.Source.Value(e.entries[index])
		actions, content := event.Get("actions"), event.Get("content")
		if content.Exists() && firstMember(actions, "stateDelta", "state_delta").Len()+firstMember(actions, "artifactDelta", "artifact_delta").Len() > 0 {
			c.Splices = slices.DeleteFunc(c.Splices, func(s source.Splice) bool { return e.indexOf(s.Span) == index })
			e.spared[index], c.Splices = true, append(c.Splices, transcript.RemoveWithin(event, content.MemberSpan())...)
		}
	}
	if err := source.Sort(c.Splices); err != nil {
		return nil, err
	}
	return e.listEditor.Edit(t, c)
}
