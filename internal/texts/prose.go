package texts

import (
	"encoding/json"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/jsonspan"
)

// Lines iterates over the trimmed lines that are outside code fences.
func Lines(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		fenced := false
		for line := range strings.Lines(text) {
			if line = strings.TrimSpace(line); strings.HasPrefix(line, "```") {
				fenced = fenced != (strings.Count(line, "```") == 1)
			} else if !fenced && !yield(line) {
				return
			}
		}
	}
}

// Sentences iterates over the sentences of one line, without its bullet or heading mark.
func Sentences(line string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := WithoutBullet(line); rest != ""; {
			end := sentenceEnd(rest)
			if !yield(rest[:end]) {
				return
			}
			rest = strings.TrimSpace(rest[end:])
		}
	}
}

// AllSentences iterates over the sentences of a text, leaving out code, tables and quotations.
func AllSentences(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range Lines(text) {
			if strings.HasPrefix(line, "|") || strings.HasPrefix(line, ">") {
				continue
			}
			for sentence := range Sentences(line) {
				if !yield(sentence) {
					return
				}
			}
		}
	}
}

// WithoutBullet returns a line without the mark of a list item or a heading.
func WithoutBullet(line string) string {
	mark, rest, _ := strings.Cut(line, " ")
	number := strings.TrimRight(mark, ".)")
	if strings.Trim(mark, "-*#•") == "" || number != mark && len(number) < 3 && strings.Trim(number, "0123456789") == "" {
		return strings.TrimSpace(rest)
	}
	return line
}

func sentenceEnd(text string) int {
	for i, r := range text {
		switch r {
		case '。', '！', '？':
			return i + utf8.RuneLen(r)
		case '.', '!', '?':
			if strings.HasPrefix(text[i+1:], " ") && (r != '.' || !endsInAbbreviation(text[:i])) {
				return i + 1
			}
		}
	}
	return len(text)
}

func endsInAbbreviation(text string) bool {
	word := text[strings.LastIndexAny(text, " (")+1:]
	switch word {
	case "e.g", "i.e", "vs", "Mr", "Mrs", "Ms", "Dr", "No", "Nr", "Rs", "approx", "Jan", "Feb", "Aug", "Sept", "Oct", "Nov", "Dec":
		return true
	}
	return len(word) <= 2 && word != "" && strings.Trim(word, "0123456789") == "" && strings.HasSuffix(text, "m "+word) // am 14. Juni
}

// Words returns text's words in lower case. Apostrophes stay inside them.
func Words(text string) []string {
	return strings.FieldsFunc(strings.ReplaceAll(strings.ToLower(text), "’", "'"), func(r rune) bool {
		return r != '\'' && !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r)
	})
}

// Phrase is a text in a form that cues are looked for in.
type Phrase string

// PhraseOf returns text's Words, each between spaces.
func PhraseOf(text string) Phrase { return Phrase(" " + strings.Join(Words(text), " ") + " ") }

// Has reports whether the phrase holds one of the cues, which are separated by
// bars. A space at either end of a cue stands for the edge of a word.
func (p Phrase) Has(cues string) bool {
	for cue := range strings.SplitSeq(cues, "|") {
		if strings.Contains(string(p), cue) {
			return true
		}
	}
	return false
}

// Opens reports whether the phrase starts with one of the cues.
func (p Phrase) Opens(cues string) bool {
	for cue := range strings.SplitSeq(cues, "|") {
		if strings.HasPrefix(string(p), cue) {
			return true
		}
	}
	return false
}

// Among reports whether word is in a list that has a space on both sides of each entry.
func Among(word, list string) bool { return word != "" && strings.Contains(list, " "+word+" ") }

// IsUnspaced reports whether r is of a script that puts no spaces between words.
func IsUnspaced(r rune) bool {
	return r >= 0xe00 && (unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) || r == 'ー')
}

// Head returns at most the first n bytes of text, cut between characters.
func Head(text string, n int) string {
	if len(text) <= n {
		return text
	}
	for n > 0 && !utf8.RuneStart(text[n]) {
		n--
	}
	return text[:n]
}

