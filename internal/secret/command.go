package secret

import (
	"errors"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/winnow/winnow/internal/texts"
)

// This file has the secrets that only their place in a shell command gives away.

// passwordOptions is how a program is given a password.
type passwordOptions struct {
	flags     texts.WordList
	attached  bool   // a short flag takes only a value that touches it, and otherwise the program asks for one
	separator string // the value is a user's name, this, and the password
	wraps     bool   // the program's own options end where the command that it runs begins
	// last says that the password is the last argument, if the rest of the line holds one of the flags.
	last bool
}

// optionsOf knows programs by one word of their names, so that "redis" stands for redis-cli too.
func optionsOf(program string) passwordOptions {
	switch program {
	case "mysql", "mysqldump", "mysqladmin", "mysqlimport", "mysqlshow", "mysqlcheck", "mysqlpump", "mysqlbinlog", "mysqlsh", "mariadb",
		"7z", "7za", "7zz", "rar", "unrar":
		return passwordOptions{flags: "-p --password", attached: true}
	case "login", // of docker, podman, helm, az, oc, cf and others
		"mongo", "mongosh", "mongodump", "mongorestore", "mongoimport", "mongoexport", "cqlsh", "cypher", "rabbitmqadmin", "twine":
		return passwordOptions{flags: "-p --password"}
	case "keychain": // security unlock-keychain
		return passwordOptions{flags: "-p"}
	case "secret": // gh secret set
		return passwordOptions{flags: "--body"}
	case "enc": // of openssl
		return passwordOptions{flags: "-k -K"}
	case "sshpass":
		return passwordOptions{flags: "-p", wraps: true}
	case "sqlcmd", "osql", "bcp", "mosquitto", "ipmitool", "zip", "unzip": //nolint:misspell // the broker's name
		return passwordOptions{flags: "-P"}
	case "keygen":
		return passwordOptions{flags: "-N -P"}
	case "redis", "valkey":
		return passwordOptions{flags: "-a --pass"}
	case "ldapsearch", "ldapadd", "ldapmodify", "ldapdelete", "ldapwhoami", "ldappasswd":
		return passwordOptions{flags: "-w"}
	case "keytool", "jarsigner":
		return passwordOptions{flags: "-storepass -keypass -srcstorepass -deststorepass"}
	case "openssl":
		return passwordOptions{flags: "-pass -passin -passout -password", separator: "pass:"}
	case "curl":
		return passwordOptions{flags: "-u -U --user --proxy-user", separator: ":"}
	case "lftp":
		return passwordOptions{flags: "-u", separator: ","}
	case "smbclient", "rpcclient":
		return passwordOptions{flags: "-U --user", separator: "%"}
	case "htpasswd":
		return passwordOptions{flags: "-b -bc -cb -nb -bn -Bb -bB -Bbn -nbB -Bbc", last: true}
	case "echo", "printf":
		return passwordOptions{flags: "--password-stdin --with-token chpasswd -S", last: true}
	}
	return passwordOptions{}
}

// commandPassword matches the first password of the command whose program is the word text[start:end].
// A command may stand anywhere, as in prose, in JSON or in a preview that was cut short.
func commandPassword(text string, start, end int) match {
	options := optionsOf(text[start:end])
	if options.flags == "" {
		return match{}
	}
	end = skip(text, end, func(c byte) bool { return isName(c) || c == '.' })
	const longestCommand = 2048
	line, words := options.arguments(text[start:end], text[end:min(len(text), end+longestCommand)])
	for n, word := range words {
		from, touches := options.valueIn(words, n, line)
		if from == 0 {
			if options.wraps && line[word.start] != '-' {
				break
			}
			continue
		}
		value := line[from:word.end]
		if isQuote(at(value, 0)) || isQuote(at(line, word.start)) {
			from, value = from+len(value)-len(strings.TrimLeft(value, `'"`)), strings.Trim(value, `'"`)
		}
		// A variable or a command's output only says where the password is.
		expands := at(value, 0) == '$' && at(line, from-1) != '\'' || strings.HasPrefix(value, `_"$`)
		if !expands && !strings.Contains(value, Marker) && strings.Trim(value, "*.…") != "" && (options.wraps || !isPort(value, touches)) {
			return match{end + from, end + from + len(value), kindPassword}
		}
	}
	return match{}
}

