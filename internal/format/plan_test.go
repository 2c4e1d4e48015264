package format_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/placeholder"
	"github.com/winnow/winnow/internal/transcript"
)

const freshID = "01a2a9cf-0000-7000-8000-00000000000f"

// randomPlans makes a plan of the kind that a command would for each history. The
// low bits of choices pick rewrites only, a window, a fresh start, or dropped thinking.
func randomPlans(file *format.File, choices uint64, text string) []transcript.Plan {
	random := rand.New(rand.NewPCG(choices, 0))
	plans := make([]transcript.Plan, len(file.Transcripts))
	for i, t := range file.Transcripts {
		plan := &plans[i]
		planRewrites(t, plan, random, text)
		switch first := t.FirstOfLast(1 + random.IntN(3)); choices % 4 {
		case 1:
			planWindow(t, plan, first, text)
		case 2:
			planWindow(t, plan, first, text)
			plan.Fresh = freshID
			if random.IntN(2) == 0 && !slices.Contains([]string{"claude-code", "cline", "google-adk", "pi", "opencode"}, t.Format) {
				plan.System = new("Be brief. " + text)
			}
		case 3:
			for index, block := range t.LiveBlocks() {
				if block.Kind == transcript.Thinking {
					plan.Remove(index)
				}
			}
		}
	}
	return plans
}

func planRewrites(t *transcript.Transcript, plan *transcript.Plan, random *rand.Rand, text string) {
	arguments := `{"note":` + string(parsed(jsonspan.Quote(text)).AppendCompact(nil)) + "}"
	for i, block := range t.LiveBlocks() {
		placeholder := placeholder.Mark{Tool: "tool", Tokens: block.Tokens, Excerpt: true}
		switch with := (transcript.Rewrite{KeepMedia: random.IntN(2) == 0}); {
		case block.Fixed || random.IntN(4) == 0:
		case block.Kind == transcript.ToolResult:
			with.Text = []string{placeholder.Over(""), placeholder.Over("kept " + text + "."), placeholder.Within(arguments), placeholder.Within("[1]")}[random.IntN(4)]
			plan.Rewrite(i, t.Fit(i, with))
		case block.Kind == transcript.ToolUse:
			plan.Rewrite(i, transcript.Rewrite{Text: arguments})
		case block.Kind == transcript.User || block.Kind == transcript.System:
			plan.Rewrite(i, transcript.Rewrite{Text: "Reworded."})
		}
	}
}

// planWindow puts two messages in place of all between the first prompt and the step first.
func planWindow(t *transcript.Transcript, plan *transcript.Plan, first int, text string) {
	before := transcript.None
	for i, block := range t.LiveBlocks() {
		if block.Step < first && (block.Step > 0 || block.Kind == transcript.Summary) {
			plan.Remove(i)
		} else if block.Step >= first && before == transcript.None {
			before = block.Message
		}
	}
	if first > 1 && (t.Format != "claude-code" || plan.Fresh != "") {
		plan.Inserts = []transcript.Insert{
			{Before: before, Role: transcript.Assistant, Text: "Noted."},
			{Before: before, Role: transcript.User, Text: "Go on. " + text},
		}
	}
}

func parsed(text string) jsonspan.Value {
	v, _ := jsonspan.Parse([]byte(text), 0)
	return v
}

// checkEdited judges an output with another JSON parser than the one that wrote it.
func checkEdited(t *testing.T, before *format.File, after *format.Edited, plans []transcript.Plan) {
	t.Helper()
	if output := after.Source.Bytes(after.Source.All()); isJSON(before.Source.Bytes(before.Source.All())) && !isJSON(output) {
		t.Fatalf("the output is not JSON:\n%s", output)
	}
	for i, history := range before.Transcripts[:len(after.Transcripts)] { // none, after a fresh start that keeps nothing
		var want, got []string
		for index, block := range history.LiveBlocks() {
			if with, rewritten := plans[i].Rewrites[index]; block.Kind == transcript.ToolResult && rewritten {
				want = append(want, with.Text)
			} else if block.Kind == transcript.ToolResult && !plans[i].Removed[index] {
				want = append(want, history.Text(index))
			}
		}
		for index, block := range after.Transcripts[i].LiveBlocks() {
			if block.Kind == transcript.ToolResult {
				got = append(got, after.Transcripts[i].Text(index))
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("%s: the results are\n%.200q\nin place of\n%.200q", history.Format, got, want)
		}
	}
}

func isJSON(text []byte) bool {
	for decoder := json.NewDecoder(bytes.NewReader(text)); ; {
		if err := decoder.Decode(new(json.RawMessage)); err != nil {
			return errors.Is(err, io.EOF)
		}
	}
}

func checkPlans(t *testing.T, data []byte, rounds uint64) {
	t.Helper()
	file, err := read(data)
	if err != nil {
		t.Fatal(err)
	}
	for choices := uint64(0); choices < rounds && file.Writable() == nil; choices++ {
		plans := randomPlans(file, choices, "a \"quoted\" é\nline")
		edited, err := file.Apply(plans)
		if err != nil {
			t.Fatalf("%s, plan %d: %v", file.Transcripts[0].Format, choices, err)
		}
		checkEdited(t, file, edited, plans)
	}
}

func TestEveryFormatCarriesOutEveryKindOfPlan(t *testing.T) {
	for _, data := range seeds(t, 1<<20) {
		checkPlans(t, data, 16)
	}
}
