package display

import (
	"fmt"
	"strings"
)

// Unknown words the error for a name that is none of the known ones, with the nearest if it is close.
func Unknown(what, name string, known []string) error {
	const listable = 14
	switch best := Nearest(name, known, max(2, len(name)/3)); {
	case best != "":
		return fmt.Errorf("unknown %s %q; did you mean %q?", what, name, best)
	case len(known) <= listable:
		return fmt.Errorf("unknown %s %q; use one of %s", what, name, strings.Join(known, ", "))
	}
	return fmt.Errorf("unknown %s %q", what, name)
}

// Nearest returns the known name that the fewest edits make of name, or "" if that takes more than most.
func Nearest(name string, known []string, most int) (best string) {
	for _, candidate := range known {
		if d := distance(strings.ToLower(name), strings.ToLower(candidate)); d <= most {
			best, most = candidate, d-1
		}
	}
	return best
}

// distance is the Levenshtein distance between two strings, in bytes.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}

// QuotingError is an error whose Details quote a transcript. Its Summary does not, and can stand alone.
type QuotingError struct{ Summary, Details string }

func (e QuotingError) Error() string { return e.Summary + e.Details }