// arguments returns the words of the text that follows a program's name, and the line that they are spans of.
func (o passwordOptions) arguments(program, text string) (line string, words []shellWord) {
	if words = listedWords(text); len(words) > 0 && !o.last {
		return text, words
	}
	if at(text, 0) != ' ' {
		return "", nil
	}
	line = restOfCommand(text)
	_, reader, _ := strings.Cut(line, "|")
	switch {
	case o.last && !slices.ContainsFunc(strings.Fields(line), o.flags.Has), !o.last && !strings.Contains(line, " -"):
		return "", nil // which spares nearly every command the parser
	case o.last && program != "htpasswd" && !readsPassword(reader):
		return "", nil
	}
	return line, shellWords(line, !o.last) // the file of a redirect is no last argument
}

// readsPassword reports whether a command takes a password from its standard input.
func readsPassword(command string) bool {
	return texts.ContainsAny(command, "--password-stdin", "--with-token", "chpasswd", "sudo -S")
}

// valueIn returns where in the line a password starts within words[n], or 0, and whether it touches its flag.
func (o passwordOptions) valueIn(words []shellWord, n int, line string) (from int, touches bool) {
	word, before := line[words[n].start:words[n].end], ""
	if n > 0 {
		before = line[words[n-1].start:words[n-1].end]
	}
	if o.separator != "" && len(before) > len("-u") && skip(before, 1, texts.IsLetter) == len(before) && !o.flags.Has(before) {
		before = before[:1] + before[len(before)-1:] // the last of several short flags, as in -sSu
	}
	long, _, hasValue := strings.Cut(word, "=")
	switch from = words[n].start; {
	case isRedirect(word[0]):
		return 0, false
	case before == "<<<" && readsPassword(line):
	case o.last:
		if n < len(words)-1 || word[0] == '-' {
			return 0, false
		}
	case before != "" && o.flags.Has(before) && word[0] != '-' && (!o.attached || len(before) > len("-p")):
	case hasValue && len(long) > len("-p") && o.flags.Has(long):
		from, touches = from+len(long)+1, true
	case len(word) > len("-p") && word[0] == '-' && o.flags.Has(word[:len("-p")]):
		from, touches = from+len("-p"), true
	default:
		return 0, false
	}
	user, _, found := strings.Cut(line[from:words[n].end], o.separator)
	if !found {
		return 0, false
	}
	return from + len(user) + len(o.separator), touches
}

// isPort recognises what -p means to docker run or ssh, whose arguments may name one of the programs above.
func isPort(value string, touches bool) bool {
	const longestPort = 5
	numeric := strings.Trim(strings.TrimSuffix(value, "/tcp"), "0123456789:.") == ""
	return numeric && (strings.Contains(value, ":") || !touches && len(value) <= longestPort)
}

