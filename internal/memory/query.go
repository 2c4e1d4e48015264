package memory

import (
	"cmp"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/texts"
)

const (
	// mostQueryWords bounds the work for a page that was pasted as a query.
	mostQueryWords = 128
	// slightWeight is that of a vague word or a lone character; other words weigh 1.
	slightWeight = 0.4
	// shortestPrefix is the length from which a word may be short for another.
	shortestPrefix = 4
)

// A queryWord is one term of a query.
type queryWord struct {
	term   string
	weight float64
	// extra marks another reading of text that other words cover. A record gains
	// by having it, and is not held to lack anything without it.
	extra bool
	// mayBePrefix marks a word with no ending, which may be short for another, as auth is.
	mayBePrefix bool
}

// parseQuery returns a query's distinct words. Punctuation is never syntax.
// Stop words count only in a query that has nothing else.
func (s stemmer) parseQuery(query string) []queryWord {
	var telling, stops []queryWord
	seen := map[string]bool{}
	for word, kind := range words(query) {
		w := queryWord{term: s.term(word), weight: 1, extra: kind == texts.Joined || kind == texts.Character}
		if kind == texts.Character || vagueTerms()[w.term] || len(word) == 1 {
			w.weight = slightWeight
		}
		switch {
		case texts.IsStopWord(word) || kind == texts.Character && strings.Contains(particles, word):
			w.weight = slightWeight
			if len(stops) < mostQueryWords && !slices.Contains(stops, w) {
				stops = append(stops, w)
			}
		case !seen[w.term]:
			seen[w.term] = true
			w.mayBePrefix = w.term == word && len(word) >= shortestPrefix && isOrdinary(word)
			w.extra = w.extra || kind == texts.Pair && strings.ContainsAny(word, particles)
			telling = append(telling, w)
		}
	}
	if len(telling) == 0 {
		return stops
	}
	if len(telling) > mostQueryWords { // a long request says what it wants at its start or its end
		slices.SortStableFunc(telling, func(a, b queryWord) int { return cmp.Compare(b.weight, a.weight) })
		strong := slices.IndexFunc(telling, func(w queryWord) bool { return w.weight < 1 })
		if strong >= 0 {
			telling = telling[:max(strong, mostQueryWords)]
		}
		telling = slices.Delete(telling, mostQueryWords/2, len(telling)-mostQueryWords/2)
	}
	return telling
}
