package report

import (
	"strings"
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
	for _, t := range tables {
		if len(t.rows) > 0 {
			p.line("\n" + strings.Join(t.lines(screenWidth, p.color), "\n"))
		}
	}
}

func (p *terminalPage) item(name, facts, text string) {
	p.line(yellow.paint(name, p.color) + faint.paint(clipEnd(" · "+safeLine(facts), screenWidth-len(name)), p.color))
	p.wrapped(gutter, text, plain)
}

func (p *terminalPage) command(text string) {
	indent := gutter
	for _, line := range breakCommand(clipEnd(safeLine(text), longestText), screenWidth-len(gutter)) {
		p.line(indent + cyan.paint(line, p.color))
		indent = ""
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
