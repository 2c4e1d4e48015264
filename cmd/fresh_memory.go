package cmd

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/winnow/winnow/compact"
	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/memory"
	"github.com/winnow/winnow/internal/settings"
)

// notesFlags is fresh --memory.
type notesFlags struct {
	storeFlags
	wanted bool
	tokens int

	folder string // the session's
	used   int
}

const defaultNotesTokens = 600

func (f *notesFlags) define(command *cobra.Command) {
	flagGroup(command, "Memory", func(flags *pflag.FlagSet) {
		f.tokens = defaultNotesTokens
		flags.BoolVar(&f.wanted, "memory", false, "add the few records of winnow memory that bear on --next")
		sizeFlag(flags, &f.tokens, "memory-tokens", "limit them to `N` tokens")
		f.storeFlags.define(command)
		f.defineScope(command, "take them from")
		f.defineEmbeddings(command)
	})
	settings.AllowInProject(command, "memory-tokens")
	settings.CommandLineOnly(command, "memory") // as a setting, its name would be that of the command's section
}

// recall returns what finds the notes for a request, or nil if none are wanted.
func (f *notesFlags) recall(a *app, next string) (func(context.Context, func(string) int) (string, error), error) {
	if !f.wanted {
		return nil, nil
	}
	if next == "" {
		return nil, errors.New("--memory picks the records that bear on the next request; give that with --next TEXT")
	}
	_, err := f.embedder()
	return func(ctx context.Context, count func(string) int) (block string, err error) {
		err = f.with(a, func(store *memory.Store) (err error) {
			if f.scope.Project == "" {
				if f.scope.Project, err = store.ProjectAt(ctx, f.folder); err != nil {
					return err
				}
			}
			var used []memory.Record
			block, used, err = store.Notes(ctx, next, f.scope, f.tokens, count)
			f.used = len(used)
			return err
		})
		return block, err
	}, err
}

// takeProject limits the notes to the project of a session, unless --project has named one. It returns the session to be read again.
func (f *notesFlags) takeProject(r io.Reader, input compact.Input) (again io.Reader, err error) {
	if f.wanted && f.scope.Project == "" {
		f.folder, r, err = memory.FolderOfSession(r, format.Options(input))
	}
	return r, err
}

func (f *notesFlags) report(a *app) {
	if f.wanted {
		a.note("added %s from memory", display.Plural(f.used, "note"))
	}
}
