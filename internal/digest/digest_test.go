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
			text: repeated(200, "10:00:00 INFO served request %d in 3ms") + "10:00:01 ERROR disk is full\n" +
				repeated(100, "10:00:02 INFO served request %d in 4ms") + "exit status 2",
			want: []string{"request 1 in 3ms\n… 199 more like this\n10:00:01 ERROR disk is full", "exit status 2"},
		},
		{
			name: "tests",
			text: repeated(90, "--- PASS: TestCase%dWorks (0.00s)") + "    tax_test.go:9: got 3, want 4\n--- FAIL: TestTax (0.01s)\n" +
				repeated(90, "--- PASS: TestOther%dWorks (0.00s)") + "FAIL",
			want: []string{"got 3, want 4\n--- FAIL: TestTax", "… 89 more like this"},
		},
		{
			name: "traceback",
			text: repeated(150, "loading shard %d of the index") +
				"Traceback (most recent call last):\n  File \"job.py\", line 7, in run\n    load()\nKeyError: 'region'",
			want: []string{`File "job.py", line 7`, "KeyError: 'region'"},
		},
		{
			name: "diff",
			text: "diff --git a/cart.go b/cart.go\nindex 1a2b3c4..5d6e7f8\n@@ -1,40 +1,41 @@\n" +
				repeated(150, " \ttotal += step(%d)") + "+func clearCart() {}\n",
			want: []string{"diff --git a/cart.go", "@@ -1,40 +1,41 @@", "+func clearCart() {}"}, not: []string{"index"},
		},
		{
			name: "report", report: true,
			text: repeated(60, "I went on to look through part %d of the material that seemed to be related.") +
				"Sales fell by a tenth.\nSource: https://example.com/q3 (2026-10-02)\n",
			want: []string{"Sales fell by a tenth.\nSource: https://example.com/q3 (2026-10-02)"},
		},
		{
			name: "json",
			text: `{"orders":[` + strings.ReplaceAll(repeated(60, `{"id":"o%d","status":"shipped","padding":"some words here"},`), "\n", "") +
				`{"id":"o61","padding":"x","status":"lost"}]}`,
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
	results := []digest.Result{resultOf(filler + "use knownName\nuse freshName\n" + filler), resultOf(filler + "use freshName\n" + filler)}
	got := notes.Choose(results, digest.Room{Tokens: 80})
	if both := got[0].Kept + got[1].Kept; strings.Count(both, "freshName") != 1 || strings.Contains(both, "knownName") {
		t.Errorf("want freshName once and knownName never:\n%s", both)
	}
}

// program is a numbered source file in which each function's name and each call is a value of its own.
func program(name string) string {
	var text strings.Builder
	for i := range 40 {
		fmt.Fprintf(&text, "%d\tfunc %sPart%c%c(ctx context, first, second, third string) (int, error) {\n", 3*i+1, name, 'A'+i%26, 'a'+i/26)
		fmt.Fprintf(&text, "%d\t\treturn store.%sLoad%c%c(ctx, first, second, third, \"and a long message\")\n%d\t}\n", 3*i+2, name, 'A'+i%26, 'a'+i/26, 3*i+3)
	}
	return text.String()
}

func TestScarceRoomClipsCodeButNotErrors(t *testing.T) {
	const message = "cart.go:12:3: error: cannot use total (variable of type int), as a string in the call"
	failed := resultOf(repeated(60, "compiling part %d") + message)
	failed.Mark.Failed = true
	results := []digest.Result{failed, resultOf(program("cart")), resultOf(program("order"))}
	got := digest.NewNotes(tokenizer).Choose(results, digest.Room{Tokens: 900})
	if !strings.Contains(got[0].Kept, message) {
		t.Errorf("the error is not whole:\n%s", got[0].Kept)
	}
	if !strings.Contains(got[1].Kept, "(…\n") {
		t.Errorf("no line is clipped:\n%s", got[1].Kept)
	}
	for line := range strings.SplitSeq(got[1].Kept, "\n") {
		start, clipped := strings.CutSuffix(strings.TrimPrefix(line, "…"), "…")
		original, isWhole := "\n"+program("cart"), strings.Contains(program("cart"), start+"\n")
		if isWhole == clipped || !strings.Contains(original, "\n"+start) && !strings.Contains(original, "\t"+start) {
			t.Errorf("%q is neither a whole line nor a marked start of one", line)
		}
	}
}

