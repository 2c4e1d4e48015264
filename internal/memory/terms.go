package memory

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kljensen/snowball/english"
	"golang.org/x/text/unicode/norm"

	"github.com/winnow/winnow/internal/texts"
)

// longestWord cuts hashes and encoded data short, in bytes.
const longestWord = 64

// A shape says how a word was found in a text.
type shape uint8

const (
	whole     shape = iota // an ordinary word, or one part of an identifier
	joined                 // the parts of an identifier, run together
	character              // one character of a script that has no spaces
	pair                   // two such characters in a row
)

// words yields what a text can be found by, in lower case and without accents.
// An identifier gives its parts and also their join, so that userName, user_name,
// username and "user name" all meet. Chinese gives each character and each pair.
func words(text string) iter.Seq2[string, shape] {
	return func(yield func(string, shape) bool) {
		going := true
		emit := func(word string, s shape) {
			word = strings.ToLower(strings.ToValidUTF8(word[:min(len(word), longestWord)], ""))
			going = going && yield(word, s)
		}
		for run := range strings.FieldsFuncSeq(withoutAccents(text), func(r rune) bool { return !inWord(r) && r != '_' && r != '-' }) {
			for run != "" {
				spaced := lengthWhile(run, func(r rune) bool { return !isUnspaced(r) })
				unspaced := spaced + lengthWhile(run[spaced:], isUnspaced)
				splitIdentifier(run[:spaced], emit)
				splitUnspaced(run[spaced:unspaced], emit)
				run = run[unspaced:]
			}
		}
	}
}

func lengthWhile(text string, holds func(rune) bool) int {
	return len(text) - len(strings.TrimLeftFunc(text, holds))
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) }

// withoutAccents also turns full-width letters and ligatures into plain ones.
func withoutAccents(text string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if r >= 0x300 && r <= 0x36f || unicode.Is(unicode.Variation_Selector, r) {
			return -1
		}
		return r
	}, norm.NFKD.String(text)))
}

func splitUnspaced(run string, emit func(string, shape)) {
	previous := -1
	for i, r := range run {
		end := i + utf8.RuneLen(r)
		emit(run[i:end], character)
		if previous >= 0 {
			emit(run[previous:end], pair)
		}
		previous = i
	}
}

func splitIdentifier(run string, emit func(string, shape)) {
	var parts []string
	for piece := range strings.FieldsFuncSeq(run, func(r rune) bool { return !inWord(r) }) {
		parts = appendHumps(parts, piece)
	}
	for _, part := range parts {
		emit(part, whole)
	}
	if len(parts) > 1 {
		emit(strings.Join(parts, ""), joined)
	}
}

// appendHumps splits parseHTTPHeader in three and utf8 in two. URLs and 3f2a9c stay whole.
func appendHumps(parts []string, piece string) []string {
	if letters := strings.TrimRight(piece, "0123456789"); letters != "" && letters != piece && !strings.ContainsAny(letters, "0123456789") {
		return append(appendHumps(parts, letters), piece[len(letters):])
	}
	start, previous := 0, ' '
	for i, r := range piece {
		if unicode.IsUpper(r) && i > 0 {
			rest := piece[i+utf8.RuneLen(r):]
			if next, _ := utf8.DecodeRuneInString(rest); unicode.IsLower(previous) || unicode.IsLower(next) && rest != "s" {
				parts, start = append(parts, piece[start:i]), i
			}
		}
		previous = r
	}
	return append(parts, piece[start:])
}

// A stemmer turns words into the terms of the index. It remembers them, because
// stemming is most of the cost of a batch.
type stemmer map[string]string

func (s stemmer) term(word string) string {
	term, ok := s[word]
	if !ok {
		term = english.Stem(baseForm(word), true)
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

// isUnspaced also takes in Korean, whose words have their particles attached.
func isUnspaced(r rune) bool { return texts.IsUnspaced(r) || unicode.Is(unicode.Hangul, r) }
