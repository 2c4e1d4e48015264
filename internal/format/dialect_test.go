package format_test

import (
	"bytes"
	"regexp"
	"testing"

	"github.com/winnow/winnow/analyze"
	"github.com/winnow/winnow/internal/format"
)

// bytesRead adds up the content that a file's histories hold, and reports whether all were understood.
func bytesRead(file *format.File) (size int, understood bool) {
	for _, history := range file.Transcripts {
		for _, block := range history.Blocks {
			size += block.Bytes
		}
	}
	return size, file.Understood() == nil
}

// TestNoDialectIsMisreadInSilence makes a dialect of each sample for each of its keys and tags, by giving that another name.
// Much of the content must still be counted, or else the file must be refused or doubted.
func TestNoDialectIsMisreadInSilence(t *testing.T) {
	names := regexp.MustCompile(`"[a-zA-Z_$][\w.-]{1,30}"`)
	for _, data := range seeds(t, largestSeed) {
		original, err := read(data)
		if err != nil {
			t.Fatal(err)
		}
		whole, understood := bytesRead(original)
		if !understood {
			t.Fatal(original.Understood())
		}
		tried := map[string]bool{}
		for _, name := range names.FindAll(data, -1) {
			if tried[string(name)] {
				continue
			}
			tried[string(name)] = true
			dialect := bytes.ReplaceAll(data, name, []byte(`"zork"`))
			file, err := read(dialect)
			if err != nil {
				continue
			}
			if size, understood := bytesRead(file); understood && size < whole*2/5 {
				t.Errorf("%s with another name for %s: %d of %d bytes are counted, and no doubt is raised", original.Transcripts[0].Format, name, size, whole)
			}
			checkNoNegativeKind(t, dialect)
		}
	}
}

func checkNoNegativeKind(t *testing.T, data []byte) {
	t.Helper()
	file, err := analyze.Read(bytes.NewReader(data), analyze.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, profile := range file.Profiles {
		for kind, tokens := range profile.ByKind.All() {
			if tokens < 0 || tokens > profile.Tokens {
				t.Fatalf("%s: %s is %d of %d tokens", profile.Format, kind, tokens, profile.Tokens)
			}
		}
	}
}
