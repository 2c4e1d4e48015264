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
			s.endsInQuestion = texts.EndsWithQuestion(text)
		case transcript.ToolUse:
			text = b.Tool + " " + agent.Describe(t.Arguments(i))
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
		s.said[texts.Stem(word)] += n
		s.length += n
	}
	for word := range seen {
		const start = 3 // spares stemming the words that cannot match
		if slices.ContainsFunc(r.stems, func(stem string) bool { return strings.HasPrefix(word, texts.Head(stem, start)) }) {
			s.seen[texts.Stem(word)] = true
		}
	}
	return s
}

func (s *session) noteValues(r *request, text string) {
	for _, value := range r.values {
		if !slices.Contains(s.values, value) && texts.Mentions(text, value) {
			s.values = append(s.values, value)
		}
	}
}

// overlap returns the weighted share of the request's topic words that the session has, and those words.
func (s *session) overlap(r *request) (share float64, shared []string) {
	for i, stem := range r.stems {
		weight := 0.0
		switch {
		case s.said[stem] > 1 || s.said[stem] == 1 && s.length < longConversation:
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
