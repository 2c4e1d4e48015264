package cmd

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/files"
	"github.com/winnow/winnow/internal/memory"
	"github.com/winnow/winnow/internal/memory/learn"
)

// learnRun is the flags of memory learn, and what it has gathered.
type learnRun struct {
	*memoryRun
	read  readFlags
	model modelFlags

	counts memory.Counts
	known  int // turns that a model read in an earlier run
}

func learnCommand(m *memoryRun) *cobra.Command {
	run := &learnRun{memoryRun: m}
	command := &cobra.Command{
		Use:   "learn [PATH...]",
		Short: "Keep the problems, attempts, outcomes and preferences in transcripts",
		Long: `Learn extracts records from transcripts, offline unless --summarizer names a model. It masks
secrets, and skips what the store has already or what you removed from it.`,
		RunE: func(command *cobra.Command, args []string) error { return run.run(command.Context(), args) },
	}
	m.store.defineScope(command, scopeOfWrite)
	flagGroup(command, "Models", func(*pflag.FlagSet) {
		run.model.define(command)
		m.store.defineEmbeddings(command)
	})
	run.read.define(command)
	return command
}

func (l *learnRun) run(ctx context.Context, args []string) error {
	completer, tokens, err := l.model.open(0)
	if err != nil {
		return err
	}
	inputs, err := l.inputs(args)
	if err != nil {
		return err
	}
	if err := l.read.prepare(l.app); err != nil {
		return err
	}
	return l.store.write(ctx, l.app, func(store *memory.Store) error {
		var extracted []memory.Record
		err := each(l.app, inputs, l.readFile, func(file files.Input, found *learn.File) error {
			l.warn(file.Path, found.Warnings...)
			for _, session := range found.Sessions {
				if completer == nil {
					extracted = append(extracted, session.Extract()...)
					continue
				}
				// What a model was paid for is stored at once.
				records, read, err := session.Ask(ctx, learn.Model{Completer: completer, Tokens: tokens}, store)
				if err == nil {
					l.known += session.Turns() - len(read)
					err = l.keep(ctx, store, records, read...)
				}
				if err != nil {
					return fmt.Errorf("%s: %w; what was learned before it is kept", file.Path, err)
				}
			}
			return nil
		})
		if err == nil {
			err = l.keep(ctx, store, extracted)
		}
		if err != nil {
			return err
		}
		if l.known > 0 {
			l.note("skipped %s that a model has read before", display.Plural(l.known, "turn"))
		}
		return l.printSummary(l.counts, l.counts.String())
	})
}

// readFile names the file in full, since records are read from anywhere.
func (l *learnRun) readFile(file files.Input, r io.Reader) (*learn.File, error) {
	options, modified := l.read.of(file), time.Now()
	if file.Path == files.Stdin {
		options.Name = "standard input"
	} else if info, err := os.Stat(file.Path); err == nil {
		absolute, _ := filepath.Abs(file.Path)
		options.Name, modified = cmp.Or(absolute, file.Path), info.ModTime()
	}
	return learn.Read(r, options, learn.Options{Scope: l.store.scope, Undated: modified})
}

func (l *learnRun) keep(ctx context.Context, store *memory.Store, records []memory.Record, read ...memory.Passage) error {
	counts, err := store.Learn(ctx, records, read...)
	l.counts.Include(counts)
	return err
}
