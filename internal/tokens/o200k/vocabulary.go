package o200k

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"encoding/binary"
	"io"
	"iter"
	"math"
	"math/bits"

	"github.com/pkoukk/tiktoken-go-loader/assets"
)

// tokenFile has a line for each token: its bytes in base64, a space and its rank. The lines are in the
// order of the ranks. Merging needs only that order, so a line's offset serves as its token's rank.
const tokenFile = "o200k_base.tiktoken"

// index is a hash table of the lines of tokenFile, so that nothing has to be loaded before a count. Each slot is a
// little-endian uint32: zero, or an offset plus one, under some bits of the token's hash that spare most comparisons.
// "go test -update" in this folder writes it.
//
//go:embed tokens.index
var index string

const (
	noRank       = math.MaxUint32
	longestToken = 128

	slotCount  = 7 << 16
	offsetMask = 1<<22 - 1
)

// vocabulary finds tokens. It is not safe for concurrent use.
type vocabulary struct {
	file io.ReaderAt
	// The start of a line as it must be, and as it is.
	wanted, found [longestToken/3*4 + 8]byte
}

func openVocabulary() *vocabulary {
	file, err := assets.Assets.Open(tokenFile)
	if err != nil {
		panic(err) // embedded at build time
	}
	return &vocabulary{file: file.(io.ReaderAt)}
}

// rank returns a number that orders the token spelled text among the others, or noRank if there is no such token.
func (v *vocabulary) rank(text string) uint32 {
	if len(text) > longestToken {
		return noRank
	}
	i, tag := slotOf(text)
	for ; ; i = (i + 1) % slotCount {
		slot := load32(index[4*i:])
		if slot == 0 {
			return noRank
		}
		if offset := slot&offsetMask - 1; slot&^offsetMask == tag && v.spells(offset, text) {
			return offset
		}
	}
}

// guess is rank without the look at the token file, which is most of its time. It is seldom wrong, and never too
// high, since a slot that a search meets before a token's own was filled by a token of lower rank.
func (v *vocabulary) guess(text string) uint32 {
	for i, tag := slotOf(text); ; i = (i + 1) % slotCount {
		if slot := load32(index[4*i:]); slot == 0 || slot&^offsetMask == tag {
			return slot&offsetMask - 1 // noRank for an empty one
		}
	}
}

// spells reports whether the line at offset is that of text.
func (v *vocabulary) spells(offset uint32, text string) bool {
	wanted := append(base64.StdEncoding.AppendEncode(v.wanted[:0], []byte(text)), ' ')
	n, _ := v.file.ReadAt(v.found[:len(wanted)], int64(offset)) // at the end of the file it is short, and so unequal
	return bytes.Equal(v.found[:n], wanted)
}

// slotOf returns where the search for a token starts, and the bits of its hash that its slot holds.
func slotOf(text string) (slot, tag uint32) {
	hash := hashOf(text)
	return uint32(hash >> 32 * slotCount >> 32), uint32(hash) &^ offsetMask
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

// Tokens yields every token with its rank. The commoner a token is, the lower its rank.
func Tokens() iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		rank := 0
		for _, token := range tokensByOffset() {
			if !yield(rank, token) {
				return
			}
			rank++
		}
	}
}

func tokensByOffset() iter.Seq2[uint32, []byte] {
	return func(yield func(uint32, []byte) bool) {
		file, err := assets.Assets.ReadFile(tokenFile)
		if err != nil {
			panic(err) // embedded at build time
		}
		offset := 0
		for line := range bytes.Lines(file) {
			digits, _, _ := bytes.Cut(line, []byte(" "))
			token, err := base64.StdEncoding.AppendDecode(nil, digits)
			if err != nil {
				panic(err)
			}
			if !yield(uint32(offset), token) {
				return
			}
			offset += len(line)
		}
	}
}
