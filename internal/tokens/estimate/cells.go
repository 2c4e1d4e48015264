// Package estimate is a linear model of a tokenizer that is not public. Each character adds
// the weights of a few cells, so a count takes one pass and adds up over the lines of a text.
package estimate

import (
	"iter"
	"strings"
	"unicode/utf8"
)

// Alphabet holds one character for each symbol. Both cases of a letter are one symbol, as are
// all digits and both line ends. The first stands for every character that is not here.
const Alphabet = "\x00abcdefghijklmnopqrstuvwxyz0 \t\n!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"

// Letters is the number of letters. They are symbols 1 to Letters.
const Letters = 26

const (

	// MaxRune is the last character with a cell of its own. It stands for all later ones, mostly emoji.
	MaxRune = 0x10000

	maxStates = 256

	firstPair = 0
	firstGram = firstPair + len(Alphabet)*len(Alphabet)
	firstRune = firstGram + 1<<gramBits
	firstEdge = firstRune + MaxRune + 1

	// CellCount is the number of weights in a model.
	CellCount = firstEdge + maxStates*int(Classes)

	noBreakSpace = '\u00a0' // counted as a space
)

// PairCell is the cell of symbol b after symbol a.
func PairCell(a, b int) int { return firstPair + a*len(Alphabet) + b }

// GramCell is the cell of the last five characters of a word so far, or of its last four and its end.
// It tells a common word, which is one token, from a rare one.
func GramCell(g Gram) int { return firstGram + int(g>>(32-gramBits)) }

// RuneCell is the cell of a character beyond ASCII.
func RuneCell(r rune) int { return firstRune + int(min(r, MaxRune)) }

// EdgeCell is the cell of a character of class c in a state, given by its index in States.
func EdgeCell(state int, c Class) int { return firstEdge + state*int(Classes) + int(c) }

func symbolOf(r rune) int {
	switch classOf(0, r) {
	case Upper:
		r += 'a' - 'A'
	case Digit:
		r = '0'
	case Newline:
		r = '\n'
	}
	return max(0, strings.IndexRune(Alphabet, r))
}

// Cells yields the cells whose weights add up to text's tokens.
// It defines the model; Model.Count is the fast way to the same sum.
func Cells(text string) iter.Seq[int] {
	_, transitions := machine()
	return func(yield func(int) bool) {
		state, previous, gram := 0, '\n', Gram(0)
		for _, r := range text {
			if r == noBreakSpace {
				r = ' '
			}
			class := classOf(previous, r)
			gram = gram.Next(previous, r)
			more := yield(EdgeCell(state, class)) &&
				yield(PairCell(symbolOf(previous), symbolOf(r))) &&
				yield(GramCell(gram)) &&
				(r < utf8.RuneSelf || class == Repeat || yield(RuneCell(r)))
			if !more {
				return
			}
			state, previous = transitions[state][class], r
		}
	}
}
