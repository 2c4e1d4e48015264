package cmd

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"golang.org/x/term"

	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/files"
	"github.com/winnow/winnow/internal/settings"
)

// The exit statuses other than 0. Of several, the highest is returned.
const (
	exitFailed  = 1 // a gate failed, a budget was not met or a restore was incomplete
	exitTrouble = 2 // bad usage, bad input or I/O failure
)

// app is what every command has: the streams, the settings and the status so far.
// It is not safe for concurrent use.
type app struct {
	stdin    *os.File
	stdout   *bufio.Writer
	stderr   io.Writer
	terminal bool // whether standard output is one
	settings settings.Settings
	guard    files.Guard
	progress display.Progress
	status   int
	noText   bool // keeps the text of transcripts off standard error
	// onTrouble, if set, also hears of each input that could not be handled.
	onTrouble func(name string, err error)
	// onSkip, if set, hears of each file that was found and holds no transcript. If it returns false, that file is trouble.
	onSkip func(file files.Input, cause error) bool
	// outputFile is where standard output goes, or nil if that is unknown.
	outputFile fs.FileInfo
}

func newApp(stdin, stdout, stderr *os.File) *app {
	a := &app{stdin: stdin, stderr: stderr, terminal: isTerminal(stdout)}
	a.outputFile, _ = stdout.Stat()
	var output io.Writer = stdout
	if isTerminal(stderr) {
		a.progress.Terminal = stderr
		a.stderr = a.progress.Around(stderr)
		if a.outputFile == nil || !a.outputFile.Mode().IsRegular() {
			output = a.progress.Around(stdout)
		}
	}
	a.stdout = bufio.NewWriterSize(output, 32<<10)
	return a
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// color reports whether standard output may be coloured.
func (a *app) color() bool {
	return a.terminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

// note prints one line on standard error. Names in it may come from a transcript, so it is made safe.
func (a *app) note(format string, args ...any) {
	_ = a.stdout.Flush() // keeps the two in order on a terminal; finish reports a failure
	_, _ = fmt.Fprintln(a.stderr, "winnow:", display.LogLine(fmt.Sprintf(format, args...)))
}

// warn notes something about one input that did not stop the work.
func (a *app) warn(name string, warnings ...string) {
	if a.noText && len(warnings) > 0 { // they quote the transcript
		warnings = []string{display.Plural(len(warnings), "warning") + " left out by --no-text"}
	}
	for _, warning := range warnings {
		a.note("%s: warning: %s", name, warning)
	}
}

// fail raises the exit status.
func (a *app) fail(status int) { a.status = max(a.status, status) }

// trouble reports that one input could not be handled, and lets the others go on.
func (a *app) trouble(name string, err error) {
	err = withoutPath(name, err)
	a.note("%s: %s", name, a.explain(err))
	a.fail(exitTrouble)
	if a.onTrouble != nil {
		a.onTrouble(name, err)
	}
}

// explain words an error for standard error.
func (a *app) explain(err error) string {
	if quoting, ok := errors.AsType[display.QuotingError](err); ok && a.noText {
		return quoting.Summary
	}
	return err.Error()
}

// withoutPath keeps an error from repeating the name of its file.
func withoutPath(name string, err error) error {
	if pathErr, ok := err.(*fs.PathError); ok && pathErr.Path == name { //nolint:errorlint // only a bare one repeats the name
		return pathErr.Err
	}
	return err
}

// finish reports a command's error and returns the exit status.
func (a *app) finish(err error) int {
	if flushed := a.stdout.Flush(); err == nil && flushed != nil {
		err = fmt.Errorf("writing standard output: %w", flushed)
	}
	if err != nil && !errors.Is(err, syscall.EPIPE) {
		for line := range strings.Lines(a.explain(err)) {
			if line = strings.TrimSpace(line); line != "" {
				a.note("%s", line)
			}
		}
		a.fail(exitTrouble)
	}
	return a.status
}
