package hook_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/winnow/winnow/internal/archive"
	"github.com/winnow/winnow/internal/clients/hook"
	"github.com/winnow/winnow/internal/placeholder"
	"github.com/winnow/winnow/internal/tokens"
)

const limit = 300

var longLog = strings.Repeat("compiling one more module of the tree\n", 200) + "error: no linker"

func reply(t *testing.T, filter *hook.Filter, tool, input, response string) gjson.Result {
	t.Helper()
	text, err := filter.Event(fmt.Appendf(nil, `{"hook_event_name":"PostToolUse","tool_name":%q,"tool_input":%s,"tool_response":%s}`, tool, input, response))
	if err != nil || text != "" && !gjson.Valid(text) {
		t.Fatalf("%v: %s", err, text)
	}
	return gjson.Get(text, "hookSpecificOutput.updatedToolOutput")
}

func TestCapCoversTheWholeResult(t *testing.T) {
	filter := &hook.Filter{MaxTokens: limit}
	block := `{"type":"text","text":"a short block of the reply"}`
	for _, c := range []struct{ tool, response, texts string }{
		{"Bash", fmt.Sprintf(`{"stdout":%q,"stderr":%[1]q}`, longLog), "@values"},
		{"mcp__a__b", "[" + strings.Repeat(block+",", 200) + block + "]", "#.text"},
		{"mcp__a__b", `{"rows":[` + strings.Repeat(block+",", 200) + "{}]}", "[@this]"},
	} {
		size := 0
		for _, text := range reply(t, filter, c.tool, "{}", c.response).Get(c.texts).Array() {
			size += tokens.ClaudeNew.Count(text.String())
		}
		if size == 0 || size > limit {
			t.Errorf("%s gave %d tokens for %.40s", c.tool, size, c.response)
		}
	}
	if image := reply(t, filter, "Bash", "{}", fmt.Sprintf(`{"stdout":%q,"isImage":true}`, longLog)); image.Exists() {
		t.Errorf("an image became %s", image.Raw)
	}
}

func TestAgentCanReadTheOriginal(t *testing.T) {
	filter := &hook.Filter{MaxTokens: limit, Archive: archive.Disk(t.TempDir())}
	response := fmt.Sprintf(`{"stdout":%q}`, longLog)
	m, _, _ := placeholder.Parse(reply(t, filter, "Bash", "{}", response).Get("stdout").Str)
	if original, err := os.ReadFile(m.Original); err != nil || string(original) != longLog {
		t.Fatalf("the original has %d bytes: %v", len(original), err)
	}
	if again := reply(t, filter, "Bash", fmt.Sprintf(`{"command":%q}`, "cat "+m.Original), response); again.Exists() {
		t.Errorf("reading the original gave %s", again.Raw)
	}
}
