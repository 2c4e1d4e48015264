package secret

import (
	"strings"

	"github.com/winnow/winnow/internal/texts"
)

func isBlank(c byte) bool  { return c == ' ' || c == '\t' }
func isQuote(c byte) bool  { return c == '"' || c == '\'' || c == '`' }
func isName(c byte) bool   { return texts.IsAlnum(c) || c == '_' || c == '-' }
func isBase64(c byte) bool { return texts.IsAlnum(c) || c == '+' || c == '/' || c == '=' }

func isRedirect(c byte) bool { return c == '<' || c == '>' }

// isGap reports whether c may stand between one field's value and the next field's key, in JSON or YAML.
func isGap(c byte) bool { return c <= ' ' || isQuote(c) || c == ',' || c == '\\' }

// at returns text[i], or 0 beyond either end.
func at(text string, i int) byte {
	if i < 0 || i >= len(text) {
		return 0
	}
	return text[i]
}

// skip returns the end of the run of bytes in class that starts at i.
func skip(text string, i int, class func(byte) bool) int {
	for i < len(text) && class(text[i]) {
		i++
	}
	return i
}

// has reports whether any byte of s is in class.
func has(s string, class func(byte) bool) bool {
	for i := range len(s) {
		if class(s[i]) {
			return true
		}
	}
	return false
}

// endsWith reports whether s ends in one of the lower-case suffixes, in any case.
func endsWith(s string, suffixes ...string) bool {
	for _, suffix := range suffixes {
		if n := len(s) - len(suffix); n >= 0 && strings.EqualFold(s[n:], suffix) {
			return true
		}
	}
	return false
}

// mentions reports whether s contains one of the lower-case parts, in any case.
func mentions(s string, parts ...string) bool {
	return texts.ContainsAny(strings.ToLower(s), parts...)
}
