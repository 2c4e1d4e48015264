package report

import (
	"io"

	"github.com/winnow/winnow/compact"
	"github.com/winnow/winnow/internal/display"
)

// WriteRecalled writes the answer to a query as "text" or "json".
func WriteRecalled(w io.Writer, found compact.Recalled, format string) error {
	switch format {
	case "", "text":
		_, err := io.WriteString(w, found.String())
		return err
	case "json":
		return writeJSON(w, struct {
			Schema  int             `json:"schema"`
			Matches []compact.Match `json:"matches"`
			Inexact bool            `json:"inexact,omitempty"`
		}{schemaVersion, append([]compact.Match{}, found.Matches...), found.Inexact})
	}
	return display.Unknown("format", format, []string{"text", "json"})
}
