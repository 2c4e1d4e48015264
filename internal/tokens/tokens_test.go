package tokens

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/winnow/winnow/internal/tokens/estimate"
)

var (
	estimators = []Tokenizer{ClaudeNew, ClaudeOld}
	all        = []Tokenizer{ClaudeNew, ClaudeOld, O200k, Chars4}
)

type sample struct{ name, text string }

func samples(t testing.TB) []sample {
	code, err := os.ReadFile("o200k/split.go")
	if err != nil {
		t.Fatal(err)
	}
	source := rand.NewChaCha8([32]byte{})
	random, noise := rand.New(source), make([]byte, 30_000)
	_, _ = source.Read(noise)
	var log, json strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&log, "2026-03-04T10:%02d:%02d.%03dZ WARN checkout request=%08x retrying after timeout in %dms\n", i/60, i%60, random.IntN(1000),
			random.Uint32(), random.IntN(5000))
		fmt.Fprintf(&json, `{"orderId": %d, "status": "shipped", "total": %.2f, "tags": ["gift", "express"]},`+"\n", random.IntN(1e7), 500*random.Float64())
	}
	return []sample{
		{"code", string(code)},
		{"log", log.String()},
		{"json", json.String()},
		{"base64", base64.StdEncoding.EncodeToString(noise)},
		{"hex", hex.EncodeToString(noise)},
		{"russian", strings.Repeat("Сервер не ответил вовремя, поэтому запрос был отправлен ещё раз.\n", 200)},
		{"chinese", strings.Repeat("服务器没有及时响应，所以请求被重新发送了一次。\n", 200)},
	}
}

func TestEmptyTextHasNoTokens(t *testing.T) {
	for _, tokenizer := range all {
		if n := tokenizer.Count(""); n != 0 {
			t.Errorf("%v: %d", tokenizer, n)
		}
	}
}

func TestChars4CountsCharactersAndRoundsUp(t *testing.T) {
	for text, want := range map[string]int{"a": 1, "abcd": 1, "abcde": 2, "日本語の": 1} {
		if got := Chars4.Count(text); got != want {
			t.Errorf("%q: got %d, want %d", text, got, want)
		}
	}
}

// Claude's vocabularies are smaller than o200k, and the new one is the smallest.
// This catches weights that no longer belong to the estimator's cells.
func TestEstimatesAreInLineWithO200k(t *testing.T) {
	for _, s := range samples(t) {
		exact, older, newer := float64(O200k.Count(s.text)), float64(ClaudeOld.Count(s.text)), float64(ClaudeNew.Count(s.text))
		if older < 0.95*exact || newer < 0.95*older || newer > 2.5*exact {
			t.Errorf("%s: o200k %v, old %v, new %v", s.name, exact, older, newer)
		}
	}
}

func TestLinesAddUpToTheWhole(t *testing.T) {
	for _, tokenizer := range estimators {
		for _, s := range samples(t) {
			sum := 0
			for line := range strings.Lines(s.text) {
				sum += tokenizer.Count(line)
			}
			if whole := tokenizer.Count(s.text); math.Abs(float64(sum)/float64(whole)-1) > 0.03 {
				t.Errorf("%v, %s: lines %d, whole %d", tokenizer, s.name, sum, whole)
			}
		}
	}
}

// Fitted weights can be negative, but no run of characters may come free.
func TestNoRunIsFree(t *testing.T) {
	const repeats = 400
	characters := estimate.Alphabet + "AZ\r\x1b\xffé→─█中😀"
	for _, tokenizer := range estimators {
		for _, a := range characters {
			for _, b := range characters {
				text := strings.Repeat(string(a)+string(b), repeats)
				if n := tokenizer.Count(text); n < repeats/64 || n > 2*len(text) {
					t.Errorf("%v: %d times %q is %d tokens", tokenizer, repeats, string(a)+string(b), n)
				}
			}
		}
	}
}

func TestEstimatesDoNotAllocate(t *testing.T) {
	for _, tokenizer := range estimators {
		if n := testing.AllocsPerRun(10, func() { tokenizer.Count("     1→déjà vu\u00a0── 42\n") }); n != 0 {
			t.Errorf("%v: %v allocations", tokenizer, n)
		}
	}
}

func TestConcurrentCountsAgree(t *testing.T) {
	var group sync.WaitGroup
	for _, s := range samples(t) {
		for _, tokenizer := range all {
			want := tokenizer.Count(s.text)
			group.Go(func() {
				if got := tokenizer.Count(s.text); got != want {
					t.Errorf("%v, %s: got %d, want %d", tokenizer, s.name, got, want)
				}
			})
		}
	}
	group.Wait()
}

func BenchmarkCount(b *testing.B) {
	texts := append(samples(b), sample{"line", "\treturn errors.New(\"no such file\")\n"}, sample{"run", strings.Repeat("a", 1<<20)})
	for _, tokenizer := range all {
		for _, s := range texts {
			b.Run(tokenizer.String()+"/"+s.name, func(b *testing.B) {
				tokenizer.Count("load")
				b.SetBytes(int64(len(s.text)))
				for b.Loop() {
					tokenizer.Count(s.text)
				}
			})
		}
	}
}

func BenchmarkLoadEstimator(b *testing.B) {
	for b.Loop() {
		estimator(claudeNewWeights)()
	}
}
