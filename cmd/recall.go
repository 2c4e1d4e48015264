package cmd

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/winnow/winnow/compact"
	"github.com/winnow/winnow/internal/archive"
	"github.com/winnow/winnow/internal/clients/sessions"
	"github.com/winnow/winnow/internal/files"
	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/recall"
	"github.com/winnow/winnow/report"
)

// sessionFlags say how show and recall gather what a session held.
type sessionFlags struct {
	archive   archiveFlag
	read      readFlags
	asIs      bool
	subagents bool
}

func recallCommand(a *app) *cobra.Command {
	flags, tokens, output := sessionFlags{subagents: true}, recall.DefaultTokens, ""
	command := &cobra.Command{
		Use:     "recall PATH QUERY",
		GroupID: groupInspect,
		Short:   "Search all that a session ever held",
		Long: `Recall prints the passages that best answer QUERY: plain words, a question or an exact string.
It searches what is live, folded, archived or compacted by the client, and the logs of subagents.
Each passage has a name in brackets, for which winnow show prints the whole text. Secrets are masked.`,
		Example: `  winnow recall @last 'why did the migration fail?'
  winnow recall smaller.json ORDER-4471 --archive originals/ --format json`,
		Args: argumentCount(2, -1),
		RunE: func(_ *cobra.Command, args []string) error {
			return a.withSession(args[0], &flags, func(_ string, s *recall.Session) error {
				matches, inexact, err := s.Search(strings.Join(args[1:], " "), tokens)
				if err != nil {
					return err
				}
				found := compact.Recalled{Inexact: inexact}
				for _, m := range matches {
					found.Matches = append(found.Matches, compact.Match(m))
				}
				return report.WriteRecalled(a.stdout, found, output)
			})
		},
	}
	flags.archive.define(command, "look for originals in `DIR` too (default: the archive of -w)")
	sizeFlag(command.Flags(), &tokens, "tokens", "print about `N` tokens")
	formatFlag(command, &output, "text", "json")
	flags.read.define(command)
	return command
}

// withSession calls use with all that the session at a path ever held, and with the name of its file.
func (a *app) withSession(path string, flags *sessionFlags, use func(name string, s *recall.Session) error) error {
	inputs, err := a.oneFile([]string{path})
	if err = errors.Join(err, flags.read.prepare(a)); err != nil {
		return err
	}
	if len(inputs) == 0 {
		return fmt.Errorf("%s holds no files; name a transcript", path)
	}
	var store archive.Store
	if !flags.asIs {
		if store, err = flags.archive.orDefault(); err != nil && flags.archive.folder != "" {
			return err
		}
	}
	input := inputs[0]
	err = a.open(input, func(r io.Reader) error {
		file, err := format.Open(r, flags.read.of(input))
		if err != nil {
			return err
		}
		s := recall.Open(file, flags.read.of(input), store)
		if t := file.Transcripts[0]; flags.subagents && input.Path != files.Stdin {
			for _, log := range sessions.Subagents(input.Path, t.Format, t.Session) {
				s.AddSubagent(log.ID, log.Path)
			}
		}
		err = errors.Join(use(input.Path, s), s.Close())
		a.warn(input.Path, s.Warnings...)
		return err
	})
	if err != nil {
		a.trouble(input.Path, err)
	}
	return nil
}
