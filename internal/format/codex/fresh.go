package codex

import (
	"github.com/winnow/winnow/internal/format/editor"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

// freshSession writes a new rollout in place of the old: a header and the items
// that are added or stay. The client adds its developer messages and context anew.
func (e *rolloutEditor) freshSession(t *transcript.Transcript, c *transcript.Change) []source.Splice {
	lines := []string{e.record(t, "session_meta", e.freshHeader(t, c))}
	add := func(inserts []transcript.Insert, _ jsonspan.Span) {
		for _, insert := range inserts {
			lines = append(lines, e.record(t, "response_item", messageItem(insert.Role, insert.Text)))
			if insert.Role == transcript.User { // the client lists only sessions that have this event
				lines = append(lines, e.record(t, "event_msg", `{"type":"user_message","message":`+jsonspan.Quote(insert.Text)+"}"))
			}
		}
	}
	keep := func(message transcript.Message) {
		if message.Role != transcript.System {
			lines = append(lines, e.record(t, "response_item", editedItem(t, c, message)))
		}
	}
	editor.WalkFresh(t, c, jsonspan.Span{}, add, keep)
	return e.ReplaceAll(t.Source, lines)
}

// freshHeader keeps what describes the surroundings, and nothing that ties a session to another.
func (e *rolloutEditor) freshHeader(t *transcript.Transcript, c *transcript.Change) string {
	old := editor.EditedValue(t.Source, e.header, c.Splices)
	header := `{"id":` + jsonspan.Quote(c.Fresh) + `,"timestamp":` + e.lastTime(t)
	for _, member := range [][2]string{{"cwd", `"."`}, {"originator", `"winnow"`}, {"cli_version", `"0.0.0"`}, {"source"}, {"model_provider"}} {
		key, value := member[0], member[1]
		if v := old.Get(key); v.IsString() {
			value = string(v.Raw())
		}
		if value != "" {
			header += `,"` + key + `":` + value
		}
	}
	if c.System != nil {
		header += `,"base_instructions":` + baseInstructions(*c.System)
	}
	for _, key := range []string{"base_instructions", "dynamic_tools", "git"} {
		if v := old.Get(key); !v.IsNull() && (key != "base_instructions" || c.System == nil) {
			header += `,"` + key + `":` + string(v.AppendCompact(nil))
		}
	}
	return header + "}"
}
