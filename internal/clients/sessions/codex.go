package sessions

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/format/codex"
)

// timeInName is how Codex and pi write a time in a file's name.
const timeInName = "2006-01-02T15-04-05"

// codex keeps sessions/YYYY/MM/DD/rollout-TIME-ID.jsonl, which it may compress, or move to archived_sessions.
func codexCLI() *client {
	c := &client{
		name:    "codex",
		format:  agent.CodexFormat,
		running: cmp.Or(os.Getenv("CODEX_THREAD_ID"), os.Getenv("CODEX_SESSION_ID")),
	}
	c.keepLogsIn(folderAt(os.Getenv("CODEX_HOME"), "~/.codex"), "sessions", "archived_sessions")
	c.identify = func(relative string) (Log, bool) {
		name, isLog := strings.CutSuffix(strings.TrimSuffix(path.Base(relative), ".zst"), ".jsonl")
		id, _, _ := strings.Cut(name[min(len(name), len("rollout-"+timeInName+"-")):], "_")
		if uuid.Validate(id) != nil {
			id = ""
		}
		return Log{ID: id}, isLog
	}
	titles := sync.OnceValue(func() map[string]string {
		index, _ := os.ReadFile(filepath.Join(filepath.Dir(c.folders[0]), "session_index.jsonl"))
		return codex.Titles(string(index))
	})
	c.titleOf = func(log Log) string { return titles()[log.ID] }
	c.resume = func(id, _ string, inFolder bool) string {
		if inFolder {
			return "codex resume " + display.ShellWord(id)
		}
		return ""
	}
	c.newPath = func(id, _ string) string {
		now := time.Now()
		return filepath.Join(c.folders[0], filepath.FromSlash(now.Format("2006/01/02")), "rollout-"+now.Format(timeInName)+"-"+id+".jsonl")
	}
	return c
}
