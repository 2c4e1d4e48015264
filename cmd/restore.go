package cmd

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/winnow/winnow/compact"
	"github.com/winnow/winnow/internal/archive"
	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/files"
	"github.com/winnow/winnow/internal/source"
)

type restoreFlags struct {
	archive     archiveFlag
	to          destination
	read        readFlags
	allThinking bool
}

func restoreCommand(a *app) *cobra.Command {
	var flags restoreFlags
	command := &cobra.Command{
		Use:     "restore [PATH]",
		GroupID: groupShrink,
		Short:   "Undo compaction, from the archive",
		Long: `Restore gives back the history that compact was given, byte for byte, however many times it has
been compacted with --archive or -w. In a history that has grown or been saved again since,
it finds each edit by its content, and the new messages stay.
It exits with 0 only if it gave back everything, and otherwise names what is missing.`,
		Example: `  winnow restore @last -w
  winnow restore session.jsonl -o original.jsonl
  winnow restore smaller.json --archive originals/ > history.json`,
		RunE: func(_ *cobra.Command, args []string) error { return a.restore(args, &flags) },
	}
	flags.archive.define(command, "look only in `DIR` (default: the archive of -w, and those that placeholders name)")
	command.Flags().BoolVar(&flags.allThinking, "all-thinking", false, "keep later thinking that the model would refuse in the restored history")
	flags.to.define(command, oneInPlace)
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
	store, err := flags.archive.orDefault()
	if err != nil {
		return err
	}
	if named := flags.archive.folder; named != "" && !files.IsFolder(named) {
		return fmt.Errorf("--archive: there is no folder %s", named)
	}
	return each(a, inputs, func(file files.Input, r io.Reader) (*compact.Restored, error) {
		options := compact.RestoreOptions{Input: compact.Input(flags.read.of(file)), Archive: store, Follow: flags.archive.folder == ""}
		options.AllThinking, options.InPlace = flags.allThinking, flags.to.InPlace
		restored, err := compact.Restore(r, options)
		if err != nil {
			return nil, err
		}
		defer restored.Close()
		if err := flags.refuse(restored); err != nil {
			return nil, err
		}
		return restored, flags.write(a, file, r, restored)
	}, func(file files.Input, restored *compact.Restored) error {
		a.reportRestored(file.Path, restored, flags.to.InPlace)
		switch undone := restored.Rounds+restored.Blocks > 0; {
		case undone && flags.to.InPlace:
			a.noteResuming(file.Path, file.Path)
		case !undone && flags.archive.folder == "":
			a.note("--window, --fields and --placeholder can leave no trace; if they were used with --archive DIR, name it")
		}
		return nil
	})
}

// refuse says why what was restored must not be written, if there is a reason.
func (f *restoreFlags) refuse(restored *compact.Restored) error {
	untouched := restored.Rounds+restored.Blocks == 0
	switch named := f.archive.folder; {
	case untouched && len(restored.Missing) > 0:
		causes := strings.Join(append(restored.Missing[:1:1], restored.Warnings...), "; ")
		return fmt.Errorf("nothing can be restored (%s); pass the --archive DIR that it was compacted with", causes)
	case untouched && named != "" && !archive.Disk(named).Exists():
		return fmt.Errorf("--archive: %s is not an archive, or has lost its patches", named)
	}
	return nil
}

func (f *restoreFlags) write(a *app, file files.Input, r io.Reader, restored *compact.Restored) error {
	switch {
	case f.to.InPlace && restored.Rounds+restored.Blocks == 0:
		return nil
	case staysCompressed(restored, f.to.Path(file), a.terminal):
		return f.to.WriteAsIs(file, r, a.stdout, restored.Write)
	}
	return f.to.Write(file, r, a.stdout, restored.WriteUncompressed)
}

// staysCompressed reports whether an input that was compressed comes back as that
// very file. It does unless it goes to a terminal or to a name that says otherwise.
func staysCompressed(restored *compact.Restored, path string, terminal bool) bool {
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

func (a *app) reportRestored(name string, restored *compact.Restored, inPlace bool) {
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
		done = append(done, "put back "+display.Plural(restored.Blocks, "part"))
	}
	switch {
	case len(done) == 0 && inPlace:
		a.note("%s: nothing to restore; left as it is", name)
	case len(done) == 0:
		a.note("%s: nothing to restore; written as it is", name)
	case restored.Exact:
		a.note("%s: %s, byte for byte", name, strings.Join(done, " and "))
	default:
		a.note("%s: %s, and kept what has changed since", name, strings.Join(done, " and "))
	}
}
