package memory

import (
	"fmt"

	"github.com/winnow/winnow/internal/display"
)

// Counts says what became of a batch of records.
type Counts struct {
	Added         int `json:"added"`
	Identical     int `json:"identical"`
	NearIdentical int `json:"near_identical"`
	Removed       int `json:"removed_earlier"`
	Masked        int `json:"masked"` // those of the added in which a secret was masked
}

// Include adds the counts of another batch.
func (c *Counts) Include(more Counts) {
	*c = Counts{c.Added + more.Added, c.Identical + more.Identical, c.NearIdentical + more.NearIdentical, c.Removed + more.Removed, c.Masked + more.Masked}
}

func (c Counts) String() string {
	text := "added " + display.Plural(c.Added, "record")
	if c.Masked > 0 {
		text += fmt.Sprintf(" (%d with a secret masked)", c.Masked)
	}
	text += fmt.Sprintf("; skipped %d identical and %d near-identical", c.Identical, c.NearIdentical)
	if c.Removed > 0 {
		text += fmt.Sprintf(", and %d that you removed", c.Removed)
	}
	return text
}
