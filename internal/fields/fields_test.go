package fields_test

import (
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/winnow/winnow/internal/dev/seeded"
	"github.com/winnow/winnow/internal/fields"
)

func TestApply(t *testing.T) {
	const unmatched = ""
	for _, c := range []struct{ name, keep, drop, text, want string }{
		{"spelling and order", "b,a", "", `{"a":1.50,"x":1,"b":"\u00e9"}`, `{"a":1.50,"b":"\u00e9"}`},
		{"layout", "b", "", "{\n  \"a\": 1,\n  \"b\": 2,\n  \"c\": 3\n}", "{\n  \"b\": 2\n}"},
		{"records", "id,items.sku", "", `[{"id":1,"items":[{"sku":"s","n":2},{"n":1}],"x":0},{"x":0}]`, `[{"id":1,"items":[{"sku":"s"},{}]},{}]`},
		{"hash", "#.items.#.sku", "", `[{"items":[{"sku":"s","n":2}],"x":0}]`, `[{"items":[{"sku":"s"}]}]`},
		{
			"envelope", "id,status", "", `{"status":"ok","n":1,"orders":[{"id":1,"status":"sent","x":{"status":0}}]}`,
			`{"status":"ok","orders":[{"id":1,"status":"sent"}]}`,
		},
		{"nested namesake", "id", "", `{"id":1,"customer":{"id":2}}`, `{"id":1}`},
		{"index", "a.1.b", "", `{"a":[{"b":0},{"b":1,"c":1},{"b":2}]}`, `{"a":[{},{"b":1}]}`},
		{"wildcard and escape", `ship*,a\.b`, "", `{"shipped":1,"a.b":2,"a":{"b":3}}`, `{"shipped":1,"a.b":2}`},
		{"lines", "a", "", "{\"a\":1,\"b\":2}\n{\"error\":\"gone\"}\n", "{\"a\":1}\n{\"error\":\"gone\"}\n"},
		{"fenced", "a", "", "[INFO] got:\n```json\n{\"a\":1,\"b\":2}\n```", "[INFO] got:\n```json\n{\"a\":1}\n```"},
		{"in a string", "a", "", `{"code":200,"body":"{\"a\":1,\"b\":2}"}`, `{"body":"{\"a\":1}"}`},
		{"marked object", "a", "w*", `{"winnow/1":"t: excerpt of 9 tokens","a":1,"b":2}`, `{"winnow/1":"t: excerpt of 9 tokens","a":1}`},
		{"marked array", "0.a", "", `["winnow/1 t: excerpt of 9 tokens",{"a":1,"b":2},{"a":2}]`, `["winnow/1 t: excerpt of 9 tokens",{"a":1}]`},
		{"drop at any depth", "", "log,a.b", `{"log":1,"r":[{"log":2,"a":{"b":1,"c":2},"b":3}]}`, `{"r":[{"a":{"c":2},"b":3}]}`},
		{"keep and drop", "a", "a.b", `{"a":{"b":1,"c":2},"d":3}`, `{"a":{"c":2}}`},
		{"no match", "z", "y", `{"a":1}`, unmatched},
		{"truncated", "a", "", `{"a":1,"b":`, unmatched},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, matched := fields.Apply(c.text, fields.Rule{Keep: fields.Split(c.keep), Drop: fields.Split(c.drop)})
			want := c.want
			if want == unmatched {
				want = c.text
			}
			if got != want || matched != (c.want != unmatched) {
				t.Errorf("got %s, matched %v; want %s", got, matched, want)
			}
		})
	}
}

func TestParseRefuses(t *testing.T) {
	for _, text := range []string{"a,b", "=a", "t=", "t=a..b", "t=#", "t=a.#(n>1)#", "t=a|@reverse", "t={a}"} {
		if _, err := fields.Parse(text); err == nil {
			t.Errorf("%s was accepted", text)
		}
	}
}

func drawJSON(t *rapid.T, depth int) string {
	kind := rapid.IntRange(0, min(depth*4, 4)).Draw(t, "kind")
	if kind == 0 {
		return rapid.SampledFrom([]string{"1.0", `"x"`, "null", `"{\"a\":1,\"c\":[{\"b\":2}]}"`}).Draw(t, "scalar")
	}
	var entries []string
	for range rapid.IntRange(0, 3).Draw(t, "entries") {
		entry := drawJSON(t, depth-1)
		if kind > 1 {
			entry = rapid.SampledFrom([]string{`"a":`, `"b": `, `"c":`}).Draw(t, "key") + entry
		}
		entries = append(entries, entry)
	}
	if kind > 1 {
		return "{" + strings.Join(entries, ", ") + "}"
	}
	return "[" + strings.Join(entries, ",") + "]"
}

func TestOutputIsValidAndFinal(t *testing.T) {
	paths := rapid.SliceOfN(rapid.StringMatching(`[abc01*](\.[abc01#*]){0,2}`), 0, 3)
	seeded.Check(t, func(t *rapid.T) {
		rule := fields.Rule{Keep: paths.Draw(t, "keep"), Drop: paths.Draw(t, "drop")}
		once, _ := fields.Apply("["+drawJSON(t, 4)+"]", rule)
		if twice, _ := fields.Apply(once, rule); twice != once || !json.Valid([]byte(once)) {
			t.Fatalf("once %s\ntwice %s", once, twice)
		}
	})
}

func BenchmarkApply(b *testing.B) {
	for name, text := range map[string]string{
		"records":  "[" + strings.Repeat(`{"id":1,"note":"some words","items":[{"sku":"s","n":2}]},`, 20_000) + "{}]",
		"brackets": strings.Repeat("[", 1<<20),
		"braces":   strings.Repeat("{", 1<<20),
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				fields.Apply(text, fields.Rule{Keep: []string{"id", "items.sku", "absent"}})
			}
		})
	}
}
