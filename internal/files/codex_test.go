//go:build unix

package files_test

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/winnow/winnow/internal/files"
)

func TestRolloutIsNotReplacedWhileCodexHoldsItsLock(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	home := t.TempDir()
	path, lockPath := filepath.Join(home, "sessions", "2026", "rollout.jsonl"), filepath.Join(home, "thread-writer-locks", "t1.lock")
	for name, text := range map[string]string{path: `{"type":"session_meta","payload":{"id":"t1"}}` + "\n", lockPath: ""} {
		must(os.MkdirAll(filepath.Dir(name), 0o700))
		must(os.WriteFile(name, []byte(text), 0o600))
	}
	replace := func() error {
		file, err := os.Open(path)
		must(err)
		defer file.Close()
		before, err := file.Stat()
		must(err)
		return files.NewReplacer(map[string]fs.FileInfo{path: before}).Replace(file, func(io.Writer) error { return nil })
	}
	lock, err := os.Open(lockPath)
	must(err)
	must(syscall.Flock(int(lock.Fd()), syscall.LOCK_EX))
	if err := replace(); err == nil || !strings.Contains(err.Error(), "open in Codex") {
		t.Errorf("with the lock held: %v", err)
	}
	must(lock.Close()) // the file stays, as after a crash
	must(replace())
}
