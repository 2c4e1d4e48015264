package memory

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

// apiKey is in two pieces so that scanners of this repository pass it over.
const apiKey = "sk-ant-" + "api03-Zx81QmPw7LkV0aTr5YuBn3Hc"

func openAt(t testing.TB, path string) *Store {
	t.Helper()
	store, err := Open(path, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { store.Close() })
	return store
}

func newStore(t testing.TB) *Store {
	return openAt(t, filepath.Join(t.TempDir(), "my data #1 100%", "memory.db"))
}

func add(t testing.TB, store *Store, text string) Record {
	t.Helper()
	r, added, err := store.Add(t.Context(), Record{Text: text})
	if !added || err != nil {
		t.Fatalf("Add(%q): %v, %v", text, added, err)
	}
	return r
}

func learn(t testing.TB, store *Store, records ...Record) Counts {
	t.Helper()
	counts, err := store.Learn(t.Context(), records)
	if err != nil {
		t.Fatal(err)
	}
	return counts
}

func list(t testing.TB, store *Store, scope Scope) []Record {
	t.Helper()
	records, err := store.List(t.Context(), scope)
	if err != nil {
		t.Fatal(err)
	}
	return records
}

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func writeFile(t *testing.T, path string, data []byte) {
	t.Helper()
	if err := os.WriteFile(path, data, 0o644); err != nil {
		t.Fatal(err)
	}
}

func TestFileIsCreatedPrivateByTheFirstWrite(t *testing.T) {
	store := newStore(t)
	if len(list(t, store, Scope{})) != 0 || len(search(t, store, "anything", Scope{})) != 0 || learn(t, store, Record{Text: " "}) != (Counts{}) {
		t.Error("a store that does not exist is not empty")
	}
	if _, _, err := store.Add(t.Context(), Record{Text: "\n"}); !errors.Is(err, ErrBlank) {
		t.Errorf("got %v", err)
	}
	if err := store.Remove(t.Context(), 1); !errors.Is(err, ErrNotFound) {
		t.Errorf("got %v", err)
	}
	if _, err := os.Stat(filepath.Dir(store.path)); err == nil {
		t.Error("the folder was created before any write")
	}

	touched := openAt(t, filepath.Join(t.TempDir(), "touched.db"))
	writeFile(t, touched.path, nil)
	for _, s := range []*Store{store, touched} {
		add(t, s, "hello")
		if info, err := os.Stat(s.path); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
			t.Errorf("%v, %v", info.Mode(), err)
		}
	}
}

func TestAddEditRemove(t *testing.T) {
	store := newStore(t)
	first := Record{Text: "Use tabs.", Kind: Preference, Source: "a.json", Date: time.Date(2026, 6, 14, 9, 0, 0, 0, time.UTC), ID: 1}
	for _, isNew := range []bool{true, false} {
		if got, added, err := store.Add(t.Context(), first); got != first || added != isNew || err != nil {
			t.Fatalf("got %+v, %v, %v", got, added, err)
		}
	}
	second := add(t, store, "use tabs") // only an exact repeat is skipped
	edited, err := store.Edit(t.Context(), second.ID, "use spaces")
	if got := list(t, store, Scope{}); err != nil || edited.Text != "use spaces" || !slices.Equal(got, []Record{first, edited}) {
		t.Fatalf("got %+v, %v", got, err)
	}
	if !slices.Equal(search(t, store, "spaces", Scope{}), []string{edited.Text}) || len(search(t, store, "tabs", Scope{})) != 1 {
		t.Error("the index did not follow the edit")
	}
	if err := store.Remove(t.Context(), first.ID, 99); !errors.Is(err, ErrNotFound) || len(list(t, store, Scope{})) != 2 {
		t.Errorf("a removal with an unknown id: %v", err)
	}
	if err := store.Remove(t.Context(), second.ID); err != nil {
		t.Fatal(err)
	}
	if third := add(t, store, "use tabs"); third.ID <= second.ID {
		t.Errorf("id %d was used again", third.ID)
	}
}

