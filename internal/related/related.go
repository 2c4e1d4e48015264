// Package related judges from words alone whether a request belongs to a session.
//
// Wrongly dropping a history costs far more than wrongly keeping it, and people ask about the same matter in new words.
// So sharing no words proves nothing. A request is unrelated only if it says so.
package related

import (
	"fmt"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/texts"
	"github.com/winnow/winnow/internal/transcript"
)

// Relation is how a request stands to a session.
type Relation string

// The relations.
const (
	FollowUp  Relation = "follow-up" // it cannot be understood without the session
	Close     Relation = "related"
	Loose     Relation = "loosely related" // or nothing shows whether it is
	Unrelated Relation = "unrelated"
)

const (
	closeShare = 0.7      // of a request's topic words, which the conversation must have
	mostBytes  = 16 << 10 // of a text that are read
	mostListed = 4
)

// Judge returns the relation of a request to the live part of a session, and a sentence that says why.
func Judge(t *transcript.Transcript, text string) (Relation, string) {
	text, changesSubject := cutAnnouncement(texts.Shorten(strings.TrimSpace(text), mostBytes))
	topics := topicsOf(text)
	values, shared, asked := search(t, namesIn(text), topics)
	const shortAnswer = 12 // words
	switch reference := referenceIn(text, changesSubject); {
	case reference != "":
		return FollowUp, fmt.Sprintf("The next request is a follow-up: %q points back at the session.", reference)
	case len(values) > 0:
		return Close, "The next request names " + display.List(values, mostListed) + " from the session."
	case len(shared) > 0 && float64(len(shared)) >= closeShare*float64(len(topics)):
		return Close, "The next request is about the session's subject (" + display.List(shared, mostListed) + ")."
	case changesSubject:
		return Unrelated, "The next request says that it changes the subject."
	case len(topics) <= 1, asked && len(texts.Words(text)) <= shortAnswer && !texts.HasQuestion(text):
		return FollowUp, "The next request is a follow-up: it does not stand on its own."
	}
	return Loose, `The next request may be about the session in other words. If it is not, open it with "New topic:".`
}

// search returns the names that a session has anywhere, the topics that its conversation has, and whether it ends on the agent's question.
func search(t *transcript.Transcript, names []string, topics map[string]string) (values, shared []string, asked bool) {
	said := map[string]bool{}
	for i, b := range t.LiveBlocks() {
		if b.Kind < transcript.User || b.Kind == transcript.Injected || b.Kind == transcript.Thinking {
			continue
		}
		text := t.Text(i)
		for _, name := range names {
			if !slices.Contains(values, name) && texts.Mentions(text, name) {
				values = append(values, name)
			}
		}
		switch asked = b.Kind == transcript.Assistant && texts.EndsWithQuestion(text); b.Kind {
		case transcript.ToolResult: // a long session's results hold nearly every common word
			continue
		case transcript.ToolUse:
			text = b.Tool + " " + agent.Describe(t.Arguments(i))
		}
		for term := range texts.Terms(texts.Shorten(text, mostBytes)) {
			said[term] = true
		}
	}
	for term := range said {
		if word, isTopic := topics[texts.Stem(term)]; isTopic && !slices.Contains(shared, word) {
			shared = append(shared, word)
		}
	}
	slices.Sort(shared)
	return values, shared, asked
}
