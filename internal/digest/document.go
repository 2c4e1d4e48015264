package digest

import (
	"math"

	"github.com/winnow/winnow/internal/jsonspan"
)

const noParent = -1

// These keep memory in proportion on input far beyond any model's window.
const (
	// mostUnits is how many units a result is cut into. Beyond them, only its errors and its end are read.
	mostUnits   = 30_000
	endBytes    = 8 << 10
	mostValues  = 250_000   // later ones count as visible
	batchTokens = 1_500_000 // of results that are chosen from together
)

// document is a result cut into units.
type document struct {
	Result
	units  []unit
	values []valueID // those of each unit in turn
	isJSON bool
	// numbered says that gaps should give line numbers, because the lines have none.
	numbered bool
	// unmarkedGaps says that gaps need no mark: room is short, and the lines' own numbers show them.
	unmarkedGaps bool
	hasRuns      bool // of like lines, so gaps give counts
	style

	worthScale, essentialScale float32 // what its units' own worth is multiplied by

	spent int // the estimated size of its digest so far
	taken int // units
	whole bool
	stale bool // picks have changed since it was rendered
}

// style is how a document is cut and written.
type style struct {
	// tight says that results compete for a budget.
	tight bool
	// clipped says that room is scarce: lines of code may lose their ends, and gaps get no lines of their own.
	clipped bool
	// bare says that there is no placeholder and no mark for gaps. The first line kept costs headingCost more.
	bare        bool
	headingCost int
}

// unit is a line, a piece of one, or a JSON member.
type unit struct {
	start, end uint32
	valuesEnd  uint32
	parent     int32 // the unit without which this one would not make sense
	worth      float32
	cost       uint16
	traits     trait
	chosen     bool
}

// trait is something that is true of a unit.
type trait uint16

const (
	declares    trait = 1 << iota // a declaration
	comment                       // a comment in source code
	failure                       // an error message
	listed                        // a path or a hit in a listing
	prose                         // a line of prose
	repetitive                    // like several lines before it, or a diff's context
	boilerplate                   // repetitive, and one of so many that its ids are hardly worth having
	opener                        // the opening of a JSON container or long string, which alone would pass for an empty one
	essential                     // without it the digest would mislead
	joined                        // goes on from the unit before, on the same line
	located                       // starts with its line number, which shows any gap before it

	// These are true of a value in at least one of its places.
	called      // followed by a parenthesis
	uncommented // outside comments
	distinct    // in a line that is not repetitive
)

// read cuts a result into units.
func (n *Notes) read(result Result, style style) document {
	n.result, n.step = n.result+1, max(n.step, int32(result.Step))
	d, text := document{Result: result, style: style, stale: true}, result.Text()
	if !d.bare {
		d.spent = n.tokenizer.Count(result.Mark.Over(""))
	}
	if root := parseJSON(text); root.Len() > 0 {
		d.isJSON = true
		n.readJSON(&d, text, root)
	} else {
		n.readLines(&d, text)
	}
	return d
}

// IsJSON reports whether text is a JSON object or array with nothing around it, and so can hold a placeholder.
func IsJSON(text string) bool {
	root := parseJSON(text)
	return root.Exists() && root.Span().Len() == len(text)
}

// parseJSON returns text's value if it is an object or array.
func parseJSON(text string) jsonspan.Value {
	for i := range len(text) {
		if c := text[i]; c == '{' || c == '[' {
			root, _ := jsonspan.ParseString(text) // anything else is read as lines
			return root
		} else if !jsonspan.IsSpace(c) {
			break
		}
	}
	return jsonspan.Value{}
}

// add appends a unit for text[start:end], and returns its index.
func (n *Notes) add(d *document, text string, start, end int, parent int32, traits trait) int32 {
	cost := min(n.tokenizer.Count(text[start:end])+1, math.MaxUint16)
	d.units = append(d.units, unit{start: uint32(start), end: uint32(end), parent: parent, cost: uint16(cost), traits: traits})
	n.collect(d, text[start:end], traits)
	return int32(len(d.units) - 1)
}

func (d *document) valuesOf(i int32) []valueID {
	if i == 0 {
		return d.values[:d.units[0].valuesEnd]
	}
	return d.values[d.units[i-1].valuesEnd:d.units[i].valuesEnd]
}

func (d *document) isChosen(i int32) bool {
	return i >= 0 && int(i) < len(d.units) && d.units[i].chosen
}
