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

// MemoryOptions say how to render records. The zero value is plain text.
type MemoryOptions struct {
	Format string // one of MemoryFormats
	Color  bool
}

// MemoryFormats names the formats of WriteMemory, the default first.
func MemoryFormats() []string { return []string{"table", "json"} }

// WriteMemory writes records. People check what is kept by it, so long text is wrapped and not cut.
func WriteMemory(w io.Writer, records []MemoryRecord, options MemoryOptions) error {
	if err := checkFormat(options.Format, MemoryFormats()); err != nil {
		return err
	}
	if options.Format == "json" {
		return newJSONEncoder(w).Encode(append([]MemoryRecord{}, records...))
	}
	p := &terminalPage{color: options.Color}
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
			p.note(label + clipStart(safeLine(r.Source), screenWidth-len(gutter+label)))
		}
	}
	return writePage(w, p)
}
