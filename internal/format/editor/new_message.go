package editor

import (
	"fmt"

	"github.com/cespare/xxhash/v2"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

// MillisecondTime is how JavaScript writes a time.
const MillisecondTime = "2006-01-02T15:04:05.000Z"

// NewMessage is a message of text to add to a list, with what it takes to give it an id and a time that fit its neighbours'.
type NewMessage struct {
	Role transcript.Kind
	Text string
	// Previous and Next are the input's entries on each side of its place, whether or not they stay. Either may be missing.
	Previous, Next jsonspan.Value
	// It is one of Count messages that are added there, at Position from 0.
	Position, Count int
}

// Plain writes the message as Anthropic, OpenAI and most others take it.
func (m NewMessage) Plain() string { return PlainMessage(m.Role, m.Text) }

// Hash is a number for an id, which is the same on every run and unique in the list.
func (m NewMessage) Hash() uint64 {
	return xxhash.Sum64String(fmt.Sprint(m.Position, m.Text) + string(m.Next.AppendCompact(m.Previous.AppendCompact(nil))))
}

// NewMessages groups a change's inserts by the entry that they go before, which at the end is len(l.Entries).
func (l *List) NewMessages(t *transcript.Transcript, inserts []transcript.Insert) map[int][]NewMessage {
	added := map[int][]NewMessage{}
	for _, insert := range inserts {
		at := len(l.Entries)
		if insert.Before != transcript.None {
			at = max(0, l.IndexOf(t.Messages[insert.Before].Span))
		}
		added[at] = append(added[at], NewMessage{Role: insert.Role, Text: insert.Text})
	}
	return added
}

// Place tells the messages that go before an entry where they stand.
func (l *List) Place(src *source.Source, at int, messages []NewMessage) []NewMessage {
	var previous, next jsonspan.Value
	if at > 0 && len(messages) > 0 {
		previous = src.Value(l.Entries[at-1])
	}
	if at < len(l.Entries) && len(messages) > 0 {
		next = src.Value(l.Entries[at])
	}
	for i := range messages {
		m := &messages[i]
		m.Previous, m.Next, m.Position, m.Count = previous, next, i, len(messages)
	}
	return messages
}

// CopyMembers returns those of an object's named members that it has, each followed by a comma.
func CopyMembers(object jsonspan.Value, keys ...string) (members string) {
	for _, key := range keys {
		if member := object.Get(key); member.Exists() {
			members += jsonspan.Quote(key) + ":" + string(member.AppendCompact(nil)) + ","
		}
	}
	return members
}

// PlainMessage is a message of text as Anthropic, OpenAI and most others take it.
func PlainMessage(role transcript.Kind, text string) string {
	return `{"role":"` + role.String() + `","content":` + jsonspan.Quote(text) + "}"
}
