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
	// terse says that gaps need no mark: room is short, and the lines' own numbers show them.
	terse   bool
	hasRuns bool // of like lines, so gaps give counts

	emphasis float32 // what its units' own worth is multiplied by

	spent int // the estimated size of its digest so far
	taken int // units
	whole bool
}

// unit is a line, a piece of a long one, or a JSON member.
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
	called                        // of a value: it is followed by a parenthesis
	quoted                        // of a value: it follows a quote
	uncommented                   // of a value: it stands outside comments
	echoes                        // like several lines before it, or a diff's context
	routine                       // and there are many of them, so its ids are hardly worth having
	hollow                        // the opening of a JSON container or long string, which alone would pass for an empty one
	essential                     // without it the digest would mislead
	joined                        // goes on from the unit before, with no gap between them
)

func (n *Notes) read(result Result, tight bool) document {
	n.result, n.step = n.result+1, max(n.step, int32(result.Step))
	d, text := document{Result: result, terse: tight}, result.Text()
	d.spent = n.tokenizer.Count(result.Mark.Over(""))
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
