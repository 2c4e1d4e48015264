package secret

import (
	"strings"

	"github.com/winnow/winnow/internal/texts"
)

// This file has the secrets that only the words before them give away.

// named matches the value that the word text[start:end] introduces.
func named(text string, start, end int) match {
	if isName(at(text, end)) {
		return match{} // token_count, password-reset
	}
	if m := shortCode(text, start, end); m.found() {
		return m
	}
	kind := kindOfName(text[:end], start)
	if end-start == len("by") && endsWith(text[:end], "identified by") && isQuote(at(text, end+1)) { // SQL
		kind = kindPassword
	}
	if kind == "" && at(text, end) == '=' {
		return variable(text, start, end)
	} else if kind == "" {
		return match{}
	}
	v, ok := assigned(text, end)
	if !ok {
		v = stated(text, end)
	}
	if word := text[start:end]; endsWith(word, "authorization") {
		v = afterScheme(text, v)
	} else if v.introduced == byAdjacency && strings.HasPrefix(text[nameStart(text, start):], "--") {
		v.introduced = byFlag
	} else if v.quoted && endsWith(text[:end], "identified by", "with password", "encrypted password") {
		v.introduced = bySetting
	}
	if !v.isSecret(text, kind) {
		return match{}
	}
	return match{v.start, v.end, kind}
}

// variable matches the value of PASS=X or STRIPE_KEY=X, whose names mean a secret only in such a setting.
func variable(text string, start, end int) match {
	word := text[start:end]
	if word != "PASS" && word != "KEY" {
		return match{}
	}
	v := readValue(text, end+1, bySetting)
	switch name := text[nameStart(text, start):end]; {
	case name == "PASS" && v.isSecret(text, kindPassword) && has(text[v.start:v.end], texts.IsLetter): // a number counts tests
		return match{v.start, v.end, kindPassword}
	case word == "KEY" && v.isSecret(text, kindAPIKey) && hasGeneratedRun(text[v.start:v.end]) && !mentions(name, "pub", "cache", "gpg"):
		return match{v.start, v.end, kindAPIKey}
	}
	return match{}
}

// IsName reports whether a key, such as api_key, says that its value is a secret.
func IsName(key string) bool {
	start := len(key)
	for texts.IsAlnum(at(key, start-1)) {
		start--
	}
	return kindOfName(key, start) != ""
}

// shortCode matches the few digits after the word text[start:end], if that is CVV or PIN.
func shortCode(text string, start, end int) match {
	word := text[start:end]
	if len(word) != 3 || word != "PIN" && !strings.EqualFold(word, "cvv") && !strings.EqualFold(word, "cvc") { // "pin 1024" is a verb or a wire
		return match{}
	}
	v, ok := assigned(text, end)
	if !ok {
		v = stated(text, end)
	}
	if n := v.end - v.start; n < 3 || n > 6 || skip(text, v.start, texts.IsDigit) != v.end {
		return match{}
	}
	return match{v.start, v.end, kindPassword}
}

// nameStart returns the start of the dashed or underscored name whose last word is at i.
func nameStart(text string, i int) int {
	for isName(at(text, i-1)) {
		i--
	}
	return i
}

// kindOfName returns the kind of secret that a name holds, or "". The name is
// the end of text, and its last word begins at start.
func kindOfName(text string, start int) string {
	word := text[start:]
	if strings.EqualFold(word, "pw") {
		return kindPassword
	}
	if len(word) < 3 {
		return ""
	}
	qualifier := func(suffix string) string { return strings.TrimRight(text[:len(text)-len(suffix)], "_- ") }
	// Nearly every word of a text is dismissed by its last letter alone.
	switch word[len(word)-1] | 0x20 {
	case 'd':
		if endsWith(word, "password", "passwd", "pwd") {
			return kindPassword
		}
	case 'e':
		if endsWith(word, "passphrase", "passcode") {
			return kindPassword
		}
	case 's':
		if endsWith(word, "pass") && endsWith(qualifier("pass"), "db", "smtp", "mail", "admin", "user", "root", "sql", "redis", "ssh", "ftp", "pg") ||
			strings.HasSuffix(text, "_PASS") && !strings.HasSuffix(text, "_TO_PASS") { // FAIL_TO_PASS lists tests
			return kindPassword
		}
	case 'h':
		if word == "AUTH" || word == "auth" && (isQuote(at(text, start-1)) || at(text, start-1) == '_') { // as in the settings of Redis, Docker and npm
			return kindToken
		}
	case 't':
		if endsWith(word, "secret") {
			return kindAPIKey
		}
	case 'r':
		if strings.EqualFold(word, "bearer") {
			return kindToken
		}
	case 'n':
		// A cursor into a list of results is called a token but opens nothing.
		if endsWith(word, "authorization") ||
			endsWith(word, "token") && !endsWith(qualifier("token"), "page", "next", "continuation", "pagination", "sync", "idempotency") {
			return kindToken
		}
	case 'y':
		if endsWith(word, "key") && endsWith(qualifier("key"),
			"api", "access", "secret", "private", "account", "auth", "signing", "encryption", "master", "license", "subscription") {
			return kindAPIKey
		}
	}
	return ""
}

