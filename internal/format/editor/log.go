package editor

import (
	"math"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/transcript"
)

// FoldedMessages returns the messages that a change folds: those that go, less the lines of a response that otherwise stays.
func FoldedMessages(t *transcript.Transcript, c *transcript.Change) map[int]bool {
	stays := map[int]bool{} // by step
	for _, block := range t.LiveBlocks() {
		if t.Messages[block.Message].Role == transcript.Assistant && !c.Gone[block.Message] {
			stays[block.Step] = true
		}
	}
	folded := map[int]bool{}
	for message := range c.Gone {
		if m := t.Messages[message]; c.Folds && (m.Role != transcript.Assistant || !stays[t.Blocks[m.First].Step]) {
			folded[message] = true
		}
	}
	return folded
}

// LivePlaces returns, by live message, its place in the order that they are sent. None has the last.
func LivePlaces(t *transcript.Transcript) map[int]int {
	places := map[int]int{transcript.None: math.MaxInt}
	for _, block := range t.LiveBlocks() {
		if _, known := places[block.Message]; !known {
			places[block.Message] = len(places)
		}
	}
	return places
}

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
