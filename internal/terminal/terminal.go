// Package terminal takes out of a program's output what was meant for a screen, and loses nothing that it says.
package terminal

import (
	"fmt"
	"strings"

	"github.com/winnow/winnow/internal/jsonspan"
)

// Clean is Plain, with each run of equal lines as one line and its count. JSON stays
// JSON: only its strings that hold escape codes change. Cleaning again changes nothing.
func Clean(text string) string {
	text = Plain(text)
	data, err := jsonspan.ParseString(text)
	if err != nil {
		return foldRuns(text)
	}
	if !strings.Contains(text, `\u001`) {
		return text
	}
	var cleaned strings.Builder
	copied := int64(0)
	eachString(data, func(v jsonspan.Value) {
		if output := v.Str(); strings.Contains(output, escape) {
			cleaned.WriteString(text[copied:v.Span().Start] + jsonspan.Quote(Clean(output)))
			copied = v.Span().End
		}
	})
	return cleaned.String() + text[copied:]
}

func eachString(v jsonspan.Value, visit func(jsonspan.Value)) {
	if v.IsString() {
		visit(v)
	}
	for item := range v.Items() {
		eachString(item, visit)
	}
	for _, member := range v.Members() {
		eachString(member, visit)
	}
}

// foldRuns leaves blank lines, and runs too short to gain from a count.
func foldRuns(text string) string {
	const shortestRun, countOpens, countCloses = 3, " [repeated ", " times]"
	var folded strings.Builder
	copied := 0
	for start := 0; start < len(text); {
		line, end := nextLine(text, start)
		times := 1
		for next, after := nextLine(text, end); next == line && after > end; next, after = nextLine(text, end) {
			times, end = times+1, after
		}
		if times >= shortestRun && strings.TrimSpace(line) != "" && !strings.HasSuffix(line, countCloses) {
			last := start + len(strings.TrimRight(text[start:end], "\r\n"))
			if short := fmt.Sprint(line, countOpens, times, countCloses); len(short) < last-start {
				folded.WriteString(text[copied:start] + short)
				copied = last
			}
		}
		start = end
	}
	if copied == 0 {
		return text
	}
	return folded.String() + text[copied:]
}

// nextLine returns the line at an offset without its ending, and where the one after it starts.
func nextLine(text string, start int) (line string, end int) {
	line, rest, _ := strings.Cut(text[start:], "\n")
	return strings.TrimSuffix(line, "\r"), len(text) - len(rest)
}
