package secret

import (
	"strings"

	"github.com/winnow/winnow/internal/texts"
)

// card matches a payment card number whose first group is text[start:end].
func card(text string, start, end int) match {
	first := text[start:end]
	if n := len(first); n != 4 && (n < 13 || n > 19) || skip(first, 0, texts.IsDigit) < n || continuesLeft(text, start) {
		return match{}
	}
	if len(first) > 4 {
		// One number in ten passes Luhn's check, so a bare one needs more:
		// nothing calls it an id, and for the rare lengths something calls it a card.
		before := text[max(0, start-32):start]
		name := strings.TrimRight(before, "\"'\\:=# ")
		isID := endsWith(name, "_id", " id", `"id`, "order", "order number", "order_number", "tracking number", "tracking_number") || strings.HasSuffix(name, "Id")
		rare := len(first) == 13 || len(first) > 16
		if !isCardNumber(first) || continuesRight(text, end) || (isID || rare) && !mentions(before, "card", "visa") {
			return match{}
		}
		return match{start, end, kindCard}
	}

	separator := at(text, end)
	if separator != ' ' && separator != '-' {
		return match{}
	}
	var buffer [24]byte
	digits := append(buffer[:0], first...)
	var longest match
	for at(text, end) == separator && len(digits) < 19 {
		group := text[end+1 : skip(text, end+1, texts.IsDigit)]
		if len(group) < 3 || len(group) > 6 {
			break
		}
		digits = append(digits, group...)
		end += 1 + len(group)
		if isCardNumber(string(digits)) && !continuesRight(text, end) {
			longest = match{start, end, kindCard}
		}
	}
	return longest
}

// continuesLeft reports whether the digits at start are the tail of an id or a number.
func continuesLeft(text string, start int) bool {
	c, earlier := at(text, start-1), at(text, start-2)
	return c == '_' || (c == '-' || c == '/') && texts.IsAlnum(earlier) || c == '.' && !texts.IsLetter(earlier)
}

// continuesRight reports whether the digits before end are the head of an id or a number.
func continuesRight(text string, end int) bool {
	c, later := at(text, end), at(text, end+1)
	return texts.IsAlnum(c) || c == '_' || c == '-' && texts.IsAlnum(later) || c == '.' && texts.IsDigit(later)
}

func isCardNumber(digits string) bool {
	return len(digits) >= 13 && hasIssuer(digits) && passesLuhn(digits)
}

// hasIssuer reports whether a card network issues numbers of this prefix and length.
func hasIssuer(digits string) bool {
	between := func(low, high string) bool { return digits[:len(low)] >= low && digits[:len(high)] <= high }
	switch n := len(digits); {
	case between("4", "4"): // Visa
		return n == 13 || n == 16 || n == 19
	case between("51", "55"), between("2200", "2204"), between("2221", "2720"): // Mastercard, Mir
		return n == 16
	case between("34", "34"), between("37", "37"): // American Express
		return n == 15
	case between("300", "305"), between("36", "36"), between("38", "39"): // Diners Club
		return n == 14 || n == 16
	case between("6011", "6011"), between("62", "62"), between("644", "659"), between("3528", "3589"): // Discover, UnionPay, JCB
		return n == 16 || n == 19
	}
	return false
}

func passesLuhn(digits string) bool {
	sum := 0
	for i := range len(digits) {
		d := int(digits[len(digits)-1-i] - '0')
		if i%2 == 1 {
			d = d*2%10 + d/5
		}
		sum += d
	}
	return sum%10 == 0
}
