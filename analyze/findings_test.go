package analyze_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/winnow/winnow/analyze"
)

// silent is what is wanted of a case in which a rule must not fire.
const silent = ""

type ruleCase struct {
	name string
	in   transcript
	want string // in the finding's message or fix
}

func ruleCases() map[string][]ruleCase {
	file, part := object{"path": "a.go"}, object{"path": "a.go", "offset": 5, "limit": 3}
	order := func(fields object) string {
		fields["audit"] = object{"trail": prose(0, 500)}
		return string(marshal(fields))
	}
	lookup := func(fields object) *history { return newHistory().call("lookup", object{}, order(fields)) }
	failing := func(texts ...string) *history {
		h := newHistory()
		for _, text := range texts {
			h.call("fetch", object{}, text)
		}
		return h
	}
	inTheMiddle := func(prompt string) *history {
		return newHistory().work(10, 1500).assistant("Anything else?").user(prompt).work(10, 1500)
	}
	returning := func(result string) *history {
		return newHistory().work(10, 1500).call("lookup", object{}, result).work(10, 1500)
	}
	const fact = "Ref INV-20871."
	warm := func() *clientLog { return newClientLog().step(0, 30_000, "ok") }
	hooked := func(event, output string) *clientLog {
		return warm().attach(object{"type": "hook_success", "hookEvent": event, "command": "load-rules", "content": output})
	}
	reminded := func() *history {
		h := newHistory()
		for i := range 30 {
			h.assistant("Next.").user("<environment_details>" + prose(i, 200) + "</environment_details>")
		}
		return h
	}
	thinking := func(model string) *clientLog {
		thought := object{"type": "thinking", "thinking": "", "signature": "c2ln"}
		l := newClientLog().use(model).line("m", thought, 0, 1000, 9000).line("m", object{"type": "text", "text": "Done."}, 0, 1000, 9000)
		return l.user("Go on.")
	}
	return map[string][]ruleCase{
		"oversized-result": {
			{"most of the context", newHistory().call("logs", object{"q": "api"}, prose(0, 5000)), "--max-result-tokens 1000"},
			{"large in any context", newHistory().work(50, 3000).work(1, 10_000), "10.0k tokens"},
			{"compacted away since", newClientLog().step(0, 900, prose(0, 20_000)).step(900, 25_000, "ok").compacted(), "Ask the agent to filter"},
			{"in Claude Code", newClientLog().calling("Bash").step(0, 900, prose(0, 20_000)), `"matcher": "Bash"`},
			{"one of many alike", newHistory().work(20, 3000), silent},
			{"most of a small context", newHistory().work(1, 1000), silent},
		},
		"stale-result": {
			{"old and large", newHistory().work(1, 2400).work(5, 10), "Resending this one has taken 12.0k"},
			{"recent", newHistory().work(1, 2400).work(4, 10), silent},
			{"too small to shorten", newHistory().work(100, 60), silent},
			{"already shortened", newHistory().call("logs", object{}, "[winnow/1 logs: excerpt of 90000 tokens]\n"+prose(0, 2400)).work(5, 10), silent},
		},
		"duplicate-result": {
			{"twice", newHistory().call("ls", object{}, prose(1, 300)).work(1, 10).call("ls", object{}, prose(1, 300)), "at steps 1 and 3"},
			{"nearly the same", newHistory().work(2, 300), silent},
			{"short", failing(slices.Repeat([]string{"The file was saved."}, 100)...), silent},
			{"the first is gone", newClientLog().step(0, 900, prose(1, 300)).compacted().step(0, 900, prose(1, 300)), silent},
		},
		"superseded-read": {
			{"read again", newHistory().call("read_file", file, prose(1, 300)).call("read_file", file, prose(2, 300)), "step 2 has the file's newer text"},
			{"rewritten", newHistory().call("read_file", file, prose(1, 300)).call("write_file", object{"path": "a.go", "content": prose(2, 300)}, "ok"), "a.go"},
			{"rewritten shorter", newHistory().call("read_file", file, prose(1, 300)).call("write_file", object{"path": "a.go", "content": "package a"}, "ok"), "a.go"},
			{"only a part again", newHistory().call("read_file", file, prose(1, 300)).call("read_file", part, prose(2, 300)), silent},
			{"another file", newHistory().call("read_file", file, prose(1, 300)).call("read_file", object{"path": "b.go"}, prose(2, 300)), silent},
		},
		"repeated-error": {
			{"numbers aside", failing("Error: timeout after 31s", "Error: timeout after 30s", "Error: timeout after 32s"), "fetch failed 3 times from step 1 to 3"},
			{"twice, at length", failing("Error: "+prose(0, 400), "Error: "+prose(0, 400)), "2 times"},
			{"one retry", failing("Error: timeout", "Error: timeout"), silent},
			{"different errors", failing("Error: timeout", "Error: forbidden", "Error: not found"), silent},
			{"different tools", failing("Error: timeout", "Error: timeout").call("other", object{}, "Error: timeout"), silent},
		},
		"unused-fields": {
			{"quoted", lookup(object{"ref": "A-4471", "colour": "teal"}).assistant("It is A-4471."), "--fields lookup=ref"},
			{"passed on", lookup(object{"pay": object{"card": "cc_771", "bank": "Elm"}}).call("refund", object{"to": "cc_771"}, "ok"), "--fields lookup=pay.card"},
			{"in arrays", lookup(object{"items": []object{{"sku": "KIT-1", "bin": "Z9Q"}, {"sku": "LID-22"}}}).assistant("LID-22 is late."), "lookup=items.sku"},
			{"put another way", lookup(object{"at": "2026-06-14T09:30:00Z", "cents": 12990, "id": "x"}).assistant("$129.90, at 9:30."), "lookup=at,cents,id"},
			{"ids as keys", lookup(object{"seats": object{"12A": object{"who": "Okafor"}}}).assistant("Okafor."), "lookup=seats"},
			{"in Chinese", lookup(object{"city": "杭州市", "zone": "华东"}).assistant("包裹已到杭州市了。"), "lookup=city"},
			{"nothing quoted", lookup(object{"order_id": "A-4471", "colour": "teal"}).assistant("Done."), "lookup=order_id"},
			{"the heavy field is used", lookup(object{"ref": "A-4471"}).assistant("For A-4471, all is well."), silent},
			{"no reply yet", lookup(object{"id": "A-4471"}), silent},
			{"a file of JSON", newHistory().call("read_file", file, order(object{"id": "A-4471"})).assistant("It is A-4471."), silent},
		},
		"verbose-subagent": {
			{"a long report", newHistory().call("Task", object{"description": "Survey", "prompt": "Go"}, prose(0, 3000)), "Task (Survey) reported back in 3.0k"},
			{"a short report", newHistory().call("Task", object{}, prose(0, 800)), silent},
			{"another tool", newHistory().work(1, 3000), silent},
		},
		"buried-fact": {
			{"a value", inTheMiddle(fact).assistant("That settles INV-20871."), "--pin value=INV-20871"},
			{"an amount", inTheMiddle("I paid $1,249.50.").call("refund", object{"sum": "$1,249.50"}, "ok"), "take 1,249.50 from the middle"},
			{"in a result", returning("Refund $247.83 for ORD-88213.").assistant("ORD-88213 gets $247.83 back."), "ORD-88213, 247.83"},
			{"never needed", inTheMiddle(fact), silent},
			{"a result's value that was never needed", returning("Refund $247.83 for ORD-88213."), silent},
			{"said again first", inTheMiddle(fact).user(fact).assistant("That settles INV-20871."), silent},
			{"the model's own", newHistory().work(10, 1500).call("open", object{"as": "INV-20871"}, fact).work(10, 1500).assistant(fact), silent},
			{"a result full of values", returning("A-1001 A-1002 A-1003 A-1004 A-1005 A-1006 A-1007 A-1008 A-1009").assistant("A-1001."), silent},
			{"a result's standards and times", returning("ISO-8601 2026-01-02 pid 48213").assistant("ISO-8601 2026-01-02 pid 48213"), silent},
			{"at the start", newHistory().user(fact).work(20, 1500).assistant(fact), silent},
			{"a short context", newHistory().work(10, 100).assistant("And?").user(fact).work(10, 100).assistant(fact), silent},
		},
		"heavy-injection": {
			{"a hook", hooked("SessionStart", prose(0, 6000)), "“hook SessionStart (load-rules)” once"},
			{"a plugin's skills", warm().attach(object{"type": "skill_listing", "content": "- docs:pdf: " + prose(0, 6000) + "\n- init: Short."}), "those of docs ("},
			{"a reminder that repeats", reminded(), "“environment” 30 times"},
			{"a short hook", hooked("SessionStart", prose(0, 200)), silent},
			{"output that is never sent", hooked("Stop", prose(0, 6000)), silent},
		},
		"heavy-inputs": {
			{"whole files", newHistory().call("write_file", object{"path": "a.go", "content": prose(0, 30_000)}, "ok").work(5, 10), "--deep -o "},
			{"too recent to fold", newHistory().call("Bash", object{"command": prose(0, 9000)}, "ok"), "1 call of Bash. Have the agent keep a long script"},
			{"small beside results", newHistory().call("write_file", object{"content": prose(0, 6000)}, "ok").work(20, 3000), silent},
		},
		"heavy-thinking": {
			{"kept by the model", thinking("claude-opus-4-8"), "a lower effort in /model"},
			{"gone at the next prompt", thinking("claude-sonnet-4-5"), silent},
		},
		"unused-tools": {
			{"two of three", newHistory().define("probe", "mail", "fax").work(1, 10), "2 of its 3 tools: mail, fax"},
			{"all called", newHistory().define("probe", "mail").work(1, 10).call("mail", object{}, "ok"), silent},
			{"no reply yet", newHistory().define("mail", "fax"), silent},
		},
		"cache-break": {
			{"a change", warm().step(0, 30_200, "ok"), "cost $0.17 more. Step 2 paid again for 30.0k tokens because something early"},
			{"a pause", warm().wait(20*time.Minute).step(0, 30_200, "ok"), "a pause of 20 minutes"},
			{"another model", warm().use("claude-sonnet-5").step(0, 30_200, "ok"), "a change of model"},
			{"a hit", warm().step(30_000, 9000, "ok"), silent},
			{"a compaction", warm().compacted().step(0, 20_000, "ok"), silent},
			{"no recorded usage", newHistory().work(5, 3000), silent},
		},
		"window-pressure": {
			{"nearly full", newHistory().work(20, 8000), "80% of the 200k window"},
			{"full before a compaction", newClientLog().step(0, 900_000, "ok").compacted().step(0, 20_000, "ok"), "down to"},
			{"half full", newHistory().work(20, 5000), silent},
			{"an unknown window", (&history{Model: "house-model"}).user("Go.").work(20, 8000), silent},
		},
		"invalid-history": {
			{"a result without its call", newHistory().say("user", []object{{"type": "tool_result", "tool_use_id": "x", "content": "ok"}}), "orphan-result"},
			{
				"an interrupted call", newHistory().say("assistant", []object{{"type": "tool_use", "id": "x", "name": "ls", "input": object{}}}).user("Stop."),
				"Give the call a result",
			},
			{"a pending call", newHistory().say("assistant", []object{{"type": "tool_use", "id": "x", "name": "ls", "input": object{}}}), silent},
		},
	}
}

