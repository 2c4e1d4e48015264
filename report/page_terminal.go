package report

import (
	"strings"

	"github.com/winnow/winnow/internal/display"
)

// terminalPage is a page of at most screenWidth columns.
type terminalPage struct {
	strings.Builder
	color bool
}

func (p *terminalPage) line(text string) { p.WriteString(text + "\n") }

func (p *terminalPage) wrapped(indent, text string, s style) {
	for _, line := range wrap(text, screenWidth-len(indent)) {
		p.line(indent + s.paint(line, p.color))
	}
}

func (p *terminalPage) title(name string, facts ...string) {
	name, rest := clipStart(safeLine(name), screenWidth), strings.Join(facts, " · ")
	if whole := " · " + safeLine(rest); widthOf(name+whole) <= screenWidth {
		p.line(bold.paint(name, p.color) + whole)
		return
	}
	p.line(bold.paint(name, p.color))
	p.wrapped("", rest, plain)
}

func (p *terminalPage) paragraph(sentences ...string) {
	p.line("")
	for _, sentence := range sentences {
		p.wrapped("", sentence, plain)
	}
}

func (p *terminalPage) note(text string) { p.wrapped(gutter, text, faint) }

func (p *terminalPage) tables(tables ...*table) {
	var joined []string
	used := 0
	for _, t := range tables {
		lines, width := t.lines(screenWidth-used, p.color), 0
		for i, line := range lines {
			if i == len(joined) {
				joined = append(joined, "")
			}
			joined[i] += strings.Repeat(" ", used-paintedWidth(joined[i])) + line
			width = max(width, paintedWidth(line))
		}
		used += width + len(gutter)
	}
	if len(joined) > 0 {
		p.line("\n" + strings.Join(joined, "\n"))
	}
}

// paintedWidth is widthOf for text that may have been painted.
func paintedWidth(text string) int {
	parts := strings.Split(text, "\x1b[")
	for i := 1; i < len(parts); i++ {
		_, parts[i], _ = strings.Cut(parts[i], "m")
	}
	return widthOf(strings.Join(parts, ""))
}

func (p *terminalPage) item(name, facts, text, fix string) {
	const label = gutter + "fix: "
	p.line("\n" + yellow.paint(name, p.color) + faint.paint(clipEnd(" · "+safeLine(facts), screenWidth-len(name)), p.color))
	p.wrapped(gutter, text, plain)
	if display.IsCommand(fix) {
		p.labelled(label, fix)
		return
	}
	p.line(label + strings.Join(wrap(fix, screenWidth-len(label)), "\n"+strings.Repeat(" ", len(label))))
}

func (p *terminalPage) command(text string) { p.labelled(gutter, text) }

// labelled sets a command after a label.
func (p *terminalPage) labelled(label, command string) {
	for _, line := range breakCommand(clipEnd(safeLine(command), longestText), screenWidth-len(label)) {
		p.line(label + cyan.paint(line, p.color))
		label = ""
	}
}

// code leaves long lines whole, since a break could fall within a string.
func (p *terminalPage) code(text string) {
	for line := range strings.SplitSeq(text, "\n") {
		p.line(gutter + cyan.paint(clipEnd(safeLine(line), longestText), p.color))
	}
}

// breakCommand breaks a command into lines that a shell joins again. They must not be indented.
func breakCommand(command string, width int) (lines []string) {
	for widthOf(command) > width {
		line, _ := cutAt(command, width-len(`'\`))
		if end := strings.LastIndexAny(line, ", "); end > 1 {
			line = line[:end+1]
		} else if end := strings.LastIndexByte(line, '/'); end > 1 {
			line = line[:end+1]
		}
		quoted, escaping := quotingAtEnd(line)
		if escaping {
			line = line[:len(line)-1]
		}
		if command = command[len(line):]; quoted { // a backslash continues a line only outside quotes
			line, command = line+"'", "'"+command
		}
		lines, command = append(lines, line+`\`), safeLine(command)
	}
	return append(lines, command)
}

// quotingAtEnd says whether the start of a command ends within single quotes, or between a backslash and what that escapes.
func quotingAtEnd(line string) (quoted, escaping bool) {
	for i := range len(line) {
		switch {
		case escaping:
			escaping = false
		case line[i] == '\'':
			quoted = !quoted
		case line[i] == '\\' && !quoted:
			escaping = true
		}
	}
	return quoted, escaping
}
