package display

import (
	"fmt"
	"strconv"
	"strings"
)

// ParseSize parses a number such as 50000, 50k or 1.5M.
func ParseSize(text string) (int, error) {
	const largest = 1 << 50
	number, unit := strings.ReplaceAll(strings.TrimSpace(text), "_", ""), 1.0
	switch {
	case strings.HasSuffix(number, "k"), strings.HasSuffix(number, "K"):
		number, unit = number[:len(number)-1], 1e3
	case strings.HasSuffix(number, "m"), strings.HasSuffix(number, "M"):
		number, unit = number[:len(number)-1], 1e6
	}
	n, err := strconv.ParseFloat(number, 64)
	if inRange := n >= 0 && n*unit <= largest; err != nil || !inRange || unit == 1 && n != float64(int(n)) {
		return 0, fmt.Errorf("%q is not a size; write it like 50000 or 50k", text)
	}
	return int(n*unit + 0.5), nil
}

// ParseCount is ParseSize for a number of things, such as steps.
func ParseCount(text string) (int, error) {
	n, err := ParseSize(text)
	if err != nil {
		return 0, fmt.Errorf("%q is not a whole number of 0 or more", text)
	}
	return n, nil
}

// ParseShare parses a percentage such as 20% into a fraction. The sign may be left
// out, except below 1, where 0.5 could mean either.
func ParseShare(text string) (float64, error) {
	const largest = 1e6
	number, signed := strings.CutSuffix(strings.TrimSpace(text), "%")
	n, err := strconv.ParseFloat(number, 64)
	if inRange := n >= 0 && n <= largest; err != nil || !inRange || !signed && n > 0 && n < 1 {
		return 0, fmt.Errorf("%q is not a percentage; write it like 20%%", text)
	}
	return n / 100, nil
}

// ParseDollars parses an amount of money such as 2.50 or $2.50.
func ParseDollars(text string) (float64, error) {
	const largest = 1e12
	n, err := strconv.ParseFloat(strings.TrimPrefix(strings.TrimSpace(text), "$"), 64)
	if inRange := n >= 0 && n <= largest; err != nil || !inRange {
		return 0, fmt.Errorf("%q is not an amount of dollars; write it like 2.50", text)
	}
	return n, nil
}
