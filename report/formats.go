package report

import (
	"slices"

	"github.com/winnow/winnow/internal/display"
)

// checkFormat refuses a format that is neither known nor left to the default.
func checkFormat(name string, known []string) error {
	if name == "" || slices.Contains(known, name) {
		return nil
	}
	return display.Unknown("format", name, known)
}
