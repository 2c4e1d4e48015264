package handoff

import (
	"strings"

	"github.com/winnow/winnow/internal/texts"
)

// withOneLiners turns a fenced block of one line, which is often the answer itself, into inline code.
func withOneLiners(text string) string {
	parts := strings.Split(text, "```")
	for i := 1; i < len(parts); i += 2 {
		if _, code, _ := strings.Cut(strings.TrimSpace("."+parts[i]), "\n"); code != "" && !strings.Contains(code, "\n") {
			parts[i] = "`" + strings.TrimSpace(code) + "`"
		} else {
			parts[i] = "```" + parts[i] + "```"
		}
	}
	return strings.Join(parts, "")
}

// fromFirstHeading drops the few sentences with which a subagent works up to its report.
func fromFirstHeading(report string) string {
	if i := strings.Index(texts.Head(report, longestAsked), "\n#"); i >= 0 && texts.PhraseOf(report[:i]).Contains(texts.Cues{"i have", "let me", "now i"}) {
		return report[i:]
	}
	return report
}

// withTablesAsText turns the rows of Markdown tables into lines that gist keeps. A review's findings often stand in one.
func withTablesAsText(text string) string {
	var plain strings.Builder
	for line := range strings.Lines(texts.Shorten(text, mostScanned)) {
		if row := strings.TrimSpace(line); strings.HasPrefix(row, "|") && strings.Trim(row, "|-: ") != "" {
			line = strings.Trim(row, "| ") + ";\n"
		}
		plain.WriteString(line)
	}
	return plain.String()
}

// withoutLocalLinks leaves only the text of Markdown's links to files.
func withoutLocalLinks(text string) string {
	parts := strings.Split(text, "](")
	for i := 1; i < len(parts); i++ {
		if target, rest, closed := strings.Cut(parts[i], ")"); closed && !strings.Contains(target, "://") && strings.ContainsAny(target, "/:") &&
			!strings.Contains(target, " ") {
			parts[i] = "]" + rest
		} else {
			parts[i] = "](" + parts[i]
		}
	}
	return strings.Join(parts, "")
}

// gist puts text on one line of about n bytes, without its code, tables and markup.
func gist(text string, n int) string {
	var lines []string
	for line := range texts.Lines(withOneLiners(texts.Shorten(text, mostScanned))) {
		if strings.Trim(line, "-: ") != "" && line[0] != '|' {
			lines = append(lines, strings.TrimLeft(line, "# "))
		}
	}
	line := strings.Join(lines, " ")
	if line == "" {
		line = text
	}
	if cheer, rest, _ := strings.Cut(line, "! "); rest != "" && !strings.Contains(cheer, " ") {
		line = rest
	}
	return keepEnds(texts.Clip(withoutLocalLinks(strings.ReplaceAll(line, "**", "")), 2*mostScanned), n)
}

// keepOpening keeps a line's opening. It leaves alone what it has cut before.
func keepOpening(line string, n int) string {
	if len(line) <= n+len(ellipsis) {
		return line
	}
	return texts.Clip(line, n)
}

const ellipsis = " … "

// keepEnds keeps a line's opening, where a report gives its result, and if there is room its end, where it asks or proposes.
func keepEnds(line string, n int) string {
	const roomForEnd = 450
	if n < roomForEnd || len(line) <= n+len(ellipsis) {
		return keepOpening(line, n)
	}
	return strings.Replace(texts.Shorten(line, n), texts.Gap, ellipsis, 1)
}

// Opening returns about the first n bytes of a text on one line, to the end of a sentence if one is near.
func Opening(text string, n int) string {
	line := gist(text, mostScanned)
	if end := strings.LastIndex(texts.Head(line, n), ". "); len(line) > n && end > 2*n/3 {
		return line[:end+1]
	}
	return texts.Clip(line, n)
}