// restOfCommand returns the start of text as far as a command could go, with the escapes of JSON made into shell of the same length.
// The backslash of lines that a preview has joined becomes a space.
func restOfCommand(text string) string {
	for i := 0; i < len(text); i++ {
		// Nothing between quotes ends a command. A quote elsewhere than at the start of a value may be an apostrophe, or close the command.
		if isBlank(at(text, i-1)) || at(text, i-1) == '=' || at(text, i-2) == '-' {
			if inside, end := quotedAt(text, i); end > 0 && !strings.ContainsAny(text[inside.start:inside.start+1], ",}") {
				i = end - 1
				continue
			}
		}
		switch rest := text[i:]; {
		case rest[0] == '\\':
			i++
		case rest[0] == '\n' && !strings.HasSuffix(text[:i], "\\\r"), rest[0] == '`', strings.HasPrefix(rest, `",`), strings.HasPrefix(rest, `"}`):
			text = text[:i]
		}
	}
	if !strings.Contains(text, `\`) {
		return text
	}
	return strings.NewReplacer(`\\\n`, "    ", `\\`, `\\`, `\"`, `_"`, `\n`, " ;", "\\\r\n", "   ", ` \ `, "   ").Replace(text)
}

// shellWord is the span of one argument.
type shellWord struct{ start, end int }

// quotedAt returns the inside of the string that opens at i and the end of its closing quote, or 0. JSON may have escaped its quotes.
func quotedAt(text string, i int) (inside shellWord, end int) {
	start := i + 1
	if at(text, i) == '\\' && at(text, start) == '"' {
		start++
	} else if at(text, i) != '"' && at(text, i) != '\'' {
		return shellWord{}, 0
	}
	for j := start; j < len(text); j++ {
		if strings.HasPrefix(text[j:], text[i:start]) {
			return shellWord{start, j}, j + start - i
		} else if text[j] == '\\' {
			j++
		}
	}
	return shellWord{}, 0
}

// listedWords returns the arguments of ["mysql", "-p"] or {"command": "mysql", "args": ["-p"]}, given the text after the program's name.
func listedWords(text string) (words []shellWord) {
	i := skip(text, 0, func(c byte) bool { return isQuote(c) || c == '\\' && isQuote(at(text, 1)) })
	if key := skip(text, 0, isGap); strings.HasPrefix(text[key:], "args") {
		i = skip(text, key+len("args"), func(c byte) bool { return isGap(c) || c == ':' || c == '=' })
	} else if i == 0 {
		return nil
	}
	for at(text, i) == ',' || at(text, i) == '[' {
		inside, end := quotedAt(text, skip(text, i+1, func(c byte) bool { return c <= ' ' || c == '[' }))
		if end == 0 {
			break
		}
		if i = end; inside.end > inside.start {
			words = append(words, inside)
		}
	}
	return words
}

// shellWords returns the words that open a line, up to an operator or whatever else is no word.
// With redirects, the operator of a redirect is a word too.
func shellWords(line string, redirects bool) (words []shellWord) {
	for from := 0; ; {
		offset := from
		for word, err := range syntax.NewParser().WordsSeq(strings.NewReader(line[offset:])) {
			var unclosed syntax.ParseError
			if errors.As(err, &unclosed) && unclosed.Incomplete {
				return append(words, lastWord(line, words, offset+int(unclosed.Pos.Offset()))...)
			} else if err != nil {
				break
			}
			from = min(len(line), offset+int(word.End().Offset()))
			words = append(words, shellWord{offset + int(word.Pos().Offset()), from})
		}
		start := skip(line, from, func(c byte) bool { return isBlank(c) || texts.IsDigit(c) || c == '\\' || c == '\n' })
		if strings.HasPrefix(line[start:], "&>") {
			start++
		}
		if !redirects || !isRedirect(at(line, start)) {
			return words
		}
		from = skip(line, start, func(c byte) bool { return isRedirect(c) || c == '&' })
		words = append(words, shellWord{start, from})
	}
}

// lastWord returns the word in which a quote is left open: by a cut, or because it closes a quotation of the whole command.
func lastWord(line string, before []shellWord, quote int) []shellWord {
	start := 0
	if len(before) > 0 {
		start = before[len(before)-1].end
	}
	word := shellWord{start: skip(line, start, isBlank), end: len(line)}
	if quote < word.start || quote >= len(line) || !isQuote(line[quote]) {
		return nil
	}
	if !texts.IsAlnum(at(line, quote+1)) && quote-word.start > len("-p") {
		word.end = quote
	}
	return []shellWord{word}
}
