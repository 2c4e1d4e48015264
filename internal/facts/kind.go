package facts

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/winnow/winnow/internal/texts"
)

// kind is what sort of value a fact holds.
type kind uint8

const (
	detail kind = iota // none of the others
	link
	email
	date
	amount
	percent
	id
	status
	promise
	composite // a list or a sentence with some of the others in it
)

func (k kind) String() string {
	return [...]string{"detail", "url", "email", "date", "amount", "percent", "id", "status", "promise", "composite"}[k]
}

const digits = "0123456789"

// Keys say what a value is where its shape does not.
const (
	idKeys     = " id ids number no ref reference sku uuid code "
	amountKeys = " amount price prices total subtotal cost fee balance refund charge cents currency credit discount limit "
	statusKeys = " status state stage resolution outcome "
	labelKeys  = " name title subject item product description "
	dateKeys   = " date dob deadline due eta "
)

const (
	figure   = `\d+(?:[.,'’]\d+|[ \x{a0}\x{202f}]\d{3}\b)*`
	currency = `(?:USD|EUR|GBP|JPY|CHF|CAD|AUD|NZD|CNY|RMB|INR|BRL|MXN|SEK|NOK|DKK|PLN|CZK|KRW|SGD|HKD|ZAR|AED|TRY|RUB)`
	month    = `(?:Jan(?:uary?|vier)?|Feb(?:ruary?)?|Mar(?:ch)?|März|Apr(?:il)?|Ma[iy]|Jun[ei]?|Jul[iy]?|Aug(?:ust)?|Sep(?:t|tember)?|O[ck]t(?:ober)?|Nov(?:ember)?|De[cz](?:ember)?|` +
		`enero|febrero|marzo|abril|mayo|junio|julio|agosto|septiembre|octubre|noviembre|diciembre|janvier|février|mars|avril|mai|juin|juillet|août|septembre|octobre|novembre|décembre)\b`
	day = `\d{1,2}(?:st|nd|rd|th)?`
)

// shapes match at the start of a text, and are tried in order.
var shapes = sync.OnceValue(func() (all [id + 1]*regexp.Regexp) {
	for k, pattern := range [...]string{
		link:  `https?://[!#-&(-;=?-\[_a-z~]*[\w/=]`,
		email: `[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,}`,
		date: `\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?|\d{4}/\d\d?/\d\d?\b|\d\d?[./]\d\d?[./]\d{4}\b|(?:\d{4}年)?\d\d?月\d\d?日|` +
			month + `\.? ` + day + `\b(?:,? \d{4}\b)?|` + day + `\.? (?:of |de )?` + month + `(?:,? (?:de )?\d{4}\b)?`,
		amount: `-?(?:[A-Z]{0,2}\p{Sc} ?|` + currency + ` ?|Rs\.? ?)` + figure + `(?:[kKM]\b| million\b)?(?: ` + currency + `\b)?|` +
			`-?` + figure + `[ \x{a0}]?(?:[€£¥₹₽₩円元]|zł|(?:` + currency + `|[dD]ollars?|[eE]uros?|pounds|yen|kr)\b)`,
		percent: `\d+(?:[.,]\d+)?(?: ?%| percent\b)`,
		id:      `\+\d{1,3}(?:[ -]\d{2,4}){2,4}\b|#?\w+(?:-\w+)*`,
	} {
		if pattern != "" {
			all[k] = regexp.MustCompile(`^(?:` + pattern + `)`)
		}
	}
	return all
})

// shapeAt returns the kind and length of the value that text starts with. Any word passes for an id.
func shapeAt(text string) (kind, int) {
	const longestValue, longestLink = 80, 500
	if strings.HasPrefix(text, "http") {
		if n := len(shapes()[link].FindString(texts.Head(text, longestLink))); n > 0 && n < longestLink {
			return link, n
		}
	}
	text = texts.Head(text, longestValue)
	for k := email; k <= id; k++ {
		if k == email && !strings.Contains(text, "@") || k == percent && !texts.IsDigit(text[0]) {
			continue
		}
		if n := len(shapes()[k].FindString(text)); n > 0 {
			return k, n
		}
	}
	return detail, 0
}

