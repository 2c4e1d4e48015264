// Package o200k counts tokens exactly as OpenAI's o200k_base encoding does.
package o200k

import (
	"hash/maphash"
	"sync"
)

// counter is one caller's working memory, which has a fixed size.
type counter struct {
	merger
	// recent remembers pieces, one for each hash, since text repeats its words.
	recent [1 << 13]struct {
		text         [30]byte
		size, tokens uint8
	}
}

// counters lends each caller a counter, so that counting takes no lock.
var counters = sync.Pool{New: func() any { return &counter{merger: merger{vocabulary: loadVocabulary()}} }}

// Count returns the tokens in text. The names of special tokens count as ordinary text.
func Count(text string) int {
	c := counters.Get().(*counter)
	defer counters.Put(c)
	count := 0
	for text != "" {
		n := pieceLen(text)
		count += c.countPiece(text[:n])
		text = text[n:]
	}
	return count
}

func (c *counter) countPiece(piece string) int {
	switch {
	case len(piece) == 1:
		return 1
	case len(piece) > len(c.recent[0].text):
		return c.count(piece)
	}
	known := &c.recent[maphash.String(c.seed, piece)%uint64(len(c.recent))]
	if string(known.text[:known.size]) != piece {
		known.size, known.tokens = uint8(copy(known.text[:], piece)), uint8(c.count(piece))
	}
	return int(known.tokens)
}
