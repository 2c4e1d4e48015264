package ledger

import (
	"strings"

	"github.com/winnow/winnow/internal/texts"
)

// How much of the agent's prose is given at first, and where there is room, in bytes.
const (
	remarkLead, remarkFuller = 200, 600
	replyLead, replyFuller   = 320, 2000
	longestQuestion          = 240
)

// findings mark a remark that says what the agent learned or decided, and not only what it does next.
var findings = texts.Cues{
	"because", "cause*", "instead", "rather than", "found", "turns out", "the issue", "the problem", "the bug", "the fix", "the reason", "decid*",
	"confirm*", "revert*", "wrong", "fail*", "doesn't", "does not", "didn't", "did not", "won't", "can't", "cannot", "isn't", "is not", "already", "actually",
}

// setProse gives an event the opening of some prose for its subject, in two lengths.
func (e *event) setProse(text string) {
	lead, fuller := remarkLead, remarkFuller
	if e.Verb != Said {
		lead, fuller = replyLead, replyFuller
	}
	e.Subject, e.after = opening(text, lead)
	if e.after != "" {
		e.fuller, e.afterFuller = opening(text, fuller)
	}
}

// opening returns the first sentences of a text, in about n bytes, and the rest. A closing
// question comes along, since the user's next message may make no sense without it.
func opening(text string, n int) (line, rest string) {
	if len(text) <= n+n/4 {
		return strings.Join(strings.Fields(text), " "), ""
	}
	head := texts.Head(text, n)
	cut := max(strings.LastIndex(head, ". ")+1, strings.LastIndexByte(head, '\n'))
	if cut < n/3 {
		cut = strings.LastIndexByte(head, ' ')
	}
	if cut < n/3 {
		cut = len(head)
	}
	line, rest = text[:cut]+" …", text[cut:]
	if texts.EndsWithQuestion(rest) {
		ending := texts.Tail(rest, longestQuestion)
		asks := strings.LastIndexAny(ending, "?？")
		ending = ending[max(strings.LastIndex(ending[:asks], ". "), strings.LastIndexByte(ending[:asks], '\n'))+1:]
		line, rest = line+" "+ending, rest[:len(rest)-len(ending)]
	}
	return strings.Join(strings.Fields(line), " "), rest
}

// isFinding reports whether a remark says more than what comes next. In any language, a long one usually does.
func isFinding(remark string) bool {
	return len(remark) > remarkLead*3/4 || texts.PhraseOf(remark).Contains(findings)
}
