package texts

import (
	"iter"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

const (
	figure   = `\d+(?:[.,'’]\d+|[ \x{a0}\x{202f}]\d{3}\b)*`
	currency = `(?:USD|EUR|GBP|JPY|CHF|CAD|AUD|NZD|CNY|RMB|INR|BRL|MXN|SEK|NOK|DKK|PLN|CZK|KRW|SGD|HKD|ZAR|AED|TRY|RUB)`
	month    = `(?:Jan(?:uary?|vier)?|Feb(?:ruary?)?|Mar(?:ch)?|März|Apr(?:il)?|Ma[iy]|` +
		`Jun[ei]?|Jul[iy]?|Aug(?:ust)?|Sep(?:t|tember)?|O[ck]t(?:ober)?|Nov(?:ember)?|De[cz](?:ember)?|` +
		`enero|febrero|marzo|abril|mayo|junio|julio|agosto|septiembre|octubre|noviembre|diciembre|` +
		`janvier|février|mars|avril|mai|juin|juillet|août|septembre|octobre|novembre|décembre)\b`
	day = `\d{1,2}(?:st|nd|rd|th)?`
)

// patterns match at the start of a text.
var patterns = sync.OnceValue(func() (all [Email + 1]*regexp.Regexp) {
	for form, pattern := range [...]string{
		Link:  `https?://[!#-&(-;=?-\[_a-z~]*[\w/=]`,
		Email: `[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,}`,
		Date: `\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?|` +
			`\d{4}/\d\d?/\d\d?\b|\d\d?[./]\d\d?[./]\d{4}\b|(?:\d{4}年)?\d\d?月\d\d?日|` +
			month + `\.? ` + day + `\b(?:,? \d{4}\b)?|` + day + `\.? (?:of |de )?` + month + `(?:,? (?:de )?\d{4}\b)?`,
		Amount: `-?(?:[A-Z]{0,2}\p{Sc} ?|` + currency + ` ?|Rs\.? ?)` + figure + `(?:[kKM]\b| million\b)?(?: ` + currency + `\b)?|` +
			`-?` + figure + `[ \x{a0}]?(?:[€£¥₹₽₩円元]|zł|(?:` + currency + `|[dD]ollars?|[eE]uros?|pounds|yen|kr)\b)`,
		Percent: `\d+(?:[.,]\d+)?(?: ?%| percent\b)`,
		Code:    `\+\d{1,3}(?:[ -]\d{2,4}){2,4}\b|#?\w+(?:-\w+)*`,
	} {
		if pattern != "" {
			all[form] = regexp.MustCompile(`^(?:` + pattern + `)`)
		}
	}
	return all
})

// ValueAt returns the form and length of the value that text starts with, which may be several words long.
// Any word passes for a Code, since the words before it may make it one; IsID judges it by its shape alone.
// It is far slower than NextWord.
func ValueAt(text string) (Form, int) {
	const longestValue, longestLink = 80, 500
	if strings.HasPrefix(text, "http") {
		if n := len(patterns()[Link].FindString(Head(text, longestLink))); n > 0 && n < longestLink {
			return Link, n
		}
	}
	text = Head(text, longestValue)
	for _, form := range [...]Form{Email, Date, Amount, Percent, Code} {
		if text == "" || form == Email && !strings.Contains(text, "@") || form == Percent && !IsDigit(text[0]) {
			continue
		}
		if n := len(patterns()[form].FindString(text)); n > 0 {
			return form, n
		}
	}
	return Plain, 0
}

// WholeValues is Values with each value's form, and with amounts such as $1,299.90 and codes such as INV-2026-0042 in one piece.
func WholeValues(text string) iter.Seq2[string, Form] {
	return func(yield func(string, Form) bool) {
		for word := NextWord(text, 0); word.Start < len(text); word = NextWord(text, word.End) {
			start := len(text)
			if IsDigit(text[word.Start]) {
				if sign, size := utf8.DecodeLastRuneInString(text[:word.Start]); sign == '$' || size > 1 && unicode.Is(unicode.Sc, sign) {
					start = word.Start - size
				}
			} else if word.Form == Code && IsUpper(text[word.Start]) && strings.HasPrefix(text[word.End:], "-") {
				start = word.Start
			}
			if start < len(text) {
				if form, n := ValueAt(text[start:]); start+n >= word.End {
					word = Word{start, start + n, form}
				}
			}
			if word.Form != Plain && !yield(text[word.Start:word.End], word.Form) {
				return
			}
		}
	}
}

// IsID recognises an id by its shape alone: A-4471, M05KNL, gift_card_7480005, #70, 9f3c2ab.
func IsID(word string) bool {
	const standards WordList = "UTF SHA ISO HTTP BASE AES RSA INT UINT TLS ES X"
	numerals, upper, lower := 0, 0, 0
	for i := range len(word) {
		switch c := word[i]; {
		case IsDigit(c):
			numerals++
		case IsUpper(c):
			upper++
		case IsLower(c):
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
		return len(word) >= 5 && !standards.Has(strings.TrimRight(word, Digits+"-_")) && !isQuantity(word)
	case IsHash(word):
		return true
	}
	random := HasDigit(tail) && upper > 0 && len(tail) >= 6 && word[0] >= 'a' // cus_9sQ2Lm
	return tail != word && len(tail) >= 4 && (strings.Trim(tail, Digits) == "" || random)
}

// IsHash recognises the likes of a commit's id or a UUID.
func IsHash(word string) bool { return len(word) >= 7 && strings.Trim(word, Digits+"abcdef-") == "" }

// isQuantity recognises 512MB and 2000S.
func isQuantity(word string) bool {
	return WordList("K M B KB MB GB TB MS S AM PM").Has(strings.TrimLeft(word, Digits+"-"))
}

// Mentions reports whether value stands in text as a whole: A-447 is not in A-4471, nor $650 in $650.50.
func Mentions(text, value string) bool {
	for from := 0; value != ""; {
		i := strings.Index(text[from:], value)
		if i < 0 {
			break
		}
		start, rest := from+i, text[from+i+len(value):]
		opens := start == 0 || !IsAlnum(value[0]) || !IsAlnum(text[start-1]) || start > 1 && text[start-2] == '\\'
		if last := value[len(value)-1]; IsDigit(last) {
			rest = strings.TrimPrefix(rest, ".00")
			if len(rest) > 1 && strings.ContainsRune(".,T", rune(rest[0])) && IsDigit(rest[1]) { // $650 is not in $650.50, but a date is in a timestamp
				opens, rest = opens && rest[0] == 'T', ""
			}
		}
		if opens && (rest == "" || !IsAlnum(value[len(value)-1]) || !IsAlnum(rest[0])) {
			return true
		}
		from = start + 1
	}
	return false
}
