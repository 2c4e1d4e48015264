package facts

import (
	"strings"
	"unicode"

	"github.com/winnow/winnow/internal/texts"
)

// kind is what sort of value a fact holds. It is also the key of a value that nothing else names.
type kind string

const (
	detail    kind = "" // none of the others
	link      kind = "url"
	email     kind = "email"
	date      kind = "date"
	amount    kind = "amount"
	percent   kind = "percent"
	id        kind = "id"
	status    kind = "status"
	promise   kind = "promise"
	composite kind = "composite" // a list or a sentence with some of the others in it
)

// Keys say what a value is where its shape does not.
const (
	idKeys     texts.WordList = "id ids number no ref reference sku uuid code"
	amountKeys texts.WordList = "amount price prices total subtotal cost fee balance refund charge cents currency credit discount limit percent pct rate"
	statusKeys texts.WordList = "status state stage resolution outcome"
	labelKeys  texts.WordList = "name title subject item product description"
	dateKeys   texts.WordList = "date dob deadline due eta"
)

// shapeAt returns the kind and length of the value that text starts with. Any word passes for an id.
func shapeAt(text string) (kind, int) {
	form, n := texts.ValueAt(text)
	return [...]kind{texts.Link: link, texts.Email: email, texts.Date: date, texts.Amount: amount, texts.Percent: percent, texts.Code: id}[form], n
}

// kindOf classifies a value by its shape, and failing that by its key.
func kindOf(key, value string) kind {
	if key == string(promise) {
		return promise
	}
	if strings.ContainsAny(value, texts.Digits+"@/") {
		if k, n := shapeAt(value); n == len(value) && (k != id || texts.IsID(value)) {
			return k
		}
	}
	words := wordsOf(key)
	switch last := words[len(words)-1]; {
	case strings.Contains(value, "=") && scan(value) != nil:
		return composite
	case statusKeys.Has(last) && len(value) > 2 || isStatus(value):
		return status
	case idKeys.Has(last) || len(value) >= 8 && strings.Trim(value, texts.Digits) == "":
		return id
	case amountKeys.Has(last) || amountKeys.Has(words[0]):
		return amount
	case dateKeys.Has(last):
		return date
	case strings.Contains(value, " ") && scan(value) != nil:
		return composite
	}
	return detail
}

// isStatus recognises a state that is written as one word: delivered_damaged, in_transit.
func isStatus(word string) bool {
	const states texts.WordList = `delivered damaged pending shipped cancelled canceled refunded returned failed approved denied rejected lost transit hold
		charged paid unpaid overdue processing escalated resolved disputed backordered delayed awaiting requested expired
		suspended`
	parts := strings.Split(strings.ToLower(word), "_")
	last := parts[len(parts)-1]
	return len(parts) > 1 && len(parts) <= 3 && !strings.ContainsAny(word, " ./") && (states.Has(parts[0]) || states.Has(last)) &&
		!texts.WordList("at on by count id date amount").Has(last)
}

// wordsOf splits a key or a tool's name at punctuation and humps. It returns at least one word.
func wordsOf(name string) []string {
	if words := texts.NameParts(name); len(words) > 0 {
		return words
	}
	return []string{""}
}

func isWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
