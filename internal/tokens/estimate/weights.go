package estimate

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"unicode/utf8"
)

// A weights file is header, then each cell's weight as a little-endian uint16:
// its tokens times unit, plus bias. Any four of them add up within 16 bits.
const (
	header = "winnow weights 1\n"
	unit   = 1024
	bias   = 1 << 13
)

// Encode returns the weights file for each cell's weight in tokens.
func Encode(weights []float64) []byte {
	file := []byte(header)
	for _, w := range weights {
		file = binary.LittleEndian.AppendUint16(file, uint16(min(max(math.Round(w*unit)+bias, 0), 2*bias-1)))
	}
	return file
}

// Decode reads a weights file, which it keeps, and lays it out for speed.
func Decode(file []byte) (*Model, error) {
	cells, ok := bytes.CutPrefix(file, []byte(header))
	if !ok || len(cells) != 2*CellCount {
		return nil, errors.New("the weights are for another version of the estimator; fit them again")
	}
	m := &Model{cells: (*[2 * CellCount]byte)(cells)}
	var symbols [utf8.RuneSelf]int
	for r := range symbols {
		symbols[r], m.scatter[r], m.keepAfter[r] = symbolOf(rune(r)), scatter(rune(r)), keepAfter(rune(r))
	}
	for b := range rune(utf8.RuneSelf) {
		for a := range rune(utf8.RuneSelf) {
			pair := a | b<<8
			m.pairs[pair] = uint32(m.weight(PairCell(symbols[a], symbols[b])))<<16 | uint32(classOf(a, b))*0x11
		}
	}
	_, transitions := machine()
	for state, row := range transitions {
		for first, between := range row {
			weight := m.weight(EdgeCell(state, Class(first)))
			m.moves[state*int(Classes)+first] = move(weight, between)
			for second, next := range transitions[between] {
				m.doubleMoves[state*moveRow+first<<4+second] = move(weight+m.weight(EdgeCell(between, Class(second))), next)
			}
		}
	}
	return m, nil
}

func (m *Model) weight(cell int) uint16 {
	return binary.LittleEndian.Uint16(m.cells[2*cell : 2*cell+2])
}

func move(weight uint16, state int) uint32 { return uint32(weight)<<16 | uint32(state*moveRow) }
