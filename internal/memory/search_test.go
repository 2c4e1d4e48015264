package memory

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/winnow/winnow/internal/dev/llmtest"
	"github.com/winnow/winnow/internal/dev/seeded"
	"github.com/winnow/winnow/internal/llm"
	"github.com/winnow/winnow/internal/texts"
)

const searchLimit = 200

func search(t testing.TB, store *Store, query string, scope Scope) (texts []string) {
	t.Helper()
	hits, err := store.Search(t.Context(), query, scope, searchLimit)
	if err != nil {
		t.Fatalf("Search(%q): %v", query, err)
	}
	for _, hit := range hits {
		texts = append(texts, hit.Text)
	}
	return texts
}

func sampleStore(t *testing.T) *Store {
	store := newStore(t)
	for text := range strings.Lines(`Deploys go through the staging cluster first.
Retried the failing migrations after raising lock_timeout.
parseHTTPHeader in internal/wire/header_parser.go drops folded lines.
Refunded order A-4471 because the lamp arrived broken.
数据库连接池耗尽导致结账超时，已把上限调到五十。
用户希望所有提交信息都用中文。
Zoë runs the café's C++ build with -O2.
The nightly export was slow until we added an index on created_at.
Always write tests before you change code.
Webhook signatures use sha256.
To be or not to be.`) {
		learn(t, store, Record{Text: text, Date: time.Date(2026, 6, 14, 0, 0, 0, 0, time.UTC)})
	}
	return store
}

func TestSearch(t *testing.T) {
	store := sampleStore(t)
	for want, queries := range map[string][]string{
		"Deploys":  {"deploying", "ＳＴＡＧＩＮＧ"},
		"Retried":  {"migration retries", "lockTimeout", "lock timeout", "locktimeout"},
		"parse":    {"parse_http_header", "http", "wire/header_parser.go", "HeaderParser"},
		"Refunded": {"A-4471", "a4471", "4471", `"lamp AND (NOT* near: ^`},
		"数据库":      {"连接池", "结账为什么超时？", "池"},
		"用户":       {"commit信息"},
		"Zoë":      {"zoe cafe", "C++", "-O2"},
		"nightly":  {"what did we do about the slow exports?", "createdAt"},
		"Webhook":  {"SHA-256", "webh"},
		"To be":    {"not to be"},
	} {
		for _, query := range queries {
			if got := search(t, store, query, Scope{}); len(got) == 0 || !strings.Contains(got[0], want) {
				t.Errorf("%q: got %q, want %q first", query, got, want)
			}
		}
	}
	for _, query := range []string{"", `"*(){}:^-`, "what is the giraffe?", "§p"} {
		if got := search(t, store, query, Scope{}); len(got) != 0 {
			t.Errorf("%q: got %q", query, got)
		}
	}
	if got := search(t, store, strings.Repeat("x", 1<<20)+fmt.Sprint(generated(100))+" webhook", Scope{}); len(got) == 0 {
		t.Error("a huge query found nothing")
	}
}

func TestAnyTextFindsItself(t *testing.T) {
	store := newStore(t)
	seeded.Check(t, func(check *rapid.T) {
		text := rapid.String().Draw(check, "text")
		r, _, err := store.Add(t.Context(), Record{Text: text})
		found := search(t, store, text, Scope{})
		if err == nil && strings.ContainsFunc(texts.WithoutAccents(text), texts.InWord) && !slices.Contains(found, r.Text) {
			check.Fatalf("got %q", found)
		}
	})
}

