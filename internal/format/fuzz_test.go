package format_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/winnow/winnow/compact"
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
{"parentUuid":"1","type":"assistant","message":{"id":"m","model":"claude-opus-4-8","content":[{"type":"tool_use","id":"a","name":"ls","input":{}}],` +
		`"usage":{"input_tokens":9,"output_tokens":1}},"uuid":"2"}
{"parentUuid":"2","type":"assistant","message":{"id":"m","content":[{"type":"tool_use","id":"b","name":"Agent","input":{}}]},"uuid":"3"}
{"parentUuid":"2","type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"a","content":"a.go"}]},"uuid":"4"}
{"parentUuid":null,"isSidechain":true,"type":"user","message":{"content":"look"},"uuid":"5"}
{"parentUuid":"3","type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"b","content":"done"}]},"uuid":"6"}
{"parentUuid":null,"type":"system","subtype":"compact_boundary","compactMetadata":{"preservedMessages":{"anchorUuid":"8","uuids":["2","3","4","6"]}},"uuid":"7"}
{"parentUuid":"7","type":"user","isCompactSummary":true,"message":{"content":"so far"},"uuid":"8"}
{"parentUuid":"8","type":"assistant","message":{"id":"n","content":[{"type":"text","text":"ok"}]},"uuid":"9"}
`
	// genAIMessages is the one format that has no sample of its own, as it is mostly found inside traces.
	genAIMessages = `[{"role":"user","parts":[{"type":"text","content":"go"}]},
{"role":"assistant","parts":[{"type":"tool_call","id":"a","name":"ls","arguments":{}}]},
{"role":"tool","parts":[{"type":"tool_call_response","id":"a","response":"a.go"}]}]`
)

// read skips tokenizing, which has fuzz targets of its own and would take most of the time.
func read(data []byte) (*format.File, error) {
	return format.Open(bytes.NewReader(data), format.Options{Count: transcript.Chars4})
}

// deepOptions lets choices pick how many steps stay, and a budget. The first is the tightest, since Deep leaves small histories alone unless it must.
func deepOptions(choices uint64) compact.Options {
	budgets := []compact.Budget{{Tokens: 100}, {Share: 0.5}, {Tokens: 1000}, {}}
	return compact.Options{Input: compact.Input{Count: "chars4"}, Deep: true, Keep: int(choices % 3), Budget: budgets[choices/3%4]}
}

func compacted(data []byte, options compact.Options) ([]byte, error) {
	result, err := compact.Compact(bytes.NewReader(data), options)
	if err != nil {
		return nil, err
	}
	var output bytes.Buffer
	err = result.Write(&output)
	return output.Bytes(), err
}

// checkDeep compacts with ledgers. That may be refused, but what is written must be JSON, and a second run must leave it as it is.
func checkDeep(t *testing.T, data []byte, options compact.Options) {
	t.Helper()
	output, err := compacted(data, options)
	if err != nil {
		if strings.Contains(err.Error(), "overlap") {
			t.Fatal(err)
		}
		return
	}
	if isJSON(data) && !isJSON(output) {
		t.Fatalf("the output of Deep is not JSON:\n%s", output)
	}
	again, err := compacted(output, options)
	if err != nil && strings.Contains(err.Error(), "not understood") && holdsUnknownContent(data, options) {
		return // its share has grown as the rest has shrunk
	}
	if err != nil {
		t.Fatalf("the output of Deep is refused: %v\n%s", err, output)
	}
	if !bytes.Equal(again, output) {
		t.Fatalf("a second run of Deep, keeping %d with the budget %+v, changes\n%s\nto\n%s", options.Keep, options.Budget, output, again)
	}
}

func holdsUnknownContent(data []byte, options compact.Options) bool {
	file, err := format.Open(bytes.NewReader(data), format.Options(options.Input))
	return err == nil && slices.ContainsFunc(file.Transcripts, func(t *transcript.Transcript) bool { return t.Size().ByKind[transcript.Other] > 0 })
}

// smallSeeds returns the transcripts that are quick to mutate.
func smallSeeds(tb testing.TB) [][]byte {
	tb.Helper()
	worthFolding := strings.Replace(claudeLog, "a.go", strings.Repeat(`a.go\n`, 200), 1)
	return append(seeds(tb, largestSeed), []byte(claudeLog), []byte(worthFolding), []byte(genAIMessages))
}

// folded returns a seed with ledgers in it, or nil if Deep writes none.
func folded(seed []byte) []byte {
	if output, err := compacted(seed, deepOptions(0)); err == nil && bytes.Contains(output, []byte("<ledger ")) {
		return output
	}
	return nil
}

// fuzzSeeds adds the folded form of each small seed, so that ledgers are mutated too.
func fuzzSeeds(tb testing.TB) (all [][]byte) {
	tb.Helper()
	for _, seed := range smallSeeds(tb) {
		all = append(all, seed)
		if output := folded(seed); output != nil {
			all = append(all, output)
		}
	}
	return all
}

// A new format, or a sample that has outgrown largestSeed, would otherwise go unfuzzed without a word.
func TestSeedsCoverEveryFormat(t *testing.T) {
	seeded, writable, folds := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, seed := range smallSeeds(t) {
		file, err := read(seed)
		if err != nil {
			t.Fatal(err)
		}
		name := file.Transcripts[0].Format
		seeded[name] = true
		writable[name] = writable[name] || file.Writable() == nil
		folds[name] = folds[name] || folded(seed) != nil
	}
	for _, name := range format.Names() {
		if !seeded[name] {
			t.Errorf("no seed is in the %s format", name)
		}
		if writable[name] && !folds[name] {
			t.Errorf("Deep writes a ledger in no seed of the %s format", name)
		}
	}
}

// FuzzRead requires that whatever is read can be measured, read again block by block, and given to Deep.
func FuzzRead(f *testing.F) {
	for _, seed := range fuzzSeeds(f) {
		f.Add(seed, "", false)
		f.Add(seed, "", true)
	}
	f.Add([]byte(`{"runs":[{"ok":true,"m":[{"role":"user","content":"a"}]}]}`), "runs.#(ok==true)#.m", false)
	f.Fuzz(func(t *testing.T, data []byte, path string, estimate bool) {
		options, deep := format.Options{Path: path, Count: transcript.Chars4}, deepOptions(1)
		deep.Input.Path = path
		if estimate {
			options.Count, options.Model = transcript.Estimate, "claude-opus-4-8"
			deep.Input.Count, deep.Input.Model = "estimate", options.Model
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
		checkDeep(t, data, deep)
	})
}

// FuzzRewrite carries out a random plan, and Deep with random options. A plan may be refused, but what is written must be JSON and hold what was planned.
func FuzzRewrite(f *testing.F) {
	for i, seed := range fuzzSeeds(f) {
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
		checkDeep(t, data, deepOptions(choices))
	})
}
