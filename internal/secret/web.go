package secret

import (
	"strings"

	"github.com/winnow/winnow/internal/texts"
)

// This file has the secrets of HTTP: cookies, and the parts of an address that open something.

// cookies matches all but the first name in "Cookie: a=1; b=2", Set-Cookie, or curl's --cookie and -b, given the word that opens it.
func cookies(text string, start, end int) match {
	const reach = 300 // many commands take -b
	word := text[start:end]
	isFlag := at(text, start-1) == '-' && at(text, end) == ' ' &&
		(word == "cookie" || word == "b" && strings.Contains(text[max(0, start-reach):start], "curl "))
	if !isFlag && !strings.EqualFold(word, "cookie") {
		return match{}
	}
	v, ok := assigned(text, end)
	if isFlag {
		v, ok = readValue(text, end+1, byFlag), true
	}
	equals := skip(text, v.start, func(c byte) bool { return isName(c) || c == '.' })
	if !ok || equals == v.start || at(text, equals) != '=' {
		return match{}
	}
	end = equals + 1
	for { // a space ends it, except after a semicolon, and a quote, except around a value
		if at(text, end-1) == '=' && at(text, end) == '"' && texts.IsAlnum(at(text, end+1)) {
			if end = skip(text, end+1, isCookie); at(text, end) == '"' {
				end++
			}
		}
		next := skip(text, end, isCookie)
		if at(text, next-1) == ';' && at(text, next) == ' ' {
			next++
		}
		if next == end {
			break
		}
		end = next
	}
	if value := text[equals+1 : end]; value == "" || strings.HasPrefix(value, Marker) || isPlaceholder(value) && !strings.Contains(value, "; ") {
		return match{}
	}
	return match{equals + 1, end, kindToken}
}

func isCookie(c byte) bool { return c > ' ' && !isQuote(c) && c != '\\' }

// signedQuery matches the signature or the key in the query of an address, given the last word of the parameter's name.
func signedQuery(text string, start, end int) match {
	if at(text, end) != '=' {
		return match{}
	}
	name := text[nameStart(text, start):end]
	if before := text[:end-len(name)]; !endsWith(before, "?", "&", "&amp;") && !strings.HasPrefix(name, "u0026") {
		return match{}
	}
	name = strings.TrimPrefix(name, "u0026") // how Go's JSON spells &
	value := text[end+1 : skip(text, end+1, func(c byte) bool { return isName(c) || isBase64(c) || c == '%' || c == '~' })]
	const shortest = 6
	switch {
	case len(value) < shortest || isPlaceholder(value):
	case endsWith(name, "sig", "signature", "hmac", "credential"),
		texts.WordList("key code session sessionid sid jsessionid phpsessid").Has(strings.ToLower(name)) && hasGeneratedRun(value):
		return match{end + 1, end + 1 + len(value), kindToken}
	}
	return match{}
}

// urlPassword matches the password of scheme://user:password@host, or a token in the place of both, given the
// place of the scheme's colon.
func urlPassword(text string, colon int) match {
	if !strings.HasPrefix(text[colon:], "://") {
		return match{}
	}
	start := colon + len("://")
	end := skip(text, start, func(c byte) bool { return c > ' ' && !isQuote(c) && strings.IndexByte(`/\,`, c) < 0 })
	host := strings.LastIndexByte(text[start:end], '@')
	if host < 0 {
		return match{}
	}
	user, password, _ := strings.Cut(text[start:start+host], ":")
	const shortestToken = 32
	if password == "" && len(user) >= shortestToken && skip(user, 0, isName) == len(user) && hasGeneratedRun(user) {
		return match{start, start + len(user), kindToken}
	}
	if password == "" || isPlaceholder(password) || strings.ContainsAny(user, "?#") {
		return match{}
	}
	return match{start + len(user) + 1, start + host, kindPassword}
}
