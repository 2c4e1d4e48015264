package cmd

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/archive"
	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/files"
	"github.com/winnow/winnow/internal/format"

	"github.com/winnow/winnow/internal/secret"
	"github.com/winnow/winnow/internal/transcript"
)

type showFlags struct {
	archive archiveFlag
	asIs    bool
	read    readFlags
}

func showCommand(a *app) *cobra.Command {
	var flags showFlags
	command := &cobra.Command{
		Use:     "show PATH ID",
		GroupID: groupInspect,
		Short:   "Print one tool result, or its archived original",
		Long: `Show prints the result of a tool call. ID is the call's id or a step's number; if that fits several
results, they are listed with names that each fit one. For a result that was compacted, it prints
the original if the archive has it. For a step that a ledger names, it prints the whole step.`,
		Example: `  winnow show session.jsonl toolu_01A7
  winnow show session.jsonl 12
  winnow show smaller.json 12.2 --archive originals/ | less`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 2 {
				return errors.New("name a file and a call id or step, as in: winnow show session.jsonl 12")
			}
			return nil
		},
		RunE: func(_ *cobra.Command, args []string) error { return a.show(args[0], args[1], &flags) },
	}
	flags.archive.define(command, "look for the original in `DIR` first (default: the archive of -w)")
	command.Flags().BoolVar(&flags.asIs, "as-is", false, "print what the history holds, even if that is a placeholder")
	commandLineOnly(command, "as-is")
	flags.read.define(command)
	return command
}

func (a *app) show(path, query string, flags *showFlags) error {
	inputs, err := a.oneFile([]string{path})
	if err != nil {
		return err
	}
	if err := flags.read.prepare(a); err != nil {
		return err
	}
	if len(inputs) == 0 {
		return fmt.Errorf("%s holds no files; name a transcript", path)
	}
	if err := a.open(inputs[0], func(r io.Reader) error { return a.showFrom(inputs[0], r, query, flags) }); err != nil {
		a.trouble(inputs[0].Path, err)
	}
	return nil
}

func (a *app) showFrom(input files.Input, r io.Reader, query string, flags *showFlags) error {
	file, err := format.Open(r, flags.read.of(input))
	if err != nil {
		return err
	}
	a.warn(input.Path, file.Warnings()...)
	if !flags.asIs {
		if shown, err := a.showFolded(input, file, query, flags); shown || err != nil {
			return err
		}
	}
	return a.showResult(input, file, query, flags)
}

func (a *app) showResult(input files.Input, file *format.File, query string, flags *showFlags) error {
	found := transcript.FindResults(file.Transcripts, query)
	switch {
	case len(found) == 0:
		return fmt.Errorf("no result has the call id or step %q; winnow analyze --format csv lists them all", query)
	case len(found) > 1:
		a.note("%s: %s fits %d results; show takes any of these names", input.Path, query, len(found))
		a.listResults(file, found)
		return file.Source.Err()
	}
	t, block := file.Transcripts[found[0].Transcript], found[0].Block
	content := t.Content(block)
	if !flags.asIs {
		if original, err := flags.original(input, file, found[0]); err == nil {
			content = original
		} else if t.Blocks[block].Marked || flags.archive.folder != "" {
			a.warn(input.Path, fmt.Sprintf("showing the result as the history holds it: %v", err))
		}
	}
	a.printContent(input.Path, content)
	return file.Source.Err()
}

func (f *showFlags) original(input files.Input, file *format.File, result transcript.NamedResult) (transcript.Content, error) {
	store, err := f.archive.orDefault()
	if err != nil {
		return transcript.Content{}, err
	}
	catalog := archive.NewCatalog(store, true)
	defer catalog.Close()
	return catalog.Original(file, f.read.of(input), result.Transcript, result.Block)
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

func (a *app) listResults(file *format.File, results []transcript.NamedResult) {
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	for _, result := range results {
		t := file.Transcripts[result.Transcript]
		b := &t.Blocks[result.Block]
		call := display.Line(secret.Mask(agent.Describe(t.Arguments(result.Block))))
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%s tokens\t%.50s\n",
			display.Line(result.Name), display.Line(b.ID), display.Line(b.Tool), display.Tokens(b.Tokens), call)
	}
	_ = table.Flush()
}
