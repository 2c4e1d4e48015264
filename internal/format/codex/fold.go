package codex

import (
	"maps"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/format/editor"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

// fold writes what a change makes of the start of the history into a compaction record of the
// client's own kind, ahead of the first line that stays. The lines before it are left as they
// are, so that the session's bill stays whole. It returns what is still to be changed after it.
func (e *rolloutEditor) fold(t *transcript.Transcript, c *transcript.Change, change *editor.ListChange) *transcript.Change {
	place, end := editor.LivePlaces(t), 0
	for message := range editor.FoldedMessages(t, c) {
		end = max(end, place[message]+1)
	}
	for _, insert := range c.Inserts {
		end = max(end, place[insert.Before])
	}
	entry := len(e.Entries)
	if at := slices.IndexFunc(t.Live, func(i int) bool { return place[t.Blocks[i].Message] >= end }); at >= 0 {
		span := t.Messages[t.Blocks[t.Live[at]].Message].Span
		if entry = e.IndexOf(span); e.Entries[entry] != span { // all that is folded stands in such a record already
			return c
		}
	}
	var history []string
	add := func(inserts []transcript.Insert, _ jsonspan.Span) {
		for _, insert := range inserts {
			history = append(history, messageItem(insert.Role, insert.Text))
		}
	}
	cut := t.Source.Size()
	if entry < len(e.Entries) {
		cut = e.Entries[entry].Start
	}
	editor.WalkFresh(t, c, jsonspan.Span{}, add, func(message transcript.Message) {
		if inHeader := message.Span.End <= e.header.End; !inHeader && message.Span.Start < cut {
			history = append(history, editedItem(t, c, message))
		}
	})
	payload := `{"message":"","replacement_history":[` + strings.Join(history, ",") + "]}"
	change.Added[entry] = append(change.Added[entry], e.record(t, "compacted", payload))
	change.Added[entry] = append(change.Added[entry], e.contextBefore(t, entry)...)

	rest := &transcript.Change{Plan: c.Plan, Gone: maps.Clone(c.Gone)}
	rest.Inserts = nil
	maps.DeleteFunc(rest.Gone, func(message int, _ bool) bool { return t.Messages[message].Span.Start < cut })
	change.Within = slices.DeleteFunc(slices.Clone(change.Within), func(s source.Splice) bool { return s.Start < cut && s.Start > e.header.End })
	return rest
}

// contextBefore returns the last turn_context before an entry, as a new line. Without
// one after a compaction, the client sends its instructions again, beside those that were kept.
func (e *rolloutEditor) contextBefore(t *transcript.Transcript, entry int) []string {
	for _, span := range slices.Backward(e.Entries[:entry]) {
		if record := t.Source.Value(span); record.Get("type").Is("turn_context") {
			return []string{e.record(t, "turn_context", string(record.Get("payload").Raw()))}
		}
	}
	return nil
}

// editedItem returns a message as an item of the Responses API, with a change's edits.
func editedItem(t *transcript.Transcript, c *transcript.Change, message transcript.Message) string {
	record := editor.EditedValue(t.Source, message.Span, c.Splices)
	item := record.Get("payload").Or(record)
	switch {
	case record.Get("type").Is("compacted"):
		return messageItem(transcript.User, item.Get("message").Str())
	case !item.Get("type").Exists(): // the client would pass over it
		return editor.Spliced(item, editor.SetMember(item, "type", `"message"`))
	}
	return string(item.Raw())
}
