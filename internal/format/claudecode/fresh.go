package claudecode

import (
	"strconv"
	"strings"

	"github.com/google/uuid"

	"github.com/winnow/winnow/internal/format/editor"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

// freshSession writes a new session in place of the old: the messages that are
// added and those that stay, as one straight chain with no usage.
func (e *logEditor) freshSession(t *transcript.Transcript, c *transcript.Change) []source.Splice {
	s := newSession{t: t, id: c.Fresh, parent: "null"}
	for _, r := range e.tree.records {
		if r.turn && !r.sidechain {
			s.newest = e.Entries[r.entry]
		}
	}
	editor.WalkFresh(t, c, s.newest, s.add, func(message transcript.Message) { s.keep(editor.EditedValue(t.Source, message.Span, c.Splices)) })
	return e.ReplaceAll(t.Source, s.lines)
}

// newSession collects the lines of a new session.
type newSession struct {
	t      *transcript.Transcript
	id     string
	newest jsonspan.Span // the old session's last turn
	parent string        // the last line's uuid, as JSON
	lines  []string
}

// add writes new messages, with the time and surroundings of an old record.
func (s *newSession) add(inserts []transcript.Insert, beside jsonspan.Span) {
	for _, insert := range inserts {
		id := uuid.NewSHA1(uuid.Nil, []byte(s.id+strconv.Itoa(len(s.lines)))).String()
		message := editor.PlainMessage(insert.Role, insert.Text)
		if insert.Role == transcript.Assistant {
			message = `{"id":"msg_` + strings.ReplaceAll(id, "-", "") + `","type":"message","role":"assistant",` + s.modelMember() +
				`"content":[{"type":"text","text":` + jsonspan.Quote(insert.Text) + `}],"stop_reason":"end_turn"}`
		}
		line := `{"parentUuid":` + s.parent + `,"isSidechain":false,"type":"` + insert.Role.String() + `","message":` + message + `,"uuid":"` + id + `"`
		line += stringMembers(s.t.Source.Value(beside), "timestamp", "userType", "cwd", "version", "gitBranch")
		s.lines = append(s.lines, line+`,"sessionId":`+jsonspan.Quote(s.id)+"}")
		s.parent = `"` + id + `"`
	}
}

func (s *newSession) modelMember() string {
	if s.t.Model.Name == "" {
		return ""
	}
	return `"model":` + jsonspan.Quote(s.t.Model.Name) + ","
}

// keep carries an old line over.
func (s *newSession) keep(record jsonspan.Value) {
	splices := []source.Splice{editor.SetMember(record, "parentUuid", s.parent), editor.SetMember(record, "sessionId", jsonspan.Quote(s.id))}
	if record.Get("isSidechain").Bool() {
		splices = append(splices, editor.SetMember(record, "isSidechain", "false"))
	}
	splices = append(splices, transcript.RemoveWithin(record, record.Get("message", "usage").MemberSpan(), record.Get("agentId").MemberSpan())...)
	s.lines = append(s.lines, editor.Spliced(record, splices...))
	if id := record.Get("uuid"); id.IsString() {
		s.parent = string(id.Raw())
	}
}
