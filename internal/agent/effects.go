package agent

import (
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/jsonspan"
)

// Change is what a call does to one file.
type Change struct {
	Path   string
	Action Action
	Text   string // the new content, or the new lines
}

// Changes returns the files that an editing tool or a patch changes. Those of other shell commands are left to Files.
func Changes(tool string, arguments jsonspan.Value) (changes []Change) {
	calls := ScriptCalls(arguments)
	if len(calls) == 0 {
		calls = []Call{{tool, arguments}}
	}
	for _, call := range calls {
		command := Command(call.Arguments)
		if patch := command + call.Arguments.Str() + firstString(call.Arguments, "patch", "patchText", "input"); strings.Contains(patch, "*** Begin Patch") {
			changes = append(changes, patchChanges(patch)...)
		} else if files := Files(call.Tool, call.Arguments); command == "" && len(files) == 1 && files[0].Action != Read {
			changes = append(changes, Change{files[0].Path, files[0].Action, newText(call.Arguments)})
		}
	}
	return changes
}

// PatchHeaders returns a patch with only the lines that name its files, or "" if text holds no patch.
func PatchHeaders(text string) string {
	if !strings.Contains(text, "*** Begin Patch") {
		return ""
	}
	headers := "*** Begin Patch"
	for _, file := range patchFiles(text) {
		headers += "\n*** " + [...]string{Write: "Add", Edit: "Update", Delete: "Delete"}[file.Action] + " File: " + file.Path
	}
	return headers
}

func patchChanges(patch string) (changes []Change) {
	for section := range strings.SplitSeq(patch, "\n*** ") {
		header, lines, _ := strings.Cut(section, "\n")
		var added strings.Builder
		for line := range strings.Lines(lines) {
			if line[0] == '+' || line[0] == ' ' {
				added.WriteString(line[1:])
			}
		}
		for _, file := range patchFiles(header) {
			changes = append(changes, Change{file.Path, file.Action, added.String()})
		}
	}
	return changes
}

func newText(arguments jsonspan.Value) string {
	text := firstString(arguments, "content", "new_string", "newString", "newText", "new_str", "file_text", "new_source", "insert_text", "diff")
	for edit := range arguments.Get("edits").Items() {
		text += newText(edit) + "\n"
	}
	return text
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
	if calls := ScriptCalls(arguments); len(calls) > 0 {
		arguments = calls[0].Arguments
	}
	for key, value := range arguments.Members() {
		switch string(key) {
		case "command", "cmd", "description", "justification", "chars", "session_id":
		default:
			if raw := value.Raw(); len(raw) <= longest && value.Len() == 0 {
				settings = append(settings, string(key)+"="+strings.Trim(string(raw), `"`))
			}
		}
	}
	return settings
}

// OnlyLooks reports whether a shell script does nothing but print.
func OnlyLooks(script string) bool {
	return !slices.ContainsFunc(Invocations(script), func(run Invocation) bool { return run.Purpose != Look }) &&
		!slices.ContainsFunc(shellFiles(script, ""), func(file Access) bool { return file.Action != Read })
}

// ViewsTicket reports whether a shell script prints an issue or a pull request.
func ViewsTicket(script string) bool {
	return containsAny(script, " issue view", " pr view", " mr view")
}

// Searches reports whether a tool only finds or lists files, or other tools.
func Searches(tool string) bool {
	switch plainName(tool) {
	case "grep", "glob", "ls", "find", "listfiles", "listdirectory", "searchfiles", "searchfilecontent", "toolsearch", "tasklist", "taskget":
		return true
	}
	return false
}

// AsksUser reports whether a tool's result is the user's answer to a question.
func AsksUser(tool string) bool {
	switch plainName(tool) {
	case "askuserquestion", "askuser", "askfollowupquestion", "requestuserinput", "question":
		return true
	}
	return false
}

// LoadsTools reports whether a tool's result makes other tools available for as long as it is in the history.
func LoadsTools(tool string) bool { return strings.Contains(plainName(tool), "toolsearch") }

// ScriptTool is the tool that runs the scripts of ScriptCalls.
const ScriptTool = "exec"
