package client

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/winnow/winnow/internal/format/editor"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

// opencodeEditor edits content in place. To add or remove messages it writes the list again, in the order that it is sent.
// A removed response stays without its parts, so that its usage is kept and nothing of it is sent.
type opencodeEditor struct {
	*editor.List
	live []int // of messages
}

func (e *opencodeEditor) Edit(t *transcript.Transcript, c *transcript.Change) ([]source.Splice, error) {
	if c.System != nil {
		return nil, errors.New("opencode builds its own system prompt; set one in its settings")
	}
	if len(c.Gone)+len(c.Inserts) == 0 && c.Fresh == "" {
		return c.Splices, nil
	}
	export := t.Source.Value(t.Request)
	out := opencodeList{source: t.Source, session: jsonspan.Quote(t.Session), renames: len(t.Compactions) > 0 || c.Fresh != "", parents: map[string]string{}}
	splices := transcript.RemoveWithin(export.Get("info"), export.Get("info", "revert").MemberSpan()) // what it undid is gone
	if out.fresh = c.Fresh; out.fresh != "" {
		out.session = jsonspan.Quote("ses_" + strings.ReplaceAll(c.Fresh, "-", ""))
		if id := export.Get("info", "id"); id.Exists() {
			splices = append(splices, source.Splice{Span: id.Span(), Text: out.session})
		}
	}
	for _, message := range t.Messages {
		if message.Role == transcript.Assistant {
			out.response = message.Span
		} else {
			out.prompt = message.Span
		}
	}
	e.write(&out, t, c)
	return append(splices, e.ReplaceAll(t.Source, out.messages)...), nil
}

func (e *opencodeEditor) write(out *opencodeList, t *transcript.Transcript, c *transcript.Change) {
	added := e.NewMessages(t, c.Inserts)
	isLive := map[int]bool{}
	for _, index := range e.live {
		isLive[index] = true
	}
	staysHidden := len(t.Compactions) > 0 && len(e.live) > 1 && !c.Gone[e.live[0]] && !c.Gone[e.live[1]] // behind the compaction's request and summary
	for index, message := range t.Messages {
		if out.renames && !isLive[index] && c.Fresh == "" {
			out.keepUnsent(t.Source.Value(message.Span), staysHidden)
		}
	}
	order := e.live
	if !out.renames { // the live messages are in file order, so the others keep their places
		order = make([]int, len(t.Messages))
		for i := range order {
			order[i] = i
		}
	}
	var pending []editor.NewMessage
	for n, index := range order {
		message := t.Messages[index]
		at := e.IndexOf(message.Span)
		if pending = append(pending, added[at]...); !staysHidden || n > 1 { // nothing before the summary would be sent
			out.insert(e.Place(t.Source, at, pending))
			pending = nil
		}
		if isLive[index] && !c.Gone[index] && (message.First < message.End || c.Fresh == "") {
			out.keep(editor.EditedValue(t.Source, message.Span, c.Splices))
		} else if c.Fresh == "" {
			out.keepUnsent(t.Source.Value(message.Span), false)
		}
	}
	out.insert(e.Place(t.Source, len(e.Entries), append(pending, added[len(e.Entries)]...)))
}

// opencodeList writes messages whose ids and times rise, since opencode sorts by them.
type opencodeList struct {
	messages []string
	session  string // as JSON
	fresh    string // the id of a new session
	renames  bool   // the order has changed or the session is new, so the old ids will not do
	source   *source.Source
	// The last message of the user and the last response, from which new ones take their model.
	prompt, response jsonspan.Span
	parents          map[string]string // new ids by old, as JSON

	lastID, lastPrompt string
	lastTime           int
}

// nextID returns an id that sorts after the last one, and before the id of the message that followed that.
func (l *opencodeList) nextID(beside jsonspan.Value) string {
	const stem = len("msg_") + 12 // which opencode makes from the time
	base := cmp.Or(l.lastID, beside.Get("id").Str())
	if l.lastID == "" || l.renames {
		base = base[:min(len(base), stem)] + "0"
	} else {
		base, _, _ = strings.Cut(base, "wn0")
	}
	return fmt.Sprintf("%swn0%06d%06x", base, len(l.messages), xxhash.Sum64String(l.session)>>40)
}

