package editor

import (
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/transcript"
)

// WalkFresh goes through what a new session holds, in order. Add gets the
// messages to insert and the old one that they stand beside, which at the end is last.
func WalkFresh(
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