func TestRules(t *testing.T) {
	all := ruleCases()
	for _, rule := range analyze.Rules() {
		cases := all[rule.Name]
		if quiet := slices.IndexFunc(cases, func(c ruleCase) bool { return c.want == silent }); quiet <= 0 {
			t.Errorf("%s needs a case that fires, and then one that must not", rule.Name)
		}
		for _, c := range cases {
			t.Run(rule.Name+"/"+c.name, func(t *testing.T) {
				count := "chars4"
				if _, recorded := c.in.(*clientLog); recorded {
					count = "estimate"
				}
				f, fired := findingOf(profileOf(t, c.in, count), rule.Name)
				if fired != (c.want != silent) || !strings.Contains(f.Message+" "+f.Fix+" "+f.Advice+" "+f.Settings, c.want) {
					t.Fatalf("got %q, fixed by %q; want %q", f.Message, f.Fix, cmp.Or(c.want, "no finding"))
				}
				if strings.Contains(c.want, "lookup=") && !strings.Contains(f.Fix, c.want+" -o ") {
					t.Errorf("%q keeps more than %q", f.Fix, c.want)
				}
				if fired && (f.Tokens <= 0 || f.Line == 0 || f.Fix == "" || f.Count < len(f.Places)) {
					t.Errorf("the finding lacks its tokens, place or fix: %+v", f)
				}
			})
		}
	}
}

