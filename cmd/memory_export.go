package cmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/files"
	"github.com/winnow/winnow/internal/memory"
	"github.com/winnow/winnow/internal/settings"
)

func exportCommand(m *memoryRun) *cobra.Command {
	var output, outDir string
	command := &cobra.Command{
		Use: "export", Short: "Write the records as JSONL, or as Markdown for Anthropic's memory tool", Args: argumentCount(0, 0),
		Example: `  winnow memory export -o memory.jsonl
  winnow memory export --format markdown --out-dir memories`,
		RunE: func(command *cobra.Command, _ []string) error {
			if outDir != "" && !command.Flags().Changed("format") {
				m.format = asMarkdown
			}
			if outDir != "" && (output != "" || m.format != asMarkdown) {
				return errors.New("--out-dir is for --format markdown, and takes the place of -o")
			}
			return m.export(command.Context(), cmp.Or(outDir, output))
		},
	}
	formatFlag(command, &m.format, "jsonl", asMarkdown, "json", "table")
	command.Flags().StringVarP(&output, "output", "o", "", "write JSONL to `FILE`, not standard output")
	command.Flags().StringVar(&outDir, "out-dir", "", "write Markdown files into `DIR`")
	settings.CommandLineOnly(command, "format", "output", "out-dir")
	m.store.defineScope(command, scopeOfRead)
	return command
}

func (m *memoryRun) export(ctx context.Context, path string) error {
	records, err := m.list(ctx)
	toStdout := path == "" || path == "-"
	switch {
	case err != nil:
		return err
	case m.format == asMarkdown && toStdout:
		return errors.New("--format markdown writes several files; name their folder with --out-dir DIR")
	case m.format == asMarkdown:
		paths, err := memory.WriteMarkdown(path, records)
		if err == nil {
			m.note("wrote %s to %s in %s", display.Plural(len(records), "record"), display.Plural(len(paths), "file"), path)
		}
		return err
	case m.format != "jsonl" && toStdout:
		return m.print(records...)
	case m.format != "jsonl":
		return fmt.Errorf("-o writes JSONL, which import reads; leave out --format %s, or redirect standard output", m.format)
	case toStdout:
		return memory.WriteJSONL(m.stdout, records)
	}
	return writeFile(path, files.WriteOptions{Deny: 0o077}, func(w io.Writer) error { return memory.WriteJSONL(w, records) })
}

func importCommand(m *memoryRun) *cobra.Command {
	command := &cobra.Command{
		Use: "import FILE", Short: "Add the records of a JSONL export; - is standard input", Args: argumentCount(1, 1),
		RunE: func(command *cobra.Command, args []string) error {
			return m.store.write(command.Context(), m.app, func(store *memory.Store) error {
				return m.open(files.Input{Path: args[0]}, func(r io.Reader) error {
					counts, err := store.Import(command.Context(), args[0], r)
					if err != nil {
						return err
					}
					return m.printSummary(counts, counts.String())
				})
			})
		},
	}
	m.store.defineEmbeddings(command)
	return command
}
