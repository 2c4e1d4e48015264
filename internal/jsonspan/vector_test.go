package jsonspan

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
)

// The vector code and the portable code are both held to the standard library, with every kind of
// escape and fault at every place in a block. Run this with -tags purego for the portable code alone.
func TestStringsAgreeWithTheStandardLibrary(t *testing.T) { checkStrings(t) }

func checkStrings(t *testing.T) {
	sound := []string{
		"a", "n", "u", "plain text ", strings.Repeat("x", 31), "é", `\\`, `\\\\\\`, `\"`, `\n`, `\r`, `\t`, `\/`, `\b`, `\f`, `\u00e9`,
		`\ud83c\udf89`,
	}
	faults := []string{`\`, `"`, "\n", "\x00", "\x1f", `\x`, `\u12`, "\\\n", "\\é"}
	random, valid := rand.New(rand.NewPCG(1, 2)), map[bool]int{}
	for range 30_000 {
		text, kinds := `"`, 1+random.IntN(len(sound))
		for range random.IntN(60) {
			if random.IntN(70) == 0 {
				text += faults[random.IntN(len(faults))]
			}
			text += sound[random.IntN(kinds)]
		}
		// What follows a string decides whether its end is in a whole block, and must not leak into it.
		src := []byte(`[` + text + `","` + strings.Repeat(`\n`, random.IntN(40)) + `"]`)
		var want []string
		wantErr := json.Unmarshal(src, &want)
		v, err := Parse(src, 0)
		if valid[err == nil]++; (err == nil) != (wantErr == nil) {
			t.Fatalf("%q: got %v, want %v", src, err, wantErr)
		}
		if err != nil {
			continue
		}
		if got := v.First(); got.Str() != want[0] || string(got.AppendText([]byte("x"))) != "x"+want[0] ||
			(got.node().form == escapedText) != strings.Contains(text, `\`) {
			t.Fatalf("%q: got %q, form %v; want %q", src, got.Str(), got.node().form, want[0])
		}
		if got := decode(t, v.First().AppendCompact(nil)); got != want[0] {
			t.Fatalf("%q compacts to %q", src, got)
		}
	}
	if valid[true] < 1000 || valid[false] < 1000 {
		t.Errorf("too one-sided to be a test: %v", valid)
	}
}
