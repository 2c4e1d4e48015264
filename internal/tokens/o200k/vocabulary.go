package o200k

import (
	_ "embed"
	"encoding/binary"
	"math"
	"math/bits"
)

// index is a hash table of the tokens' ranks, so that nothing has to be loaded before a count. Each slot is a
// little-endian uint64: zero, or a rank plus one under 46 bits of the token's hash. Those stand for its text, which
// would be a second miss of the processor's cache. A search takes another text for a token about once in 10^13 times.
// "go test -update" in this folder writes it.
//
//go:embed tokens.index
var index string

const (
	noRank       = math.MaxUint32
	longestToken = 128

	slotCount = 5 << 16
	rankMask  = 1<<18 - 1
)

// rankOf returns the rank of the token spelled text, or noRank if there is none.
func rankOf(text string) uint32 {
	if len(text) > longestToken {
		return noRank
	}
	for i, tag := slotOf(text); ; i++ {
		if slot := load64(index[8*i:]); slot == 0 || slot&^rankMask == tag {
			return uint32(slot&rankMask) - 1 // noRank for an empty one
		}
	}
}

// slotOf returns where the search for a token starts, and the bits of its hash that its slot holds.
// A search never wraps around: the index runs on past slotCount, to an empty slot.
func slotOf(text string) (slot int, tag uint64) {
	hash := hashOf(text)
	return int(hash >> 32 * slotCount >> 32), hash * (rankMask + 1)
}

// hashOf hashes a text that is not empty, alike in every process and on every system.
func hashOf(text string) uint64 {
	n := len(text)
	switch {
	case n < 4:
		return mix(uint64(text[0])|uint64(text[n/2])<<8|uint64(text[n-1])<<16, uint64(n))
	case n <= 8:
		return mix(uint64(load32(text))|uint64(load32(text[n-4:]))<<32, uint64(n))
	}
	hash := uint64(n)
	for i := 0; i+8 < n; i += 8 {
		hash = mix(load64(text[i:]), hash)
	}
	return mix(load64(text[n-8:]), hash)
}

func mix(a, b uint64) uint64 {
	high, low := bits.Mul64(a^0x9e3779b97f4a7c15, b^0xc2b2ae3d27d4eb4f)
	return high ^ low
}

func load32(text string) uint32 { return binary.LittleEndian.Uint32([]byte(text[:4])) }

func load64(text string) uint64 { return binary.LittleEndian.Uint64([]byte(text[:8])) }
