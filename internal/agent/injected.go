package agent

import (
	"cmp"
	"slices"
	"strings"
	"unsafe"

	"github.com/winnow/winnow/internal/texts"
)

// injectedTags wrap what clients write in the user's name, before or after the user's own words. A reminder can stand anywhere.
var injectedTags = []string{
	"command-name", "command-message", "command-args", "local-command-stdout", "local-command-stderr",
	"local-command-caveat", "bash-input", "bash-stdout", "bash-stderr", "ide_opened_file", "ide_selection", "ide_diagnostics",
	"task-notification", "user-prompt-submit-hook", "system_instruction", "environment_context", "environment_details",
	"user_instructions", "INSTRUCTIONS", "turn_aborted", "user_shell_command", "subagent_notification", "skill",
	"session_context", "hook_context", "recommended_plugins", "skill-context",
}

// wordTags are what some clients put around the user's own words.
var wordTags = []string{"task", "feedback", "answer", "user_message", "user_query"}

// IsInjected reports whether a text in the user's name holds none of their own words.
func IsInjected(text []byte) bool {
	s := strings.TrimSpace(unsafe.String(unsafe.SliceData(text), len(text)))
	return s != "" && (s[0] == '<' || s[0] == '#' || openingOrigin(s) != "") && withoutClientText(s) == ""
}

// OwnWords returns what the person wrote in the text of a User block, without what a client put around it. A slash
// command that carries a request in its arguments comes back as it was typed.
func OwnWords(text string) string {
	text = strings.TrimSpace(text)
	if isNotice(text) { // then the log has shown that the user pasted it
		return text
	}
	text = withoutClientText(text)
	return cmp.Or(RelayedWords(text), text)
}

// isNotice recognises a client's news of work that ran elsewhere. That is the client's to its end, whatever follows the closing tag.
func isNotice(text string) bool {
	tag := openingTag(text)
	return tag == "task-notification" || tag == "subagent_notification" || tag == "teammate-message"
}

func withoutClientText(text string) string {
	command, name := "", ""
	for {
		if text = strings.TrimSpace(text); isNotice(text) || openingOrigin(text) != "" {
			return command
		}
		element := openingElement(text)
		switch openingTag(element) {
		case "":
			text = withoutClosingElements(withoutSpans(afterEditorPreamble(text), "<system-reminder>", "</system-reminder>"))
			return strings.TrimSpace(command + "\n" + text)
		case "command-name":
			name = CommandName(element)
		case "command-args":
			if arguments := tagContent(element, "command-args"); strings.Contains(arguments, " ") {
				command = name + " " + arguments
			}
		}
		text = text[len(element):]
	}
}

// openingElement returns the client's element that text opens with, or "". It runs to the last closing tag, since what it quotes may hold one.
func openingElement(text string) string {
	tag := openingTag(text)
	if tag == "system-reminder" { // of which a text may have several
		return text[:spanEnd(text, "<"+tag+">", "</"+tag+">")]
	}
	if end := strings.LastIndex(text, "</"+tag+">"); end >= 0 && slices.Contains(injectedTags, tag) {
		return text[:end+len("</"+tag+">")]
	}
	return ""
}

// withoutClosingElements cuts off the client's elements that text ends with.
func withoutClosingElements(text string) string {
	for {
		text = strings.TrimSpace(text)
		i := slices.IndexFunc(injectedTags, func(tag string) bool { return strings.HasSuffix(text, "</"+tag+">") })
		if i < 0 || !strings.Contains(text, "<"+injectedTags[i]+">") {
			return text
		}
		text, _, _ = strings.Cut(text, "<"+injectedTags[i]+">")
	}
}

// afterEditorPreamble cuts off the open files and selections that Codex's editors put before a request.
func afterEditorPreamble(text string) string {
	headings := []string{"## My request for Codex:"}
	if texts.HasAnyPrefix(text, "# Context from my IDE setup:", "# Files mentioned by the user:") {
		headings = append(headings, "## My request:") // which a person might write too
	}
	for _, heading := range headings {
		if at := strings.LastIndex("\n"+text, "\n"+heading); at >= 0 && texts.HasAnyPrefix(text, "#", "<") {
			return text[at+len(heading):]
		}
	}
	return text
}

// RelayedWords returns the user's words where a client has put them in a tag, and "" for any other text. The tag counts only
// where Cline writes one: at the start, or after its own words about the user. Elsewhere in a result it is the tool's output.
func RelayedWords(text string) string {
	const feedback = "The user provided the following feedback:"
	header, body, isResult := strings.Cut(text, "] Result:")
	if isResult = isResult && strings.HasPrefix(text, "[") && !strings.HasPrefix(text, "[TASK RESUMPTION]"); !isResult {
		body = text
	}
	asksUser := !isResult || texts.HasAnyPrefix(header, "[ask_followup_question", "[plan_mode_respond", "[attempt_completion")
	switch body = strings.TrimSpace(body); {
	case strings.HasPrefix(body, "Command is still running") && strings.HasSuffix(body, "</feedback>") &&
		(!isResult || strings.HasPrefix(header, "[execute_command")):
		body = strings.TrimPrefix(body[max(0, strings.LastIndex(body, feedback)):], feedback)
	case strings.HasPrefix(body, "The user denied this operation"),
		asksUser && texts.HasAnyPrefix(body, feedback, "The user has provided feedback", "[TASK RESUMPTION]", "New instructions for task", "[The user has switched"):
		for line := range strings.Lines(body) {
			if slices.Contains(wordTags, openingTag(line)) {
				break
			}
			body = body[len(line):]
		}
	case !asksUser:
		return ""
	}
	body = strings.TrimSpace(body)
	tag := openingTag(body)
	if !slices.Contains(wordTags, tag) {
		return ""
	}
	// After it may stand the files and pages that the user mentioned.
	words, rest, closed := strings.Cut(strings.TrimPrefix(body, "<"+tag+">"), "</"+tag+">")
	if rest = strings.TrimSpace(rest); !closed || rest != "" && !strings.Contains(openingTag(rest), "_") {
		return ""
	}
	return strings.TrimSpace(words)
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
