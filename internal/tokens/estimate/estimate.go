package estimate

import (
	"encoding/binary"
	"unicode/utf8"
	"unsafe"
)

// Model counts tokens with fitted weights. Its tables are unsigned and cover every
// index that can be formed, so that the inner loops have plain loads and no checks.
type Model struct {
	// pairs is by two ASCII characters, the first in the low byte.
	// It holds weight<<16 | class<<4 | class, that of the second.
	pairs [1 << 16]uint32

	scatter, keepAfter [256]Gram

	// A move is weight<<16 | state*moveRow, with the state that it leads to. One character's is found by
	// state*Classes + class, and that of two by state*moveRow + class<<4 + class. Each state waits on the one
	// before, so taking two characters at once halves the wait.
	moves       [1<<12 + 16]uint32
	doubleMoves [1 << 16]uint32

	cells *[2 * CellCount]byte // the weights as the file has them
}

// moveRow is an odd number of cache lines. With a power of two, the moves on
// a small letter would all compete for a few places in the processor's cache.
const moveRow = int(Classes) << 4

// cursor is what a count carries from one character to the next.
type cursor struct {
	next int // in the text
	sum  int64
	gram Gram
	move uint32 // the last
}

// Count estimates the tokens in text, which is not empty. It does not allocate.
func (m *Model) Count(text string) int {
	at := m.takeAny(cursor{}, text, '\n')
	for at.next < len(text) {
		at = m.takeASCII(at, text)
		at = m.takeAny(at, text, rune(text[at.next-1]))
	}
	return max(1, int((at.sum+unit/2)/unit))
}

// notASCII has the bits that no eight ASCII characters have.
const notASCII = 0x8080808080808080

func eightASCII(text string) bool { return binary.LittleEndian.Uint64([]byte(text[:8]))&notASCII == 0 }

// takeAny takes one character at a time, until takeASCII can go on or the text ends.
func (m *Model) takeAny(at cursor, text string, previous rune) cursor {
	text = text[at.next:]
	for i, r := range text {
		if r == noBreakSpace {
			r = ' '
		}
		pair := asciiOrZero(previous) | asciiOrZero(r)<<8
		class := Class(m.pairs[pair] & 0x0f)
		if r >= utf8.RuneSelf {
			if class = wideClassOf(previous, r); class != Repeat {
				at.sum += int64(m.weight(RuneCell(r))) - bias
			}
		}
		at.move = m.moves[uint16(at.move)>>4+uint16(class)]
		at.gram = m.nextGram(at.gram, byte(pair), byte(pair>>8))
		at.sum += int64(at.move>>16) + int64(m.pairs[pair]>>16) + int64(m.weight(GramCell(at.gram))) - 3*bias
		if text[i] < utf8.RuneSelf && len(text)-i > 9 && eightASCII(text[i+1:]) {
			at.next += i + 1
			return at
		}
		previous = r
	}
	at.next += len(text)
	return at
}

func (m *Model) nextGram(g Gram, previous, b byte) Gram {
	return g<<gramShift&m.keepAfter[previous] + m.scatter[b]
}

func asciiOrZero(r rune) uint {
	if r < utf8.RuneSelf {
		return uint(r) % utf8.RuneSelf
	}
	return 0
}

// takeASCII takes eight characters at a time, after one that was ASCII. Nearly all time is spent here, and it goes
// by the number of instructions, which is why the loop is unrolled and loads each byte where it needs it.
func (m *Model) takeASCII(at cursor, text string) cursor {
	rest, gram := unsafe.Slice(unsafe.StringData(text), len(text))[at.next-1:], at.gram
	sum, move := uint64(0), at.move // a move's weight is added in the round after it
	grams := (*[2 << gramBits]byte)(m.cells[2*firstGram:])
	for ; len(rest) > 9 && binary.LittleEndian.Uint64(rest[1:])&notASCII == 0; rest = rest[8:] {
		c := (*[9]byte)(rest)
		packed := m.twoPairs((*[3]byte)(c[0:])) + move
		move, sum = m.doubleMoves[uint16(packed)], sum+uint64(packed>>16)
		gram = m.nextGram(gram, c[0], c[1])
		sum += gramWeight(grams, gram)
		gram = m.nextGram(gram, c[1], c[2])
		sum += gramWeight(grams, gram)

		packed = m.twoPairs((*[3]byte)(c[2:])) + move
		move, sum = m.doubleMoves[uint16(packed)], sum+uint64(packed>>16)
		gram = m.nextGram(gram, c[2], c[3])
		sum += gramWeight(grams, gram)
		gram = m.nextGram(gram, c[3], c[4])
		sum += gramWeight(grams, gram)

		packed = m.twoPairs((*[3]byte)(c[4:])) + move
		move, sum = m.doubleMoves[uint16(packed)], sum+uint64(packed>>16)
		gram = m.nextGram(gram, c[4], c[5])
		sum += gramWeight(grams, gram)
		gram = m.nextGram(gram, c[5], c[6])
		sum += gramWeight(grams, gram)

		packed = m.twoPairs((*[3]byte)(c[6:])) + move
		move, sum = m.doubleMoves[uint16(packed)], sum+uint64(packed>>16)
		gram = m.nextGram(gram, c[6], c[7])
		sum += gramWeight(grams, gram)
		gram = m.nextGram(gram, c[7], c[8])
		sum += gramWeight(grams, gram)
	}
	next := len(text) - len(rest) + 1
	return cursor{next, at.sum - int64(at.move>>16) + int64(sum) + int64(move>>16) - int64(next-at.next)*3*bias, gram, move}
}

// twoPairs has the weights of two characters after a third in its upper half, and their classes in its lower.
// So adding a move gathers three weights, and the index of the next move.
func (m *Model) twoPairs(c *[3]byte) uint32 {
	return m.pairs[binary.LittleEndian.Uint16(c[:])]&^0x0f + m.pairs[binary.LittleEndian.Uint16(c[1:])]&^0xf0
}

func gramWeight(grams *[2 << gramBits]byte, g Gram) uint64 {
	return uint64(binary.LittleEndian.Uint16(grams[2*uint(g>>(32-gramBits)):]))
}
