package sessions

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/winnow/winnow/internal/files"
	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/parallel"
)

// Index is every log in the clients' folders. It is not safe for concurrent use.
type Index struct {
	Logs []Log
	// Unreadable collects why files and folders were passed over.
	Unreadable []error

	clients []*client
}

// NewIndex lists the clients' folders, and opens no log.
func NewIndex() *Index {
	x := &Index{clients: clients()}
	for _, c := range x.clients {
		x.Logs = append(x.Logs, c.logs(func(err error) { x.Unreadable = append(x.Unreadable, err) })...)
	}
	return x
}

// Searched words where the logs were looked for.
func (x *Index) Searched() string {
	folders := foldersOf(x.clients)
	if len(folders) == 0 {
		return "there is no home folder to look in"
	}
	return "looked in " + strings.Join(folders, ", ")
}

func foldersOf(clients []*client) (folders []string) {
	for _, c := range clients {
		folders = append(folders, c.folders...)
	}
	return folders
}

// All returns the sessions of every project, the newest first.
func (x *Index) All() []Session {
	return listed(x.read(x.logsWhere(func(log Log) bool { return !log.subagent }), nil))
}

// InProject returns the sessions, the newest first, of the working folder or else of its nearest parent that has any.
func (x *Index) InProject() (found []Session, err error) {
	working, err := os.Getwd()
	if err != nil {
		return nil, fmt.Errorf("finding the working folder: %w", err)
	}
	around := ancestorsOf(working)
	sessions := listed(x.read(x.logsWhere(func(log Log) bool { return !log.subagent && around.mayHold(log) }), around.includes))
	for _, project := range around {
		for _, s := range sessions {
			if around.projectOf(s) == project {
				s.Project = project
				found = append(found, s)
			}
		}
		if len(found) > 0 {
			break
		}
	}
	return found, nil
}

func (x *Index) logsWhere(keep func(Log) bool) []Log {
	return slices.DeleteFunc(slices.Clone(x.Logs), func(log Log) bool { return !keep(log) })
}

// read describes logs in parallel, and returns them the newest first. Those in a folder that is not wanted may be incomplete.
func (x *Index) read(logs []Log, wanted func(folder string) bool) []Session {
	sessions, errs := make([]Session, len(logs)), make([]error, len(logs))
	var next atomic.Int64
	parallel.Do(slices.Repeat([]func(){func() {
		reader := format.OverviewReader{Wanted: wanted} // each worker keeps one, for its buffers
		for i := next.Add(1) - 1; i < int64(len(logs)); i = next.Add(1) - 1 {
			sessions[i], errs[i] = logs[i].read(&reader)
		}
	}}, runtime.GOMAXPROCS(0))...)
	x.Unreadable = append(x.Unreadable, slices.DeleteFunc(errs, func(err error) bool { return err == nil || errors.Is(err, fs.ErrNotExist) })...)
	sessions = slices.DeleteFunc(sessions, func(s Session) bool { return s.Path == "" })
	slices.SortFunc(sessions, func(a, b Session) int { return cmp.Or(b.Updated.Compare(a.Updated), cmp.Compare(a.Path, b.Path)) })
	ids := x.sortedIDs()
	for i := range sessions {
		sessions[i].ShortID = shortID(sessions[i].ID, ids)
	}
	return sessions
}

func listed(sessions []Session) []Session {
	return slices.DeleteFunc(sessions, func(s Session) bool { return !s.listed })
}

// Inputs returns every log as an input, with its short name if no other log has its id.
func (x *Index) Inputs() []files.Input {
	ids, copies := x.sortedIDs(), map[string]int{}
	for _, log := range x.Logs {
		copies[log.ID]++
	}
	inputs := make([]files.Input, len(x.Logs))
	for i, log := range x.Logs {
		inputs[i] = files.Input{Path: log.Path, Relative: log.Relative, Found: true}
		if log.ID != "" && copies[log.ID] == 1 {
			inputs[i].SessionName = Sign + shortID(log.ID, ids)
		}
	}
	return inputs
}

// NameFound gives their short names to the logs that a folder or a glob found among a client's own.
// It lists no client's folder unless an input lies in one.
func NameFound(inputs []files.Input) {
	folders := foldersOf(clients())
	names := sync.OnceValue(func() map[string]string {
		byPath := map[string]string{}
		for _, log := range NewIndex().Inputs() {
			byPath[log.Path] = log.SessionName
		}
		return byPath
	})
	for i, input := range inputs {
		if !input.Found || input.SessionName != "" {
			continue
		}
		if path := files.Absolute(input.Path); slices.ContainsFunc(folders, func(folder string) bool { return files.Within(folder, path) }) {
			inputs[i].SessionName = names()[path]
		}
	}
}

func (x *Index) sortedIDs() []string {
	ids := make([]string, len(x.Logs))
	for i, log := range x.Logs {
		ids[i] = log.ID
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// shortID is the start of an id that no other has. Codex's ids start with the time, so eight characters do not always do.
func shortID(id string, sorted []string) string {
	length := 8
	at, _ := slices.BinarySearch(sorted, id)
	for _, other := range sorted[max(0, at-1):min(len(sorted), at+2)] {
		for other != id && length < len(id) && strings.HasPrefix(other, id[:length]) {
			length++
		}
	}
	return id[:min(length, len(id))]
}

// ancestors are a working folder and its parents, the nearest first.
type ancestors []string

// ancestorsOf follows symbolic links, as clients do, and adds the folder's own spelling for those that do not.
func ancestorsOf(working string) (around ancestors) {
	for _, start := range []string{files.Resolve(working), working} {
		for folder := start; !around.includes(folder); folder = filepath.Dir(folder) {
			at := slices.IndexFunc(around, func(other string) bool { return files.Within(other, folder) })
			if at < 0 {
				at = len(around)
			}
			around = slices.Insert(around, at, folder)
		}
	}
	return around
}

func (around ancestors) includes(folder string) bool {
	return slices.Contains(around, filepath.Clean(folder))
}

// mayHold reports, from its path alone, whether a log can be of one of the folders.
func (around ancestors) mayHold(log Log) bool {
	return log.client.projectFolder == nil || around.projectOf(Session{log: log}) != ""
}

// projectOf returns the folder that a session belongs to, which may be none of these.
func (around ancestors) projectOf(s Session) string {
	c, recorded := s.log.client, filepath.Clean(s.Project)
	switch {
	case c.projectFolder == nil:
		return recorded
	case s.log.project == claudeNamedFolder() && around.includes(recorded):
		return recorded
	case s.log.project == claudeNamedFolder():
		return around[0]
	case c.projectFolder(s.log.project, recorded): // a/b-c and a/b/c share a folder
		return recorded
	}
	for _, folder := range around {
		if c.projectFolder(s.log.project, folder) {
			return folder
		}
	}
	return ""
}
