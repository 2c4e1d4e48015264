// Package sessions finds the sessions that agent clients keep in their own folders, and says how to resume one.
package sessions

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/files"
	"github.com/winnow/winnow/internal/format"
)

// client is one agent program, and where it keeps its logs.
type client struct {
	name   string
	format string // of its logs
	home   string // of its settings
	// folders hold its logs, at any depth. There is none if the user has no home folder and no variable names one.
	folders []string
	// flat says that the first of them holds logs only side by side.
	flat bool
	// running is the id of the session that started this process, if this client did.
	running string

	// identify tells from a path below one of the folders whether it is a log, and what the path says about it.
	identify func(relative string) (log Log, ok bool)
	// titleOf, if set, returns a title of the user's that is kept outside the log.
	titleOf func(Log) string
	// folderOf, if set, finds the working folder of a log that does not name it.
	folderOf func(Log, format.Overview) string
	// projectFolder, if set, reports whether a folder in one of the folders is where the client keeps a project's logs.
	projectFolder func(name, project string) bool

	// resume returns the command that resumes a log, which may be outside the folders, or "" if the client cannot.
	resume func(id, path string, inFolder bool) string
	// newPath, if set, returns where the client finds a new session of a project.
	newPath func(id, project string) string
}

// clients reads the environment, and pi's settings.
func clients() []*client { return []*client{claudeCode(), codexCLI(), pi(), copilot(), geminiCLI()} }

// clientOf returns the client whose logs have a format, or nil.
func clientOf(format string) *client {
	for _, c := range clients() {
		if c.format == format {
			return c
		}
	}
	return nil
}

// Home returns the folder in which the named client keeps its settings, or "".
func Home(name string) string {
	for _, c := range clients() {
		if c.name == name {
			return c.home
		}
	}
	return ""
}

// folderAt returns the first of the paths that is set, where ~/ is the user's home folder. It is "" if that is needed and there is none.
func folderAt(paths ...string) string {
	path := cmp.Or(paths...)
	if rest, inHome := strings.CutPrefix(path+"/", "~/"); inHome {
		home, err := os.UserHomeDir()
		if err != nil {
			return ""
		}
		path = filepath.Join(home, rest)
	}
	return files.Absolute(path)
}

// keepLogsIn sets the client's home, and the folders in it that hold its logs.
func (c *client) keepLogsIn(home string, names ...string) {
	for _, name := range names {
		if c.home = home; home != "" {
			c.folders = append(c.folders, filepath.Join(home, name))
		}
	}
}

// Log is a file in a client's folders. Only its path has been looked at.
type Log struct {
	Path string
	// Relative is the client's name and the path below its folder.
	Relative string
	ID       string // "" if the path does not say

	client *client
	// indexed says that it was found by listing the folders, so that the client's other files may be read too.
	indexed  bool
	subagent bool
	// hasFolder says that a folder of the same name, less the suffix, stands beside it.
	hasFolder bool
	project   string // the name of the project's folder that it is in, if the client has those
}

// logs lists a client's logs. Unreadable hears of each folder that is there and cannot be listed.
func (c *client) logs(unreadable func(error)) (logs []Log) {
	const deepest = 6 // also ends a circle of links
	var walk func(root, relative string, depth int)
	walk = func(root, relative string, depth int) {
		entries, err := os.ReadDir(filepath.Join(root, relative))
		if os.IsPermission(err) {
			unreadable(err)
		}
		for i, entry := range entries {
			below := filepath.Join(relative, entry.Name())
			if log, ok := c.identify(filepath.ToSlash(below)); ok && !entry.IsDir() {
				log.Path, log.Relative, log.client = filepath.Join(root, below), filepath.Join(c.name, below), c
				log.indexed = true
				log.hasFolder = i > 0 && entries[i-1].Name() == log.ID // they are sorted
				logs = append(logs, log)
			} else if (entry.IsDir() || entry.Type()&fs.ModeSymlink != 0) && depth < deepest && (!c.flat || root != c.folders[0]) && !holdsNoLogs(entry.Name()) {
				walk(root, below, depth+1)
			}
		}
	}
	for _, folder := range c.folders {
		walk(folder, "", 1)
	}
	return logs
}

// holdsNoLogs names the folders in which clients keep a session's other files, which can be many.
func holdsNoLogs(name string) bool {
	return slices.Contains([]string{"tool-results", "tool-outputs", "memory", "files", "checkpoints", "rewind-snapshots"}, name)
}

// logAt returns the log at a path, if that is in one of the client's folders.
// It follows the links to a folder only if the path could be in it.
func (c *client) logAt(path string) (log Log, ok bool) {
	path = files.Absolute(path)
	for _, folder := range c.folders {
		inside := path
		if !files.Within(folder, path) && slices.Contains(strings.Split(path, string(filepath.Separator)), filepath.Base(folder)) {
			folder, inside = files.Resolve(folder), filepath.Join(files.Resolve(filepath.Dir(path)), filepath.Base(path))
		}
		if relative, err := filepath.Rel(folder, inside); err == nil && filepath.IsLocal(relative) {
			log, ok = c.identify(filepath.ToSlash(relative))
			log.Path, log.client = path, c
			return log, ok
		}
	}
	return Log{}, false
}
