package sessions

import (
	"os"
	"strings"
)

// copilot keeps session-state/ID/events.jsonl. Winnow only reads those, so there is nothing to resume.
func copilot() *client {
	return &client{
		name:    "copilot",
		format:  "copilot-cli",
		folders: foldersIn("COPILOT_HOME", ".copilot", "session-state"),
		running: os.Getenv("COPILOT_AGENT_SESSION_ID"),
		identify: func(relative string) (Log, bool) {
			id, rest, _ := strings.Cut(relative, "/")
			return Log{ID: id}, rest == "events.jsonl"
		},
	}
}
