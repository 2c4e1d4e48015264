package fields

import (
	"bytes"
	"iter"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/cespare/xxhash/v2"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/texts"
	"github.com/winnow/winnow/internal/transcript"
)

// vocabulary is what the model wrote, as words, as phrases and as whole arguments.
type vocabulary struct{ words, phrases, arguments *lastSteps }

func vocabularyOf(t *transcript.Transcript) *vocabulary {
	index := func(split func(string) iter.Seq[uint64]) *lastSteps {
		return &lastSteps{t: t, split: split, unread: len(t.Blocks), last: map[uint64]int32{}}
	}
	return &vocabulary{index(wordsOf), index(phrasesOf), index(argumentsOf)}
}

// lastSteps holds the last step at which the model wrote each piece of text. It reads the session
// from its end, and only as far as a question needs.
type lastSteps struct {
	t      *transcript.Transcript
	split  func(text string) iter.Seq[uint64]
	unread int // the blocks before this one
	last   map[uint64]int32
}

// after reports whether the model wrote a piece later than a result.
func (l *lastSteps) after(result int, piece uint64) bool {
	step := int32(l.t.Blocks[result].Step)
	for ; l.last[piece] <= step && l.unread > result; l.unread-- {
		if b := &l.t.Blocks[l.unread-1]; b.Bytes > 0 && (b.Kind == transcript.Assistant || b.Kind == transcript.Thinking || b.Kind == transcript.ToolUse) {
			for written := range l.split(l.t.Text(l.unread - 1)) {
				l.last[written] = max(l.last[written], int32(b.Step))
			}
		}
	}
	return l.last[piece] > step
}

// laterWords is what the model wrote after one result. It errs towards "used", since a field that is dropped by mistake does harm.
type laterWords struct {
	*vocabulary
	result int
}

// uses reports whether the model repeated a value or, for one that is not repeated word for word, spoke of its key.
func (u laterWords) uses(key string, v jsonspan.Value) bool {
	const telling = 3 // a shorter value, such as 1 or US, turns up by chance
	text := v.Str()
	if !v.IsString() {
		text = string(v.Raw())
	}
	switch {
	case text == "" || v.IsNull():
		return false
	case len(text) == 1 || text == "true" || text == "false":
		return u.repeats(key)
	case len(text) < telling:
		return u.repeats(key) || u.arguments.after(u.result, xxhash.Sum64String(text))
	case isTimestamp(text):
		day, minute := text[:len(time.DateOnly)], text[len(time.DateOnly)+1:len(toTheMinute)]
		return u.repeats(day) || u.repeats(minute) || u.repeats(key)
	case texts.IsDigit(text[0]) && u.repeats(key): // a date or an amount may be put another way
		return true
	}
	for value := range texts.Values(text) {
		if u.repeats(value) {
			return true
		}
	}
	if len(text) <= longestName && strings.Contains(text, " ") {
		return u.share(text) >= 0.5
	}
	for phrase := range phrasesOf(text) {
		if u.phrases.after(u.result, phrase) {
			return true
		}
	}
	return u.repeats(text)
}

const (
	toTheMinute = "2006-01-02T15:04"
	// longestName is the length up to which half of a text's words are enough to refer to it.
	longestName = 40
)

func isTimestamp(text string) bool {
	return len(text) >= len(toTheMinute) && text[4] == '-' && text[7] == '-' && text[13] == ':'
}

func (u laterWords) repeats(text string) bool { return u.share(text) >= 0.75 }

// share is how much of a text's words the model wrote.
func (u laterWords) share(text string) float64 {
	words, repeated := 0, 0
	for word := range wordsOf(text) {
		words++
		if u.words.after(u.result, word) {
			repeated++
		}
	}
	return float64(repeated) / float64(max(words, 1))
}

// argumentsOf iterates over hashes of the strings and numbers in a call's JSON.
func argumentsOf(text string) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		for values := []jsonspan.Value{jsonspan.Of(text)}; len(values) > 0; values = values[1:] {
			v := values[0]
			values = slices.AppendSeq(values, v.Items())
			for _, member := range v.Members() {
				values = append(values, member)
			}
			if v.Exists() && v.Len() == 0 && !yield(xxhash.Sum64(bytes.Trim(v.Raw(), `"`))) {
				return
			}
		}
	}
}

// phrasesOf iterates over hashes of each five words in a row, which are enough for a quotation.
func phrasesOf(text string) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		var last [5]uint64
		for word := range wordsOf(text) {
			copy(last[:], last[1:])
			last[len(last)-1] = word
			var phrase uint64
			for _, word := range last {
				phrase = mix(phrase, ' ') ^ word
			}
			if last[0] != 0 && !yield(phrase) {
				return
			}
		}
	}
}

// wordsOf iterates over hashes of a text's words, whatever their case. Letters and digits
// make separate words, and in scripts without spaces each character is one.
func wordsOf(text string) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		for start, end := texts.NextPart(text, 0); start < len(text); start, end = texts.NextPart(text, end) {
			var word uint64
			length := 1
			switch c := text[start]; {
			case texts.IsDigit(c):
				word, length = hashNumber(text[start:])
			case start == 0 || text[start-1] != '\\' || c != 'n' && c != 't': // not the letter of \n in a call's JSON
				word, length = hashLetters(text[start:end])
			}
			end = start + length
			if word != 0 && !yield(word) {
				return
			}
		}
	}
}

// mix adds a character to a hash.
func mix(hash uint64, r rune) uint64 { return (hash ^ uint64(r)) * 0x9e3779b97f4a7c15 }

// hashNumber hashes the digits that open a text, without separators or outer
// zeros, so that 129.90, 129.9 and 12990 agree, as do 09:30:00 and 9:30.
func hashNumber(text string) (word uint64, length int) {
	hash, i := uint64(0), 0
	for ; i < len(text); i++ {
		switch c := text[i]; {
		case c == '0' && hash == 0:
		case c == '0':
			hash = mix(hash, '0')
		case texts.IsDigit(c):
			hash = mix(hash, rune(c))
			word = hash
		case strings.IndexByte(".,:-", c) < 0 || i+1 == len(text) || !texts.IsDigit(text[i+1]):
			return word, i
		}
	}
	return word, len(text)
}

// hashLetters hashes a part of a word up to its first digit.
func hashLetters(part string) (word uint64, length int) {
	for i, r := range part {
		if texts.IsDigit(part[i]) {
			return word, i
		}
		word = mix(word, unicode.ToLower(r))
	}
	return word, len(part)
}
