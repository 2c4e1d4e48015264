package transcript

import (
	"sync"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/parallel"
	"github.com/winnow/winnow/internal/tokens"
)

const (
	// batchSize is about how many bytes of text are worth waking another core for.
	batchSize = 128 << 10
	// A text longer than this is counted at once, to spare the copy.
	longestBatched = 2 << 20
)

// backlog has idle cores count the blocks' texts while the reader goes on.
type backlog struct {
	seen    int // bytes of text so far; a short history is counted as it is read
	filling *batch
	queue   parallel.Queue[*batch]
}

// batch is some blocks' texts, one after another.
type batch struct {
	text   []byte
	blocks []batchedBlock
}

type batchedBlock struct {
	index     int
	body      jsonspan.Span
	hash      uint64
	tokenizer tokens.Tokenizer
	end       int // of its text
	tokens    int
}

var batches = sync.Pool{New: func() any { return &batch{text: make([]byte, 0, batchSize+batchSize/4)} }}

func (b *batch) count() *batch {
	start := 0
	for i := range b.blocks {
		block := &b.blocks[i]
		block.tokens, start = block.tokenizer.Count(view(b.text[start:block.end])), block.end
	}
	return b
}

// countLater takes on the count of a block's text, unless that is not worth while. The block is or will be t.Blocks[index].
func (t *Transcript) countLater(index int, block *Block, text []byte) bool {
	l := &t.counter.backlog
	if l.seen += len(text); l.seen < batchSize || len(text) == 0 || len(text) > longestBatched || !parallel.HasIdleCore() {
		return false
	}
	if l.filling != nil && len(l.filling.text) >= batchSize {
		if l.queue.Full() {
			t.addCounts(l.queue.Take())
		}
		l.queue.Add(l.filling.count)
		l.filling = nil
	}
	if l.filling == nil {
		l.filling = batches.Get().(*batch)
	}
	b := l.filling
	b.text = append(b.text, text...)
	b.blocks = append(b.blocks, batchedBlock{index: index, body: block.Body, hash: block.Hash, tokenizer: t.counter.tokenizer, end: len(b.text)})
	return true
}

// awaitCounts completes every count that countLater took on.
func (t *Transcript) awaitCounts() {
	l := &t.counter.backlog
	if l.filling != nil {
		t.addCounts(l.filling.count())
	}
	for !l.queue.Empty() {
		t.addCounts(l.queue.Take())
	}
	*l = backlog{}
}

// addCounts passes over a block that the reader has since moved, dropped or given other content.
func (t *Transcript) addCounts(b *batch) {
	for _, counted := range b.blocks {
		if counted.index >= len(t.Blocks) {
			continue
		}
		if block := &t.Blocks[counted.index]; block.countedBy == 0 && block.Body == counted.body && block.Hash == counted.hash {
			block.Tokens += counted.tokens
			block.countedBy = counted.tokenizer
		}
	}
	b.text, b.blocks = b.text[:0], b.blocks[:0]
	batches.Put(b)
}
