package analyze

import (
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
)

// A gate's figures are exact: "150k is over the limit of 150k" would explain nothing.

func exactTokens(n int) string {
	if n == 1 {
		return "1 token"
	}
	return humanize.Comma(int64(n)) + " tokens"
}

// String words the limit as its flag would be typed.
func (l Limit) String() string { return l.Name + " " + l.amount() }

func (l Limit) amount() string {
	const digits = 8
	switch {
	case l.Name == costLimit && l.Max == float64(int(l.Max*100+0.5))/100:
		return "$" + strconv.FormatFloat(l.Max, 'f', 2, 64)
	case l.Name == costLimit:
		return "$" + humanize.FtoaWithDigits(l.Max, digits)
	case l.isShare():
		return humanize.FtoaWithDigits(100*l.Max, digits) + "%"
	}
	return humanize.Commaf(l.Max)
}

func (l Limit) isShare() bool { return l.Name == growthLimit || strings.HasSuffix(l.Name, "-share") }

// excess words a value that is over the limit, in the limit's unit.
func (l Limit) excess(value float64) string {
	switch {
	case l.Name == costLimit:
		return "$" + digitsOver(value, l.Max, 2)
	case l.isShare():
		return digitsOver(100*value, 100*l.Max, 0) + "%"
	}
	return exactTokens(int(value))
}

// digitsOver rounds a value to the fewest decimals that still show it to be over the limit.
func digitsOver(value, limit float64, decimals int) string {
	const mostDecimals, roundoff = 8, 1e-10
	for ; ; decimals++ {
		text := strconv.FormatFloat(value, 'f', decimals, 64)
		if shown, _ := strconv.ParseFloat(text, 64); shown > limit+roundoff || decimals == mostDecimals {
			return text
		}
	}
}
