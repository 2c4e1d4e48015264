package analyze_test

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/winnow/winnow/analyze"
	"github.com/winnow/winnow/compact"
	"github.com/winnow/winnow/internal/dev/seeded"
	"github.com/winnow/winnow/internal/tokens"
)

// billedLog is a session that goes on for days, whose recorded sizes stray from winnow's count.
type billedLog struct {
	clientLog
	size int // of its next request
}

func (l *billedLog) work(t *rapid.T, turns int) {
	for range turns {
		l.user("Go on.").use(rapid.SampledFrom([]string{"claude-opus-4-8", "claude-opus-4-8", "claude-sonnet-5"}).Draw(t, "model"))
		l.wait(rapid.SampledFrom([]time.Duration{time.Minute, 15 * time.Hour}).Draw(t, "pause"))
		for range rapid.IntRange(1, 6).Draw(t, "steps") {
			result := fmt.Sprint(l.records) + strings.Repeat(" well", rapid.IntRange(1, 3000).Draw(t, "words"))
			read := l.size * rapid.SampledFrom([]int{0, 90, 98}).Draw(t, "percent cached") / 100
			l.calling(rapid.SampledFrom([]string{"probe", "query"}).Draw(t, "tool")).wait(time.Second)
			l.step(read, l.size-read, result)
			l.size += 30 + tokens.ClaudeNew.Count(result)*rapid.IntRange(90, 130).Draw(t, "percent of the count")/100
		}
	}
}

func (l *billedLog) fork() *billedLog {
	fork := *l
	fork.Buffer = *bytes.NewBuffer(bytes.Clone(l.Bytes()))
	fork.wait(time.Millisecond) // so that its own requests are no copies
	return &fork
}

func (l *billedLog) compact(t *rapid.T, options compact.Options) {
	result, err := compact.Compact(bytes.NewReader(l.Bytes()), options)
	var smaller bytes.Buffer
	if err == nil {
		err = result.Write(&smaller)
	}
	if err != nil {
		t.Fatal(err)
	}
	l.Buffer, l.size = smaller, result.Outcomes[0].After
}

func newBilledLog(t *rapid.T) *billedLog {
	l := &billedLog{*newClientLog(), 15_000}
	l.work(t, rapid.IntRange(1, 5).Draw(t, "turns"))
	return l
}

func drawOptions(t *rapid.T) compact.Options {
	return compact.Options{Keep: compact.DefaultKeep, Deep: rapid.Bool().Draw(t, "deep")}
}

func billOf(t *rapid.T, options analyze.BillingOptions, profiles ...*analyze.Profile) analyze.Statement {
	billing, err := analyze.NewBilling(options)
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range profiles {
		billing.Add(p)
	}
	return billing.Statement()
}

// figure is input tokens and dollars.
type figure struct {
	tokens  int
	dollars float64
}

func addUp[T any](parts []T, of func(T) figure) (sum figure) {
	for _, part := range parts {
		sum = figure{sum.tokens + of(part).tokens, sum.dollars + of(part).dollars}
	}
	return sum
}

// agree allows for the rounding of so many parts' tokens.
func agree(t *rapid.T, what string, got, want figure, rounded int) {
	if max(got.tokens-want.tokens, want.tokens-got.tokens) > rounded || math.Abs(got.dollars-want.dollars) > 1e-5 {
		t.Fatalf("%s: %+v, want %+v", what, got, want)
	}
}

func costOfKind(kind string, sources []analyze.SourceCost) figure {
	return addUp(sources, func(s analyze.SourceCost) figure {
		if s.Kind != kind && kind != "" {
			return figure{}
		}
		return figure{s.InputTokens, s.Dollars}
	})
}

func checkSession(t *rapid.T, l *billedLog, p *analyze.Profile) compact.Comparison {
	input := figure{p.TotalInputTokens, p.Cost.InputDollars}
	agree(t, "sources", addUp(p.BySource, func(s analyze.Source) figure { return figure{s.ResentTokens, s.Dollars} }), input, 0)
	agree(t, "the context", addUp(p.BySource, func(s analyze.Source) figure { return figure{tokens: s.Tokens} }), figure{tokens: p.Tokens}, 0)
	agree(t, "requests", addUp(p.Requests, func(r analyze.Request) figure { return figure{r.InputTokens, r.Dollars} }), input, 0)
	results := costOfKind("tool_result", billOf(t, analyze.BillingOptions{}, p).Total.Sources)
	agree(t, "tools", addUp(p.ByTool, func(u analyze.Tool) figure { return figure{u.ResentTokens, u.Dollars} }), results, 0)
	agree(t, "results", addUp(p.Results, func(r analyze.Result) figure { return figure{r.ResentTokens, r.Dollars} }), results, len(p.Results))
	compared, err := compact.Compare(bytes.NewReader(l.Bytes()), compact.Options{Keep: compact.DefaultKeep})
	if err != nil {
		t.Fatal(err)
	}
	left := compared.Comparisons[0].Replays[0]
	agree(t, "a replay that leaves it alone", figure{left.TotalInput, *left.Bill}, input, 0)
	return compared.Comparisons[0]
}

