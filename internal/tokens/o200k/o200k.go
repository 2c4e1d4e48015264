// Package o200k counts tokens exactly as OpenAI's o200k_base encoding does.
package o200k

import "sync"

// mergers lends each caller a merger of its own, so that counting takes no lock.
var mergers = sync.Pool{New: func() any { return new(merger) }}

// Count returns the tokens in text. The names of special tokens count as ordinary text.
func Count(text string) int {
	vocab := loadVocabulary()
	m := mergers.Get().(*merger)
	defer mergers.Put(m)
	count := 0
	for text != "" {
		n := pieceLen(text)
		if n == 1 || vocab.rank(text[:n]) != noRank {
			count++
		} else {
			count += m.count(vocab, text[:n])
		}
		text = text[n:]
	}
	return count
}
