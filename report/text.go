package report

import (
	"strings"

	"github.com/clipperhouse/displaywidth"

	"github.com/winnow/winnow/internal/display"
)

const (
	// screenWidth is the most columns that a report for people takes.
	screenWidth = 100
	// longestText is the most columns of one text that are broken into lines, whatever a transcript calls its model or tools.
	longestText = 100 * screenWidth
)

// style is the parameter of a terminal's escape for a colour or weight.
type style string

const (
	plain  style = ""
	bold   style = "1"
	faint  style = "2"
	yellow style = "33"
	cyan   style = "36"
)

func (s style) paint(text string, color bool) string {
	if !color || s == plain || text == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

// safeLine makes text safe as any part of a line on a terminal or in a CI log,
// where :: at the start would be a command too.
func safeLine(text string) string {
	text = display.LogLine(text)
	if rest, found := strings.CutPrefix(strings.TrimLeft(text, " "), "::"); found {
		return ": :" + rest
	}
	return text
}

// widthOf is how many columns text takes. Terminals differ on whether they join
// the parts of an emoji, so the parts are counted.
func widthOf(text string) (width int) {
	for _, r := range text {
		width += displaywidth.Rune(r)
	}
	return width
}

// cutAt splits text after the most characters that fit in width columns.
func cutAt(text string, width int) (head, rest string) {
	for i, r := range text {
		if width -= displaywidth.Rune(r); width < 0 {
			return text[:i], text[i:]
		}
	}
	return text, ""
}

// clipEnd fits text in width columns by dropping its end.
func clipEnd(text string, width int) string {
	if widthOf(text) <= width {
		return text
	}
	head, _ := cutAt(text, width-1)
	return head + "…"
}

// clipStart fits text in width columns by dropping its start, which in a path tells least.
func clipStart(text string, width int) string {
	excess := widthOf(text) - width
	if excess <= 0 {
		return text
	}
	_, rest := cutAt(text, excess+1)
	if widthOf(rest) >= width { // the cut fell inside a wide character
		_, rest = cutAt(text, excess+2)
	}
	return "…" + rest
}

// wrap breaks text into safe lines of at most width columns.
func wrap(text string, width int) (lines []string) {
	for text = clipEnd(safeLine(text), longestText); text != ""; text = safeLine(strings.TrimLeft(text, " ")) {
		line, rest := cutAt(text, width)
		if space := strings.LastIndexByte(line, ' '); rest != "" && rest[0] != ' ' && space > 0 {
			line = line[:space]
		}
		lines, text = append(lines, line), text[len(line):]
	}
	return lines
}
