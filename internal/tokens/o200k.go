package tokens

import "sync"

// mergers lends each caller a merger of its own, so that counting takes no lock.
var mergers = sync.Pool{New: func() any { return new(merger) }}

func countO200k(text string) int {
	vocab := o200kVocabulary()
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