func TestALongSessionHasFewFindingsInOrder(t *testing.T) {
	h := newHistory()
	for i := range 250 {
		h.call("ls", object{}, prose(i%50, 400)).call("fetch", object{}, fmt.Sprintf("Error: gone after %dms", i))
	}
	h.say("user", []object{{"type": "tool_result", "tool_use_id": "x", "content": "ok"}})
	var rules []string
	p := profileOf(t, h, "chars4")
	for _, f := range p.Findings {
		rules = append(rules, f.Rule)
	}
	equal(t, "the order", strings.Join(rules, " "), "invalid-history stale-result duplicate-result repeated-error")
	equal(t, "the copies' tokens", p.Findings[2].Tokens, 200*400)
	equal(t, "the count of copies", p.Findings[2].Count, 200)
	equal(t, "the places listed with detail", len(p.Findings[2].Places), 200)
}

func TestAPreventiveFixSaysWhatItWouldHaveSaved(t *testing.T) {
	for rule, c := range map[string]struct {
		in   *history
		want int
	}{
		// Cut to 1,000 tokens, the first result saves 4,000 in three requests and the second 500 in two.
		"oversized-result": {newHistory().work(1, 5000).work(1, 1500).call("other", object{}, prose(0, 1500)).assistant("Done."), 3*4000 + 2*500},
		"verbose-subagent": {newHistory().call("Task", object{}, prose(0, 3000)).work(2, 10), 2 * 1500},
		"duplicate-result": {newHistory().call("ls", object{}, prose(1, 300)).call("ls", object{}, prose(1, 300)).work(2, 10), 2 * 300},
	} {
		f, _ := findingOf(profileOf(t, c.in, "chars4"), rule)
		equal(t, rule, f.PreventedTokens, c.want)
		equal(t, rule+" has a price", f.PreventedDollars > 0, true)
	}
}
