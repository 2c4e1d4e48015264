package secret

import (
	"strings"

	"github.com/winnow/winnow/internal/texts"
)

// An introduction is how a value is tied to its name. The tighter the tie, the
// plainer a value can be and still be taken for a secret.
type introduction int

const (
	byAdjacency introduction = iota // password hunter2
	byCode                          // password = value
	byStatement                     // the password is value
	byColon                         // password: value
	byFlag                          // --password value
	bySetting                       // PASSWORD=value
	byScheme                        // Authorization: Basic value
)

// A value is what follows a secret's name, without its quotes.
type value struct {
	start, end int
	quoted     bool
	introduced introduction
}

// readValue reads the quoted string or the bare word at i.
func readValue(text string, i int, introduced introduction) value {
	const longestValue = 4096
	text = text[:min(len(text), i+longestValue)]
	if open := skip(text, i, func(c byte) bool { return c == '\\' }); isQuote(at(text, open)) {
		quote, start := text[i:open+1], open+1
		end := skip(text, start, func(c byte) bool { return c != '\n' && c != text[open] })
		if at(text, end) == text[open] {
			return value{start, max(start, end+1-len(quote)), true, introduced}
		}
		i = start // cut short before its closing quote
	}
	end := skip(text, i, func(c byte) bool { return c > ' ' && c < 0x7f && !isQuote(c) && strings.IndexByte(`,;\<`, c) < 0 })
	if pair := strings.IndexByte(text[i:end], '&'); pair >= 0 && strings.Contains(text[i+pair:end], "=") {
		end = i + pair // the next parameter of a query
	}
	return value{i, i + len(strings.TrimRight(text[i:end], ".:)]}>?")), false, introduced}
}

// isSecret tells a credential from the code, prose and stand-ins that follow the same names.
func (v value) isSecret(text, kind string) bool {
	s := text[v.start:v.end]
	if len(s) < 4 || isPlaceholder(s) || isOrdinaryWord(s) || isLocation(s) || !v.quoted && isExpression(s) {
		return false
	}
	if s[0] == '+' && strings.ContainsAny(s[1:], " )+") {
		return false // between two literals, as in "password=" + value + "&"
	}
	if strings.Contains(s, " ") {
		return kind == kindPassword && v.introduced != byAdjacency && isPassphrase(s)
	}
	mixed := has(s, texts.IsDigit) && has(s, texts.IsLetter)
	if kind != kindPassword {
		if v.introduced == byAdjacency || v.introduced == byCode && !v.quoted {
			return len(s) >= 16 && hasGeneratedRun(s) && !isCamelCase(s)
		}
		literal := v.quoted || v.introduced >= bySetting
		return mixed && len(s) >= 6 || hasGeneratedRun(s) && !isCamelCase(s) ||
			literal && len(s) >= 8 && (kind == kindAPIKey || v.introduced == byScheme) && !isIdentifier(s)
	}

	symbols := strings.ContainsAny(strings.TrimRight(s, "!*"), "!@#$%^&*+")
	switch {
	case v.introduced == byAdjacency || v.introduced == byCode && !v.quoted:
		return len(s) >= 6 && (mixed || symbols) && !strings.Contains(s, "=") && (v.quoted || !isIdentifier(s))
	case mixed || symbols || !has(s, texts.IsLetter):
		return true
	case isIdentifier(s):
		return false
	case v.quoted:
		return true
	}
	// A bare plain word may be a variable, or the start of a sentence.
	after := at(text, v.end)
	switch v.introduced {
	case bySetting:
		return after != ',' && after != ')'
	case byStatement:
		return !isCamelCase(s) && !endsWith(s, "ed", "ing", "ble", "ly", "ive", "less", "al", "ent") && (after != ' ' || isOwned(text, v.start))
	}
	return !isCamelCase(s) && (after < ' ' || after == '\\' || v.introduced == byFlag && len(s) >= 8 && !has(s, texts.IsUpper))
}

