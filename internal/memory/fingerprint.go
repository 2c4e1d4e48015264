package memory

import (
	"crypto/sha256"
	"database/sql"
	"encoding/binary"
	"slices"
	"strings"
	"unicode"
)

const (
	// wordsPerDifference is how many words two statements of a problem need,
	// together, for each word that only one of them has.
	wordsPerDifference = 24
	// endWords is so few that texts which barely differ share one end whole.
	endWords = 5
)

// A fingerprint finds a record's repeats by index, without comparing it to all.
//
// Texts are near-identical when they differ only in case, punctuation, spacing
// and filler. One word can make another attempt, outcome or preference ("restarted
// the pod", "deleted the pod"), so only a problem may also differ in a few plain words.
type fingerprint struct {
	exact      int64         // of the text and scope
	gist       int64         // of the words, kind and scope
	head, tail sql.NullInt64 // of a long problem's first or last words, and its exact values
	words      []string
}

func fingerprintOf(r Record) fingerprint {
	words := gistWords(r.Text)
	f := fingerprint{exact: hash(r.Project, r.User, r.Text), words: words}
	within := func(parts ...[]string) int64 {
		return hash(slices.Concat([]string{r.Project, r.User, string(r.Kind)}, slices.Concat(parts...))...)
	}
	f.gist = within(words)
	if r.Kind == Problem && len(words) >= wordsPerDifference/2 {
		values := slices.DeleteFunc(slices.Clone(words), isPlain)
		f.head = sql.NullInt64{Int64: within(words[:endWords], values), Valid: true}
		f.tail = sql.NullInt64{Int64: within(words[len(words)-endWords:], values), Valid: true}
	}
	return f
}

func hash(parts ...string) int64 {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return int64(binary.BigEndian.Uint64(sum[:]))
}

// gistWords returns the words of text in order, without filler. Ordinary words
// are in lower case; values, names in code and operators stay as they are written.
func gistWords(text string) []string {
	var words []string
	for word := range strings.FieldsFuncSeq(strings.ReplaceAll(text, "’", "'"), func(r rune) bool {
		return unicode.IsSpace(r) || r > unicode.MaxASCII && unicode.IsPunct(r)
	}) {
		if bare := strings.TrimRight(strings.TrimLeft(word, "\"'`(["), "\"'`)].,;:!?"); bare != "" {
			word = bare
		}
		if isOrdinary(word) {
			word = strings.ToLower(word)
		}
		if !isFiller(word) {
			words = append(words, word)
		}
	}
	return words
}

// isOrdinary accepts "word", "Word", "WORD" and "don't", but not "camelCase".
func isOrdinary(word string) bool {
	afterLower := false
	for _, r := range word {
		if !unicode.IsLower(r) && r != '\'' && (afterLower || !unicode.IsUpper(r)) {
			return false
		}
		afterLower = unicode.IsLower(r)
	}
	return true
}

func isFiller(word string) bool {
	switch word {
	case "a", "an", "the", "please", "kindly", "just", "really", "simply", "basically", "actually", "also",
		"hi", "hello", "hey", "thanks", "ok", "okay", "-", "!", "?", ",", ":", ";", "...":
		return true
	}
	return false
}

// isPlain tells a word that a problem can gain or lose from a value or a negation.
func isPlain(word string) bool {
	switch word {
	case "no", "not", "never", "cannot", "without", "none", "nor", "only", "except",
		"one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
		"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday",
		"january", "february", "march", "april", "may", "june", "july", "august", "september", "october", "november", "december":
		return false
	}
	return isOrdinary(word) && !strings.HasSuffix(word, "n't")
}

// barelyDiffer reports whether a and b differ in one short stretch of plain words.
func barelyDiffer(a, b []string) bool {
	allowed := (len(a) + len(b)) / wordsPerDifference
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a)+len(b) <= allowed && !slices.ContainsFunc(slices.Concat(a, b), func(word string) bool { return !isPlain(word) })
}
