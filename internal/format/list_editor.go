package format

import (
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
	// Where a request holds the system prompt apart from its history, systemKey
	// is that member and systemValue its JSON. Then historyKey is where a bare
	// array goes when it has to become a request.
	systemKey, historyKey string
	systemValue           func(text string) string
}

func (e *listEditor) Edit(t *transcript.Transcript, c *transcript.Change) ([]source.Splice, error) {
	change := e.change(t, c)
	return change.apply(t.Source), nil
}

// change works out which entries come and go.
func (e *listEditor) change(t *transcript.Transcript, c *transcript.Change) *listChange {
	change := &listChange{list: e.list, removed: e.goneEntries(t, c), added: map[int][]string{}, within: c.Splices}
	if c.System != nil {
		change.around = e.setSystem(t, *c.System, change.removed, change.added)
		if len(change.around) == 1 { // the new prompt overrules edits to the old
			prompt := change.around[0]
			change.within = slices.DeleteFunc(slices.Clone(c.Splices), func(s source.Splice) bool { return prompt.Start <= s.Start && s.End <= prompt.End })
		}
	}
	for _, insert := range c.Inserts {
		at := len(e.entries)
		if insert.Before != transcript.None {
			at = max(0, e.indexOf(t.Messages[insert.Before].Span))
		}
		change.added[at] = append(change.added[at], e.textMessage(insert.Role, insert.Text))
	}
	return change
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

// goneEntries returns the entries whose messages all go. A fresh start also
// drops dead messages, and a message without blocks goes with the one before it.
func (e *listEditor) goneEntries(t *transcript.Transcript, c *transcript.Change) map[int]bool {
	removed, gone := map[int]bool{}, false
	for index, message := range t.Messages {
		if blocks := t.Blocks[message.First:message.End]; len(blocks) > 0 {
			gone = c.Gone[index] || c.Fresh != "" && !slices.ContainsFunc(blocks, func(b transcript.Block) bool { return b.Live })
		}
		if i := e.indexOf(message.Span); i != transcript.None {
			earlierGone, shared := removed[i]
			removed[i] = gone && (earlierGone || !shared)
		}
	}
	return removed
}

// setSystem puts text in place of the system prompt, be that opening messages or a member of the request.
func (e *listEditor) setSystem(t *transcript.Transcript, text string, removed map[int]bool, added map[int][]string) []source.Splice {
	inList := false
	for _, message := range t.Messages {
		if message.Role != transcript.System {
			break
		}
		if i := e.indexOf(message.Span); i != transcript.None {
			removed[i], inList = true, true
		}
	}
	switch {
	case e.systemKey == "" || e.array.Len() == 0 || inList && !t.Source.Value(t.Request).Get(e.systemKey).Exists():
		added[0] = append(added[0], e.textMessage(transcript.System, text))
		return nil
	case t.Request.Len() > 0:
		return []source.Splice{setMember(t.Source.Value(t.Request), e.systemKey, e.systemValue(text))}
	}
	opening := "{" + jsonspan.Quote(e.systemKey) + ":" + e.systemValue(text) + "," + jsonspan.Quote(e.historyKey) + ":"
	return []source.Splice{source.Insertion(e.array.Start, opening), source.Insertion(e.array.End, "}")}
}
