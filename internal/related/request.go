package related

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/winnow/winnow/internal/texts"
)

// request is the next request, taken apart.
type request struct {
	text           string // without the announcement of a new subject
	changesSubject bool
	words          []string     // without the courtesies and connectives that open it
	phrase         texts.Phrase // of those
	opening        []string     // the words that were left out
	topics, stems  []string     // the words that can tell a subject, each stem once
	values         []string     // ids, file names and identifiers
}

func readRequest(text string) *request {
	const mostBytes = 8 << 10
	r := &request{}
	r.text, r.changesSubject = cutAnnouncement(texts.Shorten(strings.TrimSpace(text), mostBytes))
	r.words = texts.Words(r.text)
	for len(r.words) > 0 && (courtesies.Has(r.words[0]) || connectives.Has(r.words[0])) {
		r.opening, r.words = append(r.opening, r.words[0]), r.words[1:]
	}
	r.phrase, r.values = texts.PhraseOfWords(r.words), namesIn(r.text)
	for _, word := range topicWords(r.text) {
		if stem := texts.Stem(word); !isCommon(word) && !slices.Contains(r.stems, stem) {
			r.topics, r.stems = append(r.topics, word), append(r.stems, stem)
		}
	}
	return r
}

// cutAnnouncement removes an opening clause that only says that the subject changes. "Unrelated tests fail" is none.
func cutAnnouncement(text string) (rest string, found bool) {
	const mostWords, mostClauses = 6, 2 // "Thanks. New topic: …"
	rest = text
	for range mostClauses {
		end := strings.IndexAny(rest, ":,.;!—–\n：，。")
		if dash := strings.Index(rest, " - "); dash >= 0 && (end < 0 || dash < end) {
			end = dash + 1
		}
		if end < 0 {
			break
		}
		_, size := utf8.DecodeRuneInString(rest[end:])
		words := texts.Words(rest[:end])
		rest = rest[end+size:]
		clause := texts.PhraseOfWords(words)
		cue := clause.Find(changesOfSubject)
		others := texts.Words(strings.Replace(string(clause), cue, "", 1))
		if cue != "" && len(words) <= mostWords && !slices.ContainsFunc(others, func(word string) bool { return !announcementWords.Has(word) }) {
			return rest, true
		}
	}
	return text, false
}

// namesIn returns a text's ids, identifiers and file names, but no product's name: JavaScript and iPhone are plain words.
func namesIn(text string) (names []string) {
	const shortestCamelCase, most = 11, 32
	for value, form := range texts.WholeValues(text) {
		isProduct := form == texts.Identifier && len(value) < shortestCamelCase && !strings.Contains(value, "_") &&
			!strings.Contains(text, value+"(") && !strings.Contains(text, value+"`")
		if !isProduct && len(names) < most && !slices.Contains(names, value) {
			names = append(names, value)
		}
	}
	return names
}

// word returns the word at a place, or "" beyond either end.
func (r *request) word(i int) string {
	if i < 0 || i >= len(r.words) {
		return ""
	}
	return r.words[i]
}

// reference returns the words that point at something outside the request, or "".
func (r *request) reference() string {
	if cue := r.phrase.Find(backReferences); cue != "" {
		return cue
	}
	for i, word := range r.words {
		introduces := word == "a" || word == "an" || word == "my" || r.changesSubject && slices.Contains(r.topics, word)
		if introduces { // a pronoun after this may mean the request's own thing
			break
		}
		isTime := word == "this" && times.Has(r.word(i+1))
		isRelative := word == "that" && i > 1 && !isCommon(r.word(i-1)) && r.word(i+1) != "" // tools that sort
		if pronouns.Has(word) && !isTime && !isRelative && (word != "it" || !r.phrase.Contains(impersonalIts)) {
			return word
		}
	}
	return ""
}

// isReply reports whether the request reacts to what was said, or is too little to be a task: "why?", "in French".
func (r *request) isReply() bool {
	const mostWords = 2
	return r.phrase.StartsWith(replies) || len(r.topics) == 0 || len(r.words) <= mostWords && len(r.topics) == 1
}

// couldAnswer reports whether the request could be the answer to a question: it is short, and asks for nothing.
func (r *request) couldAnswer() bool {
	const mostWords = 12
	return len(r.words) <= mostWords && !r.asks()
}

// asks tells a question or an order from a statement.
func (r *request) asks() bool {
	return texts.HasQuestion(r.text) || askingWords.Has(r.word(0)) || r.phrase.Contains(wishes)
}

// continues reports whether the request opens as a next step does, or asks about events that it does not name.
func (r *request) continues() bool {
	return slices.ContainsFunc(r.opening, connectives.Has) || slices.ContainsFunc(r.words, sharedContext.Has) ||
		r.asks() && slices.ContainsFunc(r.words, pastTense.Has)
}

func isCommon(word string) bool {
	return texts.IsStopWord(word) || vagueWords.Has(word) || askingWords.Has(word)
}

// topicWords returns the words that can tell a subject. Scripts without spaces give pairs of characters.
func topicWords(text string) (words []string) {
	for term, kind := range texts.Terms(text) {
		if kind == texts.Pair || kind == texts.Whole && len(term) > 1 && !texts.IsDigit(term[0]) {
			words = append(words, term)
		}
	}
	return words
}
