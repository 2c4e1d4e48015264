// Package o200k counts tokens exactly as OpenAI's o200k_base encoding does.
package o200k

import (
	"encoding/binary"
	"math/bits"
	"sync"
)

const (
	// A short piece fits in two words, with a byte to spare.
	longestShort = 15
	shortBits    = 14
	longBits     = 9
)

// shortPiece holds a piece's bytes, zeros, and then one byte of tokens<<4 | length.
type shortPiece struct{ low, high uint64 }

const tokensShift = 60

// differs is zero only if two pieces have the same text.
func (p shortPiece) differs(other shortPiece) uint64 {
	return p.low ^ other.low | (p.high^other.high)<<(64-tokensShift)
}

func (p shortPiece) hash() uint64 { return (p.low ^ p.high*3) * 0x9e3779b97f4a7c15 >> (64 - shortBits) }

// counter is one caller's working memory, which has a fixed size.
// Text repeats its words, so it remembers the counts of recent pieces by their hashes.
type counter struct {
	*merger                               // first, so that the collector need not look through the tables
	_       [24]byte                      // keeps each pair below within one cache line
	short   [1 << shortBits][2]shortPiece // the one that was used last comes first
	long    [1 << longBits]struct {
		text         [126]byte
		size, tokens uint8
	}
	classes [256]uint64
	masks   [longestShort + 1]shortPiece // by length, the bits of a piece's own bytes
}

// counters lends each caller a counter, so that counting takes no lock.
var counters = sync.Pool{New: func() any {
	c := &counter{merger: &merger{vocabulary: openVocabulary()}}
	clear(c.short[:]) // a fresh page that is read before it is written faults twice
	c.classes = asciiClasses()
	for size := range c.masks {
		c.masks[size] = shortPiece{1<<(8*size) - 1, 1<<(8*max(0, size-8)) - 1}
	}
	return c
}}

// Count returns the tokens in text. The names of special tokens count as ordinary text.
func Count(text string) int {
	c := counters.Get().(*counter)
	defer counters.Put(c)
	count := 0
	for text != "" {
		tokens, size := c.countWindow(text)
		if size == 0 {
			size = pieceLen(text)
			tokens = c.countPiece(text[:size])
		}
		count, text = count+tokens, text[size:]
	}
	return count
}

// countWindow counts as many of text's first pieces as pieceEnds is sure of, and returns their size.
func (c *counter) countWindow(text string) (tokens, size int) {
	if len(text) < 8 || load64(text)&0x8080808080808080 != 0 {
		return 0, 0
	}
	var w asciiWindow
	for n := copy(w[:], text); n < windowSize; n++ {
		w[n] = 0x80 // the end of the text is left to pieceLen, as what is not ASCII is
	}
	ends := pieceEnds(&w, &c.classes)
	tokens, unknown := c.countKnown(&w, ends)
	for ; unknown != 0; unknown &= unknown - 1 {
		end := bits.TrailingZeros64(unknown)
		start := bits.Len64(ends&(1<<end-1)|1) - 1
		tokens += c.countPiece(text[start:end])
	}
	return tokens, bits.Len64(ends|1) - 1
}

// countKnown counts the pieces that stand first in counter.short, and returns the ends of the others.
// It has no branch that depends on memory, so the processor waits for all of its look-ups at once.
func (c *counter) countKnown(w *asciiWindow, ends uint64) (tokens int, unknown uint64) {
	for start := uint(0); ends != 0; ends &= ends - 1 {
		end := uint(bits.TrailingZeros64(ends))
		piece := c.shortPiece((*[16]byte)(w[start%windowSize:]), end-start)
		known := c.short[piece.hash()][0]
		missed := piece.differs(known) | uint64((end-start)/(longestShort+1))
		missed = uint64(int64(missed|-missed) >> 63) // all ones or none
		tokens += int(known.high &^ missed >> tokensShift)
		unknown |= ends & -ends & missed
		start = end
	}
	return tokens, unknown
}

// shortPiece returns the first size bytes of text, with no tokens.
func (c *counter) shortPiece(text *[16]byte, size uint) shortPiece {
	mask := &c.masks[size%(longestShort+1)]
	return shortPiece{binary.LittleEndian.Uint64(text[:8]) & mask.low, binary.LittleEndian.Uint64(text[8:])&mask.high | uint64(size)<<56}
}

func (c *counter) countPiece(text string) int {
	switch {
	case len(text) > len(c.long[0].text):
		return c.count(text)
	case len(text) > longestShort:
		known := &c.long[hashOf(text)>>(64-longBits)]
		if string(known.text[:known.size]) != text {
			known.size, known.tokens = uint8(copy(known.text[:], text)), uint8(c.count(text))
		}
		return int(known.tokens)
	}
	var padded [16]byte
	copy(padded[:], text)
	piece := c.shortPiece(&padded, uint(len(text)))
	known := &c.short[piece.hash()]
	if piece.differs(known[0]) != 0 {
		if piece.differs(known[1]) != 0 {
			known[1] = shortPiece{piece.low, piece.high | uint64(c.count(text))<<tokensShift}
		}
		known[0], known[1] = known[1], known[0]
	}
	return int(known[0].high >> tokensShift)
}
