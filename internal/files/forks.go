package files

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/winnow/winnow/internal/format/codex"
	"github.com/winnow/winnow/internal/source"
)

// The folders, side by side, that Codex keeps rollouts under.
const sessionsFolder, archivedFolder = "sessions", "archived_sessions"

// forks finds the Codex rollouts whose history starts in another's file.
type forks struct {
	sync.Mutex
	others   []string          // files to look at besides a rollout's neighbours
	searched map[string]bool   // by folder
	byParent map[string]string // the path of a fork, by the session that it points into
}

// of returns the path of a fork that points into a file, or "".
func (f *forks) of(path string) string {
	session, _ := rolloutIDs(path)
	if session == "" {
		return ""
	}
	f.Lock()
	defer f.Unlock()
	if f.byParent == nil {
		f.searched, f.byParent = map[string]bool{}, map[string]string{}
		for _, other := range f.others {
			f.note(other)
		}
	}
	f.searchAround(filepath.Dir(Resolve(path)))
	return f.byParent[session]
}

// searchAround reads the rollouts of the Codex home that holds a folder, or else those in the folder itself.
func (f *forks) searchAround(folder string) {
	for above := folder; above != filepath.Dir(above); above = filepath.Dir(above) {
		if name := filepath.Base(above); name == sessionsFolder || name == archivedFolder {
			f.search(filepath.Join(filepath.Dir(above), sessionsFolder), true)
			f.search(filepath.Join(filepath.Dir(above), archivedFolder), true)
			return
		}
	}
	f.search(folder, false)
}

func (f *forks) search(root string, deep bool) {
	if f.searched[root] {
		return
	}
	f.searched[root] = true
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, _ error) error {
		switch {
		case entry == nil: // there is no such folder
		case entry.IsDir() && path != root && !deep:
			return fs.SkipDir
		case entry.Type().IsRegular() && strings.Contains(entry.Name(), ".jsonl"):
			f.note(path)
		}
		return nil
	})
}

func (f *forks) note(path string) {
	if _, parent := rolloutIDs(path); parent != "" {
		f.byParent[parent] = path
	}
}

func rolloutIDs(path string) (session, forkedFrom string) {
	file, err := os.Open(path)
	if err != nil {
		return "", ""
	}
	defer file.Close() //nolint:errcheck // it was only read
	_ = source.CompressionAt(file).Unpack(file, func(r io.Reader) error {
		session, forkedFrom = codex.RolloutIDs(r)
		return nil
	})
	return session, forkedFrom
}
