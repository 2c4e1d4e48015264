package plugin

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/winnow/winnow/internal/jsonspan"
)

func output(step int) string {
	var text strings.Builder
	for line := range 60 {
		fmt.Fprintf(&text, "worker %d served page %d in %d ms\n", step, line*step, line*7%90)
	}
	return text.String()
}

func ask(t *testing.T, event string) (r reply) {
	t.Helper()
	text, err := Compact(jsonspan.Of(event))
	if err == nil {
		err = json.Unmarshal([]byte(text), &r)
	}
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// row is one record of Claude Code's conversation. Plugins are shown only those with a view.
type row struct{ uuid, members, view string }

// claudeCode does with a log and a plugin's reply what Claude Code 2.1.358 was seen to do.
type claudeCode struct {
	path, log string
	live      []row
	records   int
	steps     int
}

func (c *claudeCode) add(r row, more string) {
	parent := "null"
	if len(c.live) > 0 {
		parent = jsonspan.Quote(c.live[len(c.live)-1].uuid)
	}
	c.records++
	r.uuid = fmt.Sprint("u", c.records)
	c.log += fmt.Sprintf(`{"parentUuid":%s,"uuid":%q,"sessionId":"s",%s%s}`+"\n", parent, r.uuid, more, r.members)
	c.live = append(c.live, r)
}

func userRow(text string) row {
	text = jsonspan.Quote(text)
	return row{members: `"type":"user","message":{"role":"user","content":` + text + "}", view: `{"role":"user","text":` + text + "}"}
}

func (c *claudeCode) queue(text string) {
	c.add(row{members: `"type":"attachment","attachment":{"type":"queued_command","prompt":` + jsonspan.Quote(text) + "}"}, "")
}

func (c *claudeCode) work(steps int) {
	for range steps {
		c.steps++
		id := fmt.Sprint("call", c.steps)
		c.add(row{
			members: fmt.Sprintf(`"type":"assistant","message":{"id":"m%s","role":"assistant",`+
				`"content":[{"type":"tool_use","id":%[1]q,"name":"Bash","input":{"command":"run %[1]s"}}]}`, id),
			view: fmt.Sprintf(`{"role":"assistant","toolUses":[{"tool_use_id":%q}]}`, id),
		}, "")
		c.add(row{
			members: fmt.Sprintf(`"type":"user","message":{"role":"user","content":[{"type":"tool_result","tool_use_id":%q,"content":%q}]}`, id, output(c.steps)),
			view:    fmt.Sprintf(`{"role":"user","toolResults":[{"tool_use_id":%q,"text":%q}]}`, id, output(c.steps)),
		}, "")
	}
}

// compact asks winnow, with the given members in the event and the given text as the log.
func (c *claudeCode) compact(t *testing.T, members, log string) reply {
	t.Helper()
	if c.path == "" {
		c.path = filepath.Join(t.TempDir(), "s.jsonl")
	}
	if err := os.WriteFile(c.path, []byte(log), 0o600); err != nil {
		t.Fatal(err)
	}
	var views []string
	var groups [][]row // each message that is shown, and what rides on it
	for _, r := range c.live {
		if r.view != "" {
			views, groups = append(views, r.view), append(groups, nil)
		}
		if len(groups) > 0 {
			groups[len(groups)-1] = append(groups[len(groups)-1], r)
		}
	}
	r := ask(t, fmt.Sprintf(`{"hook_event_name":%q,"transcript_path":%q,%s,"messages":[%s]}`, ClaudeCodeEvent, c.path, members, strings.Join(views, ",")))
	if r.ClaudeCode == nil {
		return r
	}
	c.live = nil
	c.add(row{members: `"type":"system","subtype":"compact_boundary","compactMetadata":{}`}, "")
	for _, part := range r.ClaudeCode.Messages {
		if part.New != nil {
			c.add(userRow(part.New.Text), `"rowSource":"hook",`)
			continue
		}
		for _, kept := range groups[part.Keep] {
			c.add(kept, fmt.Sprintf(`"copyOf":%q,`, kept.uuid))
		}
	}
	return r
}

func (c *claudeCode) sent() (text string) {
	for _, r := range c.live {
		text += r.members + "\n"
	}
	return text
}

// checkWords requires each of the user's messages once, in order.
func checkWords(t *testing.T, sent string, said []string) {
	t.Helper()
	rest := sent
	for _, words := range said {
		_, after, found := strings.Cut(rest, words)
		if rest = after; !found || strings.Count(sent, words) != 1 {
			t.Fatalf("%q is sent %d times, or out of order", words, strings.Count(sent, words))
		}
	}
}

const auto = `"trigger":"auto"`

func TestTenFoldsInClaudeCodeStayBoundedAndKeepTheUsersWords(t *testing.T) {
	const threshold = 130_000 // bytes
	var c claudeCode
	var said []string
	for round := range 10 {
		said = append(said, fmt.Sprintf("Request %d: leave the till alone.", round), fmt.Sprintf("Aside %d: mind the step.", round))
		c.add(userRow(said[len(said)-2]), "")
		c.work(5)
		c.queue(said[len(said)-1])
		for len(c.sent()) < threshold {
			c.work(4)
		}
		r := c.compact(t, auto, c.log)
		if r.ClaudeCode == nil || len(c.sent()) > threshold*6/10 {
			t.Fatalf("round %d left %d bytes: %s", round, len(c.sent()), r.Note)
		}
		checkWords(t, c.sent(), said)
		checkWords(t, c.sent(), []string{"the tool mcp__winnow__recall"})
		if calls, results := strings.Count(c.sent(), `"tool_use"`), strings.Count(c.sent(), `"tool_result"`); calls != results || calls == 0 {
			t.Fatalf("round %d left %d calls and %d results", round, calls, results)
		}
	}
}

func TestWhatTheLogLacksStaysWhole(t *testing.T) {
	var c claudeCode
	c.add(userRow("Begin."), "")
	c.work(40)
	behind := c.log
	c.add(userRow("And then this."), "")
	c.work(4)
	if r := c.compact(t, auto, behind); r.ClaudeCode == nil {
		t.Fatal(r.Note)
	}
	checkWords(t, c.sent(), []string{"Begin.", "And then this.", `"id":"call41"`, `"id":"call44"`})
}

func TestWhatIsLeftToClaudeCode(t *testing.T) {
	for name, test := range map[string]struct {
		members, request, note, skip string
		otherLog                     bool
	}{
		"instructions": {members: `"trigger":"manual","instructions":"keep the plan"`, note: "instructions were given"},
		"subagent":     {members: auto + `,"agentId":"a1"`},
		"precompute":   {members: `"trigger":"precompute"`, skip: "when it is needed"},
		"small":        {members: `"trigger":"manual"`, skip: "nothing more to fold"},
		"no room":      {members: auto, request: strings.Repeat("Do it with care. ", 900), note: "folding would leave"},
		"another log":  {members: auto, otherLog: true, note: "does not match"},
	} {
		t.Run(name, func(t *testing.T) {
			var c claudeCode
			c.add(userRow("Begin. "+test.request), "")
			c.work(4)
			log := c.log
			if test.otherLog {
				log = strings.ReplaceAll(log, "call2", "other")
			}
			r := c.compact(t, test.members, log)
			if r.ClaudeCode != nil || !strings.Contains(r.Note, test.note) || !strings.Contains(r.Skip, test.skip) || (r.Skip == "") != (test.skip == "") {
				t.Errorf("got %+v", r)
			}
		})
	}
}

func TestTenFoldsInPiStayBoundedAndKeepTheUsersWords(t *testing.T) {
	const threshold = 50_000 // tokens
	entries, said := []string{`{"type":"session","id":"s","cwd":"/shop"}`}, []string{}
	add := func(members string, args ...any) {
		entries = append(entries, fmt.Sprintf(`{"id":"e%d","parentId":"e%d",`, len(entries), len(entries)-1)+fmt.Sprintf(members, args...)+"}")
	}
	for round := range 10 {
		said = append(said, fmt.Sprintf("Request %d: leave the till alone.", round))
		add(`"type":"message","message":{"role":"user","content":%q}`, said[round])
		for range 40 {
			n := len(entries)
			add(`"type":"message","message":{"role":"assistant","usage":{"input":9},`+
				`"content":[{"type":"toolCall","id":"c%d","name":"bash","arguments":{"command":"run %[1]d"}}]}`, n)
			add(`"type":"message","message":{"role":"toolResult","toolCallId":"c%d","toolName":"bash","content":[{"type":"text","text":%q}]}`, n, output(n))
		}
		r := ask(t, fmt.Sprintf(`{"hook_event_name":%q,"reason":"threshold","tokens":%d,"leaf":"e%d","entries":[%s]}`,
			PiEvent, threshold, len(entries)-1, strings.Join(entries, ",")))
		if r.Pi == nil {
			t.Fatalf("round %d: %s", round, r.Note)
		}
		var firstKept int
		if _, err := fmt.Sscanf(r.Pi.FirstKeptEntryID, "e%d", &firstKept); err != nil || strings.Contains(entries[firstKept], "toolResult") {
			t.Fatalf("round %d keeps from %q", round, r.Pi.FirstKeptEntryID)
		}
		sent := r.Pi.Summary + strings.Join(entries[firstKept:], "\n")
		if checkWords(t, sent, said); len(sent) > 2*threshold {
			t.Fatalf("round %d left %d bytes", round, len(sent))
		}
		compaction, _ := json.Marshal(r.Pi)
		add(`"type":"compaction",%s`, compaction[1:len(compaction)-1])
	}
}

func TestASecondCompactLeavesAFoldAloneInALogThatStartsInMidSession(t *testing.T) {
	var c claudeCode
	c.add(userRow("Begin."), "")
	c.work(40)
	log := func() string {
		return strings.NewReplacer(`"id":"mcall1",`, `"id":"mcall1","usage":{"input_tokens":150000},`,
			`"id":"mcall40",`, `"id":"mcall40","usage":{"input_tokens":60000},`).Replace(c.log)
	}
	first := c.compact(t, `"trigger":"manual"`, log())
	if first.ClaudeCode == nil {
		t.Fatal(first.Note)
	}
	second := c.compact(t, `"trigger":"manual"`, log())
	var thousands float64
	if _, err := fmt.Sscanf(second.Skip, "winnow has nothing more to fold in these %gk", &thousands); err != nil || thousands > 60 {
		t.Errorf("got %+v", second)
	}
}

func TestAFoldMakesUpForALargeFixedPrompt(t *testing.T) {
	var c claudeCode
	c.add(userRow("Begin."), "")
	c.work(200)
	log := strings.Replace(c.log, `"id":"mcall1",`, `"id":"mcall1","usage":{"input_tokens":70000},`, 1)
	r := c.compact(t, `"trigger":"manual","window":1000000`, log)
	if r.ClaudeCode == nil || r.ClaudeCode.TokensAfter < 70000 || 100*r.ClaudeCode.TokensAfter > 36*r.ClaudeCode.TokensBefore {
		t.Error(r.Note, r.Skip)
	}
}
