package agent

import "strings"

// SlashCommand returns the slash command that an injected text records, as the user typed it, or "".
func SlashCommand(text string) string {
	if name := CommandName(text); name != "" {
		return strings.TrimSpace(name + " " + tagContent(text, "command-args"))
	}
	return ""
}

// SummaryBody returns a client's summary of a compacted history without the lines that introduce it.
func SummaryBody(text string) string {
	for _, opening := range [...]string{"Primary Request and Intent", "Summary:"} {
		if i := strings.Index(text, opening); i >= 0 {
			return text[i:]
		}
	}
	return text
}

// CommandName returns the slash command that a text records, or "".
func CommandName(text string) string { return tagContent(text, "command-name") }

// RelaysUser reports whether Claude Code has added to a result what the user typed while the call ran.
func RelaysUser(result string) bool {
	return strings.Contains(result, "<system-reminder>\nThe user sent ")
}