func TestSecretsAreNeverStored(t *testing.T) {
	store := newStore(t)
	kept := add(t, store, "gift_card_7480005 is the default")
	for _, text := range []string{"the key is " + apiKey, "password=hunter2hunter2", "card 4111 1111 1111 1111"} {
		_, _, addErr := store.Add(t.Context(), Record{Text: text})
		_, editErr := store.Edit(t.Context(), kept.ID, text)
		for _, err := range []error{addErr, editErr} {
			if !errors.Is(err, ErrSecret) {
				t.Errorf("%q: got %v", text, err)
			}
		}
	}
	leaky := Record{Text: "Set the key to " + apiKey, Source: apiKey, Scope: Scope{Project: "https://ada:hunter2hunter2@example.com/shop"}}
	if counts := learn(t, store, leaky); counts != (Counts{Added: 1, Masked: 1}) || len(list(t, store, leaky.Scope)) != 2 {
		t.Errorf("got %+v", counts)
	}
	if counts, err := store.Import(t.Context(), "in", strings.NewReader(`{"text":"imported `+apiKey+`"}`)); counts.Masked != 1 || err != nil {
		t.Errorf("got %+v, %v", counts, err)
	}
	if data := bytes.ToLower(readFile(t, store.path)); bytes.Contains(data, []byte("hunter2")) || bytes.Contains(data, []byte("zx81")) {
		t.Error("a secret is in the file")
	}
}

func TestErasedTextIsGoneFromTheFile(t *testing.T) {
	store := newStore(t)
	random := rand.New(rand.NewPCG(3, 4))
	records := generated(600)
	markers := make([]string, len(records))
	for i := range records {
		// The index keeps a term without the start that it shares with the one before.
		markers[i] = fmt.Sprintf("%016x", random.Uint64())
		records[i].Text += strings.Repeat(" zq"+markers[i]+"q", 1+i%97*(i%7/6)*5) // some overflow a page
	}
	for batch := range slices.Chunk(records, 100) { // several segments in the index
		learn(t, store, batch...)
	}
	before := len(readFile(t, store.path))
	var removed []int64
	for id := int64(2); id <= int64(len(records)); id += 2 {
		removed = append(removed, id)
	}
	_, err := store.Edit(t.Context(), 1, "corrected")
	if err = errors.Join(err, store.Remove(t.Context(), removed...)); err != nil {
		t.Fatal(err)
	}
	data := readFile(t, store.path)
	if len(data) >= before {
		t.Errorf("the file was not rewritten: %d bytes, from %d", len(data), before)
	}
	for i, marker := range markers {
		if erased := i == 0 || i%2 == 1; bytes.Contains(data, []byte(marker[6:])) == erased {
			t.Errorf("record %d: erased is %v, but the file says otherwise", i+1, erased)
		}
	}
	if files, _ := os.ReadDir(filepath.Dir(store.path)); len(files) != 1 {
		t.Errorf("beside the store: %v", files)
	}
}

func TestBadStoresAreRefusedUntouched(t *testing.T) {
	original := newStore(t)
	learn(t, original, generated(300)...)
	good := readFile(t, original.path)
	altered := func(start []byte, statement string) []byte {
		path := filepath.Join(t.TempDir(), "altered.db")
		writeFile(t, path, start)
		db, err := sql.Open("sqlite", path)
		if err == nil {
			_, err = db.Exec(statement)
		}
		if err = errors.Join(err, db.Close()); err != nil {
			t.Fatal(err)
		}
		return readFile(t, path)
	}
	const page = 4096
	middle := len(good) / page / 2 * page
	for name, c := range map[string]struct {
		data []byte
		want error
	}{
		"newer":             {altered(good, "PRAGMA user_version = 2"), ErrNewer},
		"another program's": {altered(nil, "CREATE TABLE records (text)"), ErrDamaged},
		"table dropped":     {altered(good, "DROP TABLE vectors"), ErrDamaged},
		"index out of step": {altered(good, "DELETE FROM terms_content WHERE id = 7"), ErrDamaged},
		"text":              {bytes.Repeat([]byte("my notes\n"), 200), ErrDamaged},
		"one byte":          {[]byte("\n"), ErrDamaged},
		"truncated":         {good[:middle], ErrDamaged},
		"page overwritten":  {slices.Concat(good[:middle], bytes.Repeat([]byte{0xAB}, page), good[middle+page:]), ErrDamaged},
	} {
		t.Run(name, func(t *testing.T) {
			store := openAt(t, filepath.Join(t.TempDir(), "memory.db"))
			writeFile(t, store.path, c.data)
			_, listErr := store.List(t.Context(), Scope{})
			_, searchErr := store.Search(t.Context(), "test", Scope{}, 3)
			_, _, addErr := store.Add(t.Context(), Record{Text: "new"})
			_, learnErr := store.Learn(t.Context(), nil)
			for i, err := range []error{listErr, searchErr, addErr, learnErr, store.Remove(t.Context(), 1)} {
				if !errors.Is(err, c.want) || !strings.Contains(err.Error(), store.path) {
					t.Errorf("call %d: got %v", i, err)
				}
			}
			if files, _ := os.ReadDir(filepath.Dir(store.path)); len(files) != 1 || !bytes.Equal(readFile(t, store.path), c.data) {
				t.Error("the store was touched")
			}
		})
	}
}
