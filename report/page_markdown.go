package report

import (
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/display"
)

// markdownPage is a page in GitHub's Markdown.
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
	if len(lines) > 0 {
		p.block(strings.Join(lines, "  \n"))
	}
}

func (p *markdownPage) note(text string) { p.block(markdownText(text)) }

func (p *markdownPage) table(t *table) {
	if len(t.rows) == 0 {
		return
	}
	shown, header, rule := t.filled(), "|", "|"
	for _, c := range shown.columns {
		header += " " + markdownText(c.title) + " |"
		if c.right {
			rule += "--:|"
		} else {
			rule += "---|"
		}
	}
	p.block(header + "\n" + rule)
	for _, row := range shown.rows {
		for _, cell := range row {
			p.WriteString("| " + markdownText(cell) + " ")
		}
		p.WriteString("|\n")
	}
}

func (p *markdownPage) item(name, facts, text string) {
	p.block("- **" + name + "** · " + markdownText(facts) + "  \n  " + markdownText(text))
}

func (p *markdownPage) code(text string) {
	p.block(markdownCode(strings.ReplaceAll(text, "\n  ", " ")))
}

// markdownFix sets a command as code, and advice in words as text.
func markdownFix(fix string) string {
	if display.IsCommand(fix) {
		return markdownCode(fix)
	}
	return markdownText(fix)
}
