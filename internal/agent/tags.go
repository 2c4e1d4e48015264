package agent

import "strings"

// tagContent returns the trimmed text inside the first element with a tag, or "".
func tagContent(text, tag string) string {
	_, text, _ = strings.Cut(text, "<"+tag+">")
	text, _, _ = strings.Cut(text, "</"+tag+">")
	return strings.TrimSpace(text)
}

// spanEnd returns where the stretch ends that text opens with, or 0 if it is not closed.
// A further closer before the next opener shows that the first was only quoted.
func spanEnd(text, opener, closer string) int {
	end := strings.Index(text, closer)
	if end < 0 {
		return 0
	}
	beforeNext, _, _ := strings.Cut(text[end:], opener)
	return end + strings.LastIndex(beforeNext, closer) + len(closer)
}

// withoutSpans removes every stretch from opener to closer.
func withoutSpans(text, opener, closer string) string {
	var kept strings.Builder
	for {
		start, size := strings.Index(text, opener), 0
		if start >= 0 {
			size = spanEnd(text[start:], opener, closer)
		}
		if size == 0 && kept.Len() == 0 {
			return text
		}
		if size == 0 {
			return kept.String() + text
		}
		kept.WriteString(text[:start])
		text = text[start+size:]
	}
}
