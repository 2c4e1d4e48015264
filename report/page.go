package report

// page is a report for people, on a terminal or in Markdown. Its methods take plain text and make it safe.
type page interface {
	// title names the subject, with facts about it.
	title(name string, facts ...string)
	// paragraph sets sentences apart from what is above, each on a line of its own.
	paragraph(sentences ...string)
	// note goes with what is above it.
	note(text string)
	tables(tables ...*table)
	// item is a named point with its explanation.
	item(name, facts, text string)
	// code is a command or settings to paste. It goes with what is above it.
	code(text string)
	String() string
}
