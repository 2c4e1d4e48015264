package texts

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Cues are words and runs of words that signal something, written in lower case and without punctuation.
// A cue matches whole words. One that ends in * also matches longer words: "refund*" finds "refunded".
// Chinese, Japanese and Korean cues match anywhere.
type Cues []string

// Phrase is a text's Words, each between spaces, in which Cues can be looked for.
type Phrase string

// PhraseOf returns the Phrase of a text.
func PhraseOf(text string) Phrase { return PhraseOfWords(Words(text)) }

// PhraseOfWords returns the Phrase of some of a text's Words.
func PhraseOfWords(words []string) Phrase { return Phrase(" " + strings.Join(words, " ") + " ") }

// Contains reports whether the phrase holds one of the cues.
func (p Phrase) Contains(cues Cues) bool { return p.Find(cues) != "" }

// Find returns the first of the cues that the phrase holds, without its *, or "".
func (p Phrase) Find(cues Cues) string {
	for _, cue := range cues {
		words := strings.TrimSuffix(cue, "*")
		for at := 1; at < len(p); at++ {
			i := strings.Index(string(p[at:]), words)
			if i < 0 {
				break
			}
			if at += i; p.hasAt(at, cue) {
				return words
			}
		}
	}
	return ""
}

// StartsWith reports whether the phrase opens with one of the cues.
func (p Phrase) StartsWith(cues Cues) bool {
	return p != "" && slices.ContainsFunc(cues, func(cue string) bool { return p.hasAt(1, cue) })
}

func (p Phrase) hasAt(at int, cue string) bool {
	words, isPrefix := strings.CutSuffix(cue, "*")
	rest, found := strings.CutPrefix(string(p[at:]), words)
	if !found {
		return false
	}
	first, _ := utf8.DecodeRuneInString(words)
	return hasNoWordEdges(first) || p[at-1] == ' ' && (isPrefix || strings.HasPrefix(rest, " "))
}

// WordList is a set of words, with any white space between them.
type WordList string

// Has reports whether word is in the list, in the same case.
func (l WordList) Has(word string) bool {
	for at := 0; word != "" && !strings.Contains(word, " "); at++ {
		i := strings.Index(string(l[at:]), word)
		if i < 0 {
			break
		}
		at += i
		if end := at + len(word); (at == 0 || l[at-1] <= ' ') && (end == len(l) || l[end] <= ' ') {
			return true
		}
	}
	return false
}
