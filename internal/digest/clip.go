package digest

import (
	"strings"

	"github.com/winnow/winnow/internal/texts"
)

// Where room is scarce, a line of code may lose its end, and only declarations keep their numbers:
//
//	12→function addNoise(…
//	…var noise = context.createScriptProcessor(…
//
// A line is always kept from its start. Stretches from its middle would hold more values, and nobody could read them.

const (
	// shortestRest is the bytes from which the end of a line is worth an ellipsis.
	shortestRest = 10
	// longestClause is the words after which a clause ends at any space.
	longestClause = 6
	// lineStart is the traits that only a line's first unit has.
	lineStart = declares | located
)

// addClipped adds a line of a clipped or bare document, and returns its first unit.
func (r *lineReader) addClipped(start int, line string, parts lineParts, parent int32, traits trait) int32 {
	from := start + parts.padding
	switch {
	case parts.numbered && r.layout.kind == sourceText && (traits&declares == 0 || r.d.bare && parts.indent > 0):
		from = start + len(line) - len(parts.body)
	case parts.numbered, parts.hit:
		traits |= located
	}
	isCode := r.layout.kind == sourceText || parts.hit || r.inDiff
	if !r.d.bare && r.layout.kind == sourceText && !r.inDiff {
		parent = noParent // the declaration above a line would often cost more than the line
	}
	staysWhole := traits&(failure|prose) != 0 || r.d.Report || r.d.bare && traits&declares != 0
	return r.addPieces(from, start+len(line), parent, traits, r.d.clipped && isCode && !staysWhole)
}

// addClauses adds a stretch of code as units of which each needs the one before.
func (r *lineReader) addClauses(start, end int, parent int32, traits trait) {
	for first := true; start < end; first = false {
		text, prefix := r.text[start:end], 0
		if traits&located != 0 {
			prefix = len(text) - len(splitLine(text, true).body)
		}
		cut := start + prefix + clauseEnd(text[prefix:])
		parent = r.add(r.d, r.text, start, cut, parent, traits)
		if !first {
			r.d.units[parent].worth = worthClause
		}
		start, traits = cut, traits&^lineStart|joined
	}
}

// clauseEnd returns where the first clause of some code ends. A clause has at least two words.
func clauseEnd(code string) int {
	words, inWord := 0, false
	for i := range len(code) - shortestRest {
		c, wasInWord := code[i], inWord
		if inWord = texts.IsAlnum(c) || c == '_' || c >= 0x80; inWord {
			words += oneIf(!wasInWord)
			continue
		}
		switch next := code[i+1]; {
		case words < 2:
		case c == '(' && next != ')', c == ',', c == ';', c == '>' && next == '<':
			return i + 1
		case c == ' ' && (words >= longestClause && wasInWord || next == '{' || next == '|'),
			strings.HasPrefix(code[i:], " //"), strings.HasPrefix(code[i:], " &&"):
			return i
		}
	}
	return len(code)
}

// clippedCost is a unit's size with the ellipses around it.
func (d *document) clippedCost(i int32) int {
	u := &d.units[i]
	cost := int(u.cost) + oneIf(d.lineGoesOn(i))
	switch {
	case u.traits&joined != 0 && (u.parent == i-1 || d.isChosen(i-1)):
		cost -= 2 // it needs no line feed, and takes the place of an ellipsis
	case d.bare:
		cost += quoteCost - 1 + oneIf(u.traits&joined != 0)
	case u.traits&located == 0 && !d.isChosen(i-1):
		cost++
	}
	return max(cost, 1)
}

// lineGoesOn reports whether the unit after i is on the same line.
func (d *document) lineGoesOn(i int32) bool {
	return int(i+1) < len(d.units) && d.units[i+1].traits&joined != 0
}

// renderClipped writes the chosen units. An ellipsis before a line says that something is missing before it.
func renderClipped(d *document, text string) string {
	var lines []string
	end := 0 // of the last unit written
	for i := int32(0); int(i) < len(d.units); i++ {
		u := d.units[i]
		if !u.chosen {
			continue
		}
		start, afterGap := int(u.start), i > 0 && !d.isChosen(i-1)
		for d.lineGoesOn(i) && d.isChosen(i+1) {
			i++
		}
		lacksStart := u.traits&joined != 0 || afterGap && u.traits&located == 0 && !d.bare
		line := text[start:d.units[i].end]
		if lacksStart || d.bare {
			line = strings.TrimLeft(line, " \t")
		}
		if lacksStart {
			line = ellipsis + strings.TrimPrefix(line, ellipsis)
		}
		if d.lineGoesOn(i) {
			line += ellipsis
		}
		if afterGap && len(lines) > 0 {
			lines = d.appendRunCount(lines, text[end:start])
		}
		lines, end = append(lines, line), int(d.units[i].end)
	}
	return strings.Join(d.appendRunCount(lines, text[end:]), "\n")
}

// appendRunCount says how many of the lines skipped after the last of lines were like it, if all were.
func (d *document) appendRunCount(lines []string, skipped string) []string {
	if d.bare || !d.hasRuns {
		return lines
	}
	last := strings.TrimPrefix(lines[len(lines)-1], ellipsis)
	if gap := d.gap(last, skipped); strings.HasSuffix(gap, "more like this") {
		return append(lines, gap)
	}
	return lines
}
