package agent

import (
	"slices"
	"strings"
)

// pipeline is one command of a script, with whatever it is piped to.
type pipeline struct {
	text  string   // as it was written
	words []string // without their quotes
}

// splitScript splits a shell script into pipelines. Comments and here-documents are left out.
func splitScript(script string) (commands []pipeline) {
	words := make([]string, 0, 16) // of the current command, in memory that all of them share
	start, hereEnd := script, ""
	finish := func() {
		if len(words) > 0 {
			commands, words = append(commands, pipeline{strings.TrimSpace(start[:len(start)-len(script)]), slices.Clip(words)}), words[len(words):]
		}
	}
	for script != "" {
		var word string
		if len(words) == 0 {
			start = script
		}
		switch c := script[0]; {
		case c == ' ' || c == '\t':
			script = script[1:]
		case c == '\n' || c == ';' || strings.HasPrefix(script, "&&") || strings.HasPrefix(script, "||"):
			finish()
			if c == '\n' && hereEnd != "" {
				_, script, _ = strings.Cut(script, "\n"+hereEnd)
				hereEnd = ""
			}
			script = strings.TrimLeft(script, "\n;&|")
		case c == '#':
			finish()
			comment, _, _ := strings.Cut(script, "\n")
			script = script[len(comment):]
		case c == '|' || c == '>' || c == '<':
			end := len(script) - len(strings.TrimLeft(script, string(c)))
			words, script = append(words, script[:end]), script[end:]
		default:
			word, script = cutWord(script)
			if len(words) > 0 && words[len(words)-1] == "<<" {
				hereEnd = strings.TrimPrefix(word, "-")
			}
			if word == "2" && strings.HasPrefix(script, ">") { // where errors go says nothing about files
				_, script = cutWord(strings.TrimLeft(script, ">& "))
			} else if word != "" {
				words = append(words, word)
			}
		}
	}
	finish()
	return commands
}

func cutWord(script string) (word, rest string) {
	i := 0
	for i < len(script) && !isShellSyntax(script[i]) {
		i++
	}
	if i == len(script) || script[i] == ' ' { // most words need no copy
		return script[:i], script[i:]
	}
	var text strings.Builder
	text.Grow(min(len(script), i+64))
	text.WriteString(script[:i])
	quote, depth := byte(0), 0 // depth counts the open $(
	for ; i < len(script); i++ {
		switch c := script[i]; {
		case !isShellSyntax(c):
			text.WriteByte(c)
		case c == quote:
			quote = 0
		case c == '\\' && quote != '\'' && i+1 < len(script):
			i++
			if script[i] != '\n' {
				text.WriteByte(script[i])
			}
		case quote != '\'' && strings.HasPrefix(script[i:], "$(cat <<"): // a message, which may hold any quote
			end := hereDocumentEnd(script[i:])
			text.WriteString(script[i : i+end])
			if i += end - 1; quote == 0 {
				depth++
			}
		case quote != 0:
			text.WriteByte(c)
		case c == '(' && (depth > 0 || i > 0 && script[i-1] == '$'):
			depth++
			text.WriteByte(c)
		case c == ')' && depth > 0:
			depth--
			text.WriteByte(c)
		case c == '\'' || c == '"':
			quote = c
		case depth == 0 && (strings.IndexByte(" \t\n;|<>", c) >= 0 || strings.HasPrefix(script[i:], "&&")):
			return text.String(), script[i:]
		default:
			text.WriteByte(c)
		}
	}
	return text.String(), ""
}

// isShellSyntax reports whether cutWord may take c for more than a character of a word.
func isShellSyntax(c byte) bool {
	const low = 1<<0 | 1<<'\t' | 1<<'\n' | 1<<' ' | 1<<'"' | 1<<'$' | 1<<'&' | 1<<'\'' | 1<<'(' | 1<<')' | 1<<';' | 1<<'<' | 1<<'>'
	return uint64(low)>>c&1 != 0 || c == '\\' || c == '|'
}

// hereDocumentEnd returns where the here-document ends that the first line of script opens.
func hereDocumentEnd(script string) int {
	first, body, _ := strings.Cut(script, "\n")
	_, name, _ := strings.Cut(first, "<<")
	_, after, _ := strings.Cut(body, "\n"+strings.Trim(name, `-'" `))
	return len(script) - len(after)
}
