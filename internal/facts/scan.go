package facts

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/winnow/winnow/internal/texts"
)

// unknownKind is the kind of a record that nothing has named yet.
const unknownKind = "id"

const (
	// parties have many orders or tickets, so an amount near one's id is seldom its own.
	parties texts.WordList = "customer user account client member patient guest buyer seller tenant owner agent merchant kunde kundennummer cliente"
	things                 = parties + " order reservation booking confirmation invoice ticket case claim tracking refund " +
		"replacement payment transaction shipment subscription policy flight item product sku serial issue pr commit zip phone " +
		"bestellung rechnung pedido factura commande facture "
	fillers texts.WordList = `a an the actually instead correction sorry respectively new revised whose which my your our his her their its it it's
		this that is are was were be been will would has have had i i'm we you they of for to on in at by with from and or but
		as so now just about also still only please number no nr id code ref reference der die das den ist am el la le les de du
		es est`
)

// found is a value in a sentence.
type found struct {
	kind  kind
	text  string
	label string // what the words before it call it
	lead  string // all that stands between it and the value before
}

// scan finds the values in a sentence, in order.
func scan(sentence string) (values []found) {
	for floor, i := 0, 0; i < len(sentence); { // floor is where the last value ended
		r, size := utf8.DecodeRuneInString(sentence[i:])
		if !inValue(r) && !strings.ContainsRune("#+-", r) && !unicode.Is(unicode.Sc, r) {
			i += size
		} else if v, ok := valueAt(sentence[floor:i], sentence[i:]); ok {
			values, floor, i = append(values, v), i+len(v.text), i+len(v.text)
		} else { // no value starts inside a word or a path
			i = len(sentence) - len(strings.TrimLeftFunc(sentence[i+size:], func(r rune) bool { return inValue(r) || strings.ContainsRune("-./", r) }))
		}
	}
	return values
}

func inValue(r rune) bool { return isWordRune(r) && !texts.IsUnspaced(r) }

// valueAt returns the value that rest starts with.
func valueAt(lead, rest string) (v found, ok bool) {
	const lookAhead, lookBack = 48, 60
	word, after, _ := strings.Cut(texts.Head(rest, lookAhead), " ")
	before, n := texts.Tail(lead, lookBack), 0
	if strings.ContainsAny(word, texts.Digits+"@_:") || rest[0] < 'a' && (after != "" && texts.IsDigit(after[0]) || len(word) > 4 && word[1] < 'a') ||
		rest[0] >= utf8.RuneSelf {
		v.kind, n = shapeAt(rest)
	}
	switch word = rest[:n]; {
	case v.kind != detail && v.kind != id:
		return found{v.kind, word, labelFor(before, v.kind), lead}, v.kind != amount || n > 2 || !strings.ContainsAny(lead+rest, "`{") // $1 in a script
	case v.kind == detail || continuesName(rest[n:]):
	case isStatus(word):
		return found{status, word, string(status), lead}, true
	default:
		noun, numbered := nounOf(before)
		named, numeric := things.Has(noun), texts.HasDigit(word)
		isMeasure := texts.IsDigit(word[0]) && word[n-1] >= 'a' // 3-day, 2nd
		if !named && !numbered || noun == "" {
			noun = unknownKind
		}
		if texts.IsID(word) || named && (numeric && n > 2 || n > 4 && word == strings.ToUpper(word)) && !isMeasure || numbered && numeric && n > 4 {
			return found{id, word, keyOf(noun), lead}, true
		}
	}
	return fieldAt(lead, before, rest)
}

// fieldAt takes the word after "status:" or "status is", and the figure after "total:", which needs no currency to be an amount.
func fieldAt(lead, before, rest string) (found, bool) {
	key := strings.TrimRight(before, " *`\"'")
	for _, ending := range []string{"tatus:", "tatus=", "tatus is", "tatus is now", "tatus was"} {
		if strings.HasSuffix(key, ending) {
			n := len(rest) - len(strings.TrimLeftFunc(rest, isWordRune))
			if texts.WordList("in on not").Has(strings.ToLower(rest[:n])) && strings.HasPrefix(rest[n:], " ") {
				n = len(rest) - len(strings.TrimLeftFunc(rest[n+1:], isWordRune))
			}
			return found{status, rest[:n], string(status), lead}, n > 2 && n < 40 && !fillers.Has(rest[:n])
		}
	}
	if !texts.IsDigit(rest[0]) || !strings.HasSuffix(key, ":") && !strings.HasSuffix(key, "=") {
		return found{}, false
	}
	words, number := wordsOf(key), strings.TrimRight(rest[:len(rest)-len(strings.TrimLeft(rest, texts.Digits+".,"))], ".,")
	key = words[len(words)-1]
	cents := len(number) > 3 && !texts.IsDigit(number[len(number)-3]) // "total: 12" counts rows or tests
	return found{amount, number, labelFor(before, amount), lead}, cents && (amountKeys+" paid").Has(key) || key == "amount" || key == "price"
}

// continuesName reports whether what follows a word makes it part of a file name, a path or a figure.
func continuesName(after string) bool {
	return len(after) > 1 && (after[0] == '.' || after[0] == '/') && isWordRune(rune(after[1])) && after[1] < utf8.RuneSelf
}

// nounOf returns the noun that introduces an id, and whether "number" or "id" follows it.
func nounOf(before string) (noun string, numbered bool) {
	if strings.HasSuffix(strings.TrimSpace(before), ",") {
		return "", false
	}
	if lead := strings.TrimRight(before, " :：是为は"); strings.HasSuffix(lead, "号") { // 订单号, 注文番号
		return "", true
	}
	for _, word := range slices.Backward(texts.Words(before)) {
		switch {
		case texts.WordList("number no nr id code ref reference n nº numéro número nummer").Has(word):
			numbered = true
		case texts.WordList("is was ist es est").Has(word):
		case fillers.Has(word):
			return "", numbered
		default:
			return word, numbered || strings.HasSuffix(word, "nummer")
		}
	}
	return "", numbered
}

// labelFor names a value by the last words before it in its phrase, in any language.
func labelFor(before string, k kind) string {
	const most = 2
	words := slices.DeleteFunc(texts.Words(before[strings.LastIndexAny(before, ",;()|—，、")+1:]), func(word string) bool {
		return fillers.Has(word) || texts.IsDigit(word[0]) || strings.Contains(word, "'")
	})
	if len(words) == 0 || k == link || k == email {
		return string(k)
	}
	return keyOf(strings.Join(words[max(0, len(words)-most):], "_"))
}

// Values returns the ids, amounts, dates and the like in a text, each once.
func Values(text string) (values []string) {
	for line := range strings.Lines(text) {
		for _, v := range scan(line) {
			if !slices.Contains(values, v.text) {
				values = append(values, v.text)
			}
		}
	}
	return values
}
