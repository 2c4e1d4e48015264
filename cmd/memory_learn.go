package cmd

import (
	"context"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/files"
	"github.com/winnow/winnow/internal/memory"
	"github.com/winnow/winnow/internal/memory/learn"
)

// learnRun is the flags of memory learn.
type learnRun struct {
	*memoryRun
	read  readFlags
	model modelFlags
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
		learner := learn.Learner{Store: store, Model: completer, Tokens: tokens}
		err := each(l.app, inputs, l.readFile, func(file files.Input, found *learn.File) error {
			l.warn(file.Path, found.Warnings...)
			if err := learner.Add(ctx, found); err != nil {
				return fmt.Errorf("%s: %w", file.Path, err)
			}
			return nil
		})
		if err == nil {
			err = learner.Finish(ctx)
		}
		if err != nil {
			return err
		}
		if learner.ReadBefore > 0 {
			l.note("skipped %s that a model has read before", display.Plural(learner.ReadBefore, "turn"))
		}
		return l.printSummary(learner.Counts, learner.Counts.String())
	})
}

// readFile names the file in full, since records are read from anywhere.
func (l *learnRun) readFile(file files.Input, r io.Reader) (*learn.File, error) {
	options, modified := l.read.of(file), time.Now()
	if file.Path == files.Stdin {
		options.Name = "standard input"
	} else if info, err := os.Stat(file.Path); err == nil {
		options.Name, modified = files.Absolute(file.Path), info.ModTime()
	}
	return learn.Read(r, options, learn.Options{Scope: l.store.scope, Undated: modified})
}
