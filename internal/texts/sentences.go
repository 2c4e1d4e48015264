package texts

import (
	"iter"
	"strings"
	"unicode/utf8"
)

// Lines iterates over the trimmed lines that are outside code fences.
func Lines(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		fenced := false
		for line := range strings.Lines(text) {
			if line = strings.TrimSpace(line); strings.HasPrefix(line, "```") {
				fenced = fenced != (strings.Count(line, "```") == 1)
			} else if !fenced && !yield(line) {
				return
			}
		}
	}
}

// Sentences iterates over the sentences of one line, without its bullet or heading mark.
func Sentences(line string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := WithoutBullet(line); rest != ""; {
			end := sentenceEnd(rest)
			if !yield(rest[:end]) {
				return
			}
			rest = strings.TrimSpace(rest[end:])
		}
	}
}

// AllSentences iterates over the sentences of a text, leaving out code, tables and quotations.
func AllSentences(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range Lines(text) {
			if strings.HasPrefix(line, "|") || strings.HasPrefix(line, ">") {
				continue
			}
			for sentence := range Sentences(line) {
				if !yield(sentence) {
					return
				}
			}
		}
	}
}

// WithoutBullet returns a line without the mark of a list item or a heading.
func WithoutBullet(line string) string {
	mark, rest, _ := strings.Cut(line, " ")
	number := strings.TrimRight(mark, ".)")
	if strings.Trim(mark, "-*#•") == "" || number != mark && len(number) < 3 && strings.Trim(number, Digits) == "" {
		return strings.TrimSpace(rest)
	}
	return line
}

func sentenceEnd(text string) int {
	for i, r := range text {
		switch r {
		case '。', '！', '？':
			return i + utf8.RuneLen(r)
		case '.', '!', '?':
			if strings.HasPrefix(text[i+1:], " ") && (r != '.' || !endsInAbbreviation(text[:i])) {
				return i + 1
			}
		}
	}
	return len(text)
}

func endsInAbbreviation(text string) bool {
	word := text[strings.LastIndexAny(text, " (")+1:]
	switch word {
	case "e.g", "i.e", "vs", "Mr", "Mrs", "Ms", "Dr", "No", "Nr", "Rs", "approx", "Jan", "Feb", "Aug", "Sept", "Oct", "Nov", "Dec":
		return true
	}
	return len(word) <= 2 && word != "" && strings.Trim(word, Digits) == "" && strings.HasSuffix(text, "m "+word) // am 14. Juni
}

// QuestionMarks are the usual one and that of Chinese and Japanese.
const QuestionMarks = "?？"

// IsQuestion reports whether a sentence ends in a question mark.
func IsQuestion(sentence string) bool { return strings.TrimRight(sentence, QuestionMarks) != sentence }

// HasQuestion reports whether a text has a question mark anywhere.
func HasQuestion(text string) bool { return strings.ContainsAny(text, QuestionMarks) }

// EndsWithQuestion reports whether there is a question among the last words of a text.
func EndsWithQuestion(text string) bool {
	const ending = 200 // bytes
	return HasQuestion(Tail(text, ending))
}

// Questions iterates over the questions among the last sentences of a text.
func Questions(text string) iter.Seq[string] {
	const ending = 1000 // bytes
	return func(yield func(string) bool) {
		for sentence := range AllSentences(Tail(text, ending)) {
			if IsQuestion(sentence) && !yield(sentence) {
				return
			}
		}
	}
}
