package retention

import (
	"strings"

	"github.com/winnow/winnow/internal/texts"
)

// pair is a needed value with the word before or after it, or with neither.
type pair struct{ before, value, after string }

// KeptIn returns the needed values that survive in their place: beside a word
// that they stood beside in the originals, unless they had a line to themselves.
// A bare list of values would be no use to the agent, and this keeps it from scoring.
func (c Cut) KeptIn(originals, shortened []string) map[string]bool {
	places := map[pair]bool{}
	for _, text := range originals {
		for line := range strings.Lines(text) {
			words := wordsOf(withoutLineNumber(line))
			if len(words) == 1 && c.Needed[words[0]] {
				places[pair{value: words[0]}] = true
			}
			for _, p := range c.pairsIn(words) {
				places[p] = true
			}
		}
	}
	kept := map[string]bool{}
	for _, text := range shortened {
		for _, p := range c.pairsIn(wordsOf(text)) {
			if places[p] || places[pair{value: p.value}] {
				kept[p.value] = true
			}
		}
		if text = strings.TrimSpace(text); places[pair{value: text}] {
			kept[text] = true
		}
	}
	return kept
}

func (c Cut) pairsIn(words []string) (pairs []pair) {
	for i, word := range words {
		if !c.Needed[word] {
			continue
		}
		if i > 0 {
			pairs = append(pairs, pair{before: words[i-1], value: word})
		}
		if i+1 < len(words) {
			pairs = append(pairs, pair{value: word, after: words[i+1]})
		}
	}
	return pairs
}

func wordsOf(text string) (words []string) {
	for word := texts.NextWord(text, 0); word.Start < len(text); word = texts.NextWord(text, word.End) {
		if isEscape := word.End-word.Start == 1 && word.Start > 0 && text[word.Start-1] == '\\'; !isEscape {
			words = append(words, text[word.Start:word.End])
		}
	}
	return words
}

func withoutLineNumber(line string) string {
	number := strings.TrimLeft(line, " ")
	rest := strings.TrimLeft(number, "0123456789")
	if len(rest) < len(number) && strings.IndexAny(rest, "→\t:") == 0 {
		return rest
	}
	return line
}
