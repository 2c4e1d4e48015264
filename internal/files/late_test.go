//go:build unix

package files

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/winnow/winnow/internal/source"
)

// replaceDelayed replaces "one\n" with "1\n", and has late act between the last check and the rename.
func replaceDelayed(t *testing.T, late func(path string)) (path string, err error) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "session.jsonl")
	if err := os.WriteFile(path, []byte("one\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close() //nolint:errcheck // it was only read
	before, _ := file.Stat()
	r := NewReplacer(map[string]fs.FileInfo{path: before})
	r.afterLastCheck = func() { late(path) }
	return path, r.Replace(file, func(w io.Writer) error {
		_, err := io.WriteString(w, "1\n")
		return err
	})
}

func openToAppend(t *testing.T, path string) *os.File {
	t.Helper()
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		t.Error(err)
	}
	return file
}

func writeAndClose(t *testing.T, file *os.File, text string) {
	t.Helper()
	if _, err := file.WriteString(text); errors.Join(err, file.Close()) != nil {
		t.Errorf("writing %q failed", text)
	}
}

func wantContent(t *testing.T, path, want string, err, wantErr error) {
	t.Helper()
	if got, _ := os.ReadFile(path); string(got) != want || !errors.Is(err, wantErr) {
		t.Errorf("got %q and %v, want %q and %v", got, err, want, wantErr)
	}
}

func TestLineAppendedBeforeTheRenameIsCarriedOver(t *testing.T) {
	path, err := replaceDelayed(t, func(path string) { writeAndClose(t, openToAppend(t, path), "two\n") })
	wantContent(t, path, "1\ntwo\n", err, nil)
}

func TestFileRewrittenBeforeTheRenameIsPutBack(t *testing.T) {
	path, err := replaceDelayed(t, func(path string) { _ = os.WriteFile(path, []byte("another history\n"), 0o600) })
	wantContent(t, path, "another history\n", err, source.ErrChanged)
}

func TestWriterThatOpenedBeforeTheRenameIsAwaited(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells who has a file open")
	}
	var writer sync.WaitGroup
	path, err := replaceDelayed(t, func(path string) {
		old := openToAppend(t, path)
		writer.Go(func() {
			time.Sleep(50 * time.Millisecond)
			writeAndClose(t, old, "two\n")
			writeAndClose(t, openToAppend(t, path), "three\n")
		})
	})
	writer.Wait()
	wantContent(t, path, "1\ntwo\nthree\n", err, nil)

	var stays *os.File
	path, err = replaceDelayed(t, func(path string) {
		stays = openToAppend(t, path)
		_, _ = stays.WriteString("two\n")
	})
	_ = stays.Close()
	wantContent(t, path, "1\ntwo\n", err, errWriterStays)
}
