package cmd

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/winnow/winnow/compact"
	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/files"
	"github.com/winnow/winnow/internal/source"
)

type restoreFlags struct {
	archive archiveFlag
	to      destination
	read    reading
}

func restoreCommand(a *app) *cobra.Command {
	var flags restoreFlags
	command := &cobra.Command{
		Use:     "restore [PATH]",
		GroupID: groupShrink,
		Short:   "Undo compaction, from the archive",
		Long: `Restore gives back the history that compact was given, byte for byte, however many times it has
been compacted with --archive or -w. In a history that has grown since, the new messages stay.
It names whatever it cannot put back, and then exits with 1.`,
		Example: `  winnow restore session.jsonl -o original.jsonl
  winnow restore smaller.json --archive originals/ > history.json`,
		RunE: func(_ *cobra.Command, args []string) error { return a.restore(args, &flags) },
	}
	flags.archive.define(command, "look only in `DIR` (default: the archive of -w, and those that placeholders name)")
	flags.to.define(command, oneOutput)
	flags.read.define(command)
	return command
}

func (a *app) restore(args []string, flags *restoreFlags) error {
	inputs, err := a.oneFile(args)
	if err != nil {
		return err
	}
	if err := flags.to.check(inputs); err != nil {
		return err
	}
	archive, err := flags.archive.orDefault()
	if err != nil {
		return err
	}
	return each(a, inputs, func(file files.Input, r io.Reader) (*compact.Restored, error) {
		restored, err := compact.Restore(r, compact.RestoreOptions{Input: compact.Input(flags.read.of(file)), Archive: archive, Follow: flags.archive.folder == ""})
		if err != nil {
			return nil, err
		}
		defer restored.Close()
		switch {
		case restored.Rounds+restored.Blocks == 0 && len(restored.Missing) > 0:
			causes := strings.Join(append(restored.Missing[:1:1], restored.Warnings...), "; ")
			return nil, fmt.Errorf("none of its %s can be restored (%s); pass the --archive DIR that it was compacted with", display.Plural(len(restored.Missing), "placeholder"), causes)
		case staysPacked(restored, flags.to.path(file), a.terminal):
			return restored, flags.to.writeExactly(file, a.stdout, restored.Write)
		}
		return restored, flags.to.write(file, a.stdout, restored.WriteUncompressed)
	}, func(file files.Input, restored *compact.Restored) error {
		a.reportRestored(file.Path, restored)
		return nil
	})
}

// staysPacked reports whether an input that was compressed comes back as that
// very file. It does unless it goes to a terminal or to a name that says otherwise.
func staysPacked(restored *compact.Restored, path string, terminal bool) bool {
	named := source.CompressionNamed(path)
	switch {
	case restored.Compression == "":
		return false
	case path == "":
		return !terminal
	case named != source.Uncompressed:
		return string(named) == restored.Compression
	}
	return !strings.HasPrefix(strings.ToLower(filepath.Ext(path)), ".json")
}

func (a *app) reportRestored(name string, restored *compact.Restored) {
	a.warn(name, restored.Warnings...)
	for _, missing := range restored.Missing {
		a.note("%s: not restored: %s", name, missing)
		a.fail(exitFailed)
	}
	var done []string
	if restored.Rounds > 0 {
		done = append(done, "undid "+display.Plural(restored.Rounds, "round")+" of compaction")
	}
	if restored.Blocks > 0 {
		done = append(done, "put back "+display.Plural(restored.Blocks, "block"))
	}
	switch {
	case len(done) == 0:
		a.note("%s: nothing to restore; written as it is", name)
	case restored.Exact:
		a.note("%s: %s, byte for byte", name, strings.Join(done, " and "))
	default:
		a.note("%s: %s, and kept what has changed since", name, strings.Join(done, " and "))
	}
}
