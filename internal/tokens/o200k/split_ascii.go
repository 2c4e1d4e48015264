package o200k

import "math/bits"

const windowSize = 64

// asciiWindow is the start of a text, with room after it so that sixteen bytes can be loaded from any place in it.
type asciiWindow [windowSize + 16]byte

// The classes of ASCII character, as the bytes of a word that asciiClasses holds. What is not ASCII has none.
const (
	lowerByte = 8 * iota
	upperByte
	digitByte
	blankByte // white space but for line ends
	newlineByte
	symbolByte
	spaceOrSlashByte // the blank and the symbol that have rules of their own
	apostropheByte
)

// asciiClasses returns a table that has, for each character, the lowest bit of each of its classes' bytes.
func asciiClasses() (table [256]uint64) {
	for c := range 128 {
		switch class, _ := charAt(string(rune(c)), 0); {
		case class&inLower != 0:
			table[c] = 1 << lowerByte
		case class&inUpper != 0:
			table[c] = 1 << upperByte
		case class&inNumber != 0:
			table[c] = 1 << digitByte
		case class&inNewline != 0:
			table[c] = 1 << newlineByte
		case class&inSpace != 0:
			table[c] = 1 << blankByte
		default:
			table[c] = 1 << symbolByte
		}
	}
	table[' '] |= 1 << spaceOrSlashByte
	table['/'] |= 1 << spaceOrSlashByte
	table['\''] |= 1 << apostropheByte
	return table
}

// classify returns, for each class, a bit for each of the window's characters that has it.
func classify(w *asciiWindow, table *[256]uint64) (masks [8]uint64) {
	for i := range masks {
		c := (*[8]byte)(w[8*i:])
		masks[i] = table[c[0]] + 2*table[c[1]] + 4*(table[c[2]]+2*table[c[3]]) + 16*(table[c[4]]+2*table[c[5]]+4*(table[c[6]]+2*table[c[7]]))
	}
	// A word now has eight characters' bits for every class. Transposing the bytes gives each class a word.
	swap := func(a, b *uint64, shift int, mask uint64) {
		differ := (*a>>shift ^ *b) & mask
		*a, *b = *a^differ<<shift, *b^differ
	}
	for i := range 4 {
		swap(&masks[i], &masks[i+4], 32, 0x00000000ffffffff)
	}
	for i := range 2 {
		swap(&masks[i], &masks[i+2], 16, 0x0000ffff0000ffff)
		swap(&masks[i+4], &masks[i+6], 16, 0x0000ffff0000ffff)
	}
	for i := range 4 {
		swap(&masks[2*i], &masks[2*i+1], 8, 0x00ff00ff00ff00ff)
	}
	return masks
}

// pieceEnds does the work of pieceLen for a whole window of ASCII at once, without a branch for each character.
// It returns a bit for each place where one piece ends and the next starts, up to the first thing that it leaves to
// pieceLen: a character beyond ASCII, or what may be a contraction. In a mask, <<1 means "just after one of these".
func pieceEnds(w *asciiWindow, table *[256]uint64) uint64 {
	masks := classify(w, table)
	lower, upper, digit := masks[lowerByte/8], masks[upperByte/8], masks[digitByte/8]
	blank, newline, symbol := masks[blankByte/8], masks[newlineByte/8], masks[symbolByte/8]
	space, slash := masks[spaceOrSlashByte/8]&blank, masks[spaceOrSlashByte/8]&symbol
	letter := lower | upper
	ascii := letter | digit | blank | newline | symbol
	stops := ^ascii | masks[apostropheByte/8]&(letter<<1)&^((ascii&^letter)>>1)
	known := stops&-stops - 1
	visible := (letter | digit | symbol) & known

	// Symbols take the line ends and slashes after them, and a space before them.
	tail := fill(newline&(symbol<<1), newline|slash)
	symbol &^= tail
	starts := symbol &^ (symbol << 1) &^ (space << 1)

	// A word takes a blank or a lone symbol before it, and ends before a capital that follows a small letter.
	starts |= letter&^((letter|blank|starts)<<1) | upper&(lower<<1)

	// Digits go in threes.
	for next := digit &^ (digit << 1); next != 0; next = next << 3 & digit & (digit << 1) & (digit << 2) {
		starts |= next
	}

	// White space is cut after its last line end, and before its last blank.
	white := (blank | newline) &^ tail
	indents := blank & (newline << 1)
	for unfinished := (blank + indents) &^ blank &^ visible; unfinished != 0; unfinished &= unfinished - 1 {
		indents &^= lastBefore(indents, unfinished&-unfinished)
	}
	if blank+indents < blank { // the last one runs out of the window
		indents &^= lastBefore(indents, 0)
	}
	starts |= white&^(white<<1) | indents | blank&(visible>>1)
	return starts & known &^ 1
}

// fill extends each of seeds to the end of its run in runs.
func fill(seeds, runs uint64) uint64 { return (runs+seeds^runs)&runs | seeds }

// lastBefore returns the highest bit of mask that is below bit, or the highest of all for 0. There must be one.
func lastBefore(mask, bit uint64) uint64 { return 1 << 63 >> bits.LeadingZeros64(mask&(bit-1)) }
