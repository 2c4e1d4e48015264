package agent

import "strings"

// splitScript splits a shell script into commands and those into words, without
// their quotes. A pipeline is one command. Here-documents are left out.
func splitScript(script string) (commands [][]string) {
	var words []string
	hereEnd := ""
	for script != "" {
		var word string
		switch c := script[0]; {
		case c == ' ' || c == '\t':
			script = script[1:]
		case c == '\n' || c == ';' || strings.HasPrefix(script, "&&") || strings.HasPrefix(script, "||"):
			if len(words) > 0 {
				commands, words = append(commands, words), nil
			}
			if c == '\n' && hereEnd != "" {
				_, script, _ = strings.Cut(script, "\n"+hereEnd)
				hereEnd = ""
			}
			script = strings.TrimLeft(script, "\n;&|")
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
	if len(words) > 0 {
		commands = append(commands, words)
	}
	return commands
}

func cutWord(script string) (word, rest string) {
	var text strings.Builder
	quote, i := byte(0), 0
	for ; i < len(script); i++ {
		switch c := script[i]; {
		case c == quote:
			quote = 0
		case c == '\\' && quote != '\'' && i+1 < len(script):
			i++
			if script[i] != '\n' {
				text.WriteByte(script[i])
			}
		case quote != 0:
			text.WriteByte(c)
		case c == '\'' || c == '"':
			quote = c
		case strings.IndexByte(" \t\n;|<>", c) >= 0 || strings.HasPrefix(script[i:], "&&"):
			return text.String(), script[i:]
		default:
			text.WriteByte(c)
		}
	}
	return text.String(), ""
}