// kindOf classifies a value by its shape, and failing that by its key.
func kindOf(key, value string) kind {
	if key == promise.String() {
		return promise
	}
	if key == context {
		return detail
	}
	if strings.ContainsAny(value, digits+"@/") {
		if k, n := shapeAt(value); n == len(value) && (k != id || isCode(value)) {
			return k
		}
	}
	words := wordsOf(key)
	switch last := words[len(words)-1]; {
	case strings.Contains(value, "=") && holdsValue(value):
		return composite
	case texts.Among(last, statusKeys) && len(value) > 2 || isStatus(value):
		return status
	case texts.Among(last, idKeys) || len(value) >= 8 && strings.Trim(value, digits) == "":
		return id
	case texts.Among(last, amountKeys) || texts.Among(words[0], amountKeys):
		return amount
	case texts.Among(last, dateKeys):
		return date
	case last == "percent" || last == "pct" || last == "rate":
		return percent
	case strings.Contains(value, " ") && holdsValue(value):
		return composite
	}
	return detail
}

// holdsValue reports whether a list or a sentence has a value in it.
func holdsValue(text string) bool { return len(scan(text)) > 0 }

// isCode recognises an id by its shape alone: A-4471, M05KNL, gift_card_7480005, #70, 9f3c2ab.
func isCode(word string) bool {
	numerals, upper, lower := 0, 0, 0
	for i := range len(word) {
		switch c := word[i]; {
		case texts.IsDigit(c):
			numerals++
		case texts.IsUpper(c):
			upper++
		case texts.IsLower(c):
			lower++
		case c == ' ' && word[0] != '+' || c == '.' || c == '/' || c == ':':
			return false
		}
	}
	tail := word[strings.LastIndexAny(word, "_-")+1:]
	switch {
	case numerals == 0:
		return false
	case word[0] == '#' || word[0] == '+': // #70 and #W2378156, but no line anchor or colour
		return numerals > 1 && upper+lower == 0 || numerals > 5
	case upper+lower == 0:
		return numerals >= 9 && strings.Count(word, "-") > 1
	case lower == 0 && !strings.Contains(word, "_"):
		return len(word) >= 5 && !texts.Among(strings.TrimRight(word, digits+"-_"), " UTF SHA ISO HTTP BASE AES RSA INT UINT TLS ES X ") && !isQuantity(word)
	case isHash(word):
		return true
	}
	return tail != word && len(tail) >= 4 && (strings.Trim(tail, digits) == "" || strings.ContainsAny(tail, digits) && upper > 0 && len(tail) >= 6 && word[0] >= 'a')
}

func isHash(word string) bool { return len(word) >= 7 && strings.Trim(word, digits+"abcdef-") == "" }

// isQuantity recognises 512MB and 2000S.
func isQuantity(word string) bool {
	return texts.Among(strings.TrimLeft(word, digits+"-"), " K M B KB MB GB TB MS S AM PM ")
}

// isStatus recognises a state that is written as one word: delivered_damaged, in_transit.
func isStatus(word string) bool {
	const states = " delivered damaged pending shipped cancelled canceled refunded returned failed approved denied rejected lost transit hold " +
		"charged paid unpaid overdue processing escalated resolved disputed backordered delayed awaiting requested expired suspended "
	if !strings.Contains(word, "_") || strings.ContainsAny(word, " ./") || strings.Count(word, "_") > 2 {
		return false
	}
	parts := strings.Split(strings.ToLower(word), "_")
	if last := parts[len(parts)-1]; texts.Among(last, " at on by count id date amount ") {
		return false
	}
	return texts.Among(parts[0], states) || texts.Among(parts[len(parts)-1], states)
}

// wordsOf splits a key or a tool's name at punctuation and humps. It returns at least one word.
func wordsOf(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
		previous = r
	}
	if words := texts.Words(spaced.String()); len(words) > 0 {
		return words
	}
	return []string{""}
}

func isWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
