package cmd

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"

	"github.com/winnow/winnow/internal/batch"
	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/inputs"
)

// files lists the inputs that the arguments name, or piped standard input if there are none.
func (a *app) files(args []string) ([]inputs.File, error) {
	if len(args) == 0 {
		if isTerminal(a.stdin) {
			return nil, errors.New("name a file, folder or glob, or pipe a transcript in")
		}
		args = []string{inputs.Stdin}
	}
	return inputs.Expand(args), nil
}

// oneFile is files for a command that takes a single input.
func (a *app) oneFile(args []string) ([]inputs.File, error) {
	files, err := a.files(args)
	if err == nil && len(files) > 1 {
		return nil, fmt.Errorf("this command takes one file, and was given %d; run it once for each", len(files))
	}
	return files, err
}

// each has work read every file, in parallel, and hands the results to use in
// the files' order. A file that fails is reported and the rest go on; an error
// from use ends the batch. Work must not touch the app.
func each[T any](a *app, files []inputs.File, work func(inputs.File, io.Reader) (T, error), use func(inputs.File, T) error) error {
	type outcome struct {
		value T
		err   error
	}
	total := tally{files: len(files)}
	for _, file := range files {
		total.bytes += file.Size
	}
	paceCollector()
	a.progress.start(total)
	defer a.progress.stop()
	read := func(file inputs.File) (o outcome) {
		o.err = a.open(file, func(r io.Reader) (err error) {
			o.value, err = work(file, r)
			return err
		})
		return o
	}
	skipped := 0
	for file, result := range batch.Map(files, runtime.GOMAXPROCS(0), read) {
		a.progress.advance(file.Size)
		switch {
		case file.Found && errors.Is(result.err, format.ErrNoTranscript):
			skipped++
		case result.err != nil:
			a.trouble(file.Path, result.err)
		default:
			if err := use(file, result.value); err != nil {
				return err
			}
		}
	}
	if skipped == len(files) {
		return fmt.Errorf("no transcripts found among %s", display.Plural(skipped, "file"))
	}
	if skipped > 0 {
		a.note("skipped %s with no transcript", display.Plural(skipped, "file"))
	}
	return nil
}

// open lends a file's content to read.
func (a *app) open(file inputs.File, read func(io.Reader) error) error {
	if file.Err != nil {
		return file.Err
	}
	if file.Path == inputs.Stdin {
		return read(a.stdin)
	}
	r, err := os.Open(file.Path)
	if err != nil {
		return err
	}
	defer r.Close() //nolint:errcheck // it was only read
	return read(r)
}
