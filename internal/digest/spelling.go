package digest

import (
	"strings"

	"github.com/winnow/winnow/internal/texts"
)

// spelling sorts values by how they are written, which says much about whether they are used again.
type spelling uint8

const (
	local     spelling = iota // parseRefs, max_size
	exported                  // ParseRefs
	constant                  // MAX_SIZE
	fileName                  // refs.go
	reference                 // A-4471, HAT136, order_5521: an id that people quote
	mixed                     // sha256, utf8
	opaque                    // 9f3c2ab, 1766620800
	date
	topic // a plain word of the user's
)

func spellingOf(word string, form texts.Form) spelling {
	switch hasLower := strings.ContainsFunc(word, func(r rune) bool { return r >= 'a' }); {
	case form == texts.FileName:
		return fileName
	case form == texts.Date:
		return date
	case form == texts.Number, form == texts.Code && texts.IsDigit(word[0]) && len(word) > 6:
		return opaque
	case form == texts.Code && (!hasLower || isNumberedName(word)):
		return reference
	case form == texts.Code && strings.Trim(word, "0123456789abcdefx") == "":
		return opaque
	case form == texts.Code:
		return mixed
	case !hasLower:
		return constant
	case word[0] < 'a' && texts.IsLetter(word[0]):
		return exported
	}
	return local
}

func isNumberedName(word string) bool {
	name := strings.TrimRight(word, "0123456789")
	return len(word)-len(name) >= 3 && strings.HasSuffix(name, "_")
}

// stemsOf hashes the first words of an identifier, whatever their case.
func stemsOf(word string) (stems [3]uint16) {
	const shortestStem = 3
	found, length, hash := 0, 0, uint32(0)
	for i := 0; i <= len(word) && found < len(stems); i++ {
		letter := i < len(word) && texts.IsLetter(word[i])
		if !letter || length > 0 && word[i] < 'a' && word[i-1] >= 'a' {
			if length >= shortestStem {
				stems[found], found = max(1, uint16(hash^hash>>16)), found+1
			}
			length, hash = 0, 0
		}
		if letter {
			length, hash = length+1, (hash+uint32(word[i]|0x20))*2654435761
		}
	}
	return stems
}
