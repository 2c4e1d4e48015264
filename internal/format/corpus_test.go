package format_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/winnow/winnow/internal/transcript"
)

// TestCorpus reads every file at WINNOW_CORPUS/KIND/SOURCE/FILE, and carries out plans on those that are writable.
func TestCorpus(t *testing.T) {
	root := os.Getenv("WINNOW_CORPUS")
	if root == "" {
		t.Skip("WINNOW_CORPUS names no corpus")
	}
	paths, err := filepath.Glob(filepath.Join(root, "[a-z]*", "*", "*"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no files in %s: %v", root, err)
	}
	for _, path := range paths {
		t.Run(filepath.ToSlash(path[len(root):]), func(t *testing.T) {
			data, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			file, err := read(data)
			if err != nil {
				t.Fatal(err)
			}
			listed := 0
			for _, history := range file.Transcripts {
				for _, block := range history.Blocks {
					if block.Kind == transcript.ToolResult {
						listed++
					}
				}
			}
			if err := file.Understood(); err != nil {
				t.Error(err)
			}
			kind := filepath.Base(filepath.Dir(filepath.Dir(path)))
			if want := countResults(kind, data); listed != want && kind != "otel" { // a trace holds its results inside strings
				t.Errorf("%d results are listed, and the file has %d", listed, want)
			}
			checkPlans(t, data, 4)
		})
	}
}

// countResults counts a file's tool results with none of winnow's code.
func countResults(kind string, data []byte) (count int) {
	seen := map[string]bool{} // in logs that hold copies
	once := func(id gjson.Result) {
		if !seen[id.Raw] {
			seen[id.Raw], count = true, count+1
		}
	}
	worded := regexp.MustCompile(`^(\[\w+( for .*)?\] Result:|<returncode>|The last command <command>|diff --git|EXECUTION RESULT of)`)
	var visit func(v gjson.Result)
	visit = func(v gjson.Result) {
		switch role, typ := v.Get("role").Str, v.Get("type").Str; {
		case v.IsArray():
		case !v.IsObject():
			return
		case kind == "gemini-cli" && v.Get("functionResponse").Exists():
			once(v.Get("functionResponse.id"))
			return
		case kind == "claude-code" && typ == "tool_result":
			once(v.Get("tool_use_id"))
			return
		case kind == "atif" && v.Get("observation").Exists():
			count += len(v.Get("observation.results").Array())
			return
		case kind == "copilot-cli" && typ != "tool.execution_complete": // a hook's event holds a copy
			return
		case role == "toolResult", kind == "copilot-cli", kind == "opencode" && typ == "tool":
			count++
			return
		case role == "tool", strings.HasSuffix(typ, "tool_result"), strings.HasSuffix(typ, "_output"),
			v.Get("toolResult").Exists(), v.Get("functionResponse").Exists(),
			kind == "cline" && worded.MatchString(strings.ReplaceAll(v.Get("text").Str, "\n", " ")),
			role == "user" && worded.MatchString(v.Get("content").Str),
			role == "user" && kind == "swe-agent" && seen["action"]:
			count++
			return
		case v.Get("action").Type == gjson.String:
			seen["action"] = role == "assistant"
		case typ == "progress", typ == "event_msg":
			return
		}
		v.ForEach(func(key, child gjson.Result) bool {
			if !slices.Contains([]string{"raw_messages", "toolUseResult", "tool_use_result", "input_schema"}, key.Str) {
				visit(child)
			}
			return true
		})
	}
	data = regexp.MustCompile(`(?m)^//.*`).ReplaceAll(data, nil)
	gjson.ForEachLine(string(data), func(record gjson.Result) bool {
		visit(record)
		return true
	})
	return count
}
