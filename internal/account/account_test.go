package account_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/winnow/winnow/compact"
	"github.com/winnow/winnow/internal/account"
	"github.com/winnow/winnow/internal/dev/seeded"
	"github.com/winnow/winnow/internal/facts"
	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/handoff"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/ledger"
	"github.com/winnow/winnow/internal/memory/learn"
	"github.com/winnow/winnow/internal/transcript"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func open(t rapid.TB, history string) *transcript.Transcript {
	file, err := format.Open(strings.NewReader(history), format.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return file.Transcripts[0]
}

func handoffOf(t rapid.TB, history string, limit int) string {
	fold := handoff.NewFold(open(t, history), 0)
	h, err := fold.Extract(facts.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return fold.Fit(h, limit).String()
}

// ledgerOf tells all that the agent did in one ledger.
func ledgerOf(t rapid.TB, history string, limit int) string {
	session := open(t, history)
	run := slices.DeleteFunc(slices.Clone(session.Live), func(i int) bool { return session.Blocks[i].Kind == transcript.User })
	ledgers := []ledger.Ledger{{}}
	ledgers[0].First, ledgers[0].Last = 1, len(session.Steps)
	ledger.Fill(ledgers, [][]int{run}, account.NewReader(session), account.Room{Limit: limit, Count: session.Tokenizer().Count})
	return ledgers[0].String()
}

func TestGoldenFiles(t *testing.T) {
	shared := filepath.Join("..", "..", "testdata", "transcripts")
	for path, limit := range map[string]int{
		filepath.Join("testdata", "work.json"): 0, filepath.Join("testdata", "background.json"): 0, filepath.Join("testdata", "polls.json"): 0,
		filepath.Join(shared, "claude-code.jsonl"): 1200, filepath.Join(shared, "support.json"): 2000,
	} {
		history, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		got := handoffOf(t, string(history), limit) + "\n\n" + ledgerOf(t, string(history), max(limit/2, 1000)) + "\n"
		golden := filepath.Join("testdata", strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))+".golden")
		if *update {
			if err := os.WriteFile(golden, []byte(got), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if want, err := os.ReadFile(golden); err != nil || string(want) != got {
			t.Errorf("%s differs from %s (%v); run with -update and read the difference:\n%s", path, golden, err, got)
		}
	}
}

// session builds an Anthropic history.
type session []string

func (s *session) say(role, text string) {
	*s = append(*s, fmt.Sprintf(`{"role":%q,"content":%s}`, role, jsonspan.Quote(text)))
}

func (s *session) run(command, output string, failed bool) {
	id := fmt.Sprint("t", len(*s))
	*s = append(*s,
		fmt.Sprintf(`{"role":"assistant","content":[{"type":"tool_use","id":%q,"name":"Bash","input":{"command":%q}}]}`, id, command),
		fmt.Sprintf(`{"role":"user","content":[{"type":"tool_result","tool_use_id":%q,"content":%s,"is_error":%t}]}`, id, jsonspan.Quote(output), failed))
}

func (s session) String() string { return "[" + strings.Join(s, ",") + "]" }

func TestUsersWordsSurviveWheneverTheyFit(t *testing.T) {
	word := rapid.SampledFrom([]string{"keep", "the", "harbour", "chart", "nooit", "wijzigen", "不要重启", "please", "tomorrow.", "why?", "\nAlso"})
	seeded.Check(t, func(t *rapid.T) {
		var s session
		var said []string
		for turn := range rapid.IntRange(1, 12).Draw(t, "turns") {
			said = append(said, fmt.Sprint("Request ", turn, " ", strings.Join(rapid.SliceOfN(word, 1, 60).Draw(t, "words"), " ")))
			s.say("user", said[turn])
			s.run(fmt.Sprint("./step", turn), strings.Repeat("a line of output\n", 30), false)
			s.say("assistant", strings.Repeat("I did much. ", rapid.IntRange(1, 200).Draw(t, "reply")))
		}
		const frame, perMessage = 330, 15 // tokens of headings and fences
		count := open(t, s.String()).Tokenizer().Count
		limit := frame + count(strings.Join(said, "\n")) + perMessage*len(said) + rapid.IntRange(0, 2000).Draw(t, "spare")
		text := handoffOf(t, s.String(), limit)
		if count(text) > limit || slices.ContainsFunc(said, func(words string) bool { return !strings.Contains(text, words) }) {
			t.Fatalf("in %d of %d tokens:\n%s", count(text), limit, text)
		}
	})
}

func TestTellingsAgreeOnEveryOutcome(t *testing.T) {
	type ending struct {
		pipe, output string
		failed       bool
		want         account.Outcome
	}
	endings := rapid.SampledFrom([]ending{
		{"", "done", false, account.OK},
		{"", "Exit code 3\nthe disk is full", true, account.Failed},
		{" | tail -n 5", "uploading", false, account.Unknown},
		{" || true", "", false, account.Unknown},
		{" 2>&1 | head", "error: the bucket does not exist", false, account.Failed},
		{"", "The user doesn't want to proceed with this tool use.", true, account.Refused},
		{"", "Command running in background with ID: b", false, account.Running},
	})
	seeded.Check(t, func(t *rapid.T) {
		var s session
		s.say("user", "The deploy fails. Find out why.")
		want := map[string]account.Outcome{}
		for n, e := range rapid.SliceOfN(endings, 1, 8).Draw(t, "endings") {
			command := fmt.Sprintf("./deploy%d.sh", n)
			s.run(command+e.pipe, fmt.Sprint(e.output, " ", n), e.failed)
			want[command] = e.want
		}
		s.say("assistant", "I looked, and the cause is the bucket.")
		history := s.String()
		reminder, err := handoff.Reminder(open(t, history), 10_000, func(text string) int { return len(text) })
		if err != nil {
			t.Fatal(err)
		}
		folded := session{s[0]}
		folded.say("user", ledgerOf(t, history, 2000))
		for name, text := range map[string]string{
			"ledger": ledgerOf(t, history, 2000), "handoff": handoffOf(t, history, 0), "hook": reminder,
			"handoff of the ledger": handoffOf(t, folded.String(), 0), "second handoff": secondHandoff(t, history),
		} {
			told := map[string]account.Outcome{}
			for _, e := range account.Parse(text) {
				if command, _, _ := strings.Cut(e.Subject, " "); e.Kind == account.Ran {
					told[command] = e.Outcome
				}
			}
			if fmt.Sprint(told) != fmt.Sprint(want) {
				t.Fatalf("the %s tells %v, want %v:\n%s", name, told, want, text)
			}
		}
		checkMemory(t, history, want)
	})
}

func secondHandoff(t *rapid.T, history string) string {
	var out strings.Builder
	result, err := compact.Fresh(t.Context(), strings.NewReader(history), compact.FreshOptions{})
	if err == nil {
		err = result.Write(&out)
	}
	if err != nil || !json.Valid([]byte(out.String())) {
		t.Fatal(err)
	}
	return handoffOf(t, out.String(), 0)
}

// checkMemory holds that memory tells as tried in vain only what failed, and as done only what worked.
func checkMemory(t *rapid.T, history string, want map[string]account.Outcome) {
	file, err := learn.Read(strings.NewReader(history), format.Options{}, learn.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, record := range file.Sessions[0].Extract() {
		for line := range strings.Lines(record.Text) {
			label, _, _ := strings.Cut(line, ":")
			claimed := map[string]account.Outcome{"Tried": account.Failed, "Did": account.OK, "Then worked": account.OK}[label]
			for command, outcome := range want {
				if claimed != "" && strings.Contains(line, command) && outcome != claimed {
					t.Fatalf("%s is %s, but memory says %q", command, outcome, line)
				}
			}
		}
	}
}

func TestEveryItemOfAListGetsShorterBeforeAnyGoes(t *testing.T) {
	var s session
	s.say("user", "Review the gauges.")
	findings := "There are eight faults."
	for n := range 8 {
		findings += fmt.Sprintf("\n%d. Gauge G%d drifts. %s", n+1, n, strings.Repeat("It has done so since the spring tides began. ", 12))
	}
	s.say("assistant", findings)
	text := handoffOf(t, s.String(), 700)
	if strings.Count(text, " drifts. ") != 8 || strings.Count(text, "began. …") < 8 {
		t.Error(text)
	}
}
