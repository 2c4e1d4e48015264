package o200k

import (
	"unicode"
	"unicode/utf8"
)

// charSet is the set of classes that a character has in o200k's splitting pattern.
type charSet uint8

const (
	inLetter charSet = 1 << iota
	inUpper          // may stand in the upper-case part of a word; letters without case and marks are in both
	inLower          // may stand in its lower-case part
	inNumber
	inSpace
	inNewline
	inSymbol // neither letter, number nor space; marks are
)

// charAt returns the classes and size of the character at text[i], or zeros at the end.
func charAt(text string, i int) (charSet, int) {
	if i >= len(text) {
		return 0, 0
	}
	switch b := text[i]; {
	case b-'a' < 26:
		return inLetter | inLower, 1
	case b == ' ' || b == '\t' || b == '\v' || b == '\f':
		return inSpace, 1
	case b-'A' < 26:
		return inLetter | inUpper, 1
	case b-'0' < 10:
		return inNumber, 1
	case b == '\n' || b == '\r':
		return inSpace | inNewline, 1
	case b < utf8.RuneSelf:
		return inSymbol, 1
	}
	r, size := utf8.DecodeRuneInString(text[i:])
	return classesOf(r), size
}

func classesOf(r rune) charSet {
	switch {
	case unicode.IsLower(r):
		return inLetter | inLower
	case unicode.IsUpper(r) || unicode.IsTitle(r):
		return inLetter | inUpper
	case unicode.IsLetter(r):
		return inLetter | inUpper | inLower
	case unicode.IsMark(r):
		return inSymbol | inUpper | inLower
	case unicode.IsNumber(r):
		return inNumber
	case unicode.IsSpace(r):
		return inSpace
	}
	return inSymbol
}

// skip returns the end of the run, from text[i], of characters in set.
func skip(text string, i int, set charSet) int {
	for {
		class, size := charAt(text, i)
		if class&set == 0 {
			return i
		}
		i += size
	}
}

// pieceLen returns the length of the first piece of text, as o200k's pattern would match it.
// No token crosses from one piece to the next.
func pieceLen(text string) int {
	first, size := charAt(text, 0)
	if first&inNumber != 0 {
		return numberEnd(text, size)
	}
	if first&(inUpper|inLower) != 0 {
		return wordEnd(text, 0)
	}
	second, _ := charAt(text, size)
	switch {
	case first&inNewline == 0 && second&(inUpper|inLower) != 0:
		return wordEnd(text, size)
	case first&inSymbol != 0 || text[0] == ' ' && second&inSymbol != 0:
		return symbolsEnd(text, size)
	}
	return spaceEnd(text)
}

// numberEnd takes up to two more digits from text[i].
func numberEnd(text string, i int) int {
	for range 2 {
		if class, size := charAt(text, i); class&inNumber != 0 {
			i += size
		}
	}
	return i
}

// wordEnd takes upper case, then lower case, then a contraction. Where no lower case follows,
// the word ends at its last caseless character if it has one.
func wordEnd(text string, i int) int {
	afterCaseless := 0
	class, size := charAt(text, i)
	for class&inUpper != 0 {
		i += size
		if class&inLower != 0 {
			afterCaseless = i
		}
		class, size = charAt(text, i)
	}
	if class&inLower != 0 {
		i = skip(text, i+size, inLower)
	} else if afterCaseless > 0 {
		i = afterCaseless
	}
	return i + contractionLen(text[i:])
}

func contractionLen(text string) int {
	if len(text) < 2 || text[0] != '\'' {
		return 0
	}
	const lower = 'a' - 'A'
	switch text[1] | lower {
	case 's', 't', 'm', 'd':
		return 2
	}
	if len(text) < 3 {
		return 0
	}
	a, b := text[1]|lower, text[2]|lower
	// The pattern ignores case, and the long s folds to s.
	if (a == 'r' || a == 'v') && b == 'e' || a == 'l' && b == 'l' || text[1:3] == "ſ" {
		return 3
	}
	return 0
}

func symbolsEnd(text string, i int) int {
	i = skip(text, i, inSymbol)
	for i < len(text) && (text[i] == '\n' || text[i] == '\r' || text[i] == '/') {
		i++
	}
	return i
}

// spaceEnd takes white space through its last newline; without one, it leaves the last
// character to open the next piece.
func spaceEnd(text string) int {
	i, last, afterNewline := 0, 0, 0
	for class, size := charAt(text, 0); class&inSpace != 0; class, size = charAt(text, i) {
		last, i = i, i+size
		if class&inNewline != 0 {
			afterNewline = i
		}
	}
	switch {
	case afterNewline > 0:
		return afterNewline
	case i < len(text) && last > 0:
		return last
	}
	return i
}