// assigned reads the value of name=value, name: value or "name": "value", given
// the end of the name.
func assigned(text string, nameEnd int) (value, bool) {
	nameEnd = pairedKey(text, nameEnd)
	i := skip(text, nameEnd, func(c byte) bool { return isQuote(c) || c == '\\' || c == '*' })
	if i > nameEnd && at(text, i) == ']' {
		i++
	}
	if at(text, nameEnd) == '>' && at(text, nameStart(text, nameEnd)-1) == '<' { // <password>value</password>
		v := readValue(text, nameEnd+1, bySetting)
		return v, strings.HasPrefix(text[v.end:], "</")
	}
	i = skip(text, i, isBlank)
	end := skip(text, i, func(c byte) bool { return c == ':' || c == '=' })
	operator := text[i:end]
	if operator != "=" && operator != ":" && operator != ":=" {
		return value{}, false
	}
	if operator == "=" && at(text, end) == '>' {
		end++
	} else if strings.HasPrefix(text[end:], "** ") { // **Password:** in Markdown
		end += 2
	}
	start := skip(text, end, isBlank)
	switch {
	case operator == ":" && texts.HasAnyPrefix(text[start:], "|\n ", "|-\n ", ">\n ", ">-\n "): // a block of YAML
		return readValue(text, skip(text, start+strings.IndexByte(text[start:], '\n')+1, isBlank), byColon), true
	case operator == ":":
		return readValue(text, start, byColon), true
	case start == nameEnd+1:
		return readValue(text, start, bySetting), true
	}
	return readValue(text, start, byCode), true
}

// pairedKey returns the end of the key "value" if the name is half of a pair, as in {"name": "Cookie", "value": "X"}, and otherwise nameEnd.
func pairedKey(text string, nameEnd int) int {
	i := skip(text, nameEnd, isGap)
	if at(text, i-1) == '\\' && at(text, i) == 'n' { // a line's end in JSON text
		i = skip(text, i+1, isGap)
	}
	end := min(len(text), i+len("value"))
	if strings.EqualFold(text[i:end], "value") && endsWith(strings.TrimRight(text[:nameStart(text, nameEnd)], `"'\:= `), "name", "key") {
		return end
	}
	return nameEnd
}

// stated reads the value of "password is X", "password for the staging database
// was X", "set the password to X" or "password X", given the end of the name.
func stated(text string, nameEnd int) value {
	const mostWordsBetween = 6
	if at(text, nameEnd) != ' ' {
		return value{}
	}
	for i, words := nameEnd, 0; at(text, i) == ' ' && words <= mostWordsBetween; words++ {
		start := i + 1
		i = skip(text, start, func(c byte) bool { return c > ' ' && c != ',' && c != ':' })
		word := text[start:i]
		if word == "is" || word == "was" || word == "to" && words == 0 {
			i = skip(text, i, func(c byte) bool { return c == ' ' || c == ':' })
			for _, adverb := range [...]string{"now ", "still ", "set to ", "changed to "} {
				if strings.HasPrefix(text[i:], adverb) {
					i += len(adverb)
				}
			}
			if word == "to" {
				return readValue(text, i, byAdjacency)
			}
			return readValue(text, i, byStatement)
		}
		if words == 0 && word != "for" && word != "of" && word != "on" {
			break
		}
	}
	return readValue(text, nameEnd+1, byAdjacency)
}

const chinesePassword = "密码"

// chineseStatement matches the value of 密码是X or 密码：X at i.
func chineseStatement(text string, i int) match {
	rest, ok := strings.CutPrefix(text[i:], chinesePassword)
	if !ok {
		return match{}
	}
	v := readValue(text, len(text)-len(strings.TrimLeft(rest, "是为：:= ")), byAdjacency)
	if !v.isSecret(text, kindPassword) {
		return match{}
	}
	return match{v.start, v.end, kindPassword}
}

// afterScheme returns the credentials of an Authorization header with value v.
func afterScheme(text string, v value) value {
	end := skip(text, v.start, texts.IsLetter)
	const schemes texts.WordList = "bearer basic token bot apikey key negotiate"
	if v.end == 0 || at(text, end) != ' ' || !schemes.Has(strings.ToLower(text[v.start:end])) {
		return v
	}
	return readValue(text, end+1, byScheme)
}