// isOwned reports whether the value at i follows "my password is".
func isOwned(text string, i int) bool { return endsWith(text[:i], "my password is ") }

// isPlaceholder reports whether s only shows where a secret goes.
func isPlaceholder(s string) bool {
	variable := s[0] == '$' && (!has(s, texts.IsDigit) || !has(s, texts.IsLower)) || s[0] == '%' && (len(s) < 3 || !texts.IsDigit(s[1]))
	return variable || strings.IndexByte("<[{(", s[0]) >= 0 || strings.Trim(s, "*xX.•…-_#") == "" ||
		mentions(s, Marker, `\u003c`, "${", "$(", "{{", "...", "***", "xxxx", "your", "redacted", "placeholder", "dummy") ||
		texts.WordList("password pass passwd pwd secret token").Has(strings.ToLower(s))
}

// isOrdinaryWord reports whether s is a type, a literal, or something that is said of passwords.
func isOrdinaryWord(s string) bool {
	const words texts.WordList = `true false null none undefined string text bytes bool boolean number integer object optional varchar
		required missing empty blank unset wrong incorrect correct invalid valid right weak strong short long same different
		safe unsafe secure insecure private public hidden shown known unknown lost forgotten reset sent kept read given
		written taken stolen gone good fine okay ready here there below above case mandatory necessary never always also
		only just very still that this what then about from with before after default plain plaintext value input
		expired changed failed error denied enabled disabled test example sample fake mock
		sha1 sha256 sha512 base64 argon2 argon2id pbkdf2 bcrypt oauth2 utf-8 uint32 uint64 int32 int64`
	return len(s) < 14 && words.Has(strings.ToLower(s))
}

// isLocation reports whether s says where a secret is kept.
func isLocation(s string) bool {
	path := s[0] == '/' && !hasGeneratedRun(s[:skip(s, 1, texts.IsAlnum)]) && !strings.ContainsAny(s, "+=")
	return path || strings.HasPrefix(s, "./") || strings.HasPrefix(s, "~/") || strings.HasPrefix(s, "--") ||
		strings.Contains(s, "://") || at(s, 1) == ':' && at(s, 2) == '\\'
}

// isExpression reports whether s is code: a call, an index, a field or a pointer.
func isExpression(s string) bool {
	s = strings.TrimLeft(s, "&*!@")
	end := skip(s, 0, func(c byte) bool { return texts.IsAlnum(c) || c == '_' })
	if end == 0 || texts.IsDigit(s[0]) || hasGeneratedRun(s[:end]) && !isCamelCase(s[:end]) {
		return false
	}
	switch rest := s[end:]; at(rest, 0) {
	case '(', '[', '{':
		return true
	case '.':
		return !hasGeneratedRun(rest) || isCamelCase(rest[1:]) || strings.Contains(rest, "(")
	default:
		return strings.HasPrefix(rest, "::") || strings.HasPrefix(rest, "->") || strings.HasPrefix(rest, "?.")
	}
}

// isIdentifier reports whether s reads as the name of a variable or a field.
func isIdentifier(s string) bool {
	if hasGeneratedRun(s) && !isCamelCase(s) {
		return false
	}
	return strings.Contains(s, "_") || !has(s, texts.IsDigit) && endsWith(s, "password", "passwd", "pwd", "key", "token", "secret")
}

// isCamelCase reports whether s is several words joined as in newPassword.
func isCamelCase(s string) bool {
	return s != "" && skip(s, 0, texts.IsLetter) == len(s) && has(s[1:], texts.IsUpper) && capitals(s)*4 <= len(s)
}

// isPassphrase tells a few unrelated words from a label or a message.
func isPassphrase(s string) bool {
	return texts.IsAlnum(s[0]) && !texts.IsUpper(s[0]) && texts.IsAlnum(s[len(s)-1]) && !strings.ContainsAny(s, ",:=(){}+") &&
		!mentions(" "+s+" ", "pass", " the ", " is ", " must ", " not ", " a ", " to ", " of ", " too ", " or ")
}
