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
	name, rest := clipStart(inert(name), screenWidth), strings.Join(facts, " · ")
	if whole := " · " + inert(rest); widthOf(name+whole) <= screenWidth {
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
	p.line("\n" + yellow.paint(name, p.color) + faint.paint(clipEnd(" · "+inert(facts), screenWidth-len(name)), p.color))
	p.wrapped(gutter, text, plain)
	lines, indent, s := wrap(fix, screenWidth-len(label)), strings.Repeat(" ", len(label)), plain
	if display.IsCommand(fix) {
		lines, indent, s = continued(clipEnd(inert(fix), longestText), screenWidth-len(label)), "", cyan
	}
	for i, line := range lines {
		lines[i] = s.paint(line, p.color)
	}
	p.line(label + strings.Join(lines, "\n"+indent))
}

// continued breaks a command into lines that a shell joins again. They must not be indented.
func continued(command string, width int) (lines []string) {
	for widthOf(command) > width {
		line, _ := cutAt(command, width-1)
		if end := strings.LastIndexAny(line, ", "); end > 0 {
			line = line[:end+1]
		}
		lines, command = append(lines, line+`\`), inert(command[len(line):])
	}
	return append(lines, command)
}
