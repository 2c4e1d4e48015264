package estimate

import "unicode/utf8"

// Model counts tokens with fitted weights. Its tables are unsigned and cover every
// index that can be formed, so that the inner loops have plain loads and no checks.
type Model struct {
	// pairs is by two ASCII characters, the first in the low byte.
	// It holds weight<<16 | class<<4 | class, that of the second.
	pairs [1 << 15]uint32

	scatter, keepAfter [256]Gram

	// A move is weight<<16 | state<<8, with the state that it leads to. One character's is found by
	// state<<4 | class, and that of two by state<<8 | class<<4 | class. Each state waits on the one
	// before, so taking two characters at once halves the wait.
	moves       [1 << 12]uint32
	doubleMoves [1 << 16]uint32

	cells *[2 * CellCount]byte // the weights as the file has them
}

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

// notASCII has the bits that no four ASCII characters have.
const notASCII = 0x80808080

func fourBytes(text string) uint32 {
	return uint32(text[0]) | uint32(text[1])<<8 | uint32(text[2])<<16 | uint32(text[3])<<24
}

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
		at.move = m.moves[uint16(at.move)>>4|uint16(class)]
		at.gram = m.nextGram(at.gram, byte(pair), byte(pair>>8))
		at.sum += int64(at.move>>16) + int64(m.pairs[pair]>>16) + int64(m.weight(GramCell(at.gram))) - 3*bias
		if r < utf8.RuneSelf && len(text)-i >= 4 && fourBytes(text[i:])&notASCII == 0 {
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

// takeASCII takes two characters at a time, after one that was ASCII. Nearly all time is spent here.
func (m *Model) takeASCII(at cursor, text string) cursor {
	rest, gram := text[at.next-1:], at.gram
	sum, move := at.sum-int64(at.move>>16), at.move // a move's weight is added in the round after it
	for ; len(rest) > 4; rest = rest[2:] {
		window := fourBytes(rest)
		if window&notASCII != 0 {
			break
		}
		first, second := window&0x7f7f, window>>8&0x7f7f
		// One sum gathers three weights in its upper half and the next move's index in its lower.
		packed := m.pairs[first]&^0x0f + m.pairs[second]&^0xf0 + move
		move = m.doubleMoves[uint16(packed)]
		gram = m.nextGram(gram, byte(first), byte(second))
		sum += int64(packed>>16) + int64(m.weight(GramCell(gram)))
		gram = m.nextGram(gram, byte(second), byte(second>>8))
		sum += int64(m.weight(GramCell(gram)))
	}
	next := len(text) - len(rest) + 1
	return cursor{next, sum + int64(move>>16) - int64(next-at.next)*3*bias, gram, move}
}
