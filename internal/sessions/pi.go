package sessions

import (
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/winnow/winnow/internal/display"
)

// pi keeps sessions/--PROJECT--/TIME_ID.jsonl, or every project's logs side by side in a folder that the user names.
func pi() *client {
	const flatVariable = "PI_CODING_AGENT_SESSION_DIR"
	c := &client{
		name:    "pi",
		format:  "pi",
		folders: foldersIn("PI_CODING_AGENT_DIR", filepath.Join(".pi", "agent"), "sessions"),
		running: os.Getenv("PI_SESSION_ID"),
	}
	flat := os.Getenv(flatVariable) != ""
	if flat {
		c.folders = foldersIn(flatVariable, "", ".")
	}
	c.identify = func(relative string) (Log, bool) {
		name, isLog := strings.CutSuffix(path.Base(relative), ".jsonl")
		_, id, _ := strings.Cut(name, "_")
		return Log{ID: id}, isLog
	}
	c.resume = func(_, path string, _ bool) string { return "pi --session " + display.ShellWord(path) }
	c.newPath = func(id, project string) string {
		name := time.Now().UTC().Format(timeInName) + "-000Z_" + id + ".jsonl"
		if flat {
			return filepath.Join(c.folders[0], name)
		}
		dashed := strings.NewReplacer("/", "-", `\`, "-", ":", "-").Replace(strings.TrimLeft(project, `/\`))
		return filepath.Join(c.folders[0], "--"+dashed+"--", name)
	}
	return c
}
