package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// filesAtOnce keeps a command line within the shortest of the systems' limits.
const filesAtOnce = 128

// task is a command to measure. Its standard output is thrown away, unless it has to be checked.
type task struct {
	program       string
	args          []string
	files         []string // further arguments, given a batch at a time as xargs would
	stdin         string
	prints        string // what its output must hold, for a command that exits with 0 whatever happens
	allowedStatus int    // the highest exit status that is no failure
}

func (t task) String() string {
	text := strings.Join(append([]string{t.program}, t.args...), " ")
	if t.stdin != "" {
		text += " < " + t.stdin
	}
	return text
}

type usage struct {
	wall, cpu time.Duration
	status    int
	peak      int64 // resident bytes, or 0 where that is not known
}

func (u usage) String() string {
	if u.wall < time.Second {
		return fmt.Sprintf("%.1f ms (%.1f)", 1000*u.wall.Seconds(), 1000*u.cpu.Seconds())
	}
	return fmt.Sprintf("%.2f s (%.2f)", u.wall.Seconds(), u.cpu.Seconds())
}

// race returns each task's median run. The tasks take turns, so that other load on the machine falls on all alike.
func (b *bench) race(runs int, tasks ...task) ([]usage, error) {
	samples := make([][]usage, len(tasks))
	for round := range runs {
		for i, t := range tasks {
			if round == 0 && b.keep != "" {
				fmt.Fprintln(os.Stderr, "  $", t)
			}
			used, err := b.measure(t)
			if err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], used)
		}
	}
	medians := make([]usage, len(tasks))
	for i := range samples {
		slices.SortFunc(samples[i], func(a, b usage) int { return cmp.Compare(a.wall, b.wall) })
		medians[i] = samples[i][runs/2]
	}
	return medians, nil
}

func (b *bench) measure(t task) (usage, error) {
	if slices.Contains(t.args, outFolder) {
		if err := os.RemoveAll(b.path(outFolder)); err != nil {
			return usage{}, err
		}
	}
	var total usage
	for first := 0; first == 0 || first < len(t.files); first += filesAtOnce {
		used, err := b.execute(t, t.files[first:min(first+filesAtOnce, len(t.files))])
		if err != nil {
			return usage{}, fmt.Errorf("%v: %w", t, err)
		}
		total = usage{total.wall + used.wall, total.cpu + used.cpu, max(total.status, used.status), max(total.peak, used.peak)}
	}
	return total, nil
}

func (b *bench) execute(t task, files []string) (usage, error) {
	ctx, cancel := context.WithTimeout(b.ctx, b.timeout)
	defer cancel()
	command := exec.CommandContext(ctx, t.program, slices.Concat(t.args, files)...)
	command.Dir, command.Env = b.folder, b.environment()
	// Files, since copying from a pipe would add to the time of the shortest runs.
	stderr, err := os.Create(b.path("stderr.txt"))
	if err != nil {
		return usage{}, err
	}
	defer stderr.Close()
	stdin, err := os.Open(cmp.Or(t.stdin, os.DevNull))
	if err != nil {
		return usage{}, err
	}
	defer stdin.Close()
	command.Stdin, command.Stderr = stdin, stderr
	var stdout strings.Builder
	if t.prints != "" {
		command.Stdout = &stdout
	}

	began := time.Now()
	err = command.Run()
	wall, state := time.Since(began), command.ProcessState
	switch {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return usage{}, fmt.Errorf("still running after %v; -timeout allows more", b.timeout)
	case err != nil && (state == nil || state.ExitCode() < 0 || state.ExitCode() > t.allowedStatus || state.ExitCode() == 2 && !t.refused(stderr.Name())):
		said, _ := os.ReadFile(stderr.Name()) // without it, the error is still reported
		return usage{}, fmt.Errorf("%w\n%s", err, said[max(0, len(said)-1000):])
	case !strings.Contains(stdout.String(), t.prints):
		return usage{}, fmt.Errorf("it did not print %q, but %.300q", t.prints, stdout.String())
	}
	return usage{wall, state.UserTime() + state.SystemTime(), state.ExitCode(), peakMemory(state)}, nil
}

// refused tells the refusal of a job's input from a crash or bad usage, which also exit with 2.
func (t task) refused(stderr string) bool {
	said, _ := os.ReadFile(stderr) // what cannot be read shows no refusal
	return strings.HasPrefix(string(said), "winnow: "+t.args[1]) && !strings.Contains(string(said), "\ngoroutine ")
}

// environment keeps the user's own settings, archive and sessions out of the measurements.
func (b *bench) environment() []string {
	kept := slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "WINNOW_") })
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "AppData", "LocalAppData"} {
		kept = append(kept, name+"="+filepath.Join(b.folder, "home"))
	}
	for _, name := range []string{"CLAUDE_CONFIG_DIR", "CODEX_HOME", "PI_CODING_AGENT_SESSION_DIR", "COPILOT_HOME"} {
		kept = append(kept, name+"="+filepath.Join(b.folder, clientsFolder, name))
	}
	return append(kept, "WINNOW_CONFIG="+b.path(noSettings))
}
