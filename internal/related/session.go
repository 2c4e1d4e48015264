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
	said           map[string]int  // how often each stem stands in the conversation
	seen           map[string]bool // the stems in results and the system prompt that may be the request's
	length         int             // of the conversation, in topic words
	values         []string
	domains        domains
	endsInQuestion bool
}

func readSession(t *transcript.Transcript, r *request) *session {
	s := &session{said: map[string]int{}, seen: map[string]bool{}}
	said, seen := map[string]int{}, map[string]int{}
	for i, b := range t.LiveBlocks() {
		text, counts := "", said
		switch b.Kind {
		case transcript.User:
			text, s.endsInQuestion = agent.OwnWords(t.Text(i)), false
		case transcript.Assistant, transcript.Summary:
			text = t.Text(i)
			s.endsInQuestion = endsInQuestion(text)
		case transcript.ToolUse:
			text, s.domains = b.Tool+" "+agent.Describe(t.Arguments(i)), work
			s.noteValues(r, t.Text(i))
		case transcript.ToolResult:
			text, counts = t.Text(i), seen
		case transcript.System, transcript.Tools: // they say what an agent is for, though a client's say the same in every session
			if !t.Rules.Client {
				text, counts = t.Text(i), seen
			}
		default:
		}
		s.noteValues(r, text)
		for _, word := range topicWords(texts.Shorten(text, mostBytes)) {
			counts[word]++
		}
	}
	for word, n := range said {
		s.said[stemOf(word)] += n
		s.length += n
	}
	for word := range seen {
		const start = 3 // spares stemming the words that cannot match
		if slices.ContainsFunc(r.stems, func(stem string) bool { return strings.HasPrefix(word, texts.Head(stem, start)) }) {
			s.seen[stemOf(word)] = true
		}
	}
	s.noteDomains()
	return s
}

func endsInQuestion(reply string) bool {
	const ending = 200 // bytes
	end := texts.Tail(reply, ending)
	return texts.HasQuestion(end) || texts.PhraseOf(end).Contains(texts.Cues{"please"})
}

func (s *session) noteValues(r *request, text string) {
	for _, value := range r.values {
		if !slices.Contains(s.values, value) && texts.Mentions(text, value) {
			s.values = append(s.values, value)
		}
	}
}

// noteDomains adds the domains that the conversation names more than in passing.
func (s *session) noteDomains() {
	const leastMentions, wordsPerMention = 2, 200
	mentions := map[domains]int{}
	for stem, domain := range domainOfStem() {
		mentions[domain] += s.said[stem]
	}
	for domain, n := range mentions {
		if n >= max(leastMentions, s.length/wordsPerMention) {
			s.domains |= domain
		}
	}
	if s.domains&work != 0 {
		s.domains |= work
	}
}

// overlap returns the weighted share of the request's topic words that the session has, and those words.
// Any session of work comes to tests, commits or refunds, whether or not it has named them yet.
func (s *session) overlap(r *request) (share float64, shared []string) {
	for i, stem := range r.stems {
		weight := 0.0
		expected := !r.changesSubject && domainOfStem()[stem]&s.domains&work != 0
		switch {
		case s.said[stem] > 1 || s.said[stem] == 1 && s.length < longConversation || expected:
			weight = saidWeight
		case s.said[stem] == 1:
			weight = onceWeight
		case s.seen[stem]:
			weight = resultWeight
		default:
			continue
		}
		share, shared = share+weight/float64(len(r.stems)), append(shared, r.topics[i])
	}
	return share, shared
}

// foreignSubject returns the request's words that belong to a domain far from the session's. There are none if the session's
// domain is unknown, or if the request also has a word of it. Business is far from nothing, since anything can cost money or need an email.
func (s *session) foreignSubject(r *request) (subject []string) {
	for i, stem := range r.stems {
		domain := domainOfStem()[stem]
		if s.domains == 0 || domain&s.domains != 0 || domain != 0 && s.said[stem] > s.length/longConversation {
			return nil
		}
		if domain&^business != 0 {
			subject = append(subject, r.topics[i])
		}
	}
	return subject
}
