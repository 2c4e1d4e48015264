package texts

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// InWord reports whether r can be part of a word.
func InWord(r rune) bool {
	if r < utf8.RuneSelf {
		return IsAlnum(byte(r))
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

// IsUnspaced reports whether r is of a script that puts no spaces between words.
func IsUnspaced(r rune) bool {
	return r >= 0xe00 && (unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) || r == 'ー')
}

// hasNoWordEdges is IsUnspaced, and also true of Korean, whose words have their particles attached.
func hasNoWordEdges(r rune) bool {
	return IsUnspaced(r) || r >= 0x1100 && unicode.Is(unicode.Hangul, r)
}

// Words returns text's words in lower case. Apostrophes stay inside them.
func Words(text string) []string {
	return strings.FieldsFunc(strings.ReplaceAll(strings.ToLower(text), "’", "'"), func(r rune) bool { return r != '\'' && !InWord(r) })
}

// NextPart finds the first word from an offset on, and ends it early where a new part of a name begins.
// parseHTTPHeader has three parts, while URLs and utf8 have one. Where words have no edges, each character is a part.
// Start is len(text) if there is none.
func NextPart(text string, from int) (start, end int) {
	start = len(text)
	previous := rune(0)
	for i, r := range text[from:] {
		switch i += from; {
		case previous == 0:
			if InWord(r) {
				start, previous = i, r
			}
		case !InWord(r) || max(r, previous) >= utf8.RuneSelf && (hasNoWordEdges(r) || hasNoWordEdges(previous)),
			unicode.IsUpper(r) && (unicode.IsLower(previous) || continuesInLowerCase(text[i+utf8.RuneLen(r):])):
			return start, i
		default:
			previous = r
		}
	}
	return start, len(text)
}

// continuesInLowerCase reports whether what follows a capital is the rest of a word, and more than the s of a plural.
func continuesInLowerCase(rest string) bool {
	next, size := utf8.DecodeRuneInString(rest)
	if next == 's' {
		next, _ = utf8.DecodeRuneInString(rest[size:])
		return InWord(next) && !hasNoWordEdges(next)
	}
	return unicode.IsLower(next)
}

// NameParts returns the parts of a key or a tool's name, in lower case.
func NameParts(name string) (parts []string) {
	for start, end := NextPart(name, 0); start < len(name); start, end = NextPart(name, end) {
		parts = append(parts, strings.ToLower(name[start:end]))
	}
	return parts
}
