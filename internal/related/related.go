// Package related judges from words alone whether a request belongs to a session.
// Wrongly dropping a history costs more than wrongly keeping it, so doubt counts as related.
package related

import (
	"fmt"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/facts"
	"github.com/winnow/winnow/internal/texts"
	"github.com/winnow/winnow/internal/transcript"
)

// Relation is how a request stands to a session.
type Relation string

// The relations.
const (
	FollowUp  Relation = "follow-up" // it cannot be understood without the session
	Close     Relation = "related"
	Loose     Relation = "loosely related"
	Unrelated Relation = "unrelated"
)

// The shares of a request's topic words that the session must have.
const closeShare, looseShare = 0.7, 0.45

// manyShared of the conversation's own words are no chance, however long the request.
const manyShared = 3

// Judge returns the relation of a request to the live part of a session, and a sentence that says why.
func Judge(t *transcript.Transcript, text string) (Relation, string) {
	r := readRequest(text)
	s := readSession(t, r)
	share, shared := s.overlap(r)
	reference := r.reference()
	switch {
	case r.phrase.Has(changesOfSubject) && !r.phrase.Has(" not unrelated ") && len(s.values) == 0 && share < closeShare && !r.phrase.Has(backReferences):
		return Unrelated, "The next request says that it changes the subject."
	case reference != "":
		return FollowUp, fmt.Sprintf("The next request is a follow-up: %q points back at the session.", reference)
	case len(s.values) > 0:
		return Close, "The next request names " + some(s.values) + " from the session."
	case r.isFragment() || r.phrase.Opens(replies) || s.endsInQuestion && r.couldAnswer():
		return FollowUp, "The next request is a follow-up: it does not stand on its own."
	case share >= closeShare:
		return Close, "The next request is about the session's subject (" + some(shared) + ")."
	case r.asksForWriteUp():
		return FollowUp, "The next request is a follow-up: it asks for a write-up, and names no other subject."
	case r.continuesWork(share):
		return FollowUp, "The next request is a follow-up: it asks for a change to, or more of, something that exists."
	case (s.isPointedAt(r) || s.chief >= manyShared) && share >= looseShare/2, s.chief > 1 && share >= looseShare*3/4,
		share >= looseShare && (len(shared) > 1 || !r.introduces() || s.isOwnTrade(shared[0])),
		s.sharesAcrossLanguages(r):
		return Loose, "The next request shares only part of its subject with the session (" + some(shared) + ")."
	}
	return Unrelated, fmt.Sprintf("The next request is unrelated: it does not refer back, and its subject (%s) is not the session's.",
		some(slices.DeleteFunc(slices.Clone(r.words), func(word string) bool { return slices.Contains(shared, word) && len(shared) < len(r.words) })))
}

func some(words []string) string {
	const most = 4
	return strings.Join(words[:min(len(words), most)], ", ")
}

// request is the next request, taken apart.
type request struct {
	text   string
	phrase texts.Phrase
	all    []string // its words
	words  []string // those that tell its topic, each stem once
	stems  []string
	values []string // ids, file names and identifiers
	// translated are the stems that the glossary gave.
	translated []string
}

func readRequest(text string) *request {
	const mostBytes, mostValues = 8 << 10, 32
	text = texts.Shorten(strings.TrimSpace(text), mostBytes)
	r := &request{text: text, phrase: texts.PhraseOf(text), all: texts.Words(text)}
	for _, word := range topicWords(text) {
		if english, found := inEnglish(word); found {
			word, r.translated = english, append(r.translated, stemOf(english))
		}
		if stem := stemOf(word); !slices.Contains(r.stems, stem) {
			r.words = append(r.words, word)
			r.stems = append(r.stems, stem)
		}
	}
	r.values = slices.DeleteFunc(facts.Values(text), func(value string) bool { return len(value) < 5 && value[0] != '#' || strings.Contains(value, " ") })
	r.values = append(r.values, namesIn(text)...)
	slices.Sort(r.values)
	r.values = slices.Compact(r.values)
	r.values = r.values[:min(len(r.values), mostValues)]
	return r
}

