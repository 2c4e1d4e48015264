package agent

import (
	"strings"
	"unsafe"
)

// injectedTags wrap what clients write in the user's name.
var injectedTags = []string{
	"system-reminder", "command-name", "command-message", "command-args", "local-command-stdout", "local-command-stderr",
	"local-command-caveat", "bash-input", "bash-stdout", "bash-stderr", "ide_opened_file", "ide_selection", "ide_diagnostics",
	"task-notification", "user-prompt-submit-hook", "system_instruction", "environment_context", "environment_details",
	"user_instructions", "INSTRUCTIONS", "turn_aborted", "user_shell_command", "subagent_notification", "skill",
	"session_context", "hook_context", "recommended_plugins",
}

// IsInjected reports whether a text in the user's name holds none of their own words.
func IsInjected(text []byte) bool {
	s := strings.TrimSpace(unsafe.String(unsafe.SliceData(text), len(text)))
	return s != "" && (s[0] == '<' || openingOrigin(s) != "") && OwnWords(s) == ""
}

// OwnWords returns a user's text without what a client put around it. A slash
// command that carries a request in its arguments comes back as it was typed.
func OwnWords(text string) string {
	if openingOrigin(strings.TrimSpace(text)) != "" {
		return ""
	}
	command := ""
	if arguments := tagContent(text, "command-args"); strings.Contains(arguments, " ") {
		command = tagContent(text, "command-name") + " " + arguments + "\n"
	}
	for _, tag := range injectedTags {
		if !strings.Contains(text, "<") {
			break
		}
		text = withoutSpans(text, "<"+tag+">", "</"+tag+">")
	}
	return strings.TrimSpace(command + unwrapped(strings.TrimSpace(text)))
}

// unwrapped takes off the tag that some clients put around the user's own words.
func unwrapped(text string) string {
	for _, tag := range []string{"task", "feedback", "answer", "user_message", "user_query"} {
		if strings.HasPrefix(text, "<"+tag+">") && strings.HasSuffix(text, "</"+tag+">") {
			return strings.TrimSpace(text[len(tag)+2 : len(text)-len(tag)-3])
		}
	}
	return text
}

// TaskStatement returns the task in a request, without the template that a harness put around it.
func TaskStatement(request string) string {
	for _, tag := range []string{"pr_description", "issue_description", "problem_statement", "issue", "task", "user_query"} {
		if _, rest, found := strings.Cut(request, "<"+tag+">"); found {
			request, _, _ = strings.Cut(rest, "</"+tag+">")
			break
		}
	}
	for _, marks := range [][2]string{
		{"PR description:\n", "<instructions>"}, {"\nISSUE:\n", "\nINSTRUCTIONS:"}, {"NEW TASK DESCRIPTION ---------------------", "\n-----"},
	} {
		if _, rest, found := strings.Cut(request, marks[0]); found {
			request, _, _ = strings.Cut(rest, marks[1])
		}
	}
	return strings.TrimSpace(strings.ReplaceAll(request, "\\\n", "\n"))
}
