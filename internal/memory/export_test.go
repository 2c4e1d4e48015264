package memory

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestExportImportsAgain(t *testing.T) {
	store := sampleStore(t)
	learn(t, store, Record{Text: "two\nlines <b>", Kind: Outcome, Source: "a.jsonl", Scope: Scope{"shop", "ada"}})
	add(t, store, "webhook signatures use sha256") // near-identical to one that is there
	add(t, store, "The balance is $5.")
	if err := store.Remove(t.Context(), 2); err != nil {
		t.Fatal(err)
	}
	records := list(t, store, Scope{})
	var export bytes.Buffer
	if err := WriteJSONL(&export, records); err != nil {
		t.Fatal(err)
	}
	other := newStore(t)
	for _, want := range []Counts{{Added: len(records)}, {Identical: len(records)}} {
		if got, err := other.Import(t.Context(), "export", bytes.NewReader(export.Bytes())); got != want || err != nil {
			t.Errorf("got %+v, %v; want %+v", got, err, want)
		}
	}
	if got := list(t, other, Scope{}); !slices.Equal(got, records) {
		t.Errorf("got %+v", got)
	}
	taken := strings.NewReader(`{"id":1,"text":"its id is taken"}`)
	if _, err := other.Import(t.Context(), "more", taken); err != nil || len(list(t, other, Scope{})) != len(records)+1 {
		t.Errorf("got %v", err)
	}
}

func TestImportRefusesABadLine(t *testing.T) {
	store := newStore(t)
	for line, want := range map[string]string{
		`{"text":`: "not a memory record", `{"role":"user"}`: `no "text"`, `{"text":"a","kind":"wish"}`: "unknown kind", `{"schema":2,"text":[]}`: "newer",
	} {
		_, err := store.Import(t.Context(), "in.jsonl", strings.NewReader("{\"text\":\"fine\"}\r\n\n"+line))
		if err == nil || !strings.HasPrefix(err.Error(), "in.jsonl:3: ") || !strings.Contains(err.Error(), want) || len(list(t, store, Scope{})) != 0 {
			t.Errorf("%s: got %v", line, err)
		}
	}
}

func TestMarkdown(t *testing.T) {
	dir := t.TempDir()
	theirs := filepath.Join(dir, "winnow-general.1.md")
	writeFile(t, theirs, []byte("the agent's own"))
	records := append(generated(400),
		Record{Text: "first\r## forged\n\nlast", Scope: Scope{Project: "../../%2e%2e/etc"}},
		Record{Text: strings.Repeat("长", 40_000)})
	paths, err := WriteMarkdown(dir, records)
	if err != nil {
		t.Fatal(err)
	}
	var all strings.Builder
	for _, path := range paths {
		text := string(readFile(t, path))
		all.WriteString(text)
		view := 0
		for i, line := range strings.Split(strings.TrimSuffix(text, "\n"), "\n") {
			view += utf8.RuneCountInString(fmt.Sprintf("%6d\t%s\n", i+1, line))
		}
		if view > 16_000 || filepath.Dir(path) != dir || strings.Contains(filepath.Base(path), "%") {
			t.Errorf("%s has a view of %d characters", path, view)
		}
	}
	for _, r := range records[:400] {
		if !strings.Contains(all.String(), r.Text) {
			t.Fatalf("%q is missing", r.Text)
		}
	}
	if strings.Count(all.String(), "\n## ") != len(records) || strings.Count(all.String(), "长") != 40_000 {
		t.Error("a heading was forged, or text was lost")
	}

	writeFile(t, filepath.Join(dir, ".winnow-killed.tmp"), readFile(t, paths[0]))
	if _, err := WriteMarkdown(dir, records[:1]); err != nil {
		t.Fatal(err)
	}
	if files, _ := os.ReadDir(dir); len(files) != 2 || string(readFile(t, theirs)) != "the agent's own" {
		t.Errorf("after a smaller export: %v", files)
	}
}
