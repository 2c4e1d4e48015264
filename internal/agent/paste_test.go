package agent_test

import (
	"strings"
	"testing"

	"github.com/winnow/winnow/internal/agent"
)

func TestSplitPastes(t *testing.T) {
	log := strings.Repeat("10:00:01 INFO worker=3 served /cart in 41ms\n", 20)
	code := "```go\n" + strings.Repeat("return the value that was given\n", 20) + "```\n"
	for name, c := range map[string]struct{ before, paste, after string }{
		"a log between sentences": {"Why is this slow?\n\n", log, "\nDo not restart it."},
		"no blank lines":          {"Look:\n", log, "Never touch the vendor folder."},
		"a fence":                 {"Review this.\n", code, "Thanks."},
		"one line of JSON":        {"", `{"rows":[` + strings.Repeat(`{"id":1,"ok":true},`, 40) + "]}", ""},
		"Chinese":                 {"为什么这么慢？\n", log, "不要重启服务。"},
		"JSON inside a sentence":  {"Why is this refused? ", "[" + strings.Repeat(`{"id":1,"ok":true},`, 40) + "]", " Refund nothing."},
		"a list of code":          {strings.Repeat("- `api.py`: `get()` -> `fetch()`\n", 30), "", ""},
		"a short snippet":         {"Run `make` and then:\n\n    ./server --port=80\n\nThat fails.", "", ""},
		"a long list of rules":    {strings.Repeat("- Keep every handler free of side effects.\n", 30), "", ""},
	} {
		text, whole, pasted := c.before+c.paste+c.after, "", ""
		for _, passage := range agent.SplitPastes(text) {
			if whole += passage.Text; passage.Pasted {
				pasted += passage.Text
			}
		}
		if whole != text || pasted != c.paste {
			t.Errorf("%s: the paste is %q, of %q", name, pasted, whole)
		}
	}
}
