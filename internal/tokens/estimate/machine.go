package estimate

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// Class is a kind of character. Claude's tokenizers cut text into runs of one kind
// and pay for changes of case, so runs, their lengths and their borders are what is weighed.
type Class uint8

// The classes of character.
const (
	Newline Class = iota
	Space
	Tab
	Lower
	Upper
	Digit
	Punct
	Repeat     // a character of a ruled line, after its first
	WideLetter // beyond ASCII, in a script that forms words
	WideOther  // an ideograph or a symbol
	Control
	Classes // how many there are
)

// Rulers are the ASCII characters that lines are ruled with. Long runs of them are single tokens.
const Rulers = "#%*+-./;=_~"

// classOf returns the class of r where it follows previous.
func classOf(previous, r rune) Class {
	switch {
	case r >= utf8.RuneSelf:
		return wideClassOf(previous, r)
	case r == '\n' || r == '\r':
		return Newline
	case r == ' ':
		return Space
	case r == '\t':
		return Tab
	case r >= 'a' && r <= 'z':
		return Lower
	case r >= 'A' && r <= 'Z':
		return Upper
	case r >= '0' && r <= '9':
		return Digit
	case r < ' ' || r == 0x7f:
		return Control
	case r == previous && strings.ContainsRune(Rulers, r):
		return Repeat
	}
	return Punct
}

func wideClassOf(previous, r rune) Class {
	switch {
	case r >= 0xc0 && r < 0x2000, r >= 0x3040 && r < 0x3100, r >= 0xa000 && r < 0xac00:
		return WideLetter
	case r == previous && (r == '─' || r == '━' || r == '═' || r == '█'): // rules and bars, which have long tokens
		return Repeat
	}
	return WideOther
}

// State is what is remembered of the text so far: the run that it ends in.
type State struct {
	Run    Class
	After  Class // roughly, what came before the run
	Length int   // capped
}

// longest is the length beyond which a run's next character always costs the same.
var longest = [Classes]int{Newline: 4, Space: 6, Tab: 4, Lower: 12, Upper: 6, Punct: 4, Repeat: 8, WideLetter: 2}

func (s State) next(c Class) State {
	switch {
	case c == Digit && s.Run == Digit && s.Length == 3: // digits go in threes
		return State{Digit, Digit, 1}
	case c == Digit && s.Run == Digit:
		return State{Digit, s.After, s.Length + 1}
	case c == s.Run && s.Length < longest[c]:
		return State{c, s.After, s.Length + 1}
	case c == s.Run:
		return s
	}
	return State{c, before(c, s), 1}
}

// before merges the things that a run of class c can follow into the few that change its cost.
func before(c Class, s State) Class {
	word := s.Run == Lower || s.Run == Upper || s.Run == WideLetter
	switch {
	case c == Lower && s.Run == Upper && s.Length == 1 && s.After == Lower:
		return Lower // camelCase
	case c == Lower && (s.Run == Upper || s.Run == Digit || s.Run == WideLetter || s.Run == Space):
		return s.Run
	case (c == Upper || c == Digit || c == Space || c == Punct) && word:
		return Lower
	case c == Space && (s.Run == Newline || s.Run == Digit), c == Upper && s.Run == Digit, c == Punct && s.Run == Space:
		return s.Run
	}
	return Punct
}

// States lists every state, starting with that at the start of a text, which is that at the start
// of a line. transitions[s][c] is the index of the state that follows s on class c.
func States() (states []State, transitions [][Classes]int) {
	states = []State{{Newline, Punct, 1}}
	for i := 0; i < len(states); i++ {
		var row [Classes]int
		for c := range Classes {
			next := states[i].next(c)
			if row[c] = slices.Index(states, next); row[c] < 0 {
				row[c], states = len(states), append(states, next)
			}
		}
		transitions = append(transitions, row)
	}
	return states, transitions
}

var machine = sync.OnceValues(States)
