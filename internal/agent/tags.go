package agent

import (
	"strings"
)

// tagContent returns the trimmed text inside the first element with a tag, or "".
func tagContent(text, tag string) string {
	_, text, _ = strings.Cut(text, "<"+tag+">")
	text, _, _ = strings.Cut(text, "</"+tag+">")
	return strings.TrimSpace(text)
}

// withoutSpans removes every stretch from opener to closer.
func withoutSpans(text, opener, closer string) string {
	var kept strings.Builder
	for {
		before, rest, _ := strings.Cut(text, opener)
		_, after, closed := strings.Cut(rest, closer)
		if !closed && kept.Len() == 0 {
			return text
		}
		if !closed {
			return kept.String() + text
		}
		kept.WriteString(before)
		text = after
	}
}
