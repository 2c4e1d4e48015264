package analyze

import (
	"fmt"
	"strings"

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
	return texts.Head(masked, limit) + "…"
}

// shortQuote makes transcript text fit to quote in a sentence.
func shortQuote(text string) string {
	return display.Line(excerpt(texts.SingleSpaced(text[:min(len(text), labelBytes+maskMargin)]), labelBytes))
}

// byCount picks the wording for a count of one, or that for more, which takes the count. Of none it says nothing.
func byCount(n int, one, many string) string {
	switch n {
	case 0:
		return ""
	case 1:
		return one
	}
	return fmt.Sprintf(many, n)
}

func digitsIn(text string) (n int) {
	for i := range len(text) {
		if texts.IsDigit(text[i]) {
			n++
		}
	}
	return n
}
