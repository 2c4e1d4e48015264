package memory

import (
	"bufio"
	"context"
	"database/sql"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"testing"
)

const (
	roleVariable   = "WINNOW_TEST_MEMORY_ROLE"
	notesPerWriter = 10
)

// TestMain lets the test binary play another process that uses the store.
func TestMain(m *testing.M) {
	role := os.Getenv(roleVariable)
	if role == "" {
		os.Exit(m.Run())
	}
	store, err := Open(os.Args[1], nil)
	switch {
	case err != nil:
	case role == "victim":
		err = stopHalfway(store)
	default:
		err = writeNotes(store, role)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func awaitEndOfInput() { _, _ = io.Copy(io.Discard, os.Stdin) }

func writeNotes(store *Store, writer string) error {
	fmt.Println("ready")
	awaitEndOfInput()
	ctx := context.Background()
	var last Record
	for i := range notesPerWriter {
		_, err := store.Learn(ctx, []Record{{Text: fmt.Sprint("shared ", i)}})
		if err == nil {
			last, _, err = store.Add(ctx, Record{Text: fmt.Sprint("own ", writer, " ", i)})
		}
		if err != nil {
			return err
		}
	}
	return store.Remove(ctx, last.ID)
}

// stopHalfway waits in a write that has already changed the file.
func stopHalfway(store *Store) error {
	return store.write(context.Background(), func(tx *sql.Tx) error {
		_, err := tx.Exec("PRAGMA cache_size = 5; UPDATE records SET text = text || text || text; DELETE FROM terms")
		fmt.Println("ready")
		awaitEndOfInput()
		return err
	})
}

// start returns once the process is ready. Closing the pipe lets it go on.
func start(t *testing.T, role, path string) (*exec.Cmd, io.Closer) {
	t.Helper()
	process := exec.CommandContext(t.Context(), os.Args[0], path)
	process.Env, process.Stderr = append(os.Environ(), roleVariable+"="+role), os.Stderr
	input, _ := process.StdinPipe()
	output, _ := process.StdoutPipe()
	if err := process.Start(); err != nil {
		t.Fatal(err)
	}
	if _, err := bufio.NewReader(output).ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	return process, input
}

func TestEightWritersLoseNothing(t *testing.T) {
	const writers = 8
	store := newStore(t) // they also race to create it
	processes, gates := make([]*exec.Cmd, writers), make([]io.Closer, writers)
	for i := range writers {
		processes[i], gates[i] = start(t, fmt.Sprint(i), store.path)
	}
	for _, gate := range gates {
		gate.Close()
	}
	for _, process := range processes {
		if err := process.Wait(); err != nil {
			t.Error(err)
		}
	}
	for query, want := range map[string]int{"shared": notesPerWriter, "own": writers * (notesPerWriter - 1)} {
		if got := search(t, store, query, Scope{}); len(got) != want {
			t.Errorf("%d records of %q, want %d", len(got), query, want)
		}
	}
}

func TestAKillLeavesTheStoreWhole(t *testing.T) {
	store := newStore(t)
	learn(t, store, generated(500)...)
	records, data := list(t, store, Scope{}), readFile(t, store.path)

	process, _ := start(t, "victim", store.path)
	if err := process.Process.Kill(); err != nil || process.Wait() == nil {
		t.Fatal("the process was not killed: ", err)
	}
	if slices.Equal(readFile(t, store.path), data) {
		t.Fatal("the kill came before the file was changed, so it proves nothing")
	}
	later := openAt(t, store.path)
	if !slices.Equal(list(t, later, Scope{}), records) || search(t, later, "T-123", Scope{})[0] != records[123].Text {
		t.Error("the store is not as it was")
	}
	add(t, later, "still writable")
}
