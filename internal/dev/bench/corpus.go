package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/transcript"
)

// The formats of the logs that are compared with jq.
const (
	claudeCode = "claude-code"
	codex      = "codex-rollout"
)

const smallClaudeCode, smallSize = "claude-code-small", 3 * mb

// errNoLogs leaves a row out without failing the benchmark.
var errNoLogs = errors.New("it needs a CORPUS with such logs")

// logSet is the same logs for both programs: a file or folder for winnow, and a list for jq.
type logSet struct {
	path  string
	files []string
	size  int64
}

func (s *logSet) add(log input) {
	s.files = append(s.files, log.path)
	s.size += log.size
}

func (b *bench) claudeLogs() (*logSet, error) { return b.logsIn(claudeCode) }

func (b *bench) codexLogs() (*logSet, error) { return b.logsIn(codex) }

// smallLogs is the Claude Code logs of up to 3 MB. They cost more for each byte than the few large ones.
func (b *bench) smallLogs() (*logSet, error) { return b.logsIn(smallClaudeCode) }

// largeLog is all of the Claude Code logs as one session.
func (b *bench) largeLog() (*logSet, error) {
	logs, err := b.claudeLogs()
	if err != nil {
		return nil, err
	}
	log, err := b.written("joined.jsonl", func(w io.Writer) error { return joinLogs(w, logs.files) })
	return &logSet{log.path, []string{log.path}, log.size}, err
}

func (b *bench) logsIn(formatName string) (*logSet, error) {
	if b.corpus == "" {
		return nil, errNoLogs
	}
	if b.logs == nil {
		if err := b.gatherLogs(); err != nil {
			b.logs = nil
			return nil, err
		}
	}
	if len(b.logs[formatName].files) == 0 {
		return nil, errNoLogs
	}
	return b.logs[formatName], nil
}

func (b *bench) gatherLogs() error {
	if _, err := exec.LookPath("jq"); err != nil {
		return fmt.Errorf("install jq, or leave these rows out with -rows: %w", err)
	}
	if err := os.RemoveAll(b.path(corpusFolder)); err != nil { // an earlier run may have kept another
		return err
	}
	b.logs = map[string]*logSet{}
	for _, name := range []string{claudeCode, codex, smallClaudeCode} {
		b.logs[name] = &logSet{path: b.path(filepath.Join(corpusFolder, name))}
	}
	return b.copyLogs()
}

// copyLogs takes each log once, since winnow remembers the counts of words and repeated text would flatter it.
// It leaves out those that have a broken line, at which jq would stop.
func (b *bench) copyLogs() error {
	err := fs.WalkDir(os.DirFS(b.corpus), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || filepath.Ext(name) != ".jsonl" {
			return err
		}
		file, err := os.Open(filepath.Join(b.corpus, name))
		if err != nil {
			return err
		}
		defer file.Close()
		read, err := format.Open(file, format.Options{Count: transcript.Chars4})
		if err != nil || b.logs[read.Transcripts[0].Format] == nil {
			return b.ctx.Err()
		}
		if exec.CommandContext(b.ctx, "jq", "empty", file.Name()).Run() != nil {
			fmt.Fprintln(os.Stderr, "bench: leaving out", name, "because jq cannot read it")
			return b.ctx.Err()
		}
		sets := []string{read.Transcripts[0].Format}
		if sets[0] == claudeCode && read.Source.Size() <= smallSize {
			sets = append(sets, smallClaudeCode)
		}
		for _, set := range sets {
			log, err := b.written(filepath.Join(corpusFolder, set, name), read.Source.WriteText)
			if err != nil {
				return err
			}
			b.logs[set].add(log)
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("%s: %w", b.corpus, err)
	}
	return nil
}
