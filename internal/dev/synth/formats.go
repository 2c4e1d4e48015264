package synth

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"time"
)

// output counts what is printed, and keeps the first error until the end.
type output struct {
	buffer  *bufio.Writer
	written int64
	err     error
}

func (o *output) printf(format string, args ...any) {
	n, err := fmt.Fprintf(o.buffer, format, args...)
	o.written, o.err = o.written+int64(n), err
}

// each calls write with the steps of a session, up to a limit.
func (o *output) each(s *session, limit Limit, write func(step)) {
	for o.err == nil && !limit.reached(s.steps, o.written) {
		write(s.next())
	}
}

// Document writes the body of a request to Anthropic's Messages API.
func Document(w io.Writer, seed uint64, limit Limit) error {
	out := output{buffer: bufio.NewWriter(w)}
	out.printf(`{"model":%q,"max_tokens":8192,"system":"You maintain the Go services in %s.","messages":[`+"\n"+`{"role":"user","content":[`, model, project)
	separator := ""
	out.each(newSession(seed), limit, func(s step) {
		if s.prompt != "" {
			out.printf("%s%s", separator, textBlock(s.prompt))
		}
		out.printf("]},\n"+`{"role":"assistant","content":[%s]},`+"\n"+`{"role":"user","content":[%s`, strings.Join(s.responseBlocks(), ","), s.resultBlock())
		separator = ","
	})
	out.printf("]}\n]}\n")
	return out.buffer.Flush()
}

// Chat writes a request body in which the user speaks in every turn. Every other turn has a call.
func Chat(w io.Writer, seed uint64, turns int) error {
	out, s := output{buffer: bufio.NewWriter(w)}, newSession(seed)
	out.printf(`{"model":%q,"max_tokens":8192,"messages":[`, model)
	separator := "\n"
	say := func(role, block string) {
		out.printf(`%s{"role":%q,"content":[%s]}`, separator, role, block)
		separator = ",\n"
	}
	for turn := range turns {
		say("user", textBlock(s.prose(s.size(100, 0.8, 2000))))
		if turn%2 == 0 {
			next := s.next()
			say("assistant", strings.Join(next.responseBlocks(), ","))
			say("user", next.resultBlock())
		}
		say("assistant", textBlock(s.prose(s.size(130, 1, 4000))))
	}
	out.printf("\n]}\n")
	return out.buffer.Flush()
}

// Log writes a Claude Code log. The client never compacts it, so all of it is live: the hardest case.
func Log(w io.Writer, seed uint64, limit Limit) error {
	const bytesPerToken, unloggedTokens = 3, 20_000
	out, session := output{buffer: bufio.NewWriter(w)}, newSession(seed)
	id, parent, now := session.uuid(), "null", time.Date(2026, time.December, 1, 9, 0, 0, 0, time.UTC)
	entry := func(kind, members string) {
		uuid := quote(session.uuid())
		now = now.Add(time.Duration(session.IntN(8000)) * time.Millisecond)
		out.printf(`{"parentUuid":%s,"isSidechain":false,"type":%q,%s,"uuid":%s,"timestamp":%q,"userType":"external","entrypoint":"cli",`+
			`"cwd":%q,"sessionId":%q,"version":"2.1.358","gitBranch":"main"}`+"\n",
			parent, kind, members, uuid, now.Format("2006-01-02T15:04:05.000Z"), project, id)
		parent = uuid
	}
	cached, added := 0, unloggedTokens
	out.each(session, limit, func(s step) {
		if s.prompt != "" {
			out.printf(`{"type":"file-history-snapshot","messageId":%[1]q,"snapshot":{"messageId":%[1]q,"trackedFileBackups":{}},`+
				`"isSnapshotUpdate":false}`+"\n", session.uuid())
			entry("user", `"message":{"role":"user","content":`+quote(s.prompt)+`}`)
			added += len(s.prompt) / bytesPerToken
		}
		message, request := session.random(alphanumerics, 22), session.random(alphanumerics, 22)
		reply := 60 + (len(s.thinking)+len(s.text)+len(s.input))/bytesPerToken
		for _, block := range s.responseBlocks() {
			entry("assistant", fmt.Sprintf(`"message":{"model":%q,"id":"msg_01%s","type":"message","role":"assistant","content":[%s],`+
				`"stop_reason":"tool_use","stop_sequence":null,`+
				`"usage":{"input_tokens":3,"cache_creation_input_tokens":%[4]d,"cache_read_input_tokens":%d,"output_tokens":%d,"service_tier":"standard",`+
				`"cache_creation":{"ephemeral_5m_input_tokens":0,"ephemeral_1h_input_tokens":%[4]d}}},"requestId":"req_01%[7]s"`,
				model, message, block, added, cached, reply, request))
		}
		entry("user", fmt.Sprintf(`"message":{"role":"user","content":[%s]},"toolUseResult":%s,"sourceToolAssistantUUID":%s`, s.resultBlock(), s.shown, parent))
		cached, added = cached+added, reply+len(s.result)/bytesPerToken
	})
	return out.buffer.Flush()
}

// HookEvent writes what Claude Code gives a PostToolUse hook after a command that printed size bytes of logs.
func HookEvent(w io.Writer, seed uint64, size int) error {
	s := newSession(seed)
	_, err := fmt.Fprintf(w, `{"session_id":%q,"cwd":%q,"hook_event_name":"PostToolUse","tool_name":"Bash",`+
		`"tool_input":{"command":"kubectl logs deploy/gateway"},`+
		`"tool_response":{"stdout":%s,"stderr":"","interrupted":false,"isImage":false}}`+"\n", s.uuid(), project, quote(fill(size, s.logLine)))
	return err
}
