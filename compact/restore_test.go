package compact_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/winnow/winnow/compact"
)

// undoing is a history and the archive of its compactions.
type undoing struct {
	*testing.T
	archive compact.Archive
}

func newUndoing(t *testing.T) undoing { return undoing{t, compact.ArchiveIn(t.TempDir())} }

func (u undoing) must(err error) {
	u.Helper()
	if err != nil {
		u.Fatal(err)
	}
}

func (u undoing) sample(name string) []byte {
	u.Helper()
	data, err := os.ReadFile(filepath.Join("..", "testdata", "transcripts", name))
	u.must(err)
	return data
}

func (u undoing) compact(input []byte, options compact.Options) []byte {
	u.Helper()
	options.Archive = u.archive
	result, err := compact.Compact(bytes.NewReader(input), options)
	u.must(err)
	var out bytes.Buffer
	u.must(result.Write(&out))
	return out.Bytes()
}

func (u undoing) tryRestore(input []byte) ([]byte, *compact.Restored, error) {
	restored, err := compact.Restore(bytes.NewReader(input), compact.RestoreOptions{Archive: u.archive})
	if err != nil {
		return nil, nil, err
	}
	defer restored.Close()
	var out bytes.Buffer
	err = restored.Write(&out)
	return out.Bytes(), restored, err
}

func (u undoing) restores(compacted, want []byte) {
	u.Helper()
	got, restored, err := u.tryRestore(compacted)
	u.must(err)
	if bytes.Equal(compacted, want) {
		u.Fatal("nothing was compacted")
	}
	if !bytes.Equal(got, want) || len(restored.Missing) > 0 {
		u.Fatalf("restored %d bytes that differ from the %d wanted; missing: %q", len(got), len(want), restored.Missing)
	}
}

func (u undoing) files(pattern string) []string {
	u.Helper()
	paths, err := filepath.Glob(filepath.Join(u.archive.Folder(), pattern))
	if err != nil || len(paths) == 0 {
		u.Fatalf("no %s in the archive: %v", pattern, err)
	}
	return paths
}

// reloaded is a request after a program has decoded it, added a message and encoded it again.
func (u undoing) reloaded(request []byte, add ...any) []byte {
	u.Helper()
	var decoded map[string]any
	u.must(json.Unmarshal(request, &decoded))
	messages, _ := decoded["messages"].([]any)
	decoded["messages"] = append(messages, add...)
	encoded, err := json.Marshal(decoded)
	u.must(err)
	return encoded
}

// shifted is a log with every byte in another place.
func shifted(log []byte) []byte { return append([]byte("\n"), log...) }

var (
	gently  = compact.Options{Keep: 3, Fields: []compact.FieldRule{{Tool: "lookup_order", Keep: []string{"order_id", "status"}}}}
	harshly = compact.Options{Bare: true, DropThinking: true, ClearInputs: true, Window: 4}
)

func TestRestoreEncodedInputs(t *testing.T) {
	u := newUndoing(t)
	var packed bytes.Buffer
	packer, err := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	u.must(err)
	packer.Name = "a name that packing it again would lose"
	_, err = packer.Write(u.sample("incident.json"))
	u.must(errors.Join(err, packer.Close()))
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(u.sample("support.json"))
	u.must(err)
	for _, input := range [][]byte{packed.Bytes(), wide} {
		u.restores(u.compact(u.compact(input, gently), harshly), input)
	}
}

func TestRestoreLogThatGrew(t *testing.T) {
	for _, name := range []string{"claude-code.jsonl", "codex.jsonl"} {
		u := newUndoing(t)
		whole := u.sample(name)
		lines := bytes.SplitAfter(whole, []byte("\n"))
		start, rest := slices.Concat(lines[:len(lines)*2/3]...), slices.Concat(lines[len(lines)*2/3:]...)
		grown := append(u.compact(start, compact.Options{Keep: 1, Bare: true}), rest...)
		u.restores(grown, whole)
		u.restores(u.compact(grown, harshly), whole)

		deep := compact.Options{Deep: true, Keep: 1, Budget: compact.Budget{Tokens: 1}}
		grown = append(u.compact(start, deep), rest...)
		u.restores(grown, whole)
		u.restores(u.compact(grown, deep), whole)
	}
}

func TestRestoreRequestThatWasReloaded(t *testing.T) {
	u := newUndoing(t)
	input, added := u.sample("support.json"), map[string]any{"role": "user", "content": "One more thing."}
	grown := u.reloaded(u.compact(input, gently), added)
	u.restores(u.reloaded(u.compact(grown, compact.Options{Bare: true})), u.reloaded(input, added))
}