// reference returns the words that point at something outside the request, or "".
func (r *request) reference() string {
	for cue := range strings.SplitSeq(backReferences, "|") {
		if r.phrase.Has(cue) {
			return strings.TrimSpace(cue)
		}
	}
	introduced := false // whether the request has brought up a thing of its own, for a pronoun to mean
	topics := 0
	for i, word := range r.all {
		before, after := "", ""
		if i > 0 {
			before = r.all[i-1]
		}
		if i+1 < len(r.all) {
			after = r.all[i+1]
		}
		if (!introduced || word == "this" && texts.Among(before, " is does ")) && r.pointsBack(before, word, after, topics) {
			if word == "the" {
				word += " " + after
			}
			return word
		}
		if !isCommon(word) {
			topics++
			introduced = introduced || topics > 3 || slices.ContainsFunc(r.all[max(0, i-2):i], func(w string) bool { return texts.Among(w, introducers) })
		}
	}
	return ""
}

func (r *request) pointsBack(before, word, after string, topics int) bool {
	switch word {
	case "it", "it's":
		impersonal := r.phrase.Opens(" is it ") && len(r.all) > 5 && r.all[3] == "to" // is it wise to ...
		return !impersonal && !r.phrase.Has(emptyIts)
	case "that": // not "a tool that sorts", nor "is it true that cats purr"
		return after == "" || topics == 0 && !texts.Among(before, " true know so ") || isCommon(before) && !texts.Among(before, " true know so something one ") || texts.Among(after, " too please for to in and one ")
	case "they", "they're", "them":
		return !r.introducesPlural()
	case "the":
		return texts.Among(after, underDiscussion) && !r.phrase.Has(" the "+after+" of ")
	case "this", "these":
		_, quoted, _ := strings.Cut(r.text, ":") // translate this: ...
		return !texts.Among(after, times) && len(quoted) < 10
	case "das", "es", "eso", "esto", "ça", "cela", "isso", "это":
		return after == "" || isCommon(after) && !r.phrase.Has(emptyIts) && (word != "es" || topics > 0 && !strings.Contains(r.text, "¿"))
	}
	return texts.Among(word, pronouns) || len(word) > len("hacerlo")-1 && texts.Among(word[len(word)-4:], " arlo erlo irlo arla erla irla ")
}

// introduces reports whether the request brings up a thing of its own: a poem, my dog.
func (r *request) introduces() bool {
	return slices.ContainsFunc(r.all, func(word string) bool { return texts.Among(word, introducers) })
}

// introducesPlural reports whether a question brings up things in general before any pronoun: how vaccines work.
func (r *request) introducesPlural() bool {
	for i, word := range r.all {
		if texts.Among(word, pronouns) {
			break
		}
		if i > 0 && texts.Among(r.all[i-1], " how why do are about can ") && strings.HasSuffix(word, "s") && !isCommon(word) {
			return true
		}
	}
	return false
}

// asksForWriteUp reports whether all that the request names is a kind of document about the work.
func (r *request) asksForWriteUp() bool {
	return len(r.words) > 0 && !slices.ContainsFunc(r.words, func(word string) bool { return !texts.Among(word, writeUps) })
}

// isFragment reports whether the request is too little to be a task: "why?", "shorter", "in French".
func (r *request) isFragment() bool {
	if strings.ContainsFunc(r.text, texts.IsUnspaced) {
		return len(r.words) == 0
	}
	selfContained := r.phrase.Has(" a | an | what is | what's | who | define | time | explain | how do ")
	return len(r.words) == 0 && !r.phrase.Has(emptyIts) || len(r.words) == 1 && !selfContained || len(r.all) <= 2 && !selfContained && r.phrase.Opens(continuers+"| the | in | more | less | too ")
}

// couldAnswer reports whether the request has the form of a reply to a question.
func (r *request) couldAnswer() bool {
	const longest = 12
	return len(r.all) <= longest && !strings.ContainsAny(r.text, "?？") && !r.phrase.Opens(openers) && !r.phrase.Has(" me | help | i need | i want | best ") && !strings.ContainsFunc(r.text, texts.IsUnspaced)
}

// continuesWork reports whether the request opens as a next step does, and brings up nothing of its own.
func (r *request) continuesWork(share float64) bool {
	words := r.all
	for len(words) > 0 && texts.Among(words[0], " please can could would you now also and then next ok okay let's lets so just thanks great bitte jetzt ahora maintenant ") {
		words = words[1:]
	}
	rest := texts.Phrase(" " + strings.Join(words, " ") + " ")
	switch {
	case rest.Opens(openers) && !rest.Opens(" explain the | what about | how about | what is left | what else ") || r.phrase.Has(" my ") && share == 0:
		return r.phrase.Opens(continuers) && share >= looseShare/2 && len(r.words) <= 4 && (share > closeShare || !r.introduces())
	case rest.Opens(edits):
		return true
	}
	return r.phrase.Opens(continuers) && (share > 0 || len(r.words) <= 4)
}
