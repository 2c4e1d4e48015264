//go:build unix

package cmd_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// interruptedWrite has run do compact -w on a fresh copy of a history, and checks that nothing is lost, however that ends.
func interruptedWrite(t *testing.T, run func(write *exec.Cmd)) (replaced bool) {
	t.Helper()
	original, err := os.ReadFile(filepath.Join("..", "testdata", "transcripts", "claude-code.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	folder := t.TempDir()
	path := filepath.Join(folder, "session.jsonl")
	if err := os.WriteFile(path, original, 0o600); err != nil {
		t.Fatal(err)
	}
	winnow := func(args ...string) *exec.Cmd {
		command := exec.Command("winnow", append(args, path, "--archive", "kept")...)
		command.Dir, command.Env = folder, []string{"HOME=" + folder}
		return command
	}
	restores := func() {
		if got, err := winnow("restore").Output(); err != nil || !bytes.Equal(got, original) {
			t.Fatalf("restore gave %d bytes of %d: %v", len(got), len(original), err)
		}
	}
	run(winnow("compact", "-w"))
	now, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(now, original) { // otherwise there may be no archive yet
		restores()
	}
	if output, err := winnow("compact", "-w").CombinedOutput(); err != nil { // whatever was left behind
		t.Fatalf("%v: %s", err, output)
	}
	restores()
	return !bytes.Equal(now, original)
}

func TestWriteSurvivesAKill(t *testing.T) {
	const moments = 12
	var whole time.Duration
	interruptedWrite(t, func(write *exec.Cmd) {
		start := time.Now()
		_ = write.Run()
		whole = time.Since(start)
	})
	for moment := range time.Duration(moments) {
		interruptedWrite(t, func(write *exec.Cmd) {
			if err := write.Start(); err != nil {
				t.Fatal(err)
			}
			time.Sleep(whole * moment / moments)
			_ = write.Process.Kill()
			_ = write.Wait()
		})
	}
}

// A limit on the size of files stops first an original, then the patch, then the output.
func TestWriteSurvivesAFullDisk(t *testing.T) {
	for blocks, failures := 1, 0; ; blocks, failures = blocks*2, failures+1 {
		status := 0
		replaced := interruptedWrite(t, func(write *exec.Cmd) {
			write.Args = append([]string{"sh", "-c", fmt.Sprintf(`ulimit -f %d; exec "$@"`, blocks), "sh", write.Path}, write.Args[1:]...)
			write.Path = "/bin/sh"
			_ = write.Run()
			status = write.ProcessState.ExitCode()
			if left, _ := filepath.Glob(filepath.Join(write.Dir, "*.tmp")); len(left) > 0 {
				t.Errorf("%s was left behind", left)
			}
		})
		switch {
		case replaced && status == 0 && failures > 0:
			return
		case replaced || status != 2 || blocks > 1<<12:
			t.Fatalf("with room for %d blocks: status %d, replaced %v", blocks, status, replaced)
		}
	}
}
