package archive_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/winnow/winnow/internal/archive"
	"github.com/winnow/winnow/internal/dev/seeded"
	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/placeholder"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

// The models of the tests. Only the second binds thinking to what precedes it.
const plainModel, bindingModel = "claude-opus-4-8", "claude-opus-5-5"

// object is JSON as a program holds it.
type object = map[string]any

// step is a response with signed thinking and a call, and its result.
func step(n int) []any {
	id := fmt.Sprint("toolu_", n)
	return []any{
		object{"role": "assistant", "content": []any{
			object{"type": "thinking", "thinking": "", "signature": fmt.Sprint("signature of step ", n)},
			object{"type": "tool_use", "id": id, "name": "read", "input": object{"path": fmt.Sprint(n, ".log"), "from": 1.0}},
		}},
		object{"role": "user", "content": []any{object{"type": "tool_result", "tool_use_id": id, "content": fmt.Sprintf("<line> é %d", n)}}},
	}
}

func request(model string, steps int) object {
	r := object{"model": model, "messages": []any{object{"role": "user", "content": "Read the logs."}}}
	for n := range steps {
		grow(r, step(n+1)...)
	}
	return r
}

func messages(r object) []any {
	list, _ := r["messages"].([]any)
	return list
}

func grow(r object, more ...any) { r["messages"] = append(messages(r), more...) }

// shelf is an archive, and what a test does with it.
type shelf struct {
	rapid.TB
	store archive.Disk
}

func (s shelf) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// save spells a request in one of several ways.
func (s shelf) save(r object, indent int) []byte {
	data, err := json.MarshalIndent(r, "", strings.Repeat(" ", indent))
	s.must(err)
	return data
}

func (s shelf) load(data []byte) (r object) {
	s.must(json.Unmarshal(data, &r))
	return r
}

func (s shelf) text(src *source.Source) []byte {
	var out bytes.Buffer
	s.must(src.Write(&out))
	return out.Bytes()
}

// edit carries out a plan on a file of the given name, and archives it.
func (s shelf) edit(name string, input []byte, plan func(*transcript.Transcript) transcript.Plan) []byte {
	file, err := format.Read(source.FromText(name, input), format.Options{Count: transcript.Chars4})
	s.must(err)
	plans := []transcript.Plan{plan(file.Transcripts[0])}
	outline := archive.NewOutline(plans)
	output, err := file.Apply(plans)
	s.must(err)
	outline.Complete(output.File)
	s.must(archive.Save(s.store, file, output, outline, plans))
	return s.text(output.Source)
}

func (s shelf) restore(name string, input []byte) (output []byte, r *archive.Restored, dropped int) {
	catalog, options := archive.NewCatalog(s.store, false), format.Options{Name: name}
	defer catalog.Close()
	r, err := catalog.Restore(source.FromText(name, input), options)
	s.must(err)
	thinking, err := r.DropSpoiledThinking(options)
	s.must(err)
	return s.text(r.Text), r, len(thinking)
}

// fold puts one ledger in place of all but the last steps, and of earlier ledgers.
func fold(keep int) func(*transcript.Transcript) transcript.Plan {
	return func(t *transcript.Transcript) (plan transcript.Plan) {
		last := len(t.Steps) - keep
		for i, b := range t.LiveBlocks() {
			if b.Step <= last && (b.FromModel() || b.IsLedger()) {
				plan.Remove(i)
			} else if b.Step > last && plan.Inserts == nil && len(plan.Removed) > 0 {
				text := placeholder.Fold{First: 1, Last: t.Number(last+1) - 1}.Around(fmt.Sprintln(len(plan.Removed), "blocks"))
				plan.Inserts = []transcript.Insert{{Before: b.Message, Role: transcript.User, Text: text}}
			}
		}
		return plan
	}
}

// cut rewrites the results of some steps, and drops their thinking.
func cut(results, thinking func(step int) bool) func(*transcript.Transcript) transcript.Plan {
	return func(t *transcript.Transcript) (plan transcript.Plan) {
		for i, b := range t.LiveBlocks() {
			if b.Kind == transcript.ToolResult && t.Text(i) != "{}" && results(b.Step) {
				plan.Rewrite(i, transcript.Rewrite{Text: "{}"})
			} else if b.Kind == transcript.Thinking && thinking(b.Step) {
				plan.Remove(i)
			}
		}
		return plan
	}
}

func all(int) bool  { return true }
func none(int) bool { return false }

func TestALoopIsRestoredHoweverItSavesItsHistory(t *testing.T) {
	folder := t.TempDir()
	seeded.Check(t, func(t *rapid.T) {
		archiveFolder, err := os.MkdirTemp(folder, "")
		s := shelf{t, archive.Disk(archiveFolder)}
		s.must(err)
		coin := func(int) bool { return rapid.Bool().Draw(t, "coin") }
		history, steps := request(plainModel, 2), 2
		for range rapid.IntRange(1, 4).Draw(t, "rounds") {
			for range rapid.IntRange(1, 3).Draw(t, "steps") {
				steps++
				grow(history, step(steps)...)
			}
			plan := cut(coin, coin)
			if coin(0) {
				plan = fold(rapid.IntRange(1, 2).Draw(t, "keep"))
			}
			history["system"] = fmt.Sprint("It is minute ", steps)
			history = s.load(s.edit("-", s.save(history, rapid.IntRange(0, 2).Draw(t, "indent")), plan))
		}
		delete(history, "system")
		output, r, _ := s.restore("-", s.save(history, 3))
		if want := request(plainModel, steps); !reflect.DeepEqual(s.load(output), want) || len(r.Missing) > 0 {
			t.Fatalf("missing %q; got %s", r.Missing, output)
		}
		if again, r, _ := s.restore("-", output); !bytes.Equal(again, output) || len(r.Missing) > 0 {
			t.Fatalf("a second restore changes it, or misses %q", r.Missing)
		}
	})
}