func TestThePartsEqualTheTotalInEveryView(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		parent := newBilledLog(t)
		before := profileOf(t, parent, "")
		fork := parent.fork()
		var profiles []*analyze.Profile
		var comparisons []compact.Comparison
		for i, l := range []*billedLog{parent, fork} {
			if rapid.Bool().Draw(t, "compacts") {
				l.compact(t, drawOptions(t))
			}
			l.work(t, rapid.IntRange(0, 2).Draw(t, "more turns"))
			p := profileOf(t, l, "")
			p.Source, profiles = fmt.Sprint(i), append(profiles, p)
			comparisons = append(comparisons, checkSession(t, l, p))
		}
		once := figure{
			profiles[0].TotalInputTokens + profiles[1].TotalInputTokens - before.TotalInputTokens,
			profiles[0].Cost.Dollars + profiles[1].Cost.Dollars - before.Cost.Dollars,
		}
		total, left := billOf(t, analyze.BillingOptions{}, profiles...).Total, compact.SumComparisons(comparisons).Replays[0]
		agree(t, "the replays of both", figure{left.TotalInput, *left.Bill}, figure{total.InputTokens, total.InputDollars}, 0)
		results := costOfKind("tool_result", total.Sources)
		for _, by := range analyze.Groupings() {
			statement := billOf(t, analyze.BillingOptions{By: by, Location: time.UTC}, profiles...)
			agree(t, "groups by "+by, addUp(statement.Groups, func(g analyze.Group) figure { return figure{g.InputTokens, g.Dollars} }), once, 0)
			agree(t, "sources by "+by, costOfKind("", statement.Total.Sources), once, 0)
			agree(t, "results by "+by, costOfKind("tool_result", statement.Total.Sources), results, 4*len(statement.Groups))
			for _, g := range statement.Groups {
				whole := figure{g.InputTokens, g.Dollars}
				agree(t, "sources of "+g.Key, costOfKind("", g.Sources), whole, 0)
				agree(t, "sessions of "+g.Key, addUp(g.Sessions, func(s analyze.SessionCost) figure { return figure{s.InputTokens, s.Dollars} }), whole, 0)
			}
		}
	})
}

func TestAnEditDoesNotChangeThePast(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		l := newBilledLog(t)
		for range 2 {
			past := analyze.BillingOptions{Until: l.now.Add(time.Millisecond)}
			before := billOf(t, past, profileOf(t, l, "")).Total
			l.compact(t, drawOptions(t))
			l.work(t, rapid.IntRange(0, 4).Draw(t, "more turns"))
			after := billOf(t, past, profileOf(t, l, "")).Total
			for _, kind := range []string{"", "tool_result", "tool_use", "summary"} {
				got, want := costOfKind(kind, after.Sources).dollars, costOfKind(kind, before.Sources).dollars
				if math.Abs(got-want) > 0.01*before.Dollars {
					t.Fatalf("%q cost $%v of $%v, and now $%v", kind, want, before.Dollars, got)
				}
			}
		}
	})
}

func TestResultsThatTheClientClearedAreGone(t *testing.T) {
	l := newClientLog().step(0, 10_000, prose(0, 30_000)).step(10_000, 23_000, "Fine.")
	l.add(object{"type": "system", "subtype": "microcompact_boundary", "microcompactMetadata": object{"compactedToolIds": []string{"t1"}}})
	p := profileOf(t, l.step(10_000, 100, "Fine.").step(10_100, 50, "Fine."), "")
	equal(t, "the cleared result's liveness", p.Results[0].Live, false)
	equal(t, "its resends", p.Results[0].Resent, 1)
	if p.Tokens > 10_300 || p.PeakTokens > 33_100 || !p.Recorded {
		t.Errorf("the context is %d, and its peak %d", p.Tokens, p.PeakTokens)
	}
}

func TestAFoldShedsWhatTheLogLacks(t *testing.T) {
	const fixed, budget = 10_000, 20_000
	l := newClientLog()
	for i := range 20 {
		l.step(0, fixed+i*5000, prose(i, 1500))
	}
	result, err := compact.Compact(bytes.NewReader(l.Bytes()), compact.Options{Keep: compact.DefaultKeep, Deep: true, Budget: compact.Budget{Tokens: budget}})
	folded := &clientLog{}
	if err != nil || result.Write(folded) != nil {
		t.Fatal(err)
	}
	p := profileOf(t, folded, "")
	equal(t, "the size that compact gives", result.Outcomes[0].After, p.Tokens)
	if p.Tokens > budget || p.ByKind.Unlogged > fixed {
		t.Errorf("the folded context is %d, with %d that are not in the log", p.Tokens, p.ByKind.Unlogged)
	}
}

func TestErrorsWithEqualTextAreOneError(t *testing.T) {
	tries := func(message func(n int) string) int {
		h := newHistory()
		for n := 3; n <= 6; n++ {
			h.call("query", object{"page": n}, message(n))
		}
		f, _ := findingOf(profileOf(t, h, ""), "repeated-error")
		return f.Count
	}
	equal(t, "equal errors", tries(func(int) string { return "Error: gave up after attempt 3" }), 4)
	equal(t, "errors that differ in noise", tries(func(n int) string { return fmt.Sprintf("Error: attempt 3 took %d00ms", n) }), 4)
	equal(t, "errors that name their call's own argument", tries(func(n int) string { return fmt.Sprintf("Error: no process with pid %d", n) }), 0)
}

func TestAFoldedRolloutKeepsWhatItsToolsCost(t *testing.T) {
	text, err := os.ReadFile("../testdata/transcripts/codex.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	result, err := compact.Compact(bytes.NewReader(text), compact.Options{Keep: compact.DefaultKeep, Deep: true, Budget: compact.Budget{Tokens: 9000}})
	folded := &clientLog{}
	if err != nil || result.Write(folded) != nil || result.Outcomes[0].StepsFolded == 0 {
		t.Fatal("nothing was folded: ", err)
	}
	before := profileOf(t, &clientLog{Buffer: *bytes.NewBuffer(text)}, "")
	equal(t, "the cost of the largest tool's results", profileOf(t, folded, "").ByTool[0].Dollars, before.ByTool[0].Dollars)
}
