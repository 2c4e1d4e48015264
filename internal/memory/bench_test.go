package memory

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
)

// generated returns records whose words follow Zipf's law. The commonest are in
// most records, and are not stop words, so a search cannot pass them over.
func generated(n int) []Record {
	vocabulary := strings.Fields("test error service deploy database request timeout config build cache login payment order retry index queue")
	random := rand.New(rand.NewPCG(1, 2))
	zipf := rand.NewZipf(random, 1.1, 2, 50_000)
	for len(vocabulary) <= 50_000 {
		word := make([]byte, 4+random.IntN(5))
		for i := range word {
			word[i] = byte('a' + random.IntN(26))
		}
		vocabulary = append(vocabulary, string(word))
	}
	records := make([]Record, n)
	for i := range records {
		text := make([]string, 10+random.IntN(30))
		for j := range text {
			text[j] = vocabulary[zipf.Uint64()]
		}
		records[i] = Record{
			Text:  fmt.Sprintf("The %s in ticket T-%d.", strings.Join(text, " "), i),
			Kind:  []Kind{Problem, Attempt, Outcome}[i%3],
			Scope: Scope{Project: fmt.Sprint("project", i%4)},
		}
	}
	return records
}

func BenchmarkSearch100k(b *testing.B) {
	records := generated(100_000)
	path := filepath.Join(b.TempDir(), "memory.db")
	if counts, err := openAt(b, path).Learn(b.Context(), records); err != nil || counts.Added != len(records) {
		b.Fatal(counts, err)
	}
	const common = "test error service deploy database request timeout config"
	for _, c := range []struct {
		name, query string
		scope       Scope
	}{
		{"rare", "T-77123", Scope{}},
		{"one common word", "test", Scope{}},
		{"stop words", "in the", Scope{}},
		{"eight common words", common, Scope{}},
		{"eight common words in a project", common, Scope{Project: "project1", User: "ada"}},
		{"eight common words for a user", common, Scope{User: "ada"}},
		{"question", "why did the payment retry queue fail in ticket 4471?", Scope{}},
		{"paragraph", records[5].Text + records[6].Text + records[7].Text, Scope{}},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() { // opened each time, as by a command
				store := openAt(b, path)
				if hits, err := store.Search(b.Context(), c.query, c.scope, 10); len(hits) == 0 || err != nil {
					b.Fatal(len(hits), err)
				}
				store.Close()
			}
		})
	}
	b.Run("then add and remove", func(b *testing.B) {
		for b.Loop() {
			store := openAt(b, path)
			if err := store.Remove(b.Context(), add(b, store, "one more").ID); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func BenchmarkLearn(b *testing.B) {
	for _, n := range []int{10_000, 40_000} {
		records := generated(n)
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				if _, err := newStore(b).Learn(b.Context(), records); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
