package editor

import (
	"fmt"
	"slices"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

// ListEditor edits a history that is a plain list of messages.
type ListEditor struct {
	*List
	// Write returns an entry that holds only text, for User, Assistant or System.
	Write  func(NewMessage) string
	Spared map[int]bool // entries that stay although their messages go
	// Where a request holds the system prompt apart from its history, SystemKey
	// is that member and SystemValue, unless it is a string, its JSON. Then HistoryKey is where a bare
	// array goes when it has to become a request.
	SystemKey, HistoryKey string
	SystemValue           func(text string) string
	NoSystemRole          bool // no message of the list can hold a system prompt
}

// Edit implements transcript.Editor.
func (e *ListEditor) Edit(t *transcript.Transcript, c *transcript.Change) ([]source.Splice, error) {
	change := &ListChange{List: e.List, Removed: e.GoneEntries(t, c), Added: map[int][]string{}, Within: c.Splices}
	if c.System != nil {
		if err := e.setSystem(t, *c.System, change); err != nil {
			return nil, err
		}
	}
	if p := c.Parameter; p != nil {
		change.Around = append(change.Around, SetMember(t.Source.Value(t.Request), p.Key, p.JSON))
	}
	for at, messages := range e.NewMessages(t, c.Inserts) {
		change.Added[at] = append(change.Added[at], e.write(t.Source, at, messages)...)
	}
	return change.Apply(t.Source), nil
}

// write returns the entries for new messages that go before an entry.
func (e *ListEditor) write(src *source.Source, at int, messages []NewMessage) (entries []string) {
	for _, m := range e.Place(src, at, messages) {
		entries = append(entries, e.Write(m))
	}
	return entries
}

// ListChange is the edits to one list.
type ListChange struct {
	*List
	Removed map[int]bool
	Added   map[int][]string // before an entry, or at len(Entries) at the end
	Within  []source.Splice  // to messages
	Around  []source.Splice  // to the request
}

// Apply returns the splices that make the change.
func (c *ListChange) Apply(src *source.Source) []source.Splice {
	splices := slices.DeleteFunc(slices.Clone(c.Within), func(s source.Splice) bool { return c.Removed[c.IndexOf(s.Span)] })
	return slices.Concat(splices, c.Around, c.Splices(src, c.Removed, c.Added))
}

// GoneEntries returns the entries whose messages all go. Dead messages go in a fresh start, and with the summary
// that hides them. A message without blocks goes with the one before it.
func (e *ListEditor) GoneEntries(t *transcript.Transcript, c *transcript.Change) map[int]bool {
	removed, gone, dropsDead := map[int]bool{}, false, c.Fresh != ""
	for block := range c.Removed {
		dropsDead = dropsDead || t.Blocks[block].Kind == transcript.Summary && !t.Blocks[block].IsLedger()
	}
	for index, message := range t.Messages {
		if blocks := t.Blocks[message.First:message.End]; len(blocks) > 0 {
			gone = c.Gone[index] || dropsDead && !slices.ContainsFunc(blocks, func(b transcript.Block) bool { return b.Live })
		}
		if i := e.IndexOf(message.Span); i != transcript.None {
			earlierGone, shared := removed[i]
			removed[i] = gone && (earlierGone || !shared) && !e.Spared[i]
		}
	}
	return removed
}

// setSystem puts text in place of the system prompt, be that opening messages or a member of the request.
func (e *ListEditor) setSystem(t *transcript.Transcript, text string, c *ListChange) error {
	var member jsonspan.Span
	inList := false
	for _, message := range t.Messages {
		if message.Role != transcript.System {
			break
		}
		if i := e.IndexOf(message.Span); i != transcript.None {
			c.Removed[i], inList = true, true
		} else if message.First < message.End && t.Blocks[message.First].Kind == transcript.System {
			member = message.Span
		}
	}
	value := e.SystemValue
	if value == nil {
		value = jsonspan.Quote
	}
	switch hasKey := e.SystemKey != "" && e.Array.Len() > 0; {
	case member.Len() > 0:
		c.Within = slices.DeleteFunc(slices.Clone(c.Within), func(s source.Splice) bool { return member.Start <= s.Start && s.End <= member.End })
		c.Around = append(c.Around, source.Splice{Span: member, Text: value(text)})
	case e.NoSystemRole && !hasKey && !inList:
		return fmt.Errorf("this %s file holds messages only, with no place for a system prompt; set one where the messages are sent", t.Format)
	case !hasKey || inList && !e.NoSystemRole:
		c.Added[0] = append(c.Added[0], e.write(t.Source, 0, []NewMessage{{Role: transcript.System, Text: text}})...)
	case t.Request.Len() > 0:
		c.Around = append(c.Around, SetMember(t.Source.Value(t.Request), e.SystemKey, value(text)))
	default:
		opening := "{" + jsonspan.Quote(e.SystemKey) + ":" + value(text) + "," + jsonspan.Quote(e.HistoryKey) + ":"
		c.Around = append(c.Around, source.Insertion(e.Array.Start, opening), source.Insertion(e.Array.End, "}"))
	}
	return nil
}
