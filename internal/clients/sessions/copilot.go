package sessions

import (
	"os"
	"strings"
)

// copilot keeps session-state/ID/events.jsonl. Winnow only reads those, so there is nothing to resume.
func copilot() *client {
	c := &client{
		name:    "copilot",
		format:  "copilot-cli",
		running: os.Getenv("COPILOT_AGENT_SESSION_ID"),
		identify: func(relative string) (Log, bool) {
			id, rest, _ := strings.Cut(relative, "/")
			return Log{ID: id}, rest == "events.jsonl"
		},
	}
	c.keepLogsIn(folderAt(os.Getenv("COPILOT_HOME"), "~/.copilot"), "session-state")
	return c
}
