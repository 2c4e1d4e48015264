package report

import (
	"slices"
	"strings"
)

// page is a report for people, on a terminal or in Markdown. Its methods take plain text and make it safe.
type page interface {
	// title names the subject, with facts about it.
	title(name string, facts ...string)
	// paragraph sets sentences apart from what is above, each on a line of its own.
	paragraph(sentences ...string)
	// note goes with what is above it.
	note(text string)
	// tables stand side by side where they can.
	tables(tables ...*table)
	// item is a named point with its explanation and its remedy, which may be a command.
	item(name, facts, text, fix string)
	String() string
}

func isCommand(fix string) bool { return strings.HasPrefix(fix, "winnow ") }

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
	if isCommand(fix) {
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

type markdownPage struct{ strings.Builder }

func (p *markdownPage) block(text string) {
	if p.Len() > 0 {
		p.WriteString("\n")
	}
	p.WriteString(text + "\n")
}

func (p *markdownPage) title(name string, facts ...string) {
	p.block("## " + markdownText(name))
	p.note(strings.Join(facts, " · "))
}

func (p *markdownPage) paragraph(sentences ...string) {
	var lines []string
	for _, sentence := range slices.DeleteFunc(sentences, func(s string) bool { return s == "" }) {
		lines = append(lines, markdownText(sentence))
	}
	p.block(strings.Join(lines, "  \n"))
}

func (p *markdownPage) note(text string) { p.block(markdownText(text)) }

func (p *markdownPage) tables(tables ...*table) {
	for _, t := range tables {
		if len(t.rows) > 0 {
			p.block(strings.TrimSuffix(t.markdown(), "\n"))
		}
	}
}

func (p *markdownPage) item(name, facts, text, fix string) {
	remedy := markdownText(fix)
	if isCommand(fix) {
		remedy = markdownCode(fix)
	}
	p.block("- **" + name + "** · " + markdownText(facts) + "  \n  " + markdownText(text) + "  \n  Fix: " + remedy)
}
