package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"runtime"
	"slices"

	"github.com/winnow/winnow/internal/source"
)

var errOpenElsewhere = errors.New("another process has it open for writing, and what that wrote next would be lost; end that session first, or use -o")

// Replacer replaces the files of one run. It is safe for concurrent use.
type Replacer struct {
	before map[string]fs.FileInfo
	forks  forks
	// afterLastCheck lets a test act in the moment before the rename.
	afterLastCheck func()
}

// NewReplacer takes the files, by path, as they were before any was read.
func NewReplacer(before map[string]fs.FileInfo) *Replacer {
	return &Replacer{before: before, forks: forks{others: slices.Sorted(maps.Keys(before))}}
}

// Replace has fill write the new content of an open file, which it may close. The file is replaced durably and
// keeps its mode. What another process appends to the old file at the last moment is carried over to the new one.
func (r *Replacer) Replace(file *os.File, fill func(io.Writer) error) error {
	path, before := file.Name(), r.before[file.Name()]
	if before == nil {
		return source.ErrChanged
	}
	if before.Mode()&0o200 == 0 {
		return errors.New("it is read-only; make it writable, or use -o")
	}
	codex := rolloutAt(path)
	if fork := r.forks.of(codex); fork != "" {
		return fmt.Errorf("the Codex fork %s points into it by byte offset, and would break; use -o", fork)
	}
	if err := checkIdle(path, before, codex); err != nil { // spares the writing
		return err
	}
	if runtime.GOOS == "windows" {
		return Write(path, WriteOptions{Durable: true, BeforeReplace: func(string) error {
			_ = file.Close() // an open file cannot be replaced, which also keeps out a writer that stays
			return checkIdle(path, before, codex)
		}}, fill)
	}
	old := lateWrites{file: file, before: before}
	var successor *os.File
	err := Write(path, WriteOptions{Durable: true, BeforeReplace: func(temporary string) (err error) {
		if successor, err = os.OpenFile(temporary, os.O_WRONLY|os.O_APPEND, 0); err != nil {
			return err
		}
		holdOffOthers(successor) // so that the late lines come before any that are later still
		if old.sum, err = old.checksum(); err == nil {
			err = checkIdle(path, before, codex)
		}
		if r.afterLastCheck != nil {
			r.afterLastCheck()
		}
		return err
	}}, fill)
	if successor != nil {
		defer successor.Close() //nolint:errcheck // what is written to it is synced
	}
	if err != nil {
		return err
	}
	return old.carryTo(successor, path)
}

func checkIdle(path string, before fs.FileInfo, codex rollout) error {
	if codex.isRunning() {
		return errors.New("the session is open in Codex, which would go on from the history in its memory; end it first, or use -o")
	}
	if openForWriting(path) {
		return errOpenElsewhere
	}
	now, err := os.Stat(path)
	if err != nil {
		return err
	}
	if !os.SameFile(before, now) || now.Size() != before.Size() || !now.ModTime().Equal(before.ModTime()) {
		return source.ErrChanged
	}
	return nil
}
