package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/winnow/winnow/internal/tokens/estimate"
)

func dataFolder(t *testing.T, rows string) string {
	var packed bytes.Buffer
	zip := gzip.NewWriter(&packed)
	_, _ = io.WriteString(zip, rows)
	_ = zip.Close()
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "toy"+dataSuffix), packed.Bytes(), 0o644); err != nil {
		t.Fatal(err)
	}
	return folder
}

// In the toy tokenizers a word is 1 token (old) or 2 (new), and a number 3.
func TestFitLearnsAToyTokenizer(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var rows strings.Builder
	for range 60 {
		words, numbers := 1+random.IntN(100), random.IntN(100)
		text := strings.Repeat("cat ", words) + strings.Repeat("42 ", numbers)
		fmt.Fprintf(&rows, `{"text": %q, "old": %d, "new": %d}`+"\n", text, words+3*numbers, 2*words+3*numbers)
	}
	out := t.TempDir()
	var report strings.Builder
	if err := run(dataFolder(t, rows.String()), out, 2, &report); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]int{"claude-old": 80, "claude-new": 100} {
		file, _ := os.ReadFile(filepath.Join(out, name+".weights"))
		m, err := estimate.Decode(file)
		if err != nil {
			t.Fatal(err)
		}
		if got := m.Count(strings.Repeat("cat ", 20) + strings.Repeat("42 ", 20)); got < want-2 || got > want+2 {
			t.Errorf("%s: got %d, want %d", name, got, want)
		}
		if !strings.Contains(report.String(), name+"  toy") {
			t.Errorf("no errors for %s in:\n%s", name, report.String())
		}
	}
}

func TestBadDataIsNamed(t *testing.T) {
	for folder, want := range map[string]string{
		t.TempDir(): "has no *.jsonl.gz files",
		dataFolder(t, `{"text": "a", "old": 1, "new": 1}`+"\n"+`{"text": "a"}`): "toy.jsonl.gz:2: a row needs",
	} {
		if err := run(folder, t.TempDir(), 0, io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
