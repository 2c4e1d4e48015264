// Package secret finds and masks credentials and payment card numbers in text.
//
// Reports mask every preview, so the scanner is one pass over the words of the
// text, uses no regular expressions, and parses as shell only the commands that may take a password.
package secret

import (
	"strings"

	"github.com/winnow/winnow/internal/texts"
)

// Marker stands in for a secret. No rule takes it for one.
const Marker = "[masked]"

// The kinds that Find reports. They read well after "contains a(n)".
const (
	kindAPIKey     = "API key"
	kindToken      = "token"
	kindPassword   = "password"
	kindPrivateKey = "private key"
	kindCard       = "card number"
)

// A match is the span of one secret. The zero value means none.
type match struct {
	start, end int
	kind       string
}

func (m match) found() bool { return m.kind != "" }

// Find reports the kind of the first secret in text: "API key", "token",
// "password", "private key" or "card number".
func Find(text string) (kind string, found bool) {
	m := next(text, 0)
	return m.kind, m.found()
}

// Mask replaces each secret with "[masked]" and keeps the name that introduces
// it. Find finds nothing in the result, so masking twice changes nothing.
func Mask(text string) string {
	// A marker makes new word boundaries, which can uncover a secret that was
	// glued to the one just masked; hence the outer loop.
	for m := next(text, 0); m.found(); m = next(text, 0) {
		var masked strings.Builder
		done := 0
		for ; m.found(); m = next(text, done) {
			masked.WriteString(text[done:m.start])
			masked.WriteString(Marker)
			done = m.end
		}
		text = masked.String() + text[done:]
	}
	return text
}

// IsMasked reports whether a value was a secret as a whole.
func IsMasked(value string) bool { return value == Marker }

// next returns the first secret that is introduced at or after from.
func next(text string, from int) match {
	for i := from; i < len(text); {
		var m match
		end := i + 1
		switch c := text[i]; {
		case texts.IsAlnum(c):
			end = skip(text, i, texts.IsAlnum)
			m = atWord(text, i, end)
		case c == '\\' && strings.IndexByte("nrt", at(text, end)) >= 0:
			end++ // an escape in JSON text separates words as the real character would
		case c == ':':
			m = urlPassword(text, i)
		case c == chinesePassword[0]:
			m = chineseStatement(text, i)
		}
		if m.found() {
			return m
		}
		i = end
	}
	return match{}
}

// atWord applies the rules that begin at the word text[start:end].
func atWord(text string, start, end int) match {
	if m := commandPassword(text, start, end); m.found() {
		return m
	}
	if texts.IsDigit(text[start]) {
		if m := card(text, start, end); m.found() {
			return m
		}
		return telegramToken(text, start, end)
	}
	if m := byShape(text, start, end); m.found() {
		return m
	}
	if m := cookies(text, start, end); m.found() {
		return m
	}
	if m := signedQuery(text, start, end); m.found() {
		return m
	}
	return named(text, start, end)
}
