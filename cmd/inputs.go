package cmd

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"

	"github.com/winnow/winnow/internal/archive"
	"github.com/winnow/winnow/internal/collector"
	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/files"
	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/parallel"
)

// inputs lists the files that the arguments name, or piped standard input if there are none.
func (a *app) inputs(args []string) ([]files.Input, error) {
	if len(args) == 0 {
		if isTerminal(a.stdin) {
			return nil, errors.New("name a file, a folder, a glob or a session such as @last, or pipe a transcript in")
		}
		args = []string{files.Stdin}
	}
	named, err := a.withSessions(args)
	if err != nil {
		return nil, err
	}
	inputs := files.Expand(named, archive.Owns)
	if a.onSkip == nil { // only a gate has to account for every file
		inputs = slices.DeleteFunc(inputs, func(file files.Input) bool { return errors.Is(file.Err, files.ErrBrokenLink) })
	}
	collector.Tune(totalSize(inputs))
	return inputs, a.guard.CheckInputs(inputs)
}

func totalSize(inputs []files.Input) (bytes int64) {
	for _, file := range inputs {
		bytes += file.Size
	}
	return bytes
}

// oneFile is inputs for a command that takes a single one.
func (a *app) oneFile(args []string) ([]files.Input, error) {
	inputs, err := a.inputs(args)
	if err == nil && len(inputs) > 1 {
		return nil, fmt.Errorf("this command takes one file, and was given %d; run it once for each", len(inputs))
	}
	return inputs, err
}

// each has work read every file, in parallel, and hands the results to use in
// the files' order. A file that fails is reported and the rest go on; an error
// from use ends the batch. Work must not touch the app.
func each[T any](a *app, inputs []files.Input, work func(files.Input, io.Reader) (T, error), use func(files.Input, T) error) error {
	type outcome struct {
		value T
		err   error
	}
	a.progress.Start(len(inputs), totalSize(inputs))
	defer a.progress.Stop()
	read := func(file files.Input) (o outcome) {
		o.err = a.open(file, func(r io.Reader) (err error) {
			o.value, err = work(file, r)
			return err
		})
		return o
	}
	skipped := 0
	for file, result := range parallel.InOrder(inputs, runtime.GOMAXPROCS(0), func(file files.Input) int64 { return file.Size }, read) {
		a.progress.Advance(file.Size)
		switch {
		case file.Found && errors.Is(result.err, format.ErrNoTranscript) && (a.onSkip == nil || a.onSkip(file, result.err)):
			skipped++
		case result.err != nil:
			a.trouble(file.Path, result.err)
		default:
			if err := use(file, result.value); err != nil {
				return err
			}
		}
	}
	if skipped == len(inputs) {
		return fmt.Errorf("no transcripts found among %s", display.Plural(skipped, "file"))
	}
	if skipped > 0 {
		a.note("skipped %s with no transcript", display.Plural(skipped, "file"))
	}
	return nil
}

// open calls read with a file's content, and closes the file afterwards.
func (a *app) open(file files.Input, read func(io.Reader) error) error {
	if file.Err != nil {
		return file.Err
	}
	if file.Path == files.Stdin {
		return read(a.stdin)
	}
	r, err := os.Open(file.Path)
	if err != nil {
		return err
	}
	defer r.Close() //nolint:errcheck // it was only read
	return read(r)
}
