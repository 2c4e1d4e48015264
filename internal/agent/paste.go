package agent

import (
	"iter"
	"strings"
	"unicode"

	"github.com/winnow/winnow/internal/texts"
)

// shortestPaste is the size, in bytes, below which code or output counts as part of the user's sentence.
const shortestPaste = 400

// Passage is a stretch of a user's text.
type Passage struct {
	Text   string
	Pasted bool // code, data or a program's output
}

// SplitPastes divides a user's text into their own sentences and what they
// pasted. The passages alternate and join to give text.
// Pasted prose cannot be told from typed prose, so it counts as the user's own.
func SplitPastes(text string) []Passage {
	var passages []Passage
	done, start, end := 0, -1, 0 // text[:done] is in passages, and text[start:end] is the paste so far
	closePaste := func() {
		if start >= 0 && end-start >= shortestPaste {
			if start > done {
				passages = append(passages, Passage{Text: text[done:start]})
			}
			passages, done = append(passages, Passage{Text: text[start:end], Pasted: true}), end
		}
		start = -1
	}
	at, fenced, afterBlank := 0, false, true
	for line := range linesAndData(text) {
		trimmed := strings.TrimSpace(line)
		isFence := strings.HasPrefix(trimmed, "```") && strings.Count(trimmed, "```") == 1
		switch {
		case trimmed == "":
		case fenced || isFence || !isSentence(trimmed) && !isTypedItem(trimmed):
			if start < 0 {
				start = at
			}
			end = at + len(line)
		case interruptsPaste(line, afterBlank):
			closePaste()
		}
		if isFence {
			fenced = !fenced && strings.Contains(text[at+len(line):], "```")
		}
		at, afterBlank = at+len(line), trimmed == ""
	}
	closePaste()
	if done < len(text) {
		passages = append(passages, Passage{Text: text[done:]})
	}
	return passages
}

// linesAndData yields the lines of a text. Long JSON in the middle of a sentence comes as a line of its own.
func linesAndData(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.Lines(text) {
			parts := []string{line}
			if start := strings.Index(line, `{"`); start > 0 {
				start = len(strings.TrimRight(line[:start], "["))
				if end := strings.LastIndexAny(line, "}]") + 1; end-start >= shortestPaste && isSentence(strings.TrimSpace(line[:start])) {
					parts = []string{line[:start], line[start:end], line[end:]}
				}
			}
			for _, part := range parts {
				if !yield(part) {
					return
				}
			}
		}
	}
}

// isTypedItem reports whether a line is an item of a Markdown list that quotes code. Programs print none, however few words it has.
func isTypedItem(line string) bool {
	return texts.WithoutBullet(line) != line && strings.Count(line, "`") >= 2
}

// interruptsPaste tells the user's next sentence from a line of output or a comment that happens to read like one.
func interruptsPaste(line string, afterBlank bool) bool {
	if strings.HasPrefix(line, "\t") || strings.HasPrefix(line, "    ") {
		return false
	}
	line = strings.TrimSpace(line)
	isItem := texts.WithoutBullet(line) != line
	return afterBlank || isItem || strings.Count(line, " ") >= 3 || strings.HasSuffix(line, "?") || line[0] >= unicode.MaxASCII
}

// isSentence reports whether a trimmed line is mostly plain words.
func isSentence(line string) bool {
	const enough = 400 // bytes to judge a line by
	if strings.HasSuffix(line, "{") || strings.HasSuffix(line, ";") {
		return false
	}
	line = texts.WithoutBullet(texts.Head(line, enough))
	first, _, _ := strings.Cut(line, " ")
	if strings.ContainsAny(first, "{}<=$❯│|\t") || strings.HasPrefix(first, "//") || strings.HasSuffix(first, `":`) || isLogLevel(first) ||
		strings.Count(first, ":") > 1 || strings.HasPrefix(first, "[") && !strings.Contains(line, "](") || strings.Contains(line, "    ") {
		return false
	}
	words, plain := 0, 0
	for word := range strings.FieldsSeq(line) {
		words++
		if isPlainWord(word) {
			plain++
		}
	}
	return plain*2 > words || plain >= 8 && !texts.HasDigit(first)
}

func isLogLevel(word string) bool {
	switch strings.TrimSuffix(word, ":") {
	case "ERROR", "WARN", "WARNING", "INFO", "DEBUG", "TRACE", "FATAL", "FAIL", "PASS", "FAILED", "npm":
		return true
	case "error", "Error", "warning", "fatal", "hint", "remote", "panic":
		return strings.HasSuffix(word, ":")
	}
	return false
}

// isPlainWord accepts letters with a sentence's punctuation, and a run of a script that is written without spaces.
func isPlainWord(word string) bool {
	letters, others, unspaced := 0, 0, 0
	for _, r := range strings.Trim(word, `.,:!?()"'*`) {
		switch {
		case r >= 0x0E00 && unicode.IsLetter(r):
			unspaced++
		case unicode.IsLetter(r) || unicode.IsMark(r):
			letters++
		case r != '\'' && r != '’' && r != '-':
			others++
		}
	}
	return letters > 0 && others == 0 || unspaced > others
}
