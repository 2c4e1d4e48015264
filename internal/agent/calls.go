package agent

import (
	"strings"
	"unicode/utf8"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/secret"
	"github.com/winnow/winnow/internal/texts"
)

// describedBytes is the most of a call that Describe looks at; callers shorten it further.
const describedBytes = 300

// Describe returns the part of a call's arguments that says most, such as its command or its path, on one line.
// It is transcript text: mask and escape it before showing it.
func Describe(arguments jsonspan.Value) string {
	calls := scriptCalls(arguments)
	text := ownCommand(arguments) + joinCommands(commandsOf(calls))
	if text == "" && len(calls) > 0 {
		if Command(calls[0].Arguments) != "" { // a command needs no tool's name before it
			return Describe(calls[0].Arguments)
		}
		return strings.TrimSpace(calls[0].Tool + " " + Describe(calls[0].Arguments))
	}
	if text == "" {
		text = firstString(arguments, "pattern", "url", "file_path", "filePath", "absolute_path", "notebook_path", "description")
	}
	if text == "" || arguments.Get("description").Is(text) && !arguments.Get("prompt").Exists() {
		text = ListArguments(arguments, describedBytes)
	}
	if text = text[:min(len(text), describedBytes)]; !utf8.ValidString(text) {
		text = strings.ToValidUTF8(text, "")
	}
	return texts.SingleSpaced(text)
}

// IsPath reports whether what Describe returned is a file's path and nothing else.
func IsPath(description string) bool {
	return strings.ContainsAny(description, `/\`) && !strings.Contains(description, " ") && !strings.Contains(description, "://")
}

// ListArguments returns a call's arguments as key=value, up to the first that ends beyond n bytes.
func ListArguments(arguments jsonspan.Value, n int) string {
	text := arguments.AppendText(nil)
	for key, value := range arguments.Members() {
		if len(text) > n {
			break
		}
		// A lone string needs no key, unless the key is what lets secret.Mask recognise a credential.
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

// ShellCommand is a script that a call gives to a shell.
type ShellCommand struct {
	Text   string
	Folder string // where it runs, if the call says
}

// Commands returns the shell commands that a call runs: none, one, or all those of an exec script.
func Commands(arguments jsonspan.Value) []ShellCommand {
	if text := ownCommand(arguments); text != "" {
		return []ShellCommand{{text, folderOf(arguments)}}
	}
	return commandsOf(scriptCalls(arguments))
}

func commandsOf(calls []Call) (commands []ShellCommand) {
	for _, call := range calls {
		if text := ownCommand(call.Arguments); text != "" {
			commands = append(commands, ShellCommand{text, folderOf(call.Arguments)})
		}
	}
	return commands
}

// Command returns the shell commands that a call runs, one to a line, or "".
func Command(arguments jsonspan.Value) string {
	if !arguments.IsString() {
		return ownCommand(arguments)
	}
	return joinCommands(Commands(arguments))
}

func joinCommands(commands []ShellCommand) string {
	var lines []string
	for _, command := range commands {
		lines = append(lines, command.Text)
	}
	return strings.Join(lines, "\n")
}

func folderOf(arguments jsonspan.Value) string {
	return firstString(arguments, "workdir", "cwd", "dir_path", "directory")
}

func ownCommand(arguments jsonspan.Value) string {
	command := arguments.Get("command")
	if command.IsNull() {
		command = arguments.Get("cmd")
	}
	if command.IsNull() || arguments.Get("path").Exists() { // with a path, it is an editor tool's subcommand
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

func firstString(object jsonspan.Value, keys ...string) string {
	for _, key := range keys {
		if text := object.Get(key).Str(); text != "" {
			return text
		}
	}
	return ""
}

// ArgumentText returns the strings in a call's arguments, each on lines of its own.
func ArgumentText(arguments jsonspan.Value) string {
	return strings.TrimSpace(string(appendStrings(nil, arguments)))
}

func appendStrings(text []byte, v jsonspan.Value) []byte {
	if v.IsString() {
		return append(v.AppendText(text), '\n')
	}
	for item := range v.Items() {
		text = appendStrings(text, item)
	}
	for _, member := range v.Members() {
		text = appendStrings(text, member)
	}
	return text
}

// CommandSettings returns the short arguments beside a shell command, as key=value.
func CommandSettings(arguments jsonspan.Value) (settings []string) {
	const longest = 120 // bytes
	if calls := scriptCalls(arguments); len(calls) > 0 {
		arguments = calls[0].Arguments
	}
	for key, value := range arguments.Members() {
		switch string(key) {
		case "command", "cmd", "description", "justification", "chars", "session_id", "workdir":
		default:
			if raw := value.Raw(); len(raw) <= longest && value.Len() == 0 {
				settings = append(settings, string(key)+"="+strings.Trim(string(raw), `"`))
			}
		}
	}
	return settings
}
