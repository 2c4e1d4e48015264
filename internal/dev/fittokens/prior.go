package main

import (
	"math"
	"math/bits"
	"strings"
	"unicode/utf8"

	"github.com/winnow/winnow/internal/tokens/estimate"
	"github.com/winnow/winnow/internal/tokens/o200k"
)

// prior is what is believed before any text is seen. A cell's weight is its guess plus some
// unknowns, most of them shared with cells of its kind, so a cell that no text has still gets a fair weight.
type prior struct {
	guess    []float64 // by cell, in tokens
	unknowns [][]int32 // by cell
	spread   []float64 // by unknown: how far from zero it is expected to be
	groups   map[group]int32
}

// group names an unknown.
type group struct {
	name string
	key  [3]int
}

func newPrior() *prior {
	p := &prior{guess: make([]float64, estimate.CellCount), unknowns: make([][]int32, estimate.CellCount), groups: map[group]int32{}}
	p.addPairs()
	p.addGrams()
	p.addRunes()
	p.addEdges()
	return p
}

// share adds to a cell the unknown that all cells with this name and key have.
func (p *prior) share(cell int, spread float64, name string, key ...int) {
	g := group{name: name}
	copy(g.key[:], key)
	unknown, ok := p.groups[g]
	if !ok {
		unknown = int32(len(p.spread))
		p.groups[g], p.spread = unknown, append(p.spread, spread)
	}
	p.unknowns[cell] = append(p.unknowns[cell], unknown)
}

// weights returns each cell's weight, given the unknowns.
func (p *prior) weights(x []float64) []float64 {
	weights := make([]float64, len(p.guess))
	for cell, unknowns := range p.unknowns {
		weights[cell] = p.guess[cell]
		for _, u := range unknowns {
			weights[cell] += x[u]
		}
	}
	return weights
}

func (p *prior) addPairs() {
	const letters = estimate.Letters
	for a := range len(estimate.Alphabet) {
		for b := range len(estimate.Alphabet) {
			if a == b && strings.ContainsRune(" \t\n"+estimate.Rulers, rune(estimate.Alphabet[a])) {
				continue // a long run would multiply what was learned from short ones; its edges weigh it
			}
			cell := estimate.PairCell(a, b)
			if a > letters || b > letters {
				p.share(cell, 0.3, "pair, with all letters alike", max(a, letters), max(b, letters))
			}
			if a != b && min(a, b) <= letters {
				p.share(cell, 0.1, "pair", a, b)
			}
			if b <= letters {
				p.share(cell, 0.05, "letter", b)
			}
		}
	}
}

// addGrams groups grams by the commonest o200k token that holds them: both vocabularies
// were learned from similar text, so what is rare in one breaks words in the other.
func (p *prior) addGrams() {
	const commonTokens, firstTier, gramLength = 20_000, 1500, 5
	for rank, token := range o200k.Tokens() {
		if rank == commonTokens {
			break
		}
		gram, previous, length := estimate.Gram(0), ' ', 0
		for _, r := range string(token) + " " {
			gram, length = gram.Next(previous, r), length+1
			if cell := estimate.GramCell(gram); gram != 0 && p.unknowns[cell] == nil {
				place := min(length/gramLength, 1) // at a word's start, inside it, or at a short or a long one's end
				if !estimate.IsLetter(r) {
					place += 2
				}
				p.share(cell, 0.15, "known gram")
				p.share(cell, 0.1, "gram's tier", bits.Len(uint(rank/firstTier)), place)
				p.share(cell, 0.1, "gram", cell)
			}
			previous = r
			if !estimate.IsLetter(r) {
				length = 0
			}
		}
	}
	// A long run of one letter would multiply the weight of any gram that happens to share its cell.
	for r := 'a'; r <= 'z'; r++ {
		var gram estimate.Gram
		for range gramLength {
			gram = gram.Next(r, r)
		}
		p.unknowns[estimate.GramCell(gram)] = nil
	}
}

// addRunes groups characters by script and by their rank in o200k. One with no token costs a token a byte.
func (p *prior) addRunes() {
	tiers := make([]int, estimate.MaxRune+1)
	for rank, token := range o200k.Tokens() {
		if r, size := utf8.DecodeRune(token); size > 1 && size == len(token) && r < estimate.MaxRune {
			for _, limit := range [...]int{5_000, 20_000, 60_000, math.MaxInt} {
				if rank < limit {
					tiers[r]++
				}
			}
		}
	}
	guesses := [utf8.UTFMax + 1][5]float64{2: {2, 1.5, 1, 0.8, 0.5}, 3: {2.9, 2, 1.4, 1, 0.8}, 4: {3.5}}
	for r := rune(utf8.RuneSelf); r <= estimate.MaxRune; r++ {
		cell, size, tier := estimate.RuneCell(r), len(string(r)), tiers[r]
		p.guess[cell] = guesses[size][tier]
		p.share(cell, 0.2, "script", scriptOf(r))
		p.share(cell, 0.2, "tier", size, tier)
		p.share(cell, 0.2, "tier in script", scriptOf(r), tier)
		if tier > 0 {
			p.share(cell, 0.2, "character", int(r))
		}
	}
}

// scriptOf returns the start of the part of Unicode that r is in.
func scriptOf(r rune) int {
	const ideographs, afterIdeographs, hangul, afterHangul, smallBlock = 0x3400, 0xa000, 0xac00, 0xd800, 128
	switch {
	case r >= ideographs && r < afterIdeographs:
		return ideographs
	case r >= hangul && r < afterHangul:
		return hangul
	}
	return int(r - r%smallBlock)
}

func (p *prior) addEdges() {
	states, transitions := estimate.States()
	for i, s := range states {
		for c := range estimate.Classes {
			cell, run := estimate.EdgeCell(i, c), int(s.Run)
			p.guess[cell] = guessEdge(s, c)
			if transitions[i][c] == i && p.guess[cell] == inLongToken {
				p.share(cell, 0.01, "long run", run)
				continue
			}
			p.share(cell, 0.3, "border", run, int(c))
			p.share(cell, 0.15, "border after", run, int(s.After), int(c))
			p.share(cell, 0.1, "edge", i, int(c))
			if s.Run == c {
				p.share(cell, 0.1, "length", run, s.Length)
			}
		}
	}
}

// inLongToken is what one more character of white space or of a ruled line costs.
const inLongToken = 0.05

// guessEdge says that a run starts a token, and that going on with one costs little.
func guessEdge(s estimate.State, c estimate.Class) float64 {
	switch {
	case c == estimate.WideLetter || c == estimate.WideOther: // the character's own cell pays
		return 0
	case c == estimate.Space && s.Run != estimate.Space && s.Run != estimate.Newline: // joins the next word
		return 0
	case c == estimate.Space && s.Run == estimate.Space && s.Length == 1 && s.After != estimate.Newline:
		return 1
	case c == estimate.Digit && s.Run == estimate.Digit:
		return float64(s.Length / 3)
	case c == estimate.Lower && (s.Run == estimate.Lower || s.Run == estimate.Upper):
		return 0.2
	case c == s.Run && (c == estimate.Upper || c == estimate.Punct):
		return 0.5
	case c == s.Run && c != estimate.Control || c == estimate.Repeat:
		return inLongToken
	}
	return 1
}