func (l *opencodeList) keep(entry jsonspan.Value) {
	info := entry.Get("info")
	id := info.Get("id").Str()
	if l.renames {
		id = l.nextID(info)
	}
	quoted := jsonspan.Quote(id)
	l.parents[string(info.Get("id").Raw())], l.lastID = quoted, id
	var splices []source.Splice
	set := func(v jsonspan.Value, json string) {
		if v.Exists() && json != "" && string(v.Raw()) != json {
			splices = append(splices, source.Splice{Span: v.Span(), Text: json})
		}
	}
	l.lastTime = max(l.lastTime, info.Get("time", "created").Int())
	set(info.Get("time", "created"), strconv.Itoa(l.lastTime))
	set(info.Get("id"), quoted)
	set(info.Get("parentID"), cmp.Or(l.parents[string(info.Get("parentID").Raw())], l.lastPrompt))
	if info.Get("role").Is("user") {
		l.lastPrompt = quoted
	}
	for _, holder := range append([]jsonspan.Value{info}, slices.Collect(entry.Get("parts").Items())...) {
		if holder.Span() != info.Span() {
			set(holder.Get("messageID"), quoted)
			set(holder.Get("tail_start_id"), quoted) // the tail now follows the summary
		}
		if l.fresh != "" {
			set(holder.Get("sessionID"), l.session)
			set(holder.Get("tokens"), opencodeNoTokens)
			set(holder.Get("cost"), "0")
		}
		if l.renames && holder.Span() != info.Span() {
			set(holder.Get("id"), jsonspan.Quote(fmt.Sprintf("prt%s%05d", strings.TrimPrefix(id, "msg"), len(splices))))
		}
	}
	l.messages = append(l.messages, editor.Spliced(entry, splices...))
}

// keepUnsent keeps a message that is out of the context: whole if it is hidden anyway, and otherwise only the usage of a response.
func (l *opencodeList) keepUnsent(entry jsonspan.Value, hidden bool) {
	if hidden {
		l.keep(entry)
	} else if entry.Get("info", "tokens").Exists() {
		l.keep(jsonspan.Of(editor.Spliced(entry, editor.SetMember(entry, "parts", "[]"))))
	}
}

const opencodeNoTokens = `{"input":0,"output":0,"reasoning":0,"cache":{"read":0,"write":0}}`

func (l *opencodeList) insert(messages []editor.NewMessage) {
	for _, m := range messages {
		beside := m.Next.Or(m.Previous).Get("info")
		l.lastID = l.nextID(beside)
		l.lastTime = max(l.lastTime, beside.Get("time", "created").Int()-m.Count+m.Position)
		id := jsonspan.Quote(l.lastID)
		fields := fmt.Sprintf(`%s"time":{"created":%d}`, editor.CopyMembers(l.source.Value(l.prompt).Get("info"), "agent", "model"), l.lastTime)
		if m.Role == transcript.Assistant {
			fields = fmt.Sprintf(`%s"parentID":%s,"cost":0,"tokens":%s,"finish":"stop","time":{"created":%d,"completed":%[4]d}`,
				editor.CopyMembers(l.source.Value(l.response).Get("info"), "mode", "agent", "path", "modelID", "providerID"),
				cmp.Or(l.lastPrompt, id), opencodeNoTokens, l.lastTime)
		} else {
			l.lastPrompt = id
		}
		part := fmt.Sprintf(`{"id":%s,"sessionID":%s,"messageID":%s,"type":"text","text":%s}`,
			jsonspan.Quote("prt"+strings.TrimPrefix(l.lastID, "msg")), l.session, id, jsonspan.Quote(m.Text))
		l.messages = append(l.messages, fmt.Sprintf(`{"info":{"id":%s,"sessionID":%s,"role":"%s",%s},"parts":[%s]}`, id, l.session, m.Role, fields, part))
	}
}