// Tail returns at most the last n bytes of text, cut between characters.
func Tail(text string, n int) string {
	start := max(0, len(text)-n)
	for start < len(text) && !utf8.RuneStart(text[start]) {
		start++
	}
	return text[start:]
}

// wordSlack is how far a cut moves to fall between words, so that it leaves no half of a value.
const wordSlack = 60

// Clip returns text on one line, cut after about n bytes with an ellipsis.
func Clip(text string, n int) string {
	const spaceAllowance = 8
	line := strings.Join(strings.Fields(Head(text, spaceAllowance*n)), " ")
	if len(line) <= n && len(text) <= spaceAllowance*n {
		return strings.Clone(line)
	}
	return wholeWords(Head(line, n)) + "…"
}

func wholeWords(head string) string {
	if i := strings.LastIndexAny(head, " \n"); i > 0 && len(head)-i < wordSlack {
		return head[:i]
	}
	return head
}

// Gap stands where Shorten took text out.
const Gap = "\n[… shortened by winnow …]\n"

// Shorten keeps about n bytes from the two ends of text, where a request around a paste stands.
func Shorten(text string, n int) string {
	if len(text) <= n+len(Gap) {
		return text
	}
	head, tail := wholeWords(Head(text, n*2/3)), Tail(text, n/3)
	if i := strings.IndexAny(tail, " \n"); i >= 0 && i < wordSlack {
		tail = tail[i+1:]
	}
	return head + Gap + tail
}

// reservedTags open the blocks that winnow and the clients give a meaning to.
var reservedTags = []string{"case-facts", "memory-notes", "system-reminder", "transcript"}

// Defuse keeps text from opening or closing a reserved block.
func Defuse(text string) string { return escapeTags(text, "&lt;") }

func escapeTags(text, with string) string {
	if !strings.Contains(text, "<") {
		return text
	}
	parts := strings.Split(text, "<")
	var escaped strings.Builder
	escaped.WriteString(parts[0])
	for _, part := range parts[1:] {
		name := strings.TrimLeft(part, "/ ")
		if slices.ContainsFunc(reservedTags, func(tag string) bool { return strings.EqualFold(Head(name, len(tag)), tag) }) {
			escaped.WriteString(with)
		} else {
			escaped.WriteByte('<')
		}
		escaped.WriteString(part)
	}
	return escaped.String()
}

// Quote returns text as a JSON string that stays on its line and forges no block.
func Quote(text string) string { return escapeTags(display.Line(jsonspan.Quote(text)), `\u003c`) }

// Unquote reads the string that text starts with, as Quote wrote it.
func Unquote(text string) (value, rest string, ok bool) {
	for i := 1; i < len(text) && text[0] == '"'; i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			err := json.Unmarshal([]byte(text[:i+1]), &value)
			return value, text[i+1:], err == nil
		}
	}
	return "", text, false
}

// Mentions reports whether value stands in text as a whole: A-447 is not in A-4471, nor $650 in $650.50.
func Mentions(text, value string) bool {
	for from := 0; value != ""; {
		i := strings.Index(text[from:], value)
		if i < 0 {
			break
		}
		start, rest := from+i, text[from+i+len(value):]
		opens := start == 0 || !IsAlnum(value[0]) || !IsAlnum(text[start-1]) || start > 1 && text[start-2] == '\\'
		if last := value[len(value)-1]; IsDigit(last) {
			rest = strings.TrimPrefix(rest, ".00")
			if len(rest) > 1 && strings.ContainsRune(".,T", rune(rest[0])) && IsDigit(rest[1]) { // a figure goes on, but a date ends at its time
				opens, rest = opens && rest[0] == 'T', ""
			}
		}
		if opens && (rest == "" || !IsAlnum(value[len(value)-1]) || !IsAlnum(rest[0])) {
			return true
		}
		from = start + 1
	}
	return false
}
