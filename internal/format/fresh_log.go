package format

import (
	"strings"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

// walkFresh goes through what a new session holds, in order. Add gets the
// messages to insert and the old one that they stand beside, which at the end is last.
func walkFresh(
	t *transcript.Transcript, c *transcript.Change, last jsonspan.Span, add func([]transcript.Insert, jsonspan.Span),
	keep func(transcript.Message),
) {
	inserts := transcript.InsertsByMessage(c.Inserts)
	previous := transcript.None
	for _, block := range t.LiveBlocks() {
		if message := t.Messages[block.Message]; block.Message != previous {
			add(inserts[block.Message], message.Span)
			previous = block.Message
			if !c.Gone[block.Message] {
				keep(message)
			}
		}
	}
	add(inserts[transcript.None], last)
}

// replaceAll puts new entries in place of the whole list.
func (l *list) replaceAll(src *source.Source, entries []string) []source.Splice {
	newline := src.Newline()
	if l.array.Len() > 0 {
		return []source.Splice{{Span: l.array, Text: "[" + strings.Join(entries, ","+newline) + "]"}}
	}
	return []source.Splice{{Span: jsonspan.Span{Start: l.entries[0].Start, End: src.Size()}, Text: strings.Join(entries, newline) + newline}}
}
