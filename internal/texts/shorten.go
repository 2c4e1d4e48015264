package texts

import (
	"strings"
	"unicode/utf8"
)

// Head returns at most the first n bytes of text, cut between characters.
func Head(text string, n int) string {
	if len(text) <= n {
		return text
	}
	for n > 0 && !utf8.RuneStart(text[n]) {
		n--
	}
	return text[:max(n, 0)]
}

// Tail returns at most the last n bytes of text, cut between characters.
func Tail(text string, n int) string {
	start := max(0, len(text)-max(n, 0))
	for start < len(text) && !utf8.RuneStart(text[start]) {
		start++
	}
	return text[start:]
}

// SingleSpaced puts one space in place of each run of white space, and none at either end.
func SingleSpaced(text string) string {
	afterSpace := true
	for i := range len(text) {
		if c := text[i]; c < ' ' || c >= utf8.RuneSelf || c == ' ' && afterSpace {
			return strings.Join(strings.Fields(text), " ")
		}
		afterSpace = text[i] == ' '
	}
	return strings.TrimSuffix(text, " ")
}

// wordSlack is how far a cut moves to fall between words, so that it leaves no half of a value.
const wordSlack = 60

// Clip returns text on one line, cut after about n bytes with an ellipsis.
func Clip(text string, n int) string {
	const spaceAllowance = 8
	line := SingleSpaced(Head(text, spaceAllowance*n))
	if len(line) <= n && len(text) <= spaceAllowance*n {
		return strings.Clone(line)
	}
	return wholeWords(Head(line, n)) + "…"
}

// Opening returns about the first n bytes of a line, and an ellipsis for any rest. It ends with a sentence if one ends in the second half.
func Opening(line string, n int) string {
	if len(line) <= n+len(" …") {
		return line
	}
	end := 0
	for next := sentenceEnd(line); next <= n; next += sentenceEnd(line[next:]) {
		end = next
	}
	if end < n/2 {
		return wholeWords(Head(line, n)) + " …"
	}
	return line[:end] + " …"
}

func wholeWords(head string) string {
	if i := strings.LastIndexAny(head, " \n"); i > 0 && len(head)-i < wordSlack {
		return head[:i]
	}
	return head
}

// Gap stands where Shorten took text out.
const Gap = "\n[… shortened by winnow …]\n"

// Shorten keeps about n bytes from the two ends of text, where a request around a paste stands.
func Shorten(text string, n int) string {
	if len(text) <= n+len(Gap) {
		return text
	}
	head, tail := wholeWords(Head(text, n*2/3)), Tail(text, n/3)
	if i := strings.IndexAny(tail, " \n"); i >= 0 && i < wordSlack {
		tail = tail[i+1:]
	}
	return head + Gap + tail
}
