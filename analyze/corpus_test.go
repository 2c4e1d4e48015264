package analyze_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/winnow/winnow/analyze"
)

// TestCorpusOfClaudeCodeLogs holds each log's totals against a count that shares no code with winnow.
func TestCorpusOfClaudeCodeLogs(t *testing.T) {
	corpus := os.Getenv("WINNOW_CORPUS")
	if corpus == "" {
		t.Skip("WINNOW_CORPUS names no folder of transcripts")
	}
	paths, err := doublestar.FilepathGlob(filepath.Join(corpus, "claude-code", "**", "*.jsonl"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no logs in %s/claude-code: %v", corpus, err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			file, err := analyze.Read(bytes.NewReader(text), analyze.Options{})
			if err != nil {
				t.Fatal(err)
			}
			p := file.Profiles[0]
			input, results := countPlainly(text)
			equal(t, "the recorded input", p.TotalInputTokens, input)
			equal(t, "the number of results", len(p.Results), results)
			equal(t, "the sum of the kinds", sumOf(p.ByKind), p.Tokens)
		})
	}
}

func countPlainly(log []byte) (input, results int) {
	prompts, seen := map[string]int{}, map[string]bool{}
	for line := range bytes.Lines(log) {
		var record struct {
			Type, UUID string
			Message    struct {
				ID      string
				Content []struct{ Type string }
				Usage   struct {
					Plain   int `json:"input_tokens"`
					Read    int `json:"cache_read_input_tokens"`
					Written int `json:"cache_creation_input_tokens"`
				}
			}
		}
		_ = json.Unmarshal(line, &record) // a comment leaves it empty, and content that is a string leaves the rest right
		if m := record.Message; record.Type == "assistant" {
			prompts[m.ID] = max(prompts[m.ID], m.Usage.Plain+m.Usage.Read+m.Usage.Written)
		}
		for _, block := range record.Message.Content {
			if block.Type == "tool_result" && !seen[record.UUID] {
				results++
			}
		}
		seen[record.UUID] = true
	}
	for _, prompt := range prompts {
		input += prompt
	}
	return input, results
}
