package analyze

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/secret"
	"github.com/winnow/winnow/internal/texts"
)

const (
	labelBytes = 60
	// maskMargin is read beyond a cut, so that a credential which straddles it is still recognised.
	maskMargin = 200
)

// excerpt returns a masked copy of the start of a text.
func excerpt(text string, limit int) string {
	masked := secret.Mask(text[:min(len(text), limit+maskMargin)])
	if len(masked) <= limit && len(text) <= limit+maskMargin {
		return strings.Clone(masked)
	}
	return strings.ToValidUTF8(masked[:min(len(masked), limit)], "") + "…"
}

// phrase makes transcript text fit to quote in a sentence.
func phrase(text string) string {
	return display.Line(excerpt(strings.Join(strings.Fields(text[:min(len(text), labelBytes+maskMargin)]), " "), labelBytes))
}

// listed joins the first few of some phrases: a, b, c and 4 more.
func listed(phrases []string, most int) string {
	if len(phrases) <= most {
		return strings.Join(phrases, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(phrases[:most], ", "), len(phrases)-most)
}

// either picks the wording for a count of one, or that for more, which takes the count.
func either(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return fmt.Sprintf(many, n)
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func digitsIn(text string) (n int) {
	for i := range len(text) {
		if texts.IsDigit(text[i]) {
			n++
		}
	}
	return n
}
