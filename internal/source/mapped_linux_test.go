package source

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/winnow/winnow/internal/parallel"
)

const mappedLines = 50_000

// lendLog lends a log that is large enough to be mapped. Use also gets the file, for writing to it.
func lendLog(t *testing.T, use func(*Source, *os.File)) error {
	t.Helper()
	path := filepath.Join(t.TempDir(), "log.jsonl")
	if err := os.WriteFile(path, []byte(strings.Repeat(`{"text":"a line\n"}`+"\n", mappedLines)), 0o600); err != nil {
		t.Fatal(err)
	}
	f, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	return Lend(path, f, func(s *Source) error {
		if s.stream != nil {
			t.Skip("this file system maps no files")
		}
		use(s, f)
		return s.Err()
	})
}

func countRecords(s *Source) (records int) {
	scanner := s.ScanAhead()
	defer scanner.Close()
	for scanner.Next() {
		records++
	}
	return records
}

func TestAMappedFileMayGrow(t *testing.T) {
	records := 0
	err := lendLog(t, func(s *Source, f *os.File) {
		if _, err := f.WriteString("{}\n"); err != nil {
			t.Fatal(err)
		}
		records = countRecords(s)
	})
	if err != nil || records != mappedLines {
		t.Errorf("got %d records and %v", records, err)
	}
}

func TestAMappedFileThatIsCutShortIsAnErrorOnAnyCore(t *testing.T) {
	for name, read := range map[string]func(*Source){
		"scanning": func(s *Source) { countRecords(s) },
		"helping": func(s *Source) {
			readAll := func() { s.Value(s.All()); countRecords(s) }
			parallel.Do(readAll, readAll, readAll)
		},
		"having read all": func(*Source) {},
	} {
		err := lendLog(t, func(s *Source, f *os.File) {
			if err := f.Truncate(s.Size() / 2); err != nil {
				t.Fatal(err)
			}
			read(s)
		})
		if !errors.Is(err, ErrChanged) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAPanicIsNotBlamedOnAFileThatStayedTheSame(t *testing.T) {
	defer func() {
		if cause := recover(); cause != "a bug" {
			t.Errorf("got %v", cause)
		}
	}()
	t.Error(lendLog(t, func(*Source, *os.File) { panic("a bug") }))
}
