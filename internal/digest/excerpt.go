package digest

import (
	"math"
	"strings"

	"github.com/winnow/winnow/internal/placeholder"
)

// quoteCost is what a caller of Excerpt adds to each line: a mark before it, and a line feed.
const quoteCost = 2

// Source is any text that lines can be quoted from: a result, a call's arguments, prose or a paste.
type Source struct {
	// Text returns its text. It is called more than once, so that no text has to be held.
	Text   func() string
	Step   int
	Tokens int // its size
	// Heading is the tokens that it takes to say where its lines are from, if any is kept.
	Heading int
	// FirstLine is the number of its first line in the file that it shows, or 0.
	FirstLine int
	Failed    bool
	Report    bool // it is a subagent's return
}

// Excerpt makes one choice across sources, which are in the order that they were sent, and
// returns the lines kept of each, verbatim and in order. Indentation and gaps are left out,
// and an ellipsis marks a line that is kept in part. Code comes with the declaration that it is in.
// With their headings and two tokens more for each line, they fit the room. They count as visible from then on.
func (n *Notes) Excerpt(sources []Source, room int) [][]string {
	results := make([]Result, len(sources))
	for i, s := range sources {
		mark := placeholder.Mark{Tokens: s.Tokens, Failed: s.Failed}
		results[i] = Result{Text: s.Text, Mark: mark, Step: s.Step, Limit: math.MaxInt32, FirstLine: s.FirstLine, Report: s.Report}
	}
	styleOf := func(i int, scarce bool) style {
		return style{tight: true, clipped: scarce, bare: true, headingCost: sources[i].Heading}
	}
	lines := make([][]string, len(sources))
	for i, digest := range n.chooseInBatches(results, Room{Tokens: room}, styleOf) {
		if digest.Kept != "" {
			lines[i] = strings.Split(digest.Kept, "\n")
		}
	}
	return lines
}

func (n *Notes) quotedSize(lines string, heading int) int {
	if lines == "" {
		return 0
	}
	size := heading
	for line := range strings.SplitSeq(lines, "\n") {
		size += n.tokenizer.Count(line) + quoteCost
	}
	return size
}
