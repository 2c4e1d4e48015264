package memory

import (
	"iter"
	"strings"

	"github.com/winnow/winnow/internal/texts"
)

// longestWord cuts hashes and encoded data short, in bytes.
const longestWord = 64

// words iterates over a text's terms, without accents.
func words(text string) iter.Seq2[string, texts.TermKind] {
	return func(yield func(string, texts.TermKind) bool) {
		for word, kind := range texts.Terms(texts.WithoutAccents(text)) {
			if !yield(texts.Head(word, longestWord), kind) {
				return
			}
		}
	}
}

// A stemmer turns words into the terms of the index. It remembers them, because
// stemming is most of the cost of a batch.
type stemmer map[string]string

func (s stemmer) term(word string) string {
	term, ok := s[word]
	if !ok {
		term = texts.Stem(word)
		s[word] = term
	}
	return term
}

// indexText is what the index holds for r. FTS5 only has to split it at spaces.
func (s stemmer) indexText(r Record) string {
	terms := scopeTerms(r.Scope)
	for word := range words(r.Text) {
		terms = append(terms, s.term(word))
	}
	return strings.Join(terms, " ")
}
