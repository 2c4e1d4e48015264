// Package digest shortens tool results to the lines and fields that an agent is
// likeliest to need, verbatim and in order.
//
// Results are cut into units, and one choice is made across all of them: again
// and again, the unit that adds the most for its size. A unit adds the exact
// values that are not yet visible anywhere, and whatever it is worth as an
// error, a declaration or a heading.
package digest

import (
	"github.com/winnow/winnow/internal/placeholder"
)

// SmallResult is the size in tokens up to which a result is best left whole.
const SmallResult = 80

// scarceShare is the share of their size under which texts keep clipped lines in place of whole ones.
const scarceShare = 0.25

// Result is a tool result to be shortened.
type Result struct {
	// Text returns its text. It is called twice, so that no text has to be held.
	Text func() string
	Mark placeholder.Mark
	Step int
	// Limit is the most tokens that its digest may have, placeholder included.
	Limit int
	// Whole is its size if it may also stay as it is, and otherwise 0.
	Whole int
	// FirstLine is the number of its first line in the file that it shows, or 0.
	FirstLine int
	Report    bool // it is a subagent's return
}

// Digest is what becomes of a Result.
type Digest struct {
	Whole  bool // it stays as it is
	Mark   placeholder.Mark
	Kept   string // lines, or JSON; empty where only the placeholder is left
	JSON   bool
	Tokens int
}

// Text is the placeholder and what it keeps.
func (d Digest) Text() string {
	if d.JSON {
		return d.Mark.Within(d.Kept)
	}
	return d.Mark.Over(d.Kept)
}

// Room is how many tokens digests may take together, placeholders included.
type Room struct {
	Tokens int
	// Soft lets them go beyond it for each result's errors and final status.
	Soft bool
}

// Choose digests results, which are in the order that they were sent. What the
// digests keep counts as visible from then on. They fit the room unless their
// placeholders alone do not.
func (n *Notes) Choose(results []Result, room Room) []Digest {
	tight := !room.Soft && len(results) > 1
	return n.chooseInBatches(results, room, func(_ int, scarce bool) style { return style{tight: tight, clipped: tight && scarce} })
}

// chooseInBatches bounds the memory that a choice takes. Each batch gets room in proportion to its size.
func (n *Notes) chooseInBatches(results []Result, room Room, styleOf func(result int, scarce bool) style) (digests []Digest) {
	total := 0
	for _, result := range results {
		total += result.Mark.Tokens
	}
	scarce := float64(room.Tokens) < scarceShare*float64(total)
	for len(digests) < len(results) {
		c, size := chooser{notes: n}, 0
		for i := len(digests); i < len(results) && size < batchTokens; i++ {
			c.documents = append(c.documents, n.read(results[i], styleOf(i, scarce)))
			size += results[i].Mark.Tokens
		}
		share := room
		if size < total {
			share.Tokens = int(float64(room.Tokens) * float64(size) / float64(total))
		}
		for _, digest := range c.choose(share) {
			digests = append(digests, digest)
			room.Tokens -= digest.Tokens
		}
		total -= size
	}
	return digests
}
