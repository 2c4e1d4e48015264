package report

import "strings"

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

func (p *terminalPage) table(t *table) {
	if len(t.rows) > 0 {
		p.line("\n" + strings.Join(t.lines(p.color), "\n"))
	}
}

func (p *terminalPage) item(name, facts, text string) {
	p.line(yellow.paint(name, p.color) + faint.paint(clipEnd(" · "+safeLine(facts), screenWidth-len(name)), p.color))
	p.wrapped(gutter, text, plain)
}

// code leaves long lines whole, so that they can be pasted.
func (p *terminalPage) code(text string) {
	for line := range strings.SplitSeq(text, "\n") {
		p.line(gutter + cyan.paint(clipEnd(safeLine(line), longestText), p.color))
	}
}
