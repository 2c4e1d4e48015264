package estimate

import (
	"encoding/binary"
	"errors"
	"math"
	"strings"
	"unicode/utf8"
)

// A weights file is header, then each cell's weight as a little-endian int16, in units of 1/unit token.
const (
	header = "winnow weights 1\n"
	unit   = 1024
)

// Model counts tokens with fitted weights.
type Model struct {
	pairs    [utf8.RuneSelf * utf8.RuneSelf]pair // by the previous character and this one
	edges    [maxClasses][maxStates]edge
	trigrams [trigrams]int16
	cells    string // the file's weights, for characters beyond ASCII
}

// pair is all that follows from two characters in a row.
type pair struct {
	weight int16
	class  Class
	letter uint8
}

type edge struct {
	weight int16
	next   uint8
}

// Encode returns the weights file for each cell's weight in tokens.
func Encode(weights []float64) []byte {
	file := []byte(header)
	for _, w := range weights {
		file = binary.LittleEndian.AppendUint16(file, uint16(int16(math.Round(w*unit))))
	}
	return file
}

// Decode reads a weights file.
func Decode(file string) (*Model, error) {
	cells, ok := strings.CutPrefix(file, header)
	if !ok || len(cells) != 2*CellCount {
		return nil, errors.New("the weights are for another version of the estimator; fit them again")
	}
	m := &Model{cells: cells}
	var symbols [utf8.RuneSelf]int
	for r := range symbols {
		symbols[r] = symbolOf(rune(r))
	}
	for i := range m.pairs {
		a, b := rune(i/utf8.RuneSelf), rune(i%utf8.RuneSelf)
		m.pairs[i] = pair{m.weight(PairCell(symbols[a], symbols[b])), classOf(a, b), uint8(LetterOf(b))}
	}
	for i := range m.trigrams {
		m.trigrams[i] = m.weight(firstTrigram + i)
	}
	_, transitions := machine()
	for state, row := range transitions {
		for class, next := range row {
			m.edges[class][state] = edge{m.weight(EdgeCell(state, Class(class))), uint8(next)}
		}
	}
	return m, nil
}

func (m *Model) weight(cell int) int16 {
	return int16(m.cells[2*cell]) | int16(m.cells[2*cell+1])<<8
}

// cursor is what a count carries from one character to the next.
type cursor struct {
	sum      int64
	previous uint // the last character, or 0 if it was beyond ASCII
	letters  uint // the last few, letterBits each
	state    uint8
}

// Count estimates the tokens in text, which is not empty. It does not allocate.
func (m *Model) Count(text string) int {
	at := cursor{previous: '\n'}
	for text != "" {
		at, text = m.ascii(at, text)
		at, text = m.wide(at, text)
	}
	return max(1, int((at.sum+unit/2)/unit))
}

// ascii takes the ASCII that text starts with. Nearly all time is spent here, so it has no calls and no other branch.
func (m *Model) ascii(at cursor, text string) (cursor, string) {
	for i := range len(text) {
		b := uint(text[i])
		if b >= utf8.RuneSelf {
			return at, text[i:]
		}
		p := &m.pairs[at.previous%utf8.RuneSelf*utf8.RuneSelf+b]
		e := &m.edges[p.class%maxClasses][at.state]
		at.letters = at.letters<<letterBits | uint(p.letter)
		at.sum += int64(p.weight) + int64(e.weight) + int64(m.trigrams[at.letters%trigrams])
		at.previous, at.state = b, e.next
	}
	return at, ""
}

// wide takes the characters beyond ASCII that text starts with.
func (m *Model) wide(at cursor, text string) (cursor, string) {
	var previous rune
	for i, r := range text {
		switch {
		case r < utf8.RuneSelf:
			return at, text[i:]
		case r == noBreakSpace:
			at, _ = m.ascii(at, " ")
		default:
			class := wideClassOf(previous, r)
			if class != Repeat {
				at.sum += int64(m.weight(RuneCell(r)))
			}
			e := &m.edges[class][at.state]
			at.letters <<= letterBits
			at.sum += int64(m.pairs[at.previous*utf8.RuneSelf].weight) + int64(e.weight) + int64(m.trigrams[at.letters%trigrams])
			at.previous, at.state = 0, e.next
		}
		previous = r
	}
	return at, ""
}
