package replay_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/replay"
	"github.com/winnow/winnow/internal/strategy"
)

const (
	fixedPrompt = 10_000
	resultWords = 2000
)

// log describes a Claude Code log in which each step is a turn of its own, and its call takes an id from the result some steps back.
type log struct {
	model, usage string // usage is more members of each step's
	steps        int
	growth       int // of each request, beyond its blocks
	reach        int // how far back a call looks
	thinks       bool
	missAt       int // the step that misses the cache
	compactAt    int // the step after which the client compacts
}

func (l log) session(t testing.TB) *replay.Session {
	var text strings.Builder
	records, parent := 0, "null"
	add := func(members string, values ...any) {
		records++
		fmt.Fprintf(&text, `{"uuid":"u%d","parentUuid":%s,%s}`+"\n", records, parent, fmt.Sprintf(members, values...))
		parent = fmt.Sprintf(`"u%d"`, records)
	}
	size, cached, thinking := fixedPrompt, 0, ""
	if l.thinks {
		thinking = `{"type":"thinking","thinking":"Let me see.","signature":"c2lnbmVk"},`
	}
	for n := 1; n <= l.steps; n++ {
		if n == l.missAt {
			cached = 0
		}
		add(`"type":"user","message":{"role":"user","content":"Go on."}`)
		add(`"type":"assistant","message":{"id":"m%d","role":"assistant","model":%q,`+
			`"content":[%s{"type":"tool_use","id":"t%[1]d","name":"probe","input":{"id":"ORD-%06[4]d"}}],`+
			`"usage":{"input_tokens":0,"cache_read_input_tokens":%d,"cache_creation_input_tokens":%d,"output_tokens":1%s}}`,
			n, l.model, thinking, 7000+n-l.reach, cached, size-cached, l.usage)
		add(`"type":"user","message":{"role":"user","content":[{"type":"tool_result","tool_use_id":"t%d","content":"Found ORD-%06d.%s"}]}`,
			n, 7000+n, strings.Repeat(" well", resultWords))
		if cached, size = size, size+resultWords+80+l.growth; n == l.compactAt {
			parent, cached, size = "null", 0, fixedPrompt+20
			add(`"type":"system","subtype":"compact_boundary"`)
			add(`"type":"user","isCompactSummary":true,"message":{"role":"user","content":"A summary."}`)
		}
	}
	file, err := format.Open(strings.NewReader(text.String()), format.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return replay.NewSession(file.Transcripts[0])
}

var (
	leave = replay.Policy{}
	bare  = replay.Policy{Compact: &strategy.Options{Keep: 3, Bare: true}}
	deep  = replay.Policy{Compact: &strategy.Options{Keep: 3, Deep: true}}
	fresh = replay.Policy{FreshEvery: 5}
)

func (l log) run(t testing.TB, p replay.Policy) replay.Result {
	result, err := l.session(t).Run(p)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestLeavingCostsWhatWasRecorded(t *testing.T) {
	// Two requests of 10,000 and 12,080 tokens, at $6.25 a million written and $0.50 read.
	got := log{model: "claude-opus-4-8", steps: 2}.run(t, leave)
	if want := (12_080*6.25 + 10_000*0.5) / 1e6; got.TotalInput != 22_080 || math.Abs(got.Bill-want) > 1e-9 {
		t.Errorf("got %+v, want $%v", got, want)
	}
}

func TestEveryPolicyPaysTheTierOfItsRequests(t *testing.T) {
	standard := log{model: "claude-opus-4-8", steps: 12}
	fast := standard
	fast.usage = `,"speed":"fast"`
	for _, p := range []replay.Policy{leave, bare, deep, fresh} {
		if got, want := fast.run(t, p).Bill, 2*standard.run(t, p).Bill; math.Abs(got-want) > 1e-9 {
			t.Errorf("%+v: $%v, want $%v", p, got, want)
		}
	}
}

func TestNoPolicyReadsACacheThatTheSessionMissed(t *testing.T) {
	hit := log{model: "claude-opus-4-8", steps: 12}
	missed := hit
	missed.missAt = 10
	if extra := missed.run(t, bare).Bill - hit.run(t, bare).Bill; extra < fixedPrompt*(6.25-0.5)/1e6 {
		t.Errorf("the miss costs $%v", extra)
	}
}

func TestAValueIsVisibleOnlyWhileItsResultIsWhole(t *testing.T) {
	for reach, want := range map[int]int{3: 9, 4: 0} {
		l := log{model: "claude-opus-4-8", steps: 12, reach: reach}
		used, left, cut := l.session(t).ValuesUsed(), l.run(t, leave), l.run(t, bare)
		if used != 12-reach || left.ValuesVisible != used || cut.ValuesVisible != want {
			t.Errorf("from %d steps back: of %d used, %d are visible, and %d with placeholders", reach, used, left.ValuesVisible, cut.ValuesVisible)
		}
	}
}

func TestOnlyAFoldShedsWhatTheLogLacks(t *testing.T) {
	l := log{model: "claude-opus-4-8", steps: 20, growth: 3000}
	const growth = 19 * 3000
	if cut, folded, renewed := l.run(t, bare), l.run(t, deep), l.run(t, fresh); cut.Final < growth || max(folded.Final, renewed.Final) > fixedPrompt+growth/2 {
		t.Errorf("placeholders leave %d, ledgers %d and a handoff %d", cut.Final, folded.Final, renewed.Final)
	}
}

func TestTheSessionsOwnCompactionStillHappens(t *testing.T) {
	for _, thinks := range []bool{false, true} {
		l := log{model: "claude-sonnet-4-5", steps: 14, compactAt: 12, thinks: thinks}
		for _, p := range []replay.Policy{bare, deep} {
			if got, want := l.run(t, p).Final, l.run(t, leave).Final; got != want {
				t.Errorf("%+v with thinking %v ends at %d, and the session at %d", p, thinks, got, want)
			}
		}
	}
}

func TestRequestsOverTheWindowAreCounted(t *testing.T) {
	l := log{model: "claude-haiku-4-5", steps: 12, growth: 20_000} // the tenth request has 208,720 tokens
	if got := l.run(t, leave).OverWindow; got != 3 {
		t.Errorf("%d requests are over the window", got)
	}
}

// The time for each step should not grow with the steps, though every turn's thinking lapses.
func BenchmarkRun(b *testing.B) {
	for _, steps := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(steps), func(b *testing.B) {
			session := log{model: "claude-sonnet-4-5", steps: steps, thinks: true}.session(b)
			for b.Loop() {
				if _, err := session.Run(leave); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