// Words that are too common for bm25() take another path, with its own scoping.
func TestScopesAndCommonWords(t *testing.T) {
	for _, others := range []int{1, rareRows} {
		store := newStore(t)
		records := []Record{
			{Text: "cache warm"},
			{Text: "cache shop", Scope: Scope{Project: "shop"}},
			{Text: "cache ada", Scope: Scope{User: "ada"}},
			{Text: "cache bob", Scope: Scope{Project: "shop", User: "bob"}},
		}
		for i := range others {
			records = append(records, Record{Text: fmt.Sprint("cache entry number ", i), Scope: Scope{Project: "blog"}})
		}
		learn(t, store, records...)
		for scope, want := range map[Scope]int{{Project: "shop"}: 4, {Project: "shop", User: "ada"}: 3, {Project: "new", User: "bob"}: 1, {User: "ada"}: 3 + others} {
			if found, listed := search(t, store, "cache", scope), list(t, store, scope); len(found) != min(want, searchLimit) || len(listed) != want {
				t.Errorf("%+v: found %q and listed %d, want %d", scope, found, len(listed), want)
			}
		}
		if got := search(t, store, "warm cache", Scope{}); got[0] != "cache warm" {
			t.Errorf("got %q first", got[0])
		}
		if _, used := notes(t, store, "cache", Scope{Project: "shop"}, 1000); len(used) != 2 {
			t.Errorf("notes for no user: %+v", used)
		}
	}
}

func TestBM25FavoursShortRecordsAndRareWords(t *testing.T) {
	store := newStore(t)
	want := []string{"kafka lag", "kafka " + strings.Repeat("padding ", 6), "consumer alpha", "consumer beta gamma", "consumer " + strings.Repeat("padding ", 6)}
	for i, text := range want {
		want[i] = add(t, store, text).Text
	}
	if got := search(t, store, "kafka consumer", Scope{}); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

// translator is an embedder that knows one thing which the words do not show.
type translator struct{ *llm.Embedder }

func (e translator) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	translated := slices.Clone(texts)
	for i, text := range texts {
		translated[i] = strings.ReplaceAll(text, "firmas de ganchos", "webhook signatures")
	}
	return e.Embedder.Embed(ctx, translated)
}

func TestEmbeddings(t *testing.T) {
	server := llmtest.NewServer()
	defer server.Close()
	store := sampleStore(t)
	use := func(model string) {
		store.embedder = translator{llm.NewEmbedder(llm.Config{BaseURL: server.URL + "/v1", Model: model})}
	}
	embed := func(want int) {
		t.Helper()
		var missing int
		err := store.db.QueryRowContext(t.Context(), "SELECT count(*) FROM records WHERE id NOT IN (SELECT id FROM vectors WHERE model = ?)",
			store.embedder.Model()).Scan(&missing)
		if err = errors.Join(err, store.Embed(t.Context())); missing != want || err != nil {
			t.Fatalf("%d lacked a vector, %v; want %d", missing, err, want)
		}
	}
	const query = "firmas de ganchos"
	all := len(list(t, store, Scope{}))
	use("small")
	server.Script(llmtest.Reply{Status: 400})
	if got := search(t, store, "webhook", Scope{}); len(got) == 0 || len(store.Warnings) != 1 {
		t.Errorf("after a failed request: %q, with the warnings %q", got, store.Warnings)
	}
	embed(all)
	embed(0)
	got := search(t, store, query+" deploying "+apiKey, Scope{})
	if best := strings.Join(got[:2], " "); !strings.Contains(best, "Webhook") || !strings.Contains(best, "Deploys") {
		t.Errorf("the rankings were not combined: %q", got)
	}
	if requests := server.Requests(); strings.Contains(string(requests[len(requests)-1].Body), apiKey) {
		t.Error("a secret in the query was sent")
	}
	_, used := notes(t, store, query, Scope{}, 1000)
	if len(used) != 1 {
		t.Fatalf("notes by meaning: %+v", used)
	}
	if _, err := store.Edit(t.Context(), used[0].ID, "Something else."); err != nil {
		t.Fatal(err)
	}
	embed(1)
	if block, _ := notes(t, store, query, Scope{}, 1000); block != "" {
		t.Errorf("the old text's vector is still used: %s", block)
	}
	use("large")
	embed(all)
}
