package format

import (
	"fmt"
	"slices"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

// listEditor edits a history that is a plain list of messages.
type listEditor struct {
	*list
	// textMessage returns an entry that holds only text, for User, Assistant or System.
	textMessage func(role transcript.Kind, text string) string
	// placedMessage is used in its place where an entry must fit its neighbours.
	placedMessage func(newMessage) string
	spared        map[int]bool // entries that stay although their messages go
	// Where a request holds the system prompt apart from its history, systemKey
	// is that member and systemValue, unless it is a string, its JSON. Then historyKey is where a bare
	// array goes when it has to become a request.
	systemKey, historyKey string
	systemValue           func(text string) string
	noSystemRole          bool // no message of the list can hold a system prompt
}

func (e *listEditor) Edit(t *transcript.Transcript, c *transcript.Change) ([]source.Splice, error) {
	change := &listChange{list: e.list, removed: e.goneEntries(t, c), added: map[int][]string{}, within: c.Splices}
	if c.System != nil {
		if err := e.setSystem(t, *c.System, change); err != nil {
			return nil, err
		}
	}
	if p := c.Parameter; p != nil {
		change.around = append(change.around, setMember(t.Source.Value(t.Request), p.Key, p.JSON))
	}
	for at, messages := range e.newMessages(t, c.Inserts) {
		change.added[at] = append(change.added[at], e.write(t.Source, at, messages)...)
	}
	if t.Rules.Alternating && len(c.Gone)+len(c.Inserts) > 0 {
		change.alternate(t.Source)
	}
	return change.apply(t.Source), nil
}

// write returns the entries for new messages that go before an entry.
func (e *listEditor) write(src *source.Source, at int, messages []newMessage) (entries []string) {
	if e.placedMessage == nil {
		for _, m := range messages {
			entries = append(entries, e.textMessage(m.role, m.text))
		}
		return entries
	}
	for _, m := range e.place(src, at, messages) {
		entries = append(entries, e.placedMessage(m))
	}
	return entries
}

// listChange is the edits to one list.
type listChange struct {
	*list
	removed map[int]bool
	added   map[int][]string // before an entry, or at len(entries) at the end
	within  []source.Splice  // to messages; sorted
	around  []source.Splice  // to the request
}

func (c *listChange) apply(src *source.Source) []source.Splice {
	splices := slices.DeleteFunc(slices.Clone(c.within), func(s source.Splice) bool { return c.removed[c.indexOf(s.Span)] })
	return slices.Concat(splices, c.around, c.edit(src, c.removed, c.added))
}

// goneEntries returns the entries whose messages all go. Dead messages go in a fresh start, and with the summary
// that hides them. A message without blocks goes with the one before it.
func (e *listEditor) goneEntries(t *transcript.Transcript, c *transcript.Change) map[int]bool {
	removed, gone, dropsDead := map[int]bool{}, false, c.Fresh != ""
	for block := range c.Removed {
		dropsDead = dropsDead || t.Blocks[block].Kind == transcript.Summary && !t.Blocks[block].IsLedger()
	}
	for index, message := range t.Messages {
		if blocks := t.Blocks[message.First:message.End]; len(blocks) > 0 {
			gone = c.Gone[index] || dropsDead && !slices.ContainsFunc(blocks, func(b transcript.Block) bool { return b.Live })
		}
		if i := e.indexOf(message.Span); i != transcript.None {
			earlierGone, shared := removed[i]
			removed[i] = gone && (earlierGone || !shared) && !e.spared[i]
		}
	}
	return removed
}

// setSystem puts text in place of the system prompt, be that opening messages or a member of the request.
func (e *listEditor) setSystem(t *transcript.Transcript, text string, c *listChange) error {
	var member jsonspan.Span
	inList := false
	for _, message := range t.Messages {
		if message.Role != transcript.System {
			break
		}
		if i := e.indexOf(message.Span); i != transcript.None {
			c.removed[i], inList = true, true
		} else if message.First < message.End && t.Blocks[message.First].Kind == transcript.System {
			member = message.Span
		}
	}
	value := e.systemValue
	if value == nil {
		value = jsonspan.Quote
	}
	switch hasKey := e.systemKey != "" && e.array.Len() > 0; {
	case member.Len() > 0:
		c.within = slices.DeleteFunc(slices.Clone(c.within), func(s source.Splice) bool { return member.Start <= s.Start && s.End <= member.End })
		c.around = append(c.around, source.Splice{Span: member, Text: value(text)})
	case e.noSystemRole && !hasKey && !inList:
		return fmt.Errorf("this %s file holds messages only, with no place for a system prompt; set one where the messages are sent", t.Format)
	case !hasKey || inList && !e.noSystemRole:
		c.added[0] = append(c.added[0], e.write(t.Source, 0, []newMessage{{role: transcript.System, text: text}})...)
	case t.Request.Len() > 0:
		c.around = append(c.around, setMember(t.Source.Value(t.Request), e.systemKey, value(text)))
	default:
		opening := "{" + jsonspan.Quote(e.systemKey) + ":" + value(text) + "," + jsonspan.Quote(e.historyKey) + ":"
		c.around = append(c.around, source.Insertion(e.array.Start, opening), source.Insertion(e.array.End, "}"))
	}
	return nil
}
