package report

import "io"

// page is a report for people, on a terminal or in Markdown. Its methods take plain text and make it safe.
type page interface {
	// title names the subject, with facts about it.
	title(name string, facts ...string)
	// paragraph sets sentences apart from what is above, each on a line of its own.
	paragraph(sentences ...string)
	// note goes with what is above it.
	note(text string)
	// table shows nothing of one without rows.
	table(*table)
	// item is a named point with its explanation.
	item(name, facts, text string)
	// code is a command or settings to paste. It goes with what is above it.
	code(text string)
	String() string
}

func newPage(format string, color bool) page {
	if format == "markdown" {
		return &markdownPage{}
	}
	return &terminalPage{color: color}
}

func writePage(w io.Writer, p page) error {
	_, err := io.WriteString(w, p.String())
	return err
}
