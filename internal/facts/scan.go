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
	kind       kind
	start, end int
	label      string // what the words around it call it
}

// scan finds the values in a sentence, in order.
func scan(sentence string) (values []found) {
	floor := 0 // where the last value ended
	for i := 0; i < len(sentence); {
		r, size := utf8.DecodeRuneInString(sentence[i:])
		if !startsValue(r) {
			i += size
			continue
		}
		if v, ok := valueAt(sentence, floor, i); ok {
			values, floor, i = append(values, v), v.end, v.end
			continue
		}
		for i += size; i < len(sentence); i += size { // no value starts inside a word or a path
			if r, size = utf8.DecodeRuneInString(sentence[i:]); texts.IsUnspaced(r) || !isWordRune(r) && !strings.ContainsRune("-./", r) {
				break
			}
		}
	}
	return values
}

func startsValue(r rune) bool {
	return isWordRune(r) && !texts.IsUnspaced(r) || r == '#' || r == '+' || r == '-' || unicode.Is(unicode.Sc, r)
}

func valueAt(sentence string, floor, start int) (found, bool) {
	const lookAhead, lookBack = 48, 60
	rest := sentence[start:]
	word, after, _ := strings.Cut(texts.Head(rest, lookAhead), " ")
	before := texts.Tail(sentence[floor:start], lookBack)
	v := found{start: start}
	if strings.ContainsAny(word, texts.Digits+"@_:") || rest[0] < 'a' && (after != "" && texts.IsDigit(after[0]) || len(word) > 4 && word[1] < 'a') ||
		rest[0] >= utf8.RuneSelf {
		var n int
		v.kind, n = shapeAt(rest)
		v.end = start + n
	}
	if v.kind != detail && v.kind != id {
		v.label = labelFor(before, texts.Head(sentence[v.end:], lookBack), v.kind)
		return v, v.kind != amount || len(rest[:v.end-start]) > 2 || !strings.ContainsAny(sentence, "`{") // $1 in a script
	}
	if v.kind == id && !continuesName(sentence[v.end:]) {
		word = sentence[start:v.end]
		noun, numbered := nounOf(before)
		numeric := texts.HasDigit(word)
		switch named := things.Has(noun); {
		case isStatus(word):
			return found{status, start, v.end, status.String()}, true
		case texts.IsID(word) || named && (numeric && len(word) > 2 || len(word) > 4 && word == strings.ToUpper(word)) && !isMeasure(word) ||
			numbered && numeric && len(word) > 4:
			v.label = unknownKind
			if named || numbered && noun != "" {
				v.label = keyOf(noun)
			}
			return v, true
		}
	}
	if v, ok := figureAfter(before, sentence, start); ok {
		return v, true
	}
	return statusAfter(before, sentence, start)
}

// figureAfter takes the figure after "total:" or "amount=", which needs no currency to be an amount.
func figureAfter(before, sentence string, start int) (found, bool) {
	lead := strings.TrimRight(before, " *`\"'")
	if !texts.IsDigit(sentence[start]) || !strings.HasSuffix(lead, ":") && !strings.HasSuffix(lead, "=") {
		return found{}, false
	}
	rest, words := sentence[start:], wordsOf(lead)
	number := strings.TrimRight(rest[:len(rest)-len(strings.TrimLeft(rest, texts.Digits+".,"))], ".,")
	key := words[len(words)-1]
	cents := len(number) > 3 && !texts.IsDigit(number[len(number)-3]) // "total: 12" counts rows or tests
	return found{amount, start, start + len(number), labelFor(before, "", amount)}, (amountKeys + " paid").Has(key) &&
		(cents || texts.WordList("amount price").Has(key))
}

// continuesName reports whether what follows a word makes it part of a file name, a path or a figure.
func continuesName(after string) bool {
	return len(after) > 1 && (after[0] == '.' || after[0] == '/') && isWordRune(rune(after[1])) && after[1] < utf8.RuneSelf
}

// isMeasure recognises 3-day and 2nd.
func isMeasure(word string) bool { return texts.IsDigit(word[0]) && word[len(word)-1] >= 'a' }

// statusAfter takes the word after "status:" or "status is".
func statusAfter(before, sentence string, start int) (found, bool) {
	lead := strings.TrimRight(before, " *`\"'")
	for _, ending := range []string{"tatus:", "tatus:**", "tatus=", "tatus is", "tatus is now", "tatus was"} {
		if strings.HasSuffix(lead, ending) {
			rest := sentence[start:]
			n := len(rest) - len(strings.TrimLeftFunc(rest, isWordRune))
			if word := strings.ToLower(rest[:n]); texts.WordList("in on not").Has(word) && strings.HasPrefix(rest[n:], " ") {
				n = len(rest) - len(strings.TrimLeftFunc(rest[n+1:], isWordRune))
			}
			return found{status, start, start + n, status.String()}, n > 2 && n < 40 && !fillers.Has(rest[:n])
		}
	}
	return found{}, false
}

// nounOf returns the noun that introduces an id, and whether "number" or "id" follows it.
func nounOf(before string) (noun string, numbered bool) {
	if strings.HasSuffix(strings.TrimSpace(before), ",") { // only "your account, C-88213" names what follows a comma
		if words := texts.Words(before); len(words) < 2 || !texts.WordList("my your").Has(words[len(words)-2]) || !parties.Has(words[len(words)-1]) {
			return "", false
		}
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

// labelFor names a value by the nearest words of its phrase, in any language.
func labelFor(before, after string, k kind) string {
	const most, stops = 2, ",;()|—，、"
	if k == link || k == email {
		return k.String()
	}
	contentWords := func(text string) []string {
		return slices.DeleteFunc(texts.Words(text), func(word string) bool {
			return fillers.Has(word) || texts.IsDigit(word[0]) || strings.Contains(word, "'")
		})
	}
	words := contentWords(before[strings.LastIndexAny(before, stops)+1:])
	if words = words[max(0, len(words)-most):]; len(words) == 0 && k != date {
		if end := strings.IndexAny(after, stops+":"+texts.Digits); end >= 0 {
			after = after[:strings.LastIndexByte(after[:end], ' ')+1]
		}
		if words = contentWords(after); len(words) > 0 && (strings.HasSuffix(words[0], "ed") || words[0] == "order" ||
			texts.PhraseOf(after).StartsWith(texts.Cues{"on", "by", "until"})) {
			return k.String() // a verb, its owner or a time names no value
		}
		words = words[:min(len(words), most)]
	}
	if len(words) == 0 {
		return k.String()
	}
	return keyOf(strings.Join(words, "_"))
}

// Values returns the ids, amounts, dates and the like in a text, each once.
func Values(text string) (values []string) {
	for line := range strings.Lines(text) {
		for _, v := range scan(line) {
			if value := line[v.start:v.end]; !slices.Contains(values, value) {
				values = append(values, value)
			}
		}
	}
	return values
}
