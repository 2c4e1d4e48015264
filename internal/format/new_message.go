package format

import (
	"fmt"

	"github.com/cespare/xxhash/v2"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

// millisecondTime is how JavaScript writes a time.
const millisecondTime = "2006-01-02T15:04:05.000Z"

// newMessage is a message of text to add to a list whose entries have ids or times that must fit their neighbours'.
type newMessage struct {
	role transcript.Kind
	text string
	// previous and next are the input's entries on each side of its place, whether or not they stay. Either may be missing.
	previous, next jsonspan.Value
	// It is one of count messages that are added there, at position from 0.
	position, count int
}

// hash is a number for an id, which is the same on every run and unique in the list.
func (m newMessage) hash() uint64 {
	return xxhash.Sum64String(fmt.Sprint(m.position, m.text) + string(m.next.AppendCompact(m.previous.AppendCompact(nil))))
}

// newMessages groups a change's inserts by the entry that they go before, which at the end is len(l.entries).
func (l *list) newMessages(t *transcript.Transcript, inserts []transcript.Insert) map[int][]newMessage {
	added := map[int][]newMessage{}
	for _, insert := range inserts {
		at := len(l.entries)
		if insert.Before != transcript.None {
			at = max(0, l.indexOf(t.Messages[insert.Before].Span))
		}
		added[at] = append(added[at], newMessage{role: insert.Role, text: insert.Text})
	}
	return added
}

// place tells the messages that go before an entry where they stand.
func (l *list) place(src *source.Source, at int, messages []newMessage) []newMessage {
	var previous, next jsonspan.Value
	if at > 0 && len(messages) > 0 {
		previous = src.Value(l.entries[at-1])
	}
	if at < len(l.entries) && len(messages) > 0 {
		next = src.Value(l.entries[at])
	}
	for i := range messages {
		m := &messages[i]
		m.previous, m.next, m.position, m.count = previous, next, i, len(messages)
	}
	return messages
}

// copyMembers returns those of an object's named members that it has, each followed by a comma.
func copyMembers(object jsonspan.Value, keys ...string) (members string) {
	for _, key := range keys {
		if member := object.Get(key); member.Exists() {
			members += jsonspan.Quote(key) + ":" + string(member.AppendCompact(nil)) + ","
		}
	}
	return members
}
