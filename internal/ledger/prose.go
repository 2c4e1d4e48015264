package ledger

import (
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/texts"
)

// How much of the agent's prose is given at first, and where there is room, in bytes.
const (
	remarkLead, remarkFuller = 200, 600
	replyLead, replyFuller   = 320, 2000
	planFuller               = 8000
	longestQuestion          = 240
)

var (
	// announcements open a sentence that only says what comes next, which the next entry says too.
	announcements = texts.Cues{
		"let me", "let's", "now let*", "now i", "now i'*", "i'll", "i will", "i'm", "i am", "next", "first", "then", "now update", "now add", "now run", "now the",
	}
	// reasons mark a sentence that gives a decision, however it opens.
	reasons = texts.Cues{"because", "since", "instead", "rather than", "revert*", "decid*"}
	// findings mark a remark that says what the agent learned.
	findings = texts.Cues{
		"cause*", "found", "turns out", "the issue", "the problem", "the bug", "the fix", "the reason", "confirm*", "wrong", "fail*", "pass*",
		"doesn't", "does not", "didn't", "did not", "won't", "can't", "cannot", "isn't", "is not", "already", "actually",
	}
)

// withoutAnnouncements returns what a remark between calls says beyond what comes next, or "" if that is next to nothing.
func withoutAnnouncements(remark string) string {
	const shortest = 16 // bytes
	var kept strings.Builder
	for line := range strings.Lines(remark) {
		for sentence := range texts.Sentences(strings.TrimSpace(line)) {
			if phrase := texts.PhraseOf(sentence); !phrase.StartsWith(announcements) || phrase.Contains(reasons) {
				kept.WriteString(sentence + " ")
			}
		}
		kept.WriteByte('\n')
	}
	if text := strings.TrimSpace(kept.String()); len(text) >= shortest {
		return text
	}
	return ""
}

// setProse gives an event the opening of some prose for its subject, in two lengths.
func (e *event) setProse(text string) {
	lead, fuller := remarkLead, remarkFuller
	switch e.Verb {
	case Replied:
		lead, fuller = replyLead, replyFuller
	case Planned:
		lead, fuller = replyLead, planFuller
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
		return texts.SingleSpaced(text), ""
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
		asks := strings.LastIndexAny(ending, texts.QuestionMarks)
		ending = ending[max(strings.LastIndex(ending[:asks], ". "), strings.LastIndexByte(ending[:asks], '\n'))+1:]
		line, rest = line+" "+ending, rest[:len(rest)-len(ending)]
	}
	return texts.SingleSpaced(line), rest
}

// isFinding reports whether a remark says what was learned or decided. In any language, a long one usually does.
func isFinding(remark string) bool {
	phrase := texts.PhraseOf(remark)
	return len(remark) > remarkLead*3/4 || phrase.Contains(findings) || phrase.Contains(reasons)
}

// gistOf returns the opening of what a result says in sentences, as an issue, a page or a report does. A report's own summary comes first.
func gistOf(result string) string {
	const longest, leastWords = 700, 5
	if json, err := jsonspan.ParseString(result); err == nil {
		result = agent.ArgumentText(json)
	}
	var sentences []string
	size, summarized := 0, false
	for line := range texts.Lines(result) {
		if !summarized && strings.HasPrefix(line, "#") && texts.PhraseOf(line).StartsWith(texts.Cues{"summary", "conclusion*", "root cause"}) {
			sentences, size, summarized = nil, 0, true
		}
		if words := strings.Count(line, " ") + 1; size < longest && words >= leastWords && !strings.HasPrefix(line, "|") && !strings.HasPrefix(line, "#") {
			sentences, size = append(sentences, texts.Head(line, 2*longest)), size+len(line)
		}
	}
	return texts.Clip(strings.Join(sentences, " "), longest)
}

// endingOf returns a short output whole. Of a longer one it returns the line that names a commit or a pull request, or else the last.
func endingOf(output string) string {
	if len(output) > longestEnding {
		ending := output[strings.LastIndexByte(output, '\n')+1:]
		for line := range strings.Lines(texts.Shorten(output, 20*longestEnding)) {
			if namesPublished(line) {
				ending = line
			}
		}
		output = ending
	}
	return texts.Clip(strings.ReplaceAll(strings.TrimSpace(output), "\n", " ⏎ "), longestEnding)
}

// namesPublished recognises git's "[branch 9f3c2ab] subject", and the address of a pull request.
func namesPublished(line string) bool {
	_, _, isCommit := agent.CommitIn(line)
	return isCommit || strings.HasPrefix(line, "https://") && agent.LinksPullRequest(line)
}
