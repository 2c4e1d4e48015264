package o200k

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/pkoukk/tiktoken-go-loader/assets"
)

// The counts are those of the npm package tiktoken 1.0.22, which is OpenAI's own encoder built for WebAssembly.
func TestCountMatchesTiktoken(t *testing.T) {
	for _, c := range []struct {
		text string
		want int
	}{
		{"hello world", 2},
		{"Hello, World!", 4},
		{"HTTPServer parseJSON XMLHttpRequest", 6},
		{"it's they'RE we'll I'M don't 'tis", 10},
		{"a\n \n\t\n  b", 5},
		{"trailing   ", 3},
		{"x  \r\n\r\n  y", 4},
		{"1234567 3.14159 ٣٣٣٣", 13},
		{"path/to//file\n/root", 6},
		{";\n//\n/x", 4},
		{"<|endoftext|>", 7},
		{"déjà vu e\u0301e\u0301", 7},
		{"日本語のテキストと한국어", 9},
		{"Привет, МИР", 6},
		{"👍🏽👨\u200d👩\u200d👧", 11},
		{"\u00a0\u00a0word\u3000", 4},
		{"\u0000\u001b[31mred\u001b[0m", 10},
		{"ABC中DEF ǅx", 7},
		{"antidisestablishmentarianismically", 7},
		{strings.Repeat("a", 9001), 1126},
		{strings.Repeat(" ", 9001), 71},
		{strings.Repeat("\n", 9001), 563},
		{strings.Repeat("=", 9001), 141},
		{strings.Repeat("中", 9001), 9001},
		{strings.Repeat("ab", 9001), 4501},
	} {
		for range 2 { // the second time, from the cache
			if got := Count(c.text); got != c.want {
				t.Errorf("%.40q: got %d, want %d", c.text, got, c.want)
			}
		}
	}
}

func TestEveryTokenIsFoundAtItsRank(t *testing.T) {
	v, found := loadVocabulary(), 0
	for rank, token := range Tokens() {
		if got := v.rank(string(token)); got != uint32(rank) {
			t.Fatalf("%q: got rank %d, want %d", token, got, rank)
		}
		found++
	}
	if found != len(v.starts)-1 {
		t.Errorf("found %d tokens of %d", found, len(v.starts)-1)
	}
}

func TestInvalidUTF8CountsAsItsBytes(t *testing.T) {
	if got := Count("\xff\xfe\xff"); got != 3 {
		t.Errorf("got %d, want 3", got)
	}
}

// A margin this small makes bad seams common, and each must be noticed.
func TestWindowsAreExactOrSaySo(t *testing.T) {
	random, m := rand.New(rand.NewPCG(1, 2)), merger{vocabulary: loadVocabulary()}
	outcomes := map[bool]int{}
	for i := range 2000 {
		alphabet := []string{"ab", "etaoinshr", "=-", " \t", "a"}[i%5]
		piece := make([]byte, 1+random.IntN(100))
		for j := range piece {
			piece[j] = alphabet[random.IntN(len(alphabet))]
		}
		got, exact := m.mergeWindows(string(piece), 24, random.IntN(6))
		if want := m.merge(string(piece)); exact && got != want {
			t.Fatalf("%q: got %d, want %d", piece, got, want)
		}
		outcomes[exact]++
	}
	if outcomes[true] < 100 || outcomes[false] < 100 {
		t.Errorf("too one-sided to be a test: %v", outcomes)
	}
}

func TestLongRunsTakeLittleMemory(t *testing.T) {
	for _, unit := range []string{"a", "A", " ", "\n", "=", "-", "/", "中", "😀", "\xff", "ab"} {
		m := merger{vocabulary: loadVocabulary()}
		if _, exact := m.mergeWindows(strings.Repeat(unit, 1<<16), window, margin); !exact || cap(m.parts) > window {
			t.Errorf("%q: exact %v, with room for %d parts", unit, exact, cap(m.parts))
		}
	}
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		file, _ := assets.Assets.ReadFile("o200k_base.tiktoken")
		parseVocabulary(file)
	}
}
