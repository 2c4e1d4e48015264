package files_test

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/winnow/winnow/internal/files"
	"github.com/winnow/winnow/internal/source"
)

func TestLineAppendedMeanwhileIsNotLost(t *testing.T) {
	path := filepath.Join(t.TempDir(), "session.jsonl")
	if err := os.WriteFile(path, []byte("one\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	before, err := file.Stat()
	if err != nil {
		t.Fatal(err)
	}
	err = files.NewReplacer(map[string]fs.FileInfo{path: before}).Replace(file, func(w io.Writer) error {
		_, err := io.WriteString(w, "1\n")
		return errors.Join(err, os.WriteFile(path, []byte("one\ntwo\n"), 0o600))
	})
	if now, _ := os.ReadFile(path); !errors.Is(err, source.ErrChanged) || string(now) != "one\ntwo\n" {
		t.Errorf("got %v, and the file holds %q", err, now)
	}
}
