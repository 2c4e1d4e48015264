package agent

import "strings"

// SlashCommand returns the command that a user's text records, as it was typed, or "".
func SlashCommand(text string) string {
	return strings.TrimSpace(within(text, "command-name") + " " + within(text, "command-args"))
}
