package jsonspan

import (
	"bytes"
	"slices"
	"unicode/utf16"
	"unicode/utf8"
)

// unescaped maps the letter of a two-byte escape to the byte that it stands for.
var unescaped = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// decoded is kept out of line so that its callers, which seldom need it, stay small.
//
//go:noinline
func decoded(body []byte) []byte { return appendDecoded(make([]byte, 0, len(body)), body) }

// appendDecoded unescapes the inside of a valid string. A lone surrogate becomes U+FFFD.
func appendDecoded(dst, body []byte) []byte {
	dst = slices.Grow(dst, len(body))
	for len(body) > 0 {
		if body[0] != '\\' {
			written, read := unescapeBlocks(dst[len(dst):cap(dst)], body, &unescaped)
			dst, body = dst[:len(dst)+written], body[read:]
			i := bytes.IndexByte(body, '\\')
			if i < 0 {
				return append(dst, body...)
			}
			dst, body = append(dst, body[:i]...), body[i:]
		}
		if body[1] != 'u' {
			dst, body = append(dst, unescaped[body[1]]), body[2:]
			continue
		}
		r, size := escapedRune(body)
		dst, body = utf8.AppendRune(dst, r), body[size:]
	}
	return dst
}

// escapedRune reads the \u escape, or surrogate pair of them, that body starts with.
func escapedRune(body []byte) (r rune, size int) {
	r = hex4(body[2:])
	if utf16.IsSurrogate(r) && len(body) >= 12 && body[6] == '\\' && body[7] == 'u' {
		if pair := utf16.DecodeRune(r, hex4(body[8:])); pair != utf8.RuneError {
			return pair, 12
		}
	}
	return r, 6
}

func hex4(digits []byte) rune {
	return hexDigit(digits[0])<<12 | hexDigit(digits[1])<<8 | hexDigit(digits[2])<<4 | hexDigit(digits[3])
}

func hexDigit(c byte) rune {
	switch {
	case c-'0' <= 9:
		return rune(c - '0')
	case c|0x20-'a' <= 5:
		return rune(c|0x20-'a') + 10
	}
	return -1
}

// HasLoneSurrogate reports whether a string in the value escapes half a
// character, which providers refuse.
func (v Value) HasLoneSurrogate() bool {
	if v.parser == nil || !v.parser.surrogates {
		return false
	}
	for raw := v.Raw(); ; {
		i := bytes.IndexByte(raw, '\\')
		if i < 0 {
			return false
		}
		size := 2
		if raw[i+1] == 'u' {
			var r rune
			if r, size = escapedRune(raw[i:]); utf16.IsSurrogate(r) {
				return true
			}
		}
		raw = raw[i+size:]
	}
}

// Quote returns text as a JSON string. It escapes only what it must, and the
// line separators that some JSONL readers split at; invalid UTF-8 becomes U+FFFD.
func Quote(text string) string {
	const hex = "0123456789abcdef"
	out := append(make([]byte, 0, len(text)+len(text)/8+2), '"')
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			out = append(out, '\\', byte(r))
		case r == '\n':
			out = append(out, `\n`...)
		case r == '\t':
			out = append(out, `\t`...)
		case r == '\r':
			out = append(out, `\r`...)
		case r < ' ' || r == '\u0085' || r == '\u2028' || r == '\u2029':
			out = append(out, '\\', 'u', hex[r>>12], hex[r>>8&15], hex[r>>4&15], hex[r&15])
		default:
			out = utf8.AppendRune(out, r)
		}
	}
	return string(append(out, '"'))
}

// AppendCompact appends the value as a model is shown it: without white space
// between tokens and with no needless escapes. So a count does not depend on
// how the file was formatted.
func (v Value) AppendCompact(dst []byte) []byte {
	raw := v.Raw()
	dst = slices.Grow(dst, len(raw))
	for i := 0; i < len(raw); {
		c := raw[i]
		if c == '"' {
			dst, i = appendPlainString(dst, raw, i)
			continue
		}
		i++
		if !IsSpace(c) {
			dst = append(dst, c)
		}
	}
	return dst
}

func appendPlainString(dst, raw []byte, i int) ([]byte, int) {
	start := i
	for i++; ; {
		i, _ = skipBlocks(raw, i)
		switch i = nextSpecial(raw, i); {
		case raw[i] == '"':
			return append(dst, raw[start:i+1]...), i + 1
		case raw[i+1] == '/':
			dst, start = append(dst, raw[start:i]...), i+1
			i += 2
		case raw[i+1] == 'u':
			r, size := escapedRune(raw[i:])
			if r >= ' ' && r != '"' && r != '\\' {
				dst, start = utf8.AppendRune(append(dst, raw[start:i]...), r), i+size
			}
			i += size
		default:
			i += 2
		}
	}
}
