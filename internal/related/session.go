package related

import (
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/texts"
	"github.com/winnow/winnow/internal/transcript"
)

// What a word counts for, by where the session has it. A long session's results hold nearly every common word.
const (
	saidWeight   = 1
	onceWeight   = 0.6 // said once in a long conversation
	resultWeight = 0.35

	longConversation = 2000 // topic words
	mostBytes        = 16 << 10
)

// session is what a session has of one request.
type session struct {
	said, seen     map[string]int  // by stem
	translated     map[string]bool // the stems that the glossary gave
	length         int
	chief          int // how many of the request's words have full weight
	values         []string
	tools, code    bool // whether it called tools, and worked on files or in a shell
	endsInQuestion bool
}

func readSession(t *transcript.Transcript, r *request) *session {
	s := &session{said: map[string]int{}, seen: map[string]int{}, translated: map[string]bool{}}
	starts := map[string]bool{} // spares stemming the words that cannot match
	for _, stem := range r.stems {
		starts[texts.Head(stem, shortestStem)] = true
	}
	for i, b := range t.LiveBlocks() {
		text, counts := "", s.said
		switch b.Kind {
		case transcript.User:
			text, s.endsInQuestion = agent.OwnWords(t.Text(i)), false
		case transcript.Assistant, transcript.Summary:
			text = t.Text(i)
			end := texts.Tail(text, 200)
			s.endsInQuestion = strings.ContainsAny(end, "?？") || texts.PhraseOf(end).Has(" please provide | please confirm | please tell ")
		case transcript.ToolUse:
			arguments := t.Arguments(i)
			text, s.tools = b.Tool+" "+agent.Describe(arguments), true
			s.code = s.code || agent.Command(arguments) != "" || len(agent.Files(b.Tool, arguments)) > 0
			s.noteValues(r, t.Text(i))
		case transcript.ToolResult:
			text, counts = t.Text(i), s.seen
		case transcript.System, transcript.Tools: // they say what an agent is for, though a client's say the same in every session
			if !t.Rules.Client {
				text, counts = t.Text(i), s.seen
			}
		}
		s.noteValues(r, text)
		words := topicWords(texts.Shorten(text, mostBytes))
		if b.Kind != transcript.ToolResult {
			s.length += len(words)
		}
		for _, word := range words {
			if b.Kind != transcript.ToolResult {
				if english, found := inEnglish(word); found {
					word = english
					s.translated[stemOf(english)] = true
				}
			}
			if starts[texts.Head(word, shortestStem)] {
				counts[stemOf(word)]++
			}
		}
	}
	s.code = s.code || s.said["test"]+s.said["function"] > 0 && !s.tools
	return s
}

func (s *session) noteValues(r *request, text string) {
	for _, value := range r.values {
		if !slices.Contains(s.values, value) && texts.Mentions(text, value) {
			s.values = append(s.values, value)
		}
	}
}

// overlap returns the weighted share of the request's topic words that the session has, and the chief ones.
func (s *session) overlap(r *request) (share float64, shared []string) {
	for i, stem := range r.stems {
		weight := 0.0
		switch {
		case s.said[stem] > 1 || s.said[stem] == 1 && s.length < longConversation:
			weight = saidWeight
		case s.isOwnTrade(r.words[i]):
			weight = saidWeight
		case s.said[stem] == 1:
			weight = onceWeight
		case s.seen[stem] > 0:
			weight = resultWeight
		}
		if weight == saidWeight {
			s.chief++
		}
		share += weight / float64(len(r.stems))
		if weight > 0 {
			shared = append(shared, r.words[i])
		}
	}
	return share, shared
}

// sharesAcrossLanguages reports whether the two have a word in common that only one of them has in English.
// Few words can be compared then, so one is enough.
func (s *session) sharesAcrossLanguages(r *request) bool {
	for i, stem := range r.stems {
		if slices.Contains(r.translated, stem) != s.translated[stem] && (s.said[stem] > 0 || s.isOwnTrade(r.words[i])) {
			return true
		}
	}
	return false
}

// isPointedAt reports whether a request says "the" of something in the session, and does not go on to say which.
func (s *session) isPointedAt(r *request) bool {
	for i := 1; i < len(r.all) && !r.phrase.Has(" of "); i++ {
		if r.all[i-1] == "the" && s.said[stemOf(r.all[i])]+s.seen[stemOf(r.all[i])] > 1 {
			return true
		}
	}
	return false
}

// isOwnTrade reports whether a word is one that any session of this kind would come to.
func (s *session) isOwnTrade(word string) bool {
	trade := serviceWork
	if s.code {
		trade = softwareWork
	} else if !s.tools {
		return false
	}
	return texts.Among(word, trade) || texts.Among(stemOf(word), trade)
}