func TestALedgerComesBackWhenThePromptHasChanged(t *testing.T) {
	s := shelf{t, archive.Disk(t.TempDir())}
	history, want := s.load(s.edit("-", s.save(request(plainModel, 5), 0), fold(1))), request(plainModel, 5)
	prompt := object{"role": "user", "content": "Read all the logs."}
	messages(history)[0], messages(want)[0] = prompt, prompt
	if output, r, _ := s.restore("-", s.save(history, 1)); !reflect.DeepEqual(s.load(output), want) || len(r.Missing) > 0 {
		t.Errorf("missing %q; got %s", r.Missing, output)
	}
}

func TestALedgerThatWasMergedIntoTheUsersMessageComesBack(t *testing.T) {
	s := shelf{t, archive.Disk(t.TempDir())}
	want := request(plainModel, 5)
	history := s.load(s.edit("-", s.save(want, 0), fold(1)))
	folded := messages(history)
	message, _ := folded[1].(object)
	prompt, ledger := "Read the logs.", fmt.Sprint(message["content"])
	part := func(text string) any { return object{"type": "text", "text": text} }
	for name, c := range map[string]struct{ merged, prompt any }{
		"in a string": {prompt + "\n\n" + ledger, prompt},
		"as parts":    {[]any{part(prompt), part(ledger)}, []any{part(prompt)}},
		"in a part":   {[]any{part(prompt + "\n" + ledger)}, []any{part(prompt)}},
	} {
		history["messages"] = append([]any{object{"role": "user", "content": c.merged}}, folded[2:]...)
		messages(want)[0] = object{"role": "user", "content": c.prompt}
		input := s.save(history, 1)
		if output, r, _ := s.restore("-", input); !reflect.DeepEqual(s.load(output), want) || len(r.Missing) > 0 {
			t.Errorf("%s: missing %q; got %s", name, r.Missing, output)
		}
		other := shelf{t, archive.Disk(t.TempDir())}
		other.edit("-", s.save(request(plainModel, 3), 0), fold(1))
		if output, r, _ := other.restore("-", input); !bytes.Equal(output, input) || len(r.Missing) != 1 {
			t.Errorf("%s, without its patch: missing %q; got %s", name, r.Missing, output)
		}
	}
}

func TestAnEditWhosePlaceIsGoneIsNamed(t *testing.T) {
	s := shelf{t, archive.Disk(t.TempDir())}
	edited := s.edit("-", s.save(request(plainModel, 3), 0), cut(all, all))
	output, r, _ := s.restore("-", bytes.Replace(edited, []byte("2.log"), []byte("two.log"), 1))
	if len(r.Missing) != 1 || bytes.Count(output, []byte("signature of")) != 2 || !bytes.Contains(output, []byte("two.log")) {
		t.Errorf("missing %q; got %s", r.Missing, output)
	}
}

func TestThinkingFromAfterACompactionIsDropped(t *testing.T) {
	for model, want := range map[string]int{bindingModel: 2, plainModel: 0} {
		for indent := range 2 { // only the first leaves the bytes as they were written
			s := shelf{t, archive.Disk(t.TempDir())}
			history := s.load(s.edit("-", s.save(request(model, 3), 0), cut(none, all)))
			grow(history, step(4)...)
			history = s.load(s.edit("-", s.save(history, 0), cut(all, all)))
			grow(history, step(5)...)
			output, _, dropped := s.restore("-", s.save(history, indent))
			if dropped != want || bytes.Count(output, []byte("signature of")) != 5-want || !bytes.Contains(output, []byte("signature of step 3")) {
				t.Errorf("%s, indent %d: dropped %d; got %s", model, indent, dropped, output)
			}
		}
	}
}

func TestAnotherFilesPatchIsNamed(t *testing.T) {
	s := shelf{t, archive.Disk(t.TempDir())}
	edited := s.edit("bob.json", s.save(request(plainModel, 1), 0), cut(all, none))
	for name, want := range map[string]string{"bob.json": "", "ada.json": "bob.json", filepath.Join("other", "bob.json"): "bob.json"} {
		if _, r, _ := s.restore(name, edited); r.Foreign != want || !r.Exact {
			t.Errorf("%s: got %+v", name, r)
		}
	}
}

func TestAnotherHistoryIsLeftAlone(t *testing.T) {
	s := shelf{t, archive.Disk(t.TempDir())}
	edited := s.edit("-", s.save(request(plainModel, 3), 0), cut(all, all))
	other := bytes.Replace(edited, []byte("Read the logs."), []byte("Read the news."), 1)
	if output, r, _ := s.restore("-", other); !bytes.Equal(output, other) || len(r.Missing) > 0 {
		t.Errorf("missing %q; got %s", r.Missing, output)
	}
}

func TestOnlyAnArchivesOwnFilesBelongToIt(t *testing.T) {
	store, original := archive.Disk(t.TempDir()), archive.Original{Data: []byte("a result")}
	path := original.Path(store)
	if archive.Owns(path) {
		t.Error("a folder is taken for an archive before it is one")
	}
	shelf{t, store}.must(original.Save(store))
	if !archive.Owns(path) || archive.Owns(filepath.Join(store.Folder(), "history.json")) {
		t.Error("an original is not told from a history beside it")
	}
	if !archive.Mentioned(store, "cat "+path) || archive.Mentioned(store, "ls "+store.Folder()+string(filepath.Separator)) {
		t.Error("a command that reads an original is not told from another")
	}
}
