package agent

import (
	"strings"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/secret"
)

// describedBytes is the most of a call that Describe looks at; callers shorten it further.
const describedBytes = 300

// Describe returns the telling part of a call's arguments on one line. It is
// transcript text: mask and escape it before showing it.
func Describe(arguments jsonspan.Value) string {
	text := Command(arguments)
	if text == "" {
		text = firstString(arguments, "pattern", "url", "file_path", "filePath", "absolute_path", "notebook_path", "description")
	}
	if text == "" || text == arguments.Get("description").Str() && !arguments.Get("prompt").Exists() {
		text = listArguments(arguments)
	}
	return strings.Join(strings.Fields(strings.ToValidUTF8(text[:min(len(text), describedBytes)], "")), " ")
}

// IsPath reports whether what Describe returned is a file's path and nothing else.
func IsPath(description string) bool {
	return strings.ContainsAny(description, `/\`) && !strings.Contains(description, " ") && !strings.Contains(description, "://")
}

func listArguments(arguments jsonspan.Value) string {
	text := arguments.AppendText(nil)
	for key, value := range arguments.Members() {
		if len(text) > describedBytes {
			break
		}
		// A lone string speaks for itself, but only its key tells a mask that it is a credential.
		if arguments.Len() > 1 || !value.IsString() || secret.IsName(string(key)) {
			text = append(append(text, key...), '=')
		}
		if value.IsString() {
			text = value.AppendText(text)
		} else {
			text = value.AppendCompact(text)
		}
		text = append(text, ' ')
	}
	return string(text)
}

// Command returns the shell command that a call runs, or "".
func Command(arguments jsonspan.Value) string {
	command := arguments.Get("command").Or(arguments.Get("cmd"))
	if arguments.Get("path").Exists() { // an editor tool's subcommand
		return ""
	}
	if !command.IsArray() {
		return command.Str()
	}
	var words []string
	for word := range command.Items() {
		words = append(words, word.Str())
	}
	if len(words) == 3 && strings.HasPrefix(words[1], "-") && strings.HasSuffix(words[0], "sh") {
		return words[2]
	}
	return strings.Join(words, " ")
}

// IsSubagent reports whether a tool returns another agent's report.
func IsSubagent(tool string) bool {
	switch name := plainName(tool); name {
	case "task", "agent", "taskoutput", "waitagent", "newtask":
		return true
	default:
		return strings.Contains(name, "subagent") || strings.HasPrefix(name, "delegate") || strings.HasSuffix(name, "agent") && !strings.HasPrefix(name, "transfer")
	}
}

// plainName is a tool's name without its server, case or punctuation.
func plainName(tool string) string {
	if i := strings.LastIndex(tool, "__"); i >= 0 {
		tool = tool[i+2:]
	}
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' {
			return -1
		}
		return r
	}, strings.ToLower(tool))
}

func firstString(object jsonspan.Value, keys ...string) string {
	for _, key := range keys {
		if text := object.Get(key).Str(); text != "" {
			return text
		}
	}
	return ""
}
