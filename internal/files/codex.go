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

// The folders, side by side in Codex's home, of its rollouts and of the locks that it holds while it writes them.
const sessionsFolder, archivedFolder, locksFolder = "sessions", "archived_sessions", "thread-writer-locks"

// rollout is a file that may be a Codex rollout.
type rollout struct {
	session string // "" for any other file
	folder  string
	home    string // the Codex home that it lies in, if any
}

func rolloutAt(path string) rollout {
	r := rollout{folder: filepath.Dir(Resolve(path))}
	r.session, _ = rolloutIDs(path)
	for above := r.folder; r.home == "" && above != filepath.Dir(above); above = filepath.Dir(above) {
		if name := filepath.Base(above); name == sessionsFolder || name == archivedFolder {
			r.home = filepath.Dir(above)
		}
	}
	return r
}

// isRunning reports whether Codex has the session open. Its lock tells that on any system, and while the session is idle.
func (r rollout) isRunning() bool {
	return r.session != "" && r.home != "" && isLocked(filepath.Join(r.home, locksFolder, filepath.Base(r.session)+".lock"))
}

// forks finds the Codex rollouts whose history starts in another's file.
type forks struct {
	sync.Mutex
	others   []string          // files to look at besides a rollout's neighbours
	searched map[string]bool   // by folder
	byParent map[string]string // the path of a fork, by the session that it points into
}

// of returns the path of a fork that points into a rollout, or "". It reads those of the same home, or else of the same folder.
func (f *forks) of(r rollout) string {
	if r.session == "" {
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
	if r.home == "" {
		f.search(r.folder, false)
	} else {
		f.search(filepath.Join(r.home, sessionsFolder), true)
		f.search(filepath.Join(r.home, archivedFolder), true)
	}
	return f.byParent[r.session]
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
