package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/winnow/winnow/internal/source"
)

var errOpenElsewhere = errors.New("another process has it open for writing, and what that wrote next would be lost; end that session first, or use -o")

// Replacer replaces the files of one run. It is safe for concurrent use.
type Replacer struct {
	before map[string]fs.FileInfo
	forks  forks
}

// NewReplacer takes the files, by path, as they were before any was read.
func NewReplacer(before map[string]fs.FileInfo) *Replacer {
	return &Replacer{before: before, forks: forks{others: slices.Sorted(maps.Keys(before))}}
}

// Replace has fill write the new content of an open file, which it closes. The
// file is replaced durably, keeps its mode and compression, and on any failure stays as it was.
func (r *Replacer) Replace(file *os.File, fill func(io.Writer) error) error {
	path, before := file.Name(), r.before[file.Name()]
	if before == nil {
		return source.ErrChanged
	}
	if before.Mode()&0o200 == 0 {
		return errors.New("it is read-only; make it writable, or use -o")
	}
	if fork := r.forks.of(path); fork != "" {
		return fmt.Errorf("the Codex fork %s points into it by byte offset, and would break; use -o", fork)
	}
	if err := checkIdle(path, before); err != nil { // spares the writing
		return err
	}
	compression := source.CompressionAt(file)
	return Write(path, WriteOptions{Durable: true, BeforeReplace: func() error {
		_ = file.Close() // Windows does not replace an open file
		return checkIdle(path, before)
	}}, func(w io.Writer) error { return compression.Pack(w, fill) })
}

func checkIdle(path string, before fs.FileInfo) error {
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
