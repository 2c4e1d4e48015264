package strategy_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/strategy"
	"github.com/winnow/winnow/internal/transcript"
)

type object = map[string]any

// call is one step of a made-up history.
type call struct {
	tool      string
	arguments object
	result    string

	failed, image, thinks bool
}

func shell(command, result string) call {
	return call{tool: "Bash", arguments: object{"command": command}, result: result}
}

func read(path, result string) call {
	return call{tool: "Read", arguments: object{"file_path": path}, result: result}
}

// serverLog is about 13 tokens a line, and shares no line with that of another seed.
func serverLog(seed, lines int) string {
	var log strings.Builder
	for n := range lines {
		fmt.Fprintf(&log, "worker_%d served page_%04d from the cache in %d ms\n", seed, n*seed, n%90)
	}
	return log.String()
}

// logs is so many steps that each print a log of their own.
func logs(steps int) (calls []call) {
	for n := range steps {
		calls = append(calls, shell(fmt.Sprint("serve ", n), serverLog(n+1, 60)))
	}
	return calls
}

// history reads the calls as an Anthropic request, counted by chars4. The call of step 1 has the id toolu_1.
func history(t *testing.T, model string, calls ...call) *transcript.Transcript {
	t.Helper()
	messages := []object{{"role": "user", "content": "Find out why the pages are slow."}}
	for n, c := range calls {
		id := fmt.Sprint("toolu_", n+1)
		var response []object
		if c.thinks {
			response = append(response, object{"type": "thinking", "thinking": "Let me look.", "signature": "c2ln"})
		}
		content := []object{{"type": "text", "text": c.result}}
		if c.image {
			content = append(content, object{"type": "image", "source": object{"type": "url", "url": "https://example.com/a.png"}})
		}
		messages = append(messages,
			object{"role": "assistant", "content": append(response, object{"type": "tool_use", "id": id, "name": c.tool, "input": c.arguments})},
			object{"role": "user", "content": []object{{"type": "tool_result", "tool_use_id": id, "content": content, "is_error": c.failed}}})
	}
	body, err := json.Marshal(object{"model": model, "messages": messages})
	if err != nil {
		t.Fatal(err)
	}
	file, err := format.Open(strings.NewReader(string(body)), format.Options{Count: transcript.Chars4})
	if err != nil {
		t.Fatal(err)
	}
	return file.Transcripts[0]
}

func plan(t *testing.T, h *transcript.Transcript, options strategy.Options) *strategy.Draft {
	t.Helper()
	draft, err := strategy.Plan(h, options)
	if err != nil {
		t.Fatal(err)
	}
	return draft
}

// edits lists a draft's edits in the order of the history, each as STEP:NAME.
func edits(h *transcript.Transcript, draft *strategy.Draft) string {
	var list []string
	for i, block := range h.LiveBlocks() {
		if name, _ := draft.Change(i); name != "" {
			list = append(list, fmt.Sprintf("%d:%s", block.Step, name))
		}
	}
	return strings.Join(list, " ")
}
