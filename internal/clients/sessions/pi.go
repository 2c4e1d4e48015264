package sessions

import (
	"cmp"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/jsonspan"
)

// pi keeps sessions/--PROJECT--/TIME_ID.jsonl, or every project's logs side by side in a folder that the user names.
func pi() *client {
	c := &client{name: "pi", format: "pi", running: os.Getenv("PI_SESSION_ID")}
	c.keepLogsIn(folderAt(os.Getenv("PI_CODING_AGENT_DIR"), "~/.pi/agent"), "sessions")
	if named := cmp.Or(os.Getenv("PI_CODING_AGENT_SESSION_DIR"), piSessionDir(".pi"), piSessionDir(c.home)); named != "" {
		if named = folderAt(named); named != "" && !slices.Contains(c.folders, named) {
			c.folders, c.flat = slices.Insert(c.folders, 0, named), true
		}
	}
	c.identify = func(relative string) (Log, bool) {
		name, isLog := strings.CutSuffix(path.Base(relative), ".jsonl")
		_, id, _ := strings.Cut(name, "_")
		return Log{ID: id}, isLog
	}
	c.resume = func(_, path string, _ bool) string { return "pi --session " + display.ShellWord(path) }
	c.newPath = func(id, project string) string {
		name := time.Now().UTC().Format(timeInName) + "-000Z_" + id + ".jsonl"
		if c.flat {
			return filepath.Join(c.folders[0], name)
		}
		dashed := strings.NewReplacer("/", "-", `\`, "-", ":", "-").Replace(strings.TrimLeft(project, `/\`))
		return filepath.Join(c.folders[0], "--"+dashed+"--", name)
	}
	return c
}

// piSessionDir returns the folder for logs that the settings in a folder name, or "".
func piSessionDir(folder string) (named string) {
	if folder != "" {
		_, _ = withContent(filepath.Join(folder, "settings.json"), func(content *io.SectionReader, _ bool) {
			text, _ := io.ReadAll(content)
			named = jsonspan.Of(strings.TrimPrefix(string(text), "\ufeff")).Get("sessionDir").Str()
		})
	}
	return named
}
