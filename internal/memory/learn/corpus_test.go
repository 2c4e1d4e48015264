package learn_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/winnow/winnow/internal/archive"
	"github.com/winnow/winnow/internal/files"
	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/memory"
	"github.com/winnow/winnow/internal/memory/learn"
)

// TestCorpusAnswersQueries counts the queries that have their answer among the top three records.
// The floors lie a little under the figures in the manual, to catch a fall.
func TestCorpusAnswersQueries(t *testing.T) {
	store := learnCorpus(t)
	for name, floor := range map[string]int{"everyday": 19, "specific": 31, "reworded": 80} {
		data, err := os.ReadFile(filepath.Join("testdata", name+".tsv"))
		if err != nil {
			t.Fatal(err)
		}
		lines := strings.Split(strings.TrimSuffix(string(data), "\n"), "\n")[2:]
		var found [2]int // among the odd queries, and the even ones
		for i, line := range lines {
			fields := strings.Split(line, "\t")
			query, project, session, answer := fields[0], fields[1], fields[2], regexp.MustCompile(fields[3])
			store.Prefer(project)
			hits, err := store.Search(t.Context(), query, memory.Scope{}, 3)
			if err != nil {
				t.Fatal(err)
			}
			if slices.ContainsFunc(hits, func(h memory.Hit) bool {
				return strings.Contains(h.Source, session) && (session != "" || h.Project == project) && answer.MatchString(h.Text)
			}) {
				found[i%2]++
			}
		}
		t.Logf("%s: found %d odd and %d even of %d", name, found[0], found[1], len(lines))
		if found[0]+found[1] < floor {
			t.Errorf("%s: fewer than %d", name, floor)
		}
	}
}

func learnCorpus(t *testing.T) *memory.Store {
	t.Helper()
	corpus := os.Getenv("WINNOW_CORPUS")
	if corpus == "" {
		t.Skip("WINNOW_CORPUS names no folder of transcripts")
	}
	var records []memory.Record
	for _, input := range files.Expand([]files.Input{{Path: corpus}}, archive.Owns) {
		data, err := os.ReadFile(input.Path)
		if err != nil {
			t.Fatal(err)
		}
		file, err := learn.Read(bytes.NewReader(data), format.Options{Name: input.Path}, learn.Options{})
		if errors.Is(err, format.ErrNoTranscript) {
			continue
		} else if err != nil {
			t.Fatalf("%s: %v", input.Path, err)
		}
		for _, session := range file.Sessions {
			records = append(records, session.Extract()...)
		}
	}
	store, err := memory.Open(filepath.Join(t.TempDir(), "memory.db"), nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = store.Close() })
	if _, err := store.Learn(t.Context(), records); err != nil {
		t.Fatal(err)
	}
	return store
}
