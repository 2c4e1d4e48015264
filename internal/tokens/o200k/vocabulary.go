package o200k

import (
	"hash/maphash"
	"iter"
	"math"
	"sync"

	"github.com/pkoukk/tiktoken-go-loader/assets"
)

const (
	noRank = math.MaxUint32

	tokenCount = 199_998
	rankBits   = 18
	rankMask   = 1<<rankBits - 1
	slotCount  = 1 << 19
)

// vocabulary maps a token's bytes to its rank. It is an open-addressed table
// because a map of this size takes several times as long to fill.
type vocabulary struct {
	seed   maphash.Seed
	text   []byte   // every token, in rank order
	starts []uint32 // the token of rank r is text[starts[r]:starts[r+1]]
	// A slot is zero, or rank+1 under the top bits of the token's hash, which spare most comparisons.
	slots [slotCount]uint32
}

var loadVocabulary = sync.OnceValue(func() *vocabulary {
	file, err := assets.Assets.ReadFile("o200k_base.tiktoken")
	if err != nil {
		panic(err) // embedded at build time
	}
	return parseVocabulary(file)
})

// parseVocabulary reads lines of a base64 token, a space and its rank, which is the line's index.
// It overwrites file.
func parseVocabulary(file []byte) *vocabulary {
	v := &vocabulary{seed: maphash.MakeSeed()}
	v.text, v.starts = decodeTokens(file)
	for rank := range uint32(len(v.starts) - 1) {
		hash := maphash.Bytes(v.seed, v.token(rank))
		i := hash % slotCount
		for v.slots[i] != 0 {
			i = (i + 1) % slotCount
		}
		v.slots[i] = uint32(hash>>32)&^rankMask | (rank + 1)
	}
	return v
}

// decodeTokens decodes in place. With tokens this short, encoding/base64 would double the time to load.
func decodeTokens(file []byte) (text []byte, starts []uint32) {
	const padding = 1 << 24
	values := [256]uint32{'=': padding}
	for value, digit := range []byte("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/") {
		values[digit] = uint32(value)
	}
	starts = make([]uint32, 1, tokenCount+1)
	read, written := 0, 0
	for read < len(file) {
		for ; file[read] != ' '; read += 4 {
			digits := file[read : read+4]
			third, fourth := values[digits[2]], values[digits[3]]
			group := values[digits[0]]<<18 | values[digits[1]]<<12 | third<<6 | fourth
			file[written], file[written+1], file[written+2] = byte(group>>16), byte(group>>8), byte(group)
			written += 3 - int((third+fourth)/padding)
		}
		for file[read] != '\n' {
			read++
		}
		read, starts = read+1, append(starts, uint32(written))
	}
	return file[:written], starts
}

func (v *vocabulary) token(rank uint32) []byte {
	return v.text[v.starts[rank]:v.starts[rank+1]]
}

// rank returns the rank of the token spelled text, or noRank.
func (v *vocabulary) rank(text string) uint32 {
	hash := maphash.String(v.seed, text)
	for i := hash % slotCount; v.slots[i] != 0; i = (i + 1) % slotCount {
		slot := v.slots[i]
		if rank := slot&rankMask - 1; slot^uint32(hash>>32) <= rankMask && string(v.token(rank)) == text {
			return rank
		}
	}
	return noRank
}

// Tokens yields every token with its rank. The commoner a token is, the lower its rank.
func Tokens() iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		v := loadVocabulary()
		for rank := range tokenCount {
			if !yield(rank, v.token(uint32(rank))) {
				return
			}
		}
	}
}
