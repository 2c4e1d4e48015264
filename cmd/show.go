package cmd

import (
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/recall"
	"github.com/winnow/winnow/internal/settings"
	"github.com/winnow/winnow/internal/transcript"
)

func showCommand(a *app) *cobra.Command {
	var flags sessionFlags
	command := &cobra.Command{
		Use:     "show PATH ID",
		GroupID: groupInspect,
		Short:   "Print one tool result, or its archived original",
		Long: `Show prints the result of a tool call. ID is the call's id, a step's number or a name from recall; if
that fits several results, they are listed with names that each fit one. For a result that was compacted,
it prints the original if the archive has it. For a step that a ledger names, it prints the whole step.`,
		Example: `  winnow show session.jsonl toolu_01A7
  winnow show session.jsonl 12
  winnow show smaller.json 12.2 --archive originals/ | less`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 2 {
				return errors.New("name a file and a call id or step, as in: winnow show session.jsonl 12")
			}
			return nil
		},
		RunE: func(_ *cobra.Command, args []string) error {
			flags.subagents = strings.Contains(args[1], "#")
			return a.withSession(args[0], &flags, func(name string, s *recall.Session) error { return a.show(name, s, args[1]) })
		},
	}
	flags.archive.define(command, "look for the original in `DIR` first (default: the archive of -w)")
	command.Flags().BoolVar(&flags.asIs, "as-is", false, "print what the history holds, even if that is a placeholder")
	settings.CommandLineOnly(command, "as-is")
	flags.read.define(command)
	return command
}

func (a *app) show(name string, s *recall.Session, id string) error {
	found, isStep, err := s.Find(id)
	if err != nil {
		return err
	}
	if len(found) > 1 && !isStep {
		a.note("%s: %s fits %d results; show takes any of these names", name, id, len(found))
		table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
		for _, e := range found {
			_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%s tokens\t%.50s\n",
				display.Line(e.Name), display.Line(e.ID), display.Line(e.Tool), display.Tokens(e.Tokens), display.Line(e.Call()))
		}
		return table.Flush()
	}
	for _, e := range found {
		content, err := s.Content(e)
		if err != nil {
			a.warn(name, fmt.Sprintf("showing the result as the history holds it: %v", err))
		}
		if isStep {
			content.Text = fmt.Appendf(nil, "--- %s\n%s\n", e.Title(), content.Text)
		}
		a.printContent(name, content)
	}
	return nil
}

// printContent writes text exactly, except to a terminal, where it could hold escapes.
// The app reports a failure to write when it flushes.
func (a *app) printContent(name string, content transcript.Content) {
	if a.terminal {
		_, _ = fmt.Fprintln(a.stdout, strings.TrimSuffix(display.Lines(string(content.Text)), "\n"))
	} else {
		_, _ = a.stdout.Write(content.Text)
	}
	if n := len(content.Media); n > 0 {
		a.note("%s: not shown: %s (images or documents)", name, display.Plural(n, "attachment"))
	}
}
