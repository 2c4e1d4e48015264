package estimate

// Gram is a rolling hash of the end of a word of ASCII letters, whatever their case. It is zero between words.
type Gram uint32

const (
	gramBits  = 17 // the top bits, which choose the cell
	gramShift = 7  // a letter is shifted out after five characters
)

// IsLetter reports whether r can be in a word.
func IsLetter(r rune) bool { return r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' }

// Next returns the hash after r, given that after previous.
func (g Gram) Next(previous, r rune) Gram { return g<<gramShift&keepAfter(previous) + scatter(r) }

func keepAfter(previous rune) Gram {
	if IsLetter(previous) {
		return ^Gram(0)
	}
	return 0
}

// scatter gives each letter unrelated bits.
func scatter(r rune) Gram {
	if !IsLetter(r) {
		return 0
	}
	x := Gram(r%32) * 0x9e3779b1
	x = (x ^ x>>15) * 0x85ebca6b
	return x ^ x>>13
}