func TestExcerptKeepsWhatALineBelongsTo(t *testing.T) {
	issues := "[" + repeated(30, `{"id":"BUG-10%[1]d","opened":"2026-03-02T10:00:00Z","title":"Cart %[1]d is empty"},`) + "1]"
	var sources []digest.Source
	for _, text := range []string{program("cart"), issues} {
		sources = append(sources, digest.Source{Text: func() string { return text }, Tokens: tokenizer.Count(text)})
	}
	got := digest.NewNotes(tokenizer).Excerpt(sources, 900)
	calls := 0
	for i, line := range got[0] {
		if name, found := strings.CutPrefix(line, "return store.cartLoad"); found {
			if calls++; i == 0 || !strings.Contains(got[0][i-1], "func cartPart"+name[:2]) || !strings.HasSuffix(got[0][i-1], "{") {
				t.Errorf("%q stands without its whole declaration", line)
			}
		}
	}
	if ids := strings.Count(got[1][0], "BUG-"); calls == 0 || ids == 0 || strings.Count(got[1][0], "is empty") < ids {
		t.Errorf("want some calls, and a title for each id: %q", got)
	}
}

func TestCloneLeavesItsOriginalAlone(t *testing.T) {
	filler := repeated(40, "line %d")
	notes := digest.NewNotes(tokenizer)
	notes.Show("freshName")
	notes.Hide("freshName")
	notes.Clone().Show("freshName otherName")
	got := notes.Choose([]digest.Result{resultOf(filler + "use freshName\nuse otherName\n" + filler), resultOf(filler)}, digest.Room{Tokens: 90})
	if !strings.Contains(got[0].Kept, "use freshName\nuse otherName") {
		t.Errorf("what only the clone was shown counts as visible:\n%s", got[0].Kept)
	}
}

// TestExcerptHoldsOnAnyText checks that excerpts fit their room, and are verbatim and in order.
func TestExcerptHoldsOnAnyText(t *testing.T) {
	for seed := range uint64(400) {
		random := rand.New(rand.NewPCG(seed, 0))
		var sources []digest.Source
		for _, text := range []string{randomText(random), program("cart")[:random.IntN(2000)], randomText(random)} {
			sources = append(sources, digest.Source{Text: func() string { return text }, Tokens: tokenizer.Count(text), Heading: random.IntN(9)})
		}
		room, used := random.IntN(900), 0
		for i, lines := range digest.NewNotes(tokenizer).Excerpt(sources, room) {
			used += min(len(lines), 1) * sources[i].Heading
			for _, line := range lines {
				used += tokenizer.Count(line) + 2
			}
			checkVerbatim(t, seed, sources[i].Text(), strings.Join(lines, "\n"))
		}
		if used > room || room > 300 && room < sources[1].Tokens/2 && used < room*8/10 {
			t.Fatalf("seed %d: %d tokens in a room of %d", seed, used, room)
		}
	}
}

// TestScarceRoomHoldsOnAnyText checks that clipped digests fit their room, and are verbatim and in order.
func TestScarceRoomHoldsOnAnyText(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		results := []digest.Result{resultOf(randomText(random) + program("cart")), resultOf(repeated(9, "line %d") + randomText(random))}
		room, used := 60+random.IntN(500), 0
		for i, got := range digest.NewNotes(tokenizer).Choose(results, digest.Room{Tokens: room}) {
			used += tokenizer.Count(got.Text())
			checkVerbatim(t, seed, results[i].Text(), got.Kept)
		}
		if used > room {
			t.Fatalf("seed %d: %d tokens in a room of %d", seed, used, room)
		}
	}
}

func randomText(random *rand.Rand) string {
	pieces := []string{
		"func a() {", "}", "\n", "\n", "\r\n", " ", "\t", "error: x", "🌾", "é", `\`, `"`, "a.go:1:", "12→", "@@ -1", "diff -", "+",
		"Source: ", ". ", "aB_c1", strings.Repeat("語", 99), "[x]", "dir/:", "(", ", ",
	}
	var text strings.Builder
	for range random.IntN(150) {
		text.WriteString(pieces[random.IntN(len(pieces))])
	}
	return text.String()
}

func checkVerbatim(t *testing.T, seed uint64, original, kept string) {
	t.Helper()
	for piece := range strings.FieldsFuncSeq(kept, func(r rune) bool { return r == '\n' || r == '…' }) {
		_, rest, found := strings.Cut(original, strings.TrimSpace(piece))
		if found {
			original = rest
		} else if !strings.HasSuffix(piece, "like this") && !strings.HasSuffix(piece, " lines") {
			t.Fatalf("seed %d: %q is not next in the original", seed, piece)
		}
	}
}

// TestCapHoldsOnAnyText checks that a digest fits, is verbatim and in order, and that JSON stays JSON.
func TestCapHoldsOnAnyText(t *testing.T) {
	for seed := range uint64(1500) {
		random := rand.New(rand.NewPCG(seed, 0))
		text := randomText(random)
		asJSON, _ := json.Marshal(map[string][]string{"output": {text, "b"}})
		limit := 30 + random.IntN(300)
		for _, input := range []string{text, string(asJSON)} {
			result := resultOf(input)
			result.Mark.Failed, result.Limit = seed%2 == 0, limit
			got := digest.NewNotes(tokenizer).Choose([]digest.Result{result}, digest.Room{Tokens: limit})[0].Text()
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
			checkVerbatim(t, seed, input, kept)
		}
	}
}
