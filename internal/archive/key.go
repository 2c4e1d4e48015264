package archive

import (
	"encoding/json"
	"fmt"
	"hash/maphash"
	"iter"

	"github.com/winnow/winnow/internal/transcript"
)

// place names a call or result in a way that outlasts a history's growing or
// being written out again, and that tells it from those of other histories.
type place struct {
	opening  uint64 // the hash of the user's first words
	kind     transcript.Kind
	id, tool string
	ordinal  int // among the blocks of the file that agree in all of the above
}

// hasPlace reports whether a block is a call or a result.
func hasPlace(b *transcript.Block) bool {
	return b.Kind == transcript.ToolUse || b.Kind == transcript.ToolResult
}

func (p place) name() string {
	return digest(fmt.Appendf(nil, "%x %s %q %q %d", p.opening, p.kind, p.id, p.tool, p.ordinal))
}

// textKey follows a name in the key of a block or an entry.
func textKey(text string) string {
	var value any
	if opensAsJSON(text) && json.Unmarshal([]byte(text), &value) == nil {
		sorted, _ := json.Marshal(value) // a program that loads and saves a history may reorder keys
		text = string(sorted)
	}
	return digest([]byte(text))
}

func opensAsJSON(text string) bool { return text != "" && (text[0] == '{' || text[0] == '[') }

// places counts the places of one file, a transcript after the other.
// It has them by their hashes, which take a quarter of the memory.
type places map[uint64]int

var placeSeed = maphash.MakeSeed()

// of iterates over the calls and results of t.
func (seen places) of(t *transcript.Transcript) iter.Seq2[int, place] {
	return func(yield func(int, place) bool) {
		opening := openingOf(t)
		for i := range t.Blocks {
			b := &t.Blocks[i]
			if !hasPlace(b) {
				continue
			}
			p := place{opening: opening, kind: b.Kind, id: b.ID, tool: b.Tool}
			hash := maphash.Comparable(placeSeed, p)
			seen[hash]++
			p.ordinal = seen[hash]
			if !yield(i, p) {
				return
			}
		}
	}
}

func openingOf(t *transcript.Transcript) uint64 {
	for i := range t.Blocks {
		if b := &t.Blocks[i]; b.Kind == transcript.User && b.MediaTokens == 0 {
			return b.Hash
		}
	}
	return 0
}
