package recall

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/winnow/winnow/internal/texts"
)

const (
	// mostTerms bounds the work for a page that was pasted as a query.
	mostTerms = 64
	// slight is the weight of a lone letter or character, and of a word that only starts as one of the query's does.
	slight = 0.4
	// leastShared is how many letters two words share at their start before they are taken for forms of one, in any language.
	leastShared = 4
)

// query is what is searched for. Punctuation is never syntax.
type query struct {
	exact    string // in lower case
	literal  bool   // it is quoted or has symbols, and is no question, so it may well be meant as written
	terms    []term
	openings *[1 << 10]bool // of its terms and words
}

type term struct {
	word, stem string
	weight     float64
}

// parseQuery leaves out stop words, unless there is nothing else.
func parseQuery(text string) query {
	text = strings.TrimSpace(text)
	isSymbol := func(r rune) bool { return r < utf8.RuneSelf && !unicode.IsLetter(r) && !strings.ContainsRune(" ,'", r) }
	literal := strings.ContainsFunc(strings.TrimSuffix(text, "."), isSymbol) && !strings.HasSuffix(text, "?")
	if inner := strings.Trim(text, "\"'`"); len(inner) == len(text)-2 && text[0] == text[len(text)-1] {
		text, literal = inner, true
	}
	var telling, stops []term
	for word, kind := range texts.Terms(texts.WithoutAccents(text)) {
		t, list := term{word, texts.Stem(word), 1}, &telling
		if kind == texts.Character || len(word) == 1 {
			t.weight = slight
		}
		if texts.IsStopWord(word) {
			list = &stops
		}
		if len(*list) < mostTerms && !slices.ContainsFunc(*list, func(other term) bool { return other.stem == t.stem }) {
			*list = append(*list, t)
		}
	}
	if len(telling) == 0 {
		telling = stops
	}
	q := query{strings.ToLower(text), literal, telling, new([1 << 10]bool)}
	for _, t := range q.terms {
		q.openings[opening(t.word)], q.openings[opening(t.stem)] = true, true
	}
	return q
}

// hit is one of a query's terms in a text.
type hit struct {
	term     int
	strength float64
}

// matcher finds a query's terms in texts. It remembers what each token matched, since stemming would be most of the work.
type matcher struct {
	query
	known map[string][]hit
}

func newMatcher(q query) *matcher { return &matcher{q, map[string][]hit{}} }

// count returns how often each term is in a text, and then how often it follows the one before it in the query. It is nil if none is.
func (m *matcher) count(text string) (counts []float64) {
	const longestGap = len(" of the ") // a pair may have small words between its two
	previous, previousEnd := -1, 0
	for start, end := m.nextToken(text, 0); start < end; start, end = m.nextToken(text, end) {
		hits, known := m.known[text[start:end]]
		if !known {
			hits = m.match(text[start:end])
			m.known[strings.Clone(text[start:end])] = hits
		}
		for _, h := range hits {
			if counts == nil {
				counts = make([]float64, 2*len(m.terms))
			}
			if counts[h.term] += h.strength; h.term == previous+1 && h.term > 0 && start-previousEnd <= longestGap {
				counts[len(m.terms)+h.term] += h.strength
			}
			previous, previousEnd = h.term, end
		}
	}
	return counts
}

// nextToken finds the next word or name that may hold a term. It passes over plain ASCII in which no part opens as one does.
func (q *query) nextToken(text string, from int) (start, end int) {
	start = from
	mayMatch, inWord := false, false
	for end = from; end < len(text); end++ {
		c := text[end]
		switch isLetter := c|0x20-'a' < 26; {
		case isLetter && inWord && c >= 'a':
		case isLetter, c-'0' < 10:
			mayMatch = mayMatch || q.openings[opening(text[end:])] || q.openings[opening(text[end:end+1])]
			inWord = isLetter
		case c >= utf8.RuneSelf:
			mayMatch = true
		case c == '_', c == '-':
			inWord = false
		case mayMatch:
			return start, end
		default:
			start, inWord = end+1, false
		}
	}
	if !mayMatch {
		return end, end
	}
	return start, end
}

// opening is a small hash of a word's first two bytes, whatever their case.
func opening(word string) int {
	hash := int(word[0]&0x1f) << 5
	if len(word) > 1 {
		hash |= int(word[1] & 0x1f)
	}
	return hash
}

func (m *matcher) match(token string) (hits []hit) {
	if strings.ContainsFunc(token, func(r rune) bool { return r > unicode.MaxASCII }) {
		token = texts.WithoutAccents(token)
	}
	for word := range texts.Terms(token) {
		hits = append(hits, m.matchWord(word)...)
	}
	return hits
}

func (q *query) matchWord(word string) (hits []hit) {
	base := texts.BaseForm(word)
	opensAlike := func(t term) bool { return strings.HasPrefix(base, t.stem[:min(max(len(t.stem)-2, 1), leastShared-1)]) }
	if !slices.ContainsFunc(q.terms, opensAlike) { // which spares stemming most words
		return nil
	}
	if texts.IsAlnum(word[0]) && !strings.ContainsAny(word, texts.Digits) {
		word = texts.Stem(word)
	}
	for i, t := range q.terms {
		if word == t.stem {
			hits = append(hits, hit{i, 1})
		} else if startAlike(word, t.stem) {
			hits = append(hits, hit{i, slight})
		}
	}
	return hits
}

// startAlike reports whether one word is the start of the other, but for an ending, as with auth and authorize or with two cases of a noun.
func startAlike(a, b string) bool {
	const longestEnding = 2
	shared := 0
	for a != "" && b != "" {
		r, size := utf8.DecodeRuneInString(a)
		if !strings.HasPrefix(b, a[:size]) {
			break
		}
		if unicode.IsDigit(r) && shared < leastShared { // 4471 is no form of 44710
			return false
		}
		a, b, shared = a[size:], b[size:], shared+1
	}
	return shared >= leastShared && (a == "" || b == "") ||
		shared > leastShared && max(utf8.RuneCountInString(a), utf8.RuneCountInString(b)) <= longestEnding
}