func TestRestoreUsageOfLogThatWasRewritten(t *testing.T) {
	for _, name := range []string{"claude-code.jsonl", "codex.jsonl"} {
		u := newUndoing(t)
		input := u.sample(name)
		compacted := u.compact(input, compact.Options{Bare: true})
		if !bytes.Contains(compacted, []byte(`"winnow":`)) {
			t.Fatalf("no usage was rewritten in %s", name)
		}
		u.restores(shifted(compacted), shifted(input))
	}
}

func TestRestoreNamesWhatIsMissing(t *testing.T) {
	u := newUndoing(t)
	// Without its patch, a history has the originals that its placeholders name.
	input := u.sample("support.json")
	compacted := u.compact(input, compact.Options{Bare: true})
	u.must(os.Remove(u.files("*/*.patch")[0]))
	got, restored, err := u.tryRestore(u.reloaded(compacted))
	u.must(err)
	if !bytes.Equal(got, u.reloaded(input)) || len(restored.Missing) != 1 || !strings.Contains(restored.Missing[0], "left no placeholder") {
		t.Errorf("with no patch: %d bytes, missing %q", len(got), restored.Missing)
	}
	u.must(os.WriteFile(u.files("*.txt")[0], []byte("something else"), 0o600))
	got, restored, err = u.tryRestore(compacted)
	u.must(err)
	if len(restored.Missing) != 2 || !strings.Contains(restored.Missing[0], "damaged") || bytes.Contains(got, []byte("something else")) {
		t.Errorf("with a damaged original, missing %q", restored.Missing)
	}
}

func TestRestoreEveryKindOfEditAfterAReload(t *testing.T) {
	for _, options := range []compact.Options{
		harshly,
		{Keep: 3, Window: 3},
		{Keep: 1, Summarize: true, Budget: compact.Budget{Tokens: 4000}},
		{Keep: 1, Deep: true, Budget: compact.Budget{Tokens: 4000}},
	} {
		u := newUndoing(t)
		input := u.sample("incident.json")
		got, restored, err := u.tryRestore(u.reloaded(u.compact(input, options)))
		u.must(err)
		if !bytes.Equal(u.reloaded(got), u.reloaded(input)) || len(restored.Missing) > 0 {
			t.Errorf("%+v: the history differs; missing %q", options, restored.Missing)
		}
		if _, restored, err = u.tryRestore(u.reloaded(input)); err != nil || restored.Blocks+len(restored.Missing) > 0 {
			t.Errorf("%+v: the uncompacted history: %v, %+v", options, err, restored)
		}
		log := u.sample("claude-code.jsonl")
		u.restores(shifted(u.compact(log, options)), shifted(log))
	}
}

func TestRestoreRefusesBadPatches(t *testing.T) {
	for want, spoil := range map[string]func(patch []byte) []byte{
		"does not match its name":  func(patch []byte) []byte { return patch[:len(patch)-1] },
		"does not open as a patch": func([]byte) []byte { return nil },
		"upgrade winnow": func(patch []byte) []byte {
			return bytes.Replace(patch, []byte(`"winnow_patch":2`), []byte(`"winnow_patch":3`), 1)
		},
	} {
		u := newUndoing(t)
		compacted := u.compact(u.sample("support.json"), gently)
		path := u.files("*/*.patch")[0]
		patch, err := os.ReadFile(path)
		u.must(err)
		u.must(os.WriteFile(path, spoil(patch), 0o600))
		if _, _, err := u.tryRestore(compacted); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestPlaceholdersAreNeverOriginals(t *testing.T) {
	u := newUndoing(t)
	u.compact(u.compact(u.sample("incident.json"), gently), compact.Options{Bare: true, Budget: compact.Budget{Tokens: 1}})
	for _, path := range u.files("*.txt") {
		if text, _ := os.ReadFile(path); bytes.Contains(text, []byte("winnow/1")) {
			t.Errorf("%s holds a placeholder", path)
		}
	}
}

func TestCorpusRestores(t *testing.T) {
	root := os.Getenv("WINNOW_CORPUS")
	if root == "" {
		t.Skip("WINNOW_CORPUS is not set")
	}
	compacted := 0
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		input, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		_, err = compact.Compact(bytes.NewReader(input), compact.Options{Keep: 1 << 30})
		if errors.Is(err, compact.ErrNoTranscript) || err != nil && strings.Contains(err.Error(), "is read only") {
			return nil
		}
		t.Run(entry.Name(), func(t *testing.T) {
			u, output := newUndoing(t), input
			for _, options := range []compact.Options{gently, harshly} {
				if output = u.compact(output, options); !bytes.Equal(u.compact(output, options), output) {
					t.Errorf("a second run with %+v changes the output", options)
				}
				if !bytes.Equal(output, input) {
					u.restores(output, input)
					compacted++
				}
			}
		})
		return nil
	})
	t.Logf("%d outputs were restored", compacted)
	if err != nil || compacted == 0 {
		t.Fatalf("nothing was compacted: %v", err)
	}
}
