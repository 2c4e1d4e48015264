package texts

import (
	"iter"

	"github.com/cespare/xxhash/v2"
)

const (
	shortestValue    = 4
	shortestNumber   = 5 // shorter ones are mostly line numbers, counts and years
	longestExtension = 5
)

// Form is what a word looks like.
type Form uint8

// The forms. Every one but Plain is an exact value.
const (
	Plain      Form = iota
	Identifier      // camelCase or snake_case
	FileName
	Code // letters with digits: A-4471, HAT136, 9f3c2ab, sha256
	Number
	Date
	// NextWord finds none of these, which are longer than a word. ValueAt does.
	Amount
	Percent
	Link
	Email
)

// Word is a stretch of a text.
type Word struct {
	Start, End int
	Form       Form
}

// Key stands for a value in sets and counts.
type Key uint64

// KeyOf returns a value's key.
func KeyOf(value string) Key { return Key(xxhash.Sum64String(value)) }

const (
	lower = 1 << iota
	upper
	digit
	underscore
)

// classes gives each byte's bit above, written out so that there is nothing to compute at start-up.
const classes = "" +
	"\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00" +
	"\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x04\x04\x04\x04\x04\x04\x04\x04\x04\x04\x00\x00\x00\x00\x00\x00" +
	"\x00\x02\x02\x02\x02\x02\x02\x02\x02\x02\x02\x02\x02\x02\x02\x02\x02\x02\x02\x02\x02\x02\x02\x02\x02\x02\x02\x00\x00\x00\x00\x08" +
	"\x00\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x00\x00\x00\x00\x00"

func classOf(c byte) byte {
	if c >= byte(len(classes)) {
		return 0
	}
	return classes[c]
}

// Values iterates over the exact values in text, repeats included.
func Values(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for word := NextWord(text, 0); word.Start < len(text); word = NextWord(text, word.End) {
			if word.Form != Plain && !yield(text[word.Start:word.End]) {
				return
			}
		}
	}
}

// NextWord returns the first word from an offset on. Its Start is len(text) if there is none.
func NextWord(text string, from int) Word {
	start := from
	for start < len(text) && classOf(text[start]) == 0 {
		start++
	}
	// In JSON that is read as text, the letter of \n is no part of the word after it.
	if start > 0 && start < len(text) && text[start-1] == '\\' && (text[start] == 'n' || text[start] == 't' || text[start] == 'r') {
		return Word{Start: start, End: start + 1}
	}
	end, seen, camelCase, previous := start, byte(0), byte(0), byte(0)
	for ; end < len(text); end++ {
		class := classOf(text[end])
		if class == 0 {
			break
		}
		seen, camelCase, previous = seen|class, camelCase|previous<<1&class, class
	}
	if end+1 < len(text) && (text[end] == '.' || text[end] == '-') {
		if word, ok := compoundWord(text, start, end, seen); ok {
			return word
		}
	}
	word := Word{Start: start, End: end}
	switch {
	case end-start < shortestValue || seen == underscore:
	case seen == digit:
		if end-start >= shortestNumber {
			word.Form = Number
		}
	case seen&digit != 0:
		word.Form = Code
	case seen&underscore != 0 || camelCase&upper != 0:
		word.Form = Identifier
	}
	return word
}

// compoundWord recognises a date, a ticket-like code or a file name whose first part is start to end.
func compoundWord(text string, start, end int, seen byte) (Word, bool) {
	tail, tailSeen := end+1, byte(0)
	for ; tail < len(text) && tail <= end+2*longestExtension && classOf(text[tail]) != 0; tail++ {
		tailSeen |= classOf(text[tail])
	}
	const date = len("2026-12-25")
	switch {
	case tail < len(text) && classOf(text[tail]) != 0:
	case text[end] == '.':
		return Word{start, tail, FileName}, isExtension(text[end+1 : tail])
	case seen == digit && end-start == 4 && tail-end == 3 && tailSeen == digit && start+date <= len(text):
		return Word{start, start + date, Date}, text[tail] == '-' && classOf(text[tail+1])&classOf(text[tail+2]) == digit
	case seen == upper && tailSeen == digit:
		return Word{start, tail, Code}, tail-start >= shortestValue
	}
	return Word{}, false
}

func isExtension(text string) bool {
	switch text {
	case "go", "py", "pyi", "ts", "tsx", "js", "jsx", "mjs", "cjs", "json", "jsonl", "md", "mdx", "rst", "txt", "yaml", "yml", "toml", "ini", "cfg",
		"rs", "sh", "css", "scss", "html", "vue", "java", "kt", "scala", "swift", "rb", "php", "cs", "cpp", "cc", "hpp", "c", "h", "ex", "exs",
		"lua", "dart", "zig", "sql", "proto", "tf", "xml", "csv", "lock", "mod", "png", "svg", "pdf", "ipynb":
		return true
	}
	return false
}
