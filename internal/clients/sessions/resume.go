package sessions

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/files"
	"github.com/winnow/winnow/internal/format"
)

// Written is a client's log that winnow has written. Nothing about it opens any other file of the client's.
type Written struct {
	Format, ID string
	Path       string // "" for standard output
	// From is the input that it was made of, if that has the same id.
	From string
	// Prompt is the request to resume with, if there is one.
	Prompt string
}

// Recognize tells from its ends which client's session a file is. It reports false for any other file, and for a subagent's log.
func Recognize(path string) (Written, bool) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return Written{}, false
	}
	var (
		reader format.OverviewReader
		c      *client
	)
	if _, err := withContent(path, func(content *io.SectionReader, _ bool) { c = clientOf(format.OfLog(content)) }); err != nil || c == nil {
		return Written{}, false
	}
	s, _ := Log{Path: path, client: c}.read(&reader) // one that cannot be read is not listed
	return Written{Format: c.format, ID: s.ID, Path: path}, s.listed && s.ID != ""
}

// Running reports whether this is the session that started winnow.
func (w Written) Running() bool {
	c := clientOf(w.Format)
	return c != nil && c.running != "" && c.running == w.ID
}

// HowToResume words the way to go on with the session, ending in a command. It is "" if no client can.
func (w Written) HowToResume() string {
	c := clientOf(w.Format)
	if c == nil || c.resume == nil || len(c.folders) == 0 {
		return ""
	}
	log, inFolder := c.logAt(w.Path)
	inFolder = inFolder && log.ID == w.ID
	path, project := files.Absolute(w.Path), c.projectAt(w.Path)
	first := ""
	if filepath.Ext(w.Path) != ".jsonl" && !inFolder {
		path = files.Absolute(w.ID + ".jsonl")
		first = " save it, uncompressed, as " + path + " and"
	}
	command := c.resume(w.ID, path, inFolder)
	if _, taken := c.logAt(w.From); command == "" && taken { // two logs with one id would hide each other
		command, first = c.resume(w.ID, path, true), " compact with -w in place of -o, since the client reads only its own copy, and"
	} else if command == "" {
		place := c.newPath(w.ID, project)
		command = fmt.Sprintf("mkdir -p %s && cp %s %s && %s",
			display.ShellWord(filepath.Dir(place)), display.ShellWord(path), display.ShellWord(place), c.resume(w.ID, place, true))
	}
	if files.Resolve(project) != files.Resolve(".") {
		command = "cd " + display.ShellWord(project) + " && " + command
	}
	if strings.HasPrefix(w.Prompt, "-") {
		command += " --"
	}
	if w.Prompt != "" {
		command += " " + display.ShellWord(w.Prompt)
	}
	return "to resume it," + first + " run: " + command
}

// projectAt returns the folder to resume a log in: its own project's if that is on this machine, or else the working folder.
func (c *client) projectAt(path string) string {
	log, inFolder := c.logAt(path)
	log.Path, log.client = path, c
	s, _ := log.read(&format.OverviewReader{}) // a log that cannot be read names no folder
	around := ancestorsOf(files.Absolute("."))
	if s.log = log; inFolder && around.projectOf(s) != "" {
		s.Project = around.projectOf(s)
	}
	if info, err := os.Stat(s.Project); err == nil && info.IsDir() && filepath.IsAbs(s.Project) {
		return s.Project
	}
	return around[0]
}

// PlaceFor returns the path at which a client finds a new session that goes on from the log at from.
func PlaceFor(logFormat, id, from string) (string, error) {
	c := clientOf(logFormat)
	switch {
	case c == nil || c.newPath == nil:
		return "", fmt.Errorf("a history in the format %s belongs to no client that winnow knows", logFormat)
	case len(c.folders) == 0:
		return "", errors.New("there is no home folder")
	}
	path := c.newPath(id, files.Resolve(c.projectAt(from)))
	if log, inFolder := c.logAt(from); inFolder && log.project != "" {
		path = filepath.Join(c.folders[0], log.project, filepath.Base(path))
	}
	return path, nil
}

// RecallCommand words how an agent can search the session that has an id.
func RecallCommand(id string) string { return "the command `winnow recall " + Sign + id + " 'WORDS'`" }

// RecallCommandFor is RecallCommand for the session at a path. It is "" unless that is in its client's folder, where a name finds it.
func RecallCommandFor(path string) string {
	for _, c := range clients() {
		if log, ok := c.logAt(path); ok && log.ID != "" {
			return RecallCommand(log.ID)
		}
	}
	return ""
}
