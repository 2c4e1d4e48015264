package digest_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/winnow/winnow/internal/digest"
	"github.com/winnow/winnow/internal/placeholder"
	"github.com/winnow/winnow/internal/tokens"
)

const tokenizer = tokens.ClaudeNew

func repeated(n int, format string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format+"\n", i+1)
	}
	return text.String()
}

func resultOf(text string) digest.Result {
	return digest.Result{Text: func() string { return text }, Mark: placeholder.Mark{Tool: "tool", Tokens: tokenizer.Count(text)}, Limit: tokenizer.Count(text)}
}

func TestEachKindKeepsWhatMatters(t *testing.T) {
	body := repeated(30, "\ttotal += step(%d)")
	for _, c := range []struct {
		name, text string
		firstLine  int
		report     bool
		want, not  []string
	}{
		{
			name: "source", firstLine: 1,
			text: "package shop\n\nfunc PriceCart() {\n" + body + "}\n\ntype Invoice struct {\n" + body + "}\n",
			want: []string{"func PriceCart() {", "… L36\ntype Invoice struct {"}, not: []string{"step(29)"},
		},
		{
			name: "log",
			text: repeated(200, "10:00:00 INFO served request %d in 3ms") + "10:00:01 ERROR disk is full\n" + repeated(100, "10:00:02 INFO served request %d in 4ms") + "exit status 2",
			want: []string{"request 1 in 3ms\n… 199 more like this\n10:00:01 ERROR disk is full", "exit status 2"},
		},
		{
			name: "tests",
			text: repeated(90, "--- PASS: TestCase%dWorks (0.00s)") + "    tax_test.go:9: got 3, want 4\n--- FAIL: TestTax (0.01s)\n" + repeated(90, "--- PASS: TestOther%dWorks (0.00s)") + "FAIL",
			want: []string{"got 3, want 4\n--- FAIL: TestTax", "… 89 more like this"},
		},
		{
			name: "traceback",
			text: repeated(150, "loading shard %d of the index") + "Traceback (most recent call last):\n  File \"job.py\", line 7, in run\n    load()\nKeyError: 'region'",
			want: []string{`File "job.py", line 7`, "KeyError: 'region'"},
		},
		{
			name: "diff",
			text: "diff --git a/cart.go b/cart.go\nindex 1a2b3c4..5d6e7f8\n@@ -1,40 +1,41 @@\n" + repeated(150, " \ttotal += step(%d)") + "+func clearCart() {}\n",
			want: []string{"diff --git a/cart.go", "@@ -1,40 +1,41 @@", "+func clearCart() {}"}, not: []string{"index"},
		},
		{
			name: "report", report: true,
			text: repeated(60, "I went on to look through part %d of the material that seemed to be related.") + "Sales fell by a tenth.\nSource: https://example.com/q3 (2026-10-02)\n",
			want: []string{"Sales fell by a tenth.\nSource: https://example.com/q3 (2026-10-02)"},
		},
		{
			name: "json",
			text: `{"orders":[` + strings.ReplaceAll(repeated(60, `{"id":"o%d","status":"shipped","padding":"some words here"},`), "\n", "") + `{"id":"o61","padding":"x","status":"lost"}]}`,
			want: []string{`{"id":"o61","status":"lost"}`, " cut\","}, not: []string{"{}"},
		},
		{
			name: "log in sentences", text: repeated(200, "we have now checked module %d and all is well with it") + "error: cart.go is missing",
			want: []string{"199 more like this\nerror: cart.go"},
		},
		{
			name: "prose with no values", text: repeated(60, "第%d段：这份文件说明了退货的流程和需要的材料。"),
			want: []string{"第1段"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			result := resultOf(c.text)
			result.FirstLine, result.Report = c.firstLine, c.report
			got := digest.NewNotes(tokenizer).Choose([]digest.Result{result}, digest.Room{Tokens: result.Limit * 15 / 100, Soft: true})[0].Text()
			for _, want := range c.want {
				if !strings.Contains(got, want) {
					t.Errorf("lacks %q:\n%s", want, got)
				}
			}
			for _, not := range c.not {
				if strings.Contains(got, not) {
					t.Errorf("has %q:\n%s", not, got)
				}
			}
		})
	}
}

func TestRoomGoesToValuesNotVisibleElsewhere(t *testing.T) {
	notes := digest.NewNotes(tokenizer)
	notes.Show("use knownName")
	filler := repeated(40, "line %d")
	got := notes.Choose([]digest.Result{resultOf(filler + "use knownName\nuse freshName\n" + filler), resultOf(filler + "use freshName\n" + filler)}, digest.Room{Tokens: 80})
	if both := got[0].Kept + got[1].Kept; strings.Count(both, "freshName") != 1 || strings.Contains(both, "knownName") {
		t.Errorf("want freshName once and knownName never:\n%s", both)
	}
}

// TestCapHoldsOnAnyText checks that a digest fits, is verbatim and in order, and that JSON stays JSON.
func TestCapHoldsOnAnyText(t *testing.T) {
	pieces := []string{"func a() {", "}", "\n", "\n", "\r\n", " ", "\t", "error: x", "🌾", "é", `\`, `"`, "a.go:1:", "12→", "@@ -1", "diff -", "+", "Source: ", ". ", "aB_c1", strings.Repeat("語", 99), "[x]", "dir/:"}
	for seed := range uint64(1500) {
		random := rand.New(rand.NewPCG(seed, 0))
		var text strings.Builder
		for range random.IntN(150) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		asJSON, _ := json.Marshal(map[string][]string{"output": {text.String(), "b"}})
		limit := 30 + random.IntN(300)
		for _, input := range []string{text.String(), string(asJSON)} {
			got := digest.Cap(input, placeholder.Mark{Tool: "t", Failed: seed%2 == 0}, limit, tokenizer)
			m, kept, ok := placeholder.Parse(got)
			if !ok || tokenizer.Count(got) > limit {
				t.Fatalf("seed %d: no placeholder, or over %d tokens: %q", seed, limit, got)
			}
			if input == string(asJSON) {
				if m.Excerpt && !json.Valid([]byte(got)) {
					t.Fatalf("seed %d: not JSON: %s", seed, got)
				}
				continue
			}
			for piece := range strings.FieldsFuncSeq(kept, func(r rune) bool { return r == '\n' || r == '…' }) {
				_, rest, found := strings.Cut(input, strings.TrimSpace(piece))
				if found {
					input = rest
				} else if !strings.HasSuffix(piece, "like this") && !strings.HasSuffix(piece, " lines") {
					t.Fatalf("seed %d: %q is not next in the original", seed, piece)
				}
			}
		}
	}
}
