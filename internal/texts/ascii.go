package texts

// Digits are those of ASCII, for strings.Trim and its like.
const Digits = "0123456789"

// IsDigit reports whether c is one of 0 to 9.
func IsDigit(c byte) bool { return c-'0' < 10 }

// IsLower reports whether c is one of a to z.
func IsLower(c byte) bool { return c-'a' < 26 }

// IsUpper reports whether c is one of A to Z.
func IsUpper(c byte) bool { return c-'A' < 26 }

// IsLetter reports whether c is a letter in either case.
func IsLetter(c byte) bool { return IsLower(c | 0x20) }

// IsAlnum reports whether c is a letter or a digit.
func IsAlnum(c byte) bool { return IsLetter(c) || IsDigit(c) }

// HasDigit reports whether text holds one of 0 to 9.
func HasDigit(text string) bool {
	for i := range len(text) {
		if IsDigit(text[i]) {
			return true
		}
	}
	return false
}
