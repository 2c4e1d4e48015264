// Package sessions finds the sessions that agent clients keep in their own folders, and says how to resume one.
package sessions

import (
	"io"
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
	// folders hold its logs, at any depth. There is none if the user has no home folder and no variable names one.
	folders []string
	// running is the id of the session that started this process, if this client did.
	running string

	// identify tells from a path below one of the folders whether it is a log, and what the path says about it.
	identify func(relative string) (log Log, ok bool)
	// titleOf, if set, returns a title of the user's that is kept outside the log.
	titleOf func(Log) string
	// projectFolder, if set, reports whether a folder in one of the folders is where the client keeps a project's logs.
	projectFolder func(name, project string) bool

	// resume returns the command that resumes a log, which may be outside the folders, or "" if the client cannot.
	resume func(id, path string, inFolder bool) string
	// newPath, if set, returns where the client finds a new session of a project.
	newPath func(id, project string) string
}

func (c *client) overview(r *format.OverviewReader, log *io.SectionReader) format.Overview {
	return format.ReadOverview(c.format, r, log)
}

// clients reads the environment, and touches no file.
func clients() []*client { return []*client{claudeCode(), codexCLI(), pi(), copilot()} }

// clientOf returns the client whose logs have a format, or nil.
func clientOf(format string) *client {
	for _, c := range clients() {
		if c.format == format {
			return c
		}
	}
	return nil
}

// foldersIn returns the named folders inside a client's root, which a variable gives or else is in the home folder.
func foldersIn(variable, inHome string, names ...string) (folders []string) {
	root := os.Getenv(variable)
	if rest, found := strings.CutPrefix(root, "~/"); found || root == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return nil
		}
		if found {
			inHome = rest
		}
		root = filepath.Join(home, inHome)
	}
	for _, name := range names {
		folders = append(folders, files.Absolute(filepath.Join(root, name)))
	}
	return folders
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
			} else if (entry.IsDir() || entry.Type()&fs.ModeSymlink != 0) && depth < deepest && !holdsNoLogs(entry.Name()) {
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
	return name == "tool-results" || name == "memory" || name == "files" || name == "checkpoints" || name == "rewind-snapshots"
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
