package texts

import (
	"iter"
	"strings"
	"unicode/utf8"
)

// A TermKind says how a term was found in a text.
type TermKind uint8

// The kinds of term.
const (
	Whole     TermKind = iota // an ordinary word, or one part of a name
	Joined                    // the parts of a name, run together
	Character                 // one character of a script without word edges
	Pair                      // two such characters in a row
)

// Terms iterates over the search terms of a text, in lower case. A name gives its parts and also their join,
// so that userName, user_name, username and "user name" all match. Chinese gives each character and each pair.
// Memory stores hold these terms, so a change to them needs a migration there.
func Terms(text string) iter.Seq2[string, TermKind] {
	return func(yield func(string, TermKind) bool) {
		going := true
		emit := func(term string, kind TermKind) { going = going && yield(strings.ToLower(term), kind) }
		var name []string // the parts of the name that is being read
		endName := func() {
			if len(name) > 1 {
				emit(strings.Join(name, ""), Joined)
			}
			name = name[:0]
		}
		previous, gapStart := "", 0 // the last part if it was a character, and where the last part ended
		for start, end := NextPart(text, 0); going && start < len(text); start, end = NextPart(text, end) {
			part := text[start:end]
			first, _ := utf8.DecodeRuneInString(part)
			if hasNoWordEdges(first) || strings.Trim(text[gapStart:start], "_-") != "" {
				endName()
			}
			if hasNoWordEdges(first) {
				emit(part, Character)
				if previous != "" && gapStart == start {
					emit(previous+part, Pair)
				}
				previous = part
			} else {
				if letters := strings.TrimRight(part, Digits); letters != "" && letters != part && !strings.ContainsAny(letters, Digits) { // sha256, but not 3f2a9c
					emit(letters, Whole)
					name, part = append(name, letters), part[len(letters):]
				}
				emit(part, Whole)
				name, previous = append(name, part), ""
			}
			gapStart = end
		}
		endName()
	}
}
