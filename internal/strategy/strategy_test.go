package strategy_test

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/winnow/winnow/internal/fields"
	"github.com/winnow/winnow/internal/strategy"
)

const plainModel, bindingModel = "claude-sonnet-4-5", "claude-opus-5-5"

type options = strategy.Options

func TestWhichBlocksEachStrategyEdits(t *testing.T) {
	log, noDigests := serverLog(7, 60), []string{strategy.Digest}
	coloured := strings.ReplaceAll(log, "served", "\x1b[32mserved\x1b[0m")
	failure := call{tool: "fetch", arguments: object{}, result: "Error: upstream timed out. " + strings.Repeat("Try again later. ", 12), failed: true}
	order := call{tool: "order", arguments: object{}, result: `{"id":1,"log":"` + strings.Repeat("a long note ", 90) + `"}`}
	write := call{tool: "Write", arguments: object{"file_path": "/a.go", "content": log}, result: "ok"}
	shot := call{tool: "shot", arguments: object{}, result: "the page", image: true}
	thinking := logs(3)
	for n := range thinking {
		thinking[n].thinks = true
	}
	for _, c := range []struct {
		name, model string
		calls       []call
		options     options
		want        string
	}{
		{name: "the last steps stay", calls: logs(4), options: options{Keep: 2}, want: "1:digest 2:digest"},
		{name: "the last uses stay", calls: logs(4), options: options{KeepUses: new(3)}, want: "1:digest"},
		{name: "a small result stays", calls: []call{shell("serve", serverLog(1, 5))}},
		{name: "bare", calls: logs(2), options: options{Keep: 1, Bare: true}, want: "1:placeholder"},

		{name: "clean", calls: []call{shell("a", coloured), shell("b", serverLog(2, 60))}, options: options{Skip: noDigests}, want: "1:clean"},
		{name: "a file is not cleaned", calls: []call{read("/a.golden", coloured)}, options: options{Skip: noDigests}},
		{name: "a repeat", calls: []call{shell("a", log), shell("b", log)}, options: options{Skip: noDigests}, want: "1:repeat"},
		{name: "a near repeat", calls: []call{shell("a", log), shell("a", log+"done\n")}, options: options{Skip: noDigests}, want: "1:repeat"},
		{name: "a repeat but for colours", calls: []call{shell("a", coloured), shell("b", log)}, options: options{Skip: noDigests}, want: "1:repeat"},
		{name: "the last of an error stays", calls: []call{failure, failure, failure}, want: "1:error 2:error"},
		{name: "a read before a write", calls: []call{read("/a.go", log), write}, options: options{Skip: noDigests}, want: "1:superseded"},
		{name: "a read of another file", calls: []call{read("/b.go", log), write}, options: options{Skip: noDigests}},
		{name: "media", calls: []call{shot}, want: "1:media"},
		{name: "media is skipped", calls: []call{shot}, options: options{Skip: []string{strategy.Media, strategy.Digest}}},

		{name: "an excluded tool", calls: []call{shell("a", log), order}, options: options{ExcludeTools: []string{"B*"}}, want: "2:digest"},
		{name: "a protected call", calls: logs(2), options: options{Protect: []*regexp.Regexp{regexp.MustCompile("serve 1")}}, want: "1:digest"},
		{name: "a result that is pointed to", calls: append(logs(2), shell("c", "See toolu_1.")), want: "2:digest"},
		{name: "a file that is unchanged", calls: []call{read("/a.go", log), read("/a.go", "File unchanged since last read.")}},

		{name: "fields at any age", calls: []call{order}, options: options{Keep: 3, Fields: []fields.Rule{{Tool: "order", Keep: []string{"id"}}}}, want: "1:fields"},
		{name: "kept fields get no digest", calls: []call{order}, options: options{Fields: []fields.Rule{{Tool: "order", Keep: []string{"log"}}}}, want: "1:fields"},
		{name: "a cap at any age", calls: []call{shell("a", log), order}, options: options{Keep: 3, MaxResultTokens: 400}, want: "1:cap"},
		{name: "cleaning meets a cap", calls: []call{shell("a", coloured)}, options: options{Keep: 3, MaxResultTokens: 800}, want: "1:clean"},
		{name: "old inputs", calls: []call{write, write}, options: options{Keep: 1, ClearInputs: true}, want: "1:input"},
		{name: "another tool's inputs", calls: []call{write}, options: options{ClearInputsOf: []string{"Edit"}}},

		{name: "thinking stays", calls: thinking, options: options{Keep: 2}, want: "1:digest"},
		{name: "an open loop keeps its thinking", calls: thinking, options: options{Keep: 1, DropThinking: true, Skip: noDigests}},
		{name: "bound thinking goes after an edit", model: bindingModel, calls: thinking, options: options{Keep: 2}, want: "1:digest 2:thinking 3:thinking"},
	} {
		h := history(t, cmp.Or(c.model, plainModel), c.calls...)
		if got := edits(h, plan(t, h, c.options)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestABudgetTakesTheCheapestLossFirst(t *testing.T) {
	repeated := shell("again", serverLog(9, 60))
	h := history(t, plainModel, shell("a", serverLog(1, 60)), repeated, repeated, shell("b", strings.Repeat("waiting for the lock\n", 50)))
	size := strategy.SizesOf(h).Context
	for cut, want := range map[int]string{0: "", 100: "4:clean", 600: "2:repeat 4:clean", 1200: "1:digest 2:repeat 4:clean"} {
		draft := plan(t, h, options{Budget: strategy.Budget{Tokens: size - cut}})
		if got := edits(h, draft); got != want || draft.Saved() < cut {
			t.Errorf("to cut %d: saved %d by %q, want %q", cut, draft.Saved(), got, want)
		}
	}
}

func TestABudgetIsMetAndUsed(t *testing.T) {
	h := history(t, plainModel, logs(8)...)
	for _, share := range []float64{0.3, 0.5, 0.8} {
		draft := plan(t, h, options{Keep: 1, ResultsBudget: strategy.Budget{Share: share}})
		before, after := draft.Sizes()
		if limit := share * float64(before.Results); float64(after.Results) > limit || float64(after.Results) < 0.8*limit || draft.Shortfall(after) != "" {
			t.Errorf("a budget of %.0f left %d: %s", limit, after.Results, draft.Shortfall(after))
		}
	}
}

func TestAShortfallNamesWhatIsInTheWay(t *testing.T) {
	draft := plan(t, history(t, plainModel, logs(5)...), options{Keep: 3, Budget: strategy.Budget{Tokens: 200}})
	_, after := draft.Sizes()
	if got := draft.Shortfall(after); !strings.Contains(got, "over the budget of 200; in the way: 2.2k of results of the last 3 steps") {
		t.Error(got)
	}
}

func TestAMissedPredictionWidensTheMargin(t *testing.T) {
	draft := plan(t, history(t, plainModel, logs(5)...), options{Budget: strategy.Budget{Tokens: 2000}})
	if _, retry := draft.WiderMargin(strategy.Sizes{Context: 2000}); retry {
		t.Error("a budget that was met is planned again")
	}
	if margin, retry := draft.WiderMargin(strategy.Sizes{Context: 2007}); !retry || margin < 7 {
		t.Errorf("7 tokens over gave a margin of %d, %v", margin, retry)
	}
}

func TestEditsArePutOff(t *testing.T) {
	short, long := history(t, plainModel, logs(4)...), history(t, plainModel, logs(40)...)
	for reason, o := range map[string]options{
		"trigger of 10.0k":   {Keep: 3, TriggerTokens: 10_000},
		"trigger of 4 tool":  {Keep: 3, TriggerUses: 4},
		"save at least 9000": {Keep: 3, ClearAtLeast: 9000},
		"to pay back":        {Keep: 3, WhenWorthwhile: true},
	} {
		if draft := plan(t, short, o); draft.Changes() > 0 || !strings.Contains(draft.Deferred, reason) {
			t.Errorf("%s: a short history had %d edits: %q", reason, draft.Changes(), draft.Deferred)
		}
		if draft := plan(t, long, o); draft.Changes() == 0 || draft.Deferred != "" {
			t.Errorf("%s: a long history had %d edits: %q", reason, draft.Changes(), draft.Deferred)
		}
	}
}

func TestAnEstimateIsNearThePlan(t *testing.T) {
	h := history(t, plainModel, logs(20)...)
	estimated, planned := strategy.Estimate(h, options{Keep: 3}).Saved(), plan(t, h, options{Keep: 3}).Saved()
	if planned == 0 || 10*max(estimated-planned, planned-estimated) > planned {
		t.Errorf("estimated %d, planned %d", estimated, planned)
	}
}

func TestACacheChangesNoPlan(t *testing.T) {
	cache, calls := &strategy.Cache{}, slices.Insert(logs(6), 0, shell("status", "worker_3 is slow"))
	for steps := 3; steps <= len(calls); steps++ {
		h := history(t, plainModel, calls[:steps]...)
		with, without := plan(t, h, options{Keep: 1, Cache: cache}), plan(t, h, options{Keep: 1})
		for i := range h.Blocks {
			if with.Text(i) != without.Text(i) {
				t.Fatalf("after %d steps, block %d is %q with a cache and %q without", steps, i, with.Text(i), without.Text(i))
			}
		}
	}
}
