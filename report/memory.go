package report

import (
	"io"
	"slices"
	"strconv"
	"strings"
	"time"
)

// MemoryRecord is one record of a memory store.
type MemoryRecord struct {
	ID      int64     `json:"id"`
	Text    string    `json:"text"`
	Kind    string    `json:"kind"`
	Source  string    `json:"source,omitempty"`
	Date    time.Time `json:"date"`
	Project string    `json:"project,omitempty"`
	User    string    `json:"user,omitempty"`
	Score   float64   `json:"score,omitempty"` // in a search
}

// Memory prints records in the format table or json. People check what is kept by it, so long text is wrapped and not cut.
func Memory(w io.Writer, records []MemoryRecord, format string, color bool) error {
	if format == "json" {
		return newJSONEncoder(w).Encode(append([]MemoryRecord{}, records...))
	}
	p := &terminalPage{color: color}
	for i, r := range records {
		if i > 0 {
			p.line("")
		}
		facts := []string{r.Kind, r.Date.Format(time.DateOnly)}
		if r.Project != "" {
			facts = append(facts, "project "+r.Project)
		}
		if r.User != "" {
			facts = append(facts, "user "+r.User)
		}
		p.title(strconv.FormatInt(r.ID, 10), facts...)
		for line := range strings.Lines(r.Text) {
			for piece := range slices.Chunk([]rune(strings.TrimRight(line, "\r\n")), longestText/2) {
				p.wrapped(gutter, string(piece), plain)
			}
		}
		if r.Source != "" {
			const label = "from "
			p.note(label + clipStart(inert(r.Source), screenWidth-len(gutter+label)))
		}
	}
	_, err := io.WriteString(w, p.String())
	return err
}
