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
	if arguments := within(text, "command-args"); strings.Contains(arguments, " ") {
		command = within(text, "command-name") + " " + arguments + "\n"
	}
	for _, tag := range injectedTags {
		if !strings.Contains(text, "<") {
			break
		}
		text = without(text, "<"+tag+">", "</"+tag+">")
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

func within(text, tag string) string {
	_, text, _ = strings.Cut(text, "<"+tag+">")
	text, _, _ = strings.Cut(text, "</"+tag+">")
	return strings.TrimSpace(text)
}

// without removes every stretch from opener to closer.
func without(text, opener, closer string) string {
	var kept strings.Builder
	for {
		before, rest, _ := strings.Cut(text, opener)
		_, after, closed := strings.Cut(rest, closer)
		if !closed && kept.Len() == 0 {
			return text
		}
		if !closed {
			return kept.String() + text
		}
		kept.WriteString(before)
		text = after
	}
}
