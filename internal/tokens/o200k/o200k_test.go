package o200k

import (
	"encoding/binary"
	"flag"
	"math/bits"
	"math/rand/v2"
	"os"
	"strings"
	"sync"
	"testing"
)

var update = flag.Bool("update", false, "write tokens.index again")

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

func TestTheIndexIsThatOfTheTokenFile(t *testing.T) {
	slots, end := make([]byte, 2*8*slotCount), slotCount
	for rank, token := range Tokens() {
		if rank >= rankMask || len(token) > longestToken {
			t.Fatalf("%q of rank %d does not fit", token, rank)
		}
		i, tag := slotOf(string(token))
		for binary.LittleEndian.Uint64(slots[8*i:]) != 0 {
			i++
		}
		binary.LittleEndian.PutUint64(slots[8*i:], tag|uint64(rank+1))
		end = max(end, i+2)
	}
	slots = slots[:8*end]
	if *update {
		if err := os.WriteFile("tokens.index", slots, 0o644); err != nil {
			t.Fatal(err)
		}
		index = string(slots)
	}
	if index != string(slots) {
		t.Fatal("tokens.index is out of date; run go test -update here")
	}
	ranks := map[string]uint32{}
	for rank, token := range Tokens() {
		ranks[string(token)] = uint32(rank)
	}
	// A token with one byte changed, dropped or added is what a weak hash would take for the token.
	for token := range ranks {
		for _, text := range []string{token, token[1:] + "e", token[:len(token)-1] + " ", token + "\x00", token + token[len(token)-1:], " " + token} {
			want, isToken := ranks[text]
			if !isToken {
				want = noRank
			}
			if got := rankOf(text); got != want {
				t.Fatalf("%q: got %d, want %d", text, got, want)
			}
		}
	}
}

// Windows, remembered pieces and the merging of short ones are all shortcuts to what pieceLen and merge give.
func TestShortcutsAgreeWithThePlainWay(t *testing.T) {
	units := []string{
		" ", "\n", "a", "/", ";", "B", "1", "\t", "\r\n", "'", "s", "'ll", "word", "1234567", "    ", "\x00", "\v", "\x7f", "ing", "zq",
		strings.Repeat(" ", 30), strings.Repeat("=", 20), "é", "中", "ſ", "\u0301", "\u00a0", "٣", "\xff",
	}
	random, m, classes := rand.New(rand.NewPCG(1, 2)), merger{}, asciiClasses()
	byWindow := 0
	for range 10_000 {
		text, kinds := "", 2+random.IntN(len(units)-1)
		for range random.IntN(90) {
			text += units[random.IntN(kinds)]
		}
		want, ends := 0, uint64(0)
		for at := 0; at < len(text); {
			piece := text[at : at+pieceLen(text[at:])]
			if want++; rankOf(piece) == noRank {
				want += m.merge(piece) - 1
			}
			at += len(piece)
			ends |= 1 << at
		}
		if got := Count(text); got != want {
			t.Fatalf("%q: got %d, want %d", text, got, want)
		}
		if len(text) >= len(asciiWindow{}) {
			got := pieceEnds((*asciiWindow)([]byte(text)), &classes)
			if ends &= 1<<bits.Len64(got) - 1; got != ends {
				t.Fatalf("%q: got ends %b, want %b", text, got, ends)
			}
			byWindow += bits.OnesCount64(got)
		}
	}
	if byWindow < 10_000 {
		t.Errorf("windows found only %d pieces", byWindow)
	}
}

// So many different words make the shared table grow and start again while others read it.
func TestManyWordsOnSeveralGoroutines(t *testing.T) {
	var group sync.WaitGroup
	for seed := range uint64(3) {
		group.Go(func() {
			random, m := rand.New(rand.NewPCG(seed, 2)), merger{}
			for range 1 << mostKnownBits / 4 {
				word := make([]byte, 2+random.IntN(12))
				for i := range word {
					word[i] = 'a' + byte(random.IntN(26))
				}
				want := 1
				if rankOf(string(word)) == noRank {
					want = m.merge(string(word))
				}
				if got := Count(string(word) + "\n" + string(word) + "\n"); got != 2*want+2 {
					t.Errorf("%s twice: got %d, want %d", word, got, 2*want+2)
					return
				}
			}
		})
	}
	group.Wait()
}

func TestInvalidUTF8CountsAsItsBytes(t *testing.T) {
	if got := Count("\xff\xfe\xff"); got != 3 {
		t.Errorf("got %d, want 3", got)
	}
}

// A margin this small makes bad seams common, and each must be noticed.
func TestWindowsAreExactOrSaySo(t *testing.T) {
	random, m := rand.New(rand.NewPCG(1, 2)), merger{}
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
		m := merger{}
		if _, exact := m.mergeWindows(strings.Repeat(unit, 1<<16), window, margin); !exact || cap(m.parts) > window {
			t.Errorf("%q: exact %v, with room for %d parts", unit, exact, cap(m.parts))
		}
	}
}
