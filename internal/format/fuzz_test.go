package format_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/transcript"
)

// seeds returns the project's own transcripts, less those too large to mutate quickly.
func seeds(tb testing.TB, largest int) (files [][]byte) {
	tb.Helper()
	paths, err := filepath.Glob(filepath.Join("..", "..", "testdata", "[st]*", "*"))
	if err != nil || len(paths) == 0 {
		tb.Fatalf("no fixtures: %v", err)
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			tb.Fatal(err)
		}
		if len(data) <= largest {
			files = append(files, data)
		}
	}
	return files
}

const (
	largestSeed = 20 << 10
	// claudeLog is small enough to be a seed, and has a fork, a subagent and a compaction.
	claudeLog = `{"parentUuid":null,"type":"user","message":{"role":"user","content":"go"},"uuid":"1","sessionId":"s"}
{"parentUuid":"1","type":"assistant","message":{"id":"m","model":"claude-opus-4-8","content":[{"type":"tool_use","id":"a","name":"ls","input":{}}],"usage":{"input_tokens":9,"output_tokens":1}},"uuid":"2"}
{"parentUuid":"2","type":"assistant","message":{"id":"m","content":[{"type":"tool_use","id":"b","name":"Agent","input":{}}]},"uuid":"3"}
{"parentUuid":"2","type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"a","content":"a.go"}]},"uuid":"4"}
{"parentUuid":null,"isSidechain":true,"type":"user","message":{"content":"look"},"uuid":"5"}
{"parentUuid":"3","type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"b","content":"done"}]},"uuid":"6"}
{"parentUuid":null,"type":"system","subtype":"compact_boundary","compactMetadata":{"preservedMessages":{"anchorUuid":"8","uuids":["2","3","4","6"]}},"uuid":"7"}
{"parentUuid":"7","type":"user","isCompactSummary":true,"message":{"content":"so far"},"uuid":"8"}
{"parentUuid":"8","type":"assistant","message":{"id":"n","content":[{"type":"text","text":"ok"}]},"uuid":"9"}
`
)

// read skips tokenizing, which has fuzz targets of its own and would take most of the time.
func read(data []byte) (*format.File, error) {
	return format.Open(bytes.NewReader(data), format.Options{Count: transcript.Chars4})
}

// FuzzRead requires that whatever is read can be measured and read again block by block.
func FuzzRead(f *testing.F) {
	for _, seed := range append(seeds(f, largestSeed), []byte(claudeLog)) {
		f.Add(seed, "", false)
		f.Add(seed, "", true)
	}
	f.Add([]byte(`{"runs":[{"ok":true,"m":[{"role":"user","content":"a"}]}]}`), "runs.#(ok==true)#.m", false)
	f.Fuzz(func(t *testing.T, data []byte, path string, estimate bool) {
		options := format.Options{Path: path, Count: transcript.Chars4}
		if estimate {
			options.Count, options.Model = transcript.Estimate, "claude-opus-4-8"
		}
		file, err := format.Open(bytes.NewReader(data), options)
		if err != nil {
			return
		}
		for _, history := range file.Transcripts {
			if size := history.Size().Tokens; size < 0 || history.Peak() < size {
				t.Fatalf("the size is %d and the peak %d", size, history.Peak())
			}
			for i, block := range history.Blocks {
				if block.Step > len(history.Steps) || block.Until > len(history.Steps) || block.Tokens < 0 {
					t.Fatalf("block %d of %d steps: %+v", i, len(history.Steps), block)
				}
				if block.Pair != transcript.None && history.Blocks[block.Pair].Pair != i {
					t.Fatalf("block %d is paired one way", i)
				}
				history.Content(i)
				history.Arguments(i)
			}
		}
		if err := file.Source.Err(); err != nil {
			t.Fatal(err)
		}
	})
}

// FuzzRewrite carries out a random plan. It may be refused, but what is written must be JSON and hold what was planned.
func FuzzRewrite(f *testing.F) {
	for i, seed := range append(seeds(f, largestSeed), []byte(claudeLog)) {
		for choices := range uint64(4) {
			f.Add(seed, uint64(i)<<2|choices, "line 1\n\"é\" \u2028")
		}
	}
	f.Fuzz(func(t *testing.T, data []byte, choices uint64, text string) {
		file, err := read(data)
		if err != nil || file.Writable() != nil {
			return
		}
		plans := randomPlans(file, choices, strings.ToValidUTF8(text, ""))
		if edited, err := file.Apply(plans); err == nil {
			checkEdited(t, file, edited, plans)
		} else if strings.Contains(err.Error(), "overlap") {
			t.Fatal(err)
		}
	})
}
