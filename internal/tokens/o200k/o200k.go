// Package o200k counts tokens exactly as OpenAI's o200k_base encoding does.
package o200k

import (
	"math/bits"
	"sync"
)

// counter is one caller's working memory, which has a fixed size.
type counter struct {
	merger
	classes [256]uint64
	masks   [longestShort + 1]shortPiece
}

// counters lends each caller a counter, so that counting takes no lock.
var counters = sync.Pool{New: func() any {
	return &counter{classes: asciiClasses(), masks: shortMasks()}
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

// countKnown counts the pieces that are known and stand in their home slots, and returns the ends of the others.
// It has no branch that depends on memory, so the processor waits for all of its look-ups at once.
func (c *counter) countKnown(w *asciiWindow, ends uint64) (tokens int, unknown uint64) {
	k := currentKnown()
	for start := uint(0); ends != 0; ends &= ends - 1 {
		end := uint(bits.TrailingZeros64(ends))
		piece := shortPieceOf((*[16]byte)(w[start%windowSize:]), end-start, &c.masks)
		found := k.slots[k.home(piece)].load()
		missed := piece.differs(found) | uint64((end-start)/(longestShort+1))
		missed = uint64(int64(missed|-missed) >> 63) // all ones or none
		tokens += int(found.high &^ missed >> tokensShift)
		unknown |= ends & -ends & missed
		start = end
	}
	return tokens, unknown
}

func (c *counter) countPiece(text string) int {
	if len(text) > longestShort {
		return c.count(text)
	}
	var padded [16]byte
	copy(padded[:], text)
	piece, k := shortPieceOf(&padded, uint(len(text)), &c.masks), currentKnown()
	tokens := k.tokens(piece)
	if tokens == 0 {
		tokens = c.count(text)
		k.add(shortPiece{piece.low, piece.high | uint64(tokens)<<tokensShift})
	}
	return tokens
}
