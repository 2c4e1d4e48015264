package agent

import (
	"strings"

	"github.com/winnow/winnow/internal/texts"
)

// These functions recognise a trimmed line of a program's output by its wording, in as many languages and tools as a few words can cover.

// NamesError reports whether a line of a program's output states an error.
func NamesError(line string) bool {
	return texts.ContainsAny(strings.ToLower(line), "error:", "panic:", "fatal:", "exception:")
}

// MentionsFailure is NamesError for any word of failure, such as "cannot" or "denied", but in a path or a count of 0.
func MentionsFailure(body string) bool {
	if isPassed(body) {
		return false
	}
	if texts.HasAnyPrefix(body, "E   ", "✗", "✘", "✕", "×", "❌", "not ok", "npm ERR!") {
		return true
	}
	return anyWord(body, func(word []byte, start, end int) bool {
		before, after := body[:start], body[end:]
		isZeroCount := strings.HasSuffix(before, " 0 ") || before == "0 " || strings.HasPrefix(after, "=0") || strings.HasPrefix(after, ": 0")
		if isZeroCount || strings.HasSuffix(before, "/") || strings.HasPrefix(after, "/") {
			return false
		}
		switch string(word) {
		case "error", "errors", "fail", "failed", "failure", "failures", "failing", "fatal", "panic", "panicked", "exception", "traceback", "critical",
			"denied", "refused", "undefined", "unexpected", "cannot", "segmentation", "killed", "oomkilled", "aborted", "unauthorized", "deadlock":
			return true
		case "timed", "not", "no":
			return texts.HasAnyPrefix(after, " out", " found", " such ")
		}
		name := body[start:end]
		return (strings.HasSuffix(name, "Error") || strings.HasSuffix(name, "Exception")) && (after == "" || after[0] == ':')
	})
}

// IsPassing reports whether a line only says that one test started or passed.
func IsPassing(body string) bool {
	return texts.HasAnyPrefix(body, "--- PASS", "=== RUN", "=== PAUSE", "=== CONT", "=== NAME", "✓ ", "✔ ") ||
		strings.HasSuffix(body, "... ok") || strings.HasSuffix(body, "%]") && strings.Contains(body, " PASSED") || strings.HasSuffix(body, " PASSED")
}

// isPassed also knows the lines for a whole package or file of tests.
func isPassed(body string) bool {
	return IsPassing(body) || texts.HasAnyPrefix(body, "ok ", "PASS", "? ")
}

// IsStatus reports whether a line near the end of an output sums it up.
func IsStatus(line string) bool {
	return anyWord(line, func(word []byte, start, _ int) bool {
		switch string(word) {
		case "passed", "failed", "passing", "failing", "exit", "exited", "succeeded", "success",
			"successful", "successfully", "finished", "completed", "returncode":
			return true
		case "ok", "pass", "fail", "done", "tests", "ran", "found", "total", "build", "summary":
			return strings.Trim(line[:start], " =-*✓") == ""
		}
		return false
	})
}

// anyWord reports whether a word near the start of a line matches. Words are given in lower case.
func anyWord(line string, matches func(word []byte, start, end int) bool) bool {
	const mostRead = 240
	var lowered [16]byte
	line = line[:min(len(line), mostRead)]
	for word := texts.NextWord(line, 0); word.Start < len(line); word = texts.NextWord(line, word.End) {
		tail := line[max(word.Start, word.End-len(lowered)):word.End]
		for i := range len(tail) {
			lowered[i] = tail[i] | 0x20
		}
		if matches(lowered[:len(tail)], word.Start, word.End) {
			return true
		}
	}
	return false
}
