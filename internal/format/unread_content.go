package format

import (
	"bytes"
	"iter"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/placeholder"
)

// isMetadata reports whether a key names what programs commonly keep with a message for their own use.
func isMetadata(key []byte) bool {
	return reader.KeyHas(key, "meta", "raw", "extra", "debug", "provider", "additional_kwargs", "annotation", "citation", "telemetry", "diagnostic", "winnow",
		"display", "render", "ui_", "artifact", "parsed")
}

// isAboutTheRun reports whether a key beside a history names a setting, the answer, a verdict or a copy.
func isAboutTheRun(key []byte) bool {
	if reader.KeyHas(key, "outputs", "results") || reader.KeyHas(key, "tool", "function") && reader.KeyHas(key, "result", "output", "response") {
		return false
	}
	return reader.IsLabel(key) || isMetadata(key) || slices.Contains(historyKeys, string(key)) || reader.KeyHas(key,
		"info", "config", "setting", "param", "args", "kwargs", "option", "format", "schema", "management", "environment", "header", "note", "comment", "description",
		"response", "output", "result", "answer", "completion", "choices", "patch", "diff", "error", "stats", "metric", "messages", "trajectory",
		"problem", "solution", "submission", "predict", "final", "report", "traceback", "exception",
		"reward", "score", "eval", "grade", "judge", "rubric", "expect", "gold", "truth", "reference", "label", "test", "feedback", "chosen", "rejected")
}

// newContent is the bytes of a value's strings and numbers, without labels, and without the strings that read has.
func newContent(v jsonspan.Value, read *copyIndex) (size int) {
	switch {
	case v.IsArray():
		for item := range v.Items() {
			size += newContent(item, read)
		}
	case v.IsObject():
		if read != nil && read.has(v) {
			return 0
		}
		for key, member := range v.Members() {
			if !reader.IsLabel(key) {
				size += newContent(member, read)
			}
		}
	case v.IsNull() || read != nil && read.has(v):
	case v.IsString():
		return len(v.Bytes())
	default:
		return len(v.Raw())
	}
	return size
}

// copyIndex tells whether a value is a second copy of something that was read.
type copyIndex struct {
	hashes   map[uint64]bool // of the strings and numbers
	texts    [][]byte
	searched int
	cut      int // the tokens that the placeholders and ledgers among the strings stand for
}

const (
	// leastExcerpt is the length from which a string is also looked for inside longer ones.
	leastExcerpt = 32
	// mostSearched bounds that search, which could otherwise take time by the square of a file's size.
	mostSearched = 256 << 20
)

func (c *copyIndex) add(v jsonspan.Value) {
	if c.hashes == nil {
		c.hashes = map[uint64]bool{}
	}
	if v.IsArray() || v.IsObject() {
		for child := range children(v) {
			c.add(child)
		}
		return
	}
	text := reader.LeafText(v)
	c.hashes[xxhash.Sum64(text)] = true
	c.cut += tokensCut(text)
	if len(text) >= leastExcerpt {
		c.texts = append(c.texts, text)
	}
}

// tokensCut is the size of what a placeholder or a ledger stands for, and 0 for any other text.
func tokensCut(text []byte) int {
	const tagWithin = 32
	if !bytes.Contains(text[:min(len(text), tagWithin)], []byte("winnow")) {
		return 0
	}
	if fold, _, isLedger := placeholder.ParseFold(string(text)); isLedger {
		return fold.Tokens
	}
	mark, _, _ := placeholder.Parse(string(text))
	return mark.Tokens
}

// copiesWhatWasCut reports whether v looks like a copy whose original winnow has since cut. Such a copy was no content before the edit,
// and must not become content by it. What is new in it fits into what was cut, and it either has about that size or repeats some of what is left.
func (c *copyIndex) copiesWhatWasCut(v jsonspan.Value) bool {
	const mostBytesInToken = 8
	if c.cut <= 0 {
		return false
	}
	size := newContent(v, c)
	return size/mostBytesInToken <= c.cut && (size >= c.cut || newContent(v, nil)-size >= leastExcerpt)
}

func (c *copyIndex) has(v jsonspan.Value) bool {
	if v.IsObject() { // arguments are often kept both as an object and as its JSON
		return v.Span().Len() < leastInMetadata && c.hashes[xxhash.Sum64(v.AppendCompact(nil))]
	}
	text := reader.LeafText(v)
	if c.hashes[xxhash.Sum64(text)] {
		return true
	}
	if text = bytes.TrimSpace(text); len(text) < leastExcerpt {
		return false
	}
	for _, longer := range c.texts {
		if c.searched += max(leastExcerpt, len(longer)-len(text)); c.searched > mostSearched {
			break
		}
		if bytes.Contains(longer, text) {
			return true
		}
	}
	return false
}

// children iterates over an array's items or an object's members.
func children(v jsonspan.Value) iter.Seq[jsonspan.Value] {
	if v.IsArray() {
		return v.Items()
	}
	return func(yield func(jsonspan.Value) bool) {
		for _, member := range v.Members() {
			if !yield(member) {
				return
			}
		}
	}
}
