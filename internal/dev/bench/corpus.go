package main

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/winnow/winnow/internal/dev/synth"
)

// corpus is the same logs for both programs: a folder for winnow, and a list for jq.
type corpus struct {
	folder string
	files  []string
	size   int64
}

func (c *corpus) add(log input) {
	c.files = append(c.files, log.path)
	c.size += log.size
}

func (b *bench) corpusLogs() (*corpus, error) {
	if b.logs != nil {
		return b.logs, nil
	}
	if _, err := exec.LookPath("jq"); err != nil {
		return nil, fmt.Errorf("install jq, or leave these rows out with -rows: %w", err)
	}
	logs, fill := &corpus{folder: b.path(corpusFolder)}, b.copyLogs
	if b.corpus == "" {
		fill = b.makeUpLogs
	}
	if err := os.RemoveAll(logs.folder); err != nil { // an earlier run may have kept another
		return nil, err
	}
	if err := fill(logs); err != nil {
		return nil, err
	}
	b.logs = logs
	return logs, nil
}

func (b *bench) makeUpLogs(logs *corpus) error {
	lengths := []int{5, 40, 12, 90, 20, 8, 250, 30, 15, 60} // most sessions are short, and most bytes are in long ones
	for n := 0; logs.size < int64(b.corpusMB)*mb; n++ {
		log, err := b.written(fmt.Sprintf("%s/project-%d/session-%d.jsonl", corpusFolder, n%7, n), func(w io.Writer) error {
			return synth.Log(w, uint64(n), synth.Limit{Steps: lengths[n%len(lengths)]})
		})
		if err != nil {
			return err
		}
		logs.add(log)
	}
	return nil
}

// copyLogs leaves out the logs that have a broken line, at which jq would stop.
func (b *bench) copyLogs(logs *corpus) error {
	err := fs.WalkDir(os.DirFS(b.corpus), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || filepath.Ext(name) != ".jsonl" {
			return err
		}
		file, err := os.Open(filepath.Join(b.corpus, name))
		if err != nil {
			return err
		}
		defer file.Close()
		if !b.jqReads(file.Name()) {
			fmt.Fprintln(os.Stderr, "bench: leaving out", name, "because jq cannot read it")
			return b.ctx.Err()
		}
		log, err := b.written(filepath.Join(corpusFolder, name), func(w io.Writer) error {
			_, err := io.Copy(w, file)
			return err
		})
		logs.add(log)
		return err
	})
	if err != nil {
		return fmt.Errorf("%s: %w", b.corpus, err)
	}
	if len(logs.files) == 0 {
		return fmt.Errorf("%s has no .jsonl files that jq reads; name a folder of Claude Code logs", b.corpus)
	}
	return nil
}

func (b *bench) jqReads(file string) bool {
	return exec.CommandContext(b.ctx, "jq", "empty", file).Run() == nil
}
