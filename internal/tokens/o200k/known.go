package o200k

import (
	"encoding/binary"
	"math/bits"
	"sync/atomic"
)

const (
	// A short piece fits in two words, with a byte to spare.
	longestShort = 15
	tokensShift  = 60

	// The table of known pieces grows from the first size to the second, and then starts again empty.
	leastKnownBits = 14
	mostKnownBits  = 18
)

// shortPiece holds a piece's bytes, zeros, and then one byte of tokens<<4 | length.
type shortPiece struct{ low, high uint64 }

// shortMasks returns, by length, the bits of a piece's own bytes.
func shortMasks() (masks [longestShort + 1]shortPiece) {
	for size := range masks {
		masks[size] = shortPiece{1<<(8*size) - 1, 1<<(8*max(0, size-8)) - 1}
	}
	return masks
}

// shortPieceOf returns the first size bytes of text, with no tokens.
func shortPieceOf(text *[16]byte, size uint, masks *[longestShort + 1]shortPiece) shortPiece {
	mask := &masks[size%(longestShort+1)]
	return shortPiece{binary.LittleEndian.Uint64(text[:8]) & mask.low, binary.LittleEndian.Uint64(text[8:])&mask.high | uint64(size)<<56}
}

// differs is zero only if two pieces have the same text.
func (p shortPiece) differs(other shortPiece) uint64 {
	return p.low ^ other.low | (p.high^other.high)<<(64-tokensShift)
}

// knownPieces is a hash table of the counts of short pieces, since text repeats its words. All
// goroutines share one, so that a word is merged once. It needs no lock, because a slot is written only once.
type knownPieces struct {
	slots []slot
	shift uint // leaves the bits of a hash that choose a slot
	_     [64]byte
	added atomic.Int64 // on a cache line of its own
}

// slot is a shortPiece whose high word is written last. Before that it is 0, or else claimed.
type slot struct{ low, high atomic.Uint64 }

const claimed = 1 // which no piece is, having no length

func (s *slot) load() shortPiece {
	high := s.high.Load()
	return shortPiece{s.low.Load(), high}
}

var known atomic.Pointer[knownPieces]

func currentKnown() *knownPieces {
	if k := known.Load(); k != nil {
		return k
	}
	known.CompareAndSwap(nil, newKnownPieces(leastKnownBits))
	return known.Load()
}

func newKnownPieces(sizeBits int) *knownPieces {
	const slotsInPage = 256
	k := &knownPieces{slots: make([]slot, 1<<sizeBits), shift: uint(64 - sizeBits)}
	for i := 0; i < len(k.slots); i += slotsInPage { // a fresh page that is read before it is written faults twice
		k.slots[i].high.Store(0)
	}
	return k
}

// home is where the search for a piece starts.
func (k *knownPieces) home(p shortPiece) int {
	return int((p.low ^ p.high&(1<<tokensShift-1)*3) * 0x9e3779b97f4a7c15 >> (k.shift % 64))
}

// longestSearch is how many slots are tried for a piece. One that finds none is merged each time.
const longestSearch = 16

// tokens returns a piece's count, or 0 if it is not known.
func (k *knownPieces) tokens(p shortPiece) int {
	for i := range longestSearch {
		found := k.slots[(k.home(p)+i)&(len(k.slots)-1)].load()
		if found.high == 0 || p.differs(found) == 0 {
			return int(found.high >> tokensShift)
		}
	}
	return 0
}

// add notes a piece with its tokens. Whoever makes the table half full replaces it.
func (k *knownPieces) add(p shortPiece) {
	k.insert(p)
	if k.added.Add(1) != int64(len(k.slots)/2) {
		return
	}
	sizeBits := bits.Len(uint(len(k.slots))) - 1
	next := newKnownPieces(min(sizeBits+2, mostKnownBits))
	for i := 0; i < len(k.slots) && sizeBits < mostKnownBits; i++ {
		if old := k.slots[i].load(); old.high > claimed {
			next.insert(old)
			next.added.Add(1)
		}
	}
	known.Store(next)
}

func (k *knownPieces) insert(p shortPiece) {
	for i := range longestSearch {
		if s := &k.slots[(k.home(p)+i)&(len(k.slots)-1)]; s.high.Load() == 0 && s.high.CompareAndSwap(0, claimed) {
			s.low.Store(p.low)
			s.high.Store(p.high)
			return
		}
	}
}
