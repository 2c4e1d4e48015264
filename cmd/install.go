package cmd

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/winnow/winnow/internal/clients/plugin"
	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/settings"
)

type installFlags struct {
	folder         string
	dryRun, remove bool
}

func installCommand(a *app) *cobra.Command {
	var flags installFlags
	command := &cobra.Command{
		Use:     "install claude-code|codex|pi",
		GroupID: groupShrink,
		Short:   "Make winnow a client's own compaction",
		Long: `Install gives Claude Code or pi a plugin, with which /compact and automatic compaction fold old steps
at once, without a model, and the agent can recall what was folded. Codex allows only a hook, which
adds what its summary lost. Install lists each file that it changes, and can be run again.`,
		Example: `  winnow install claude-code
  winnow install codex --dry-run
  winnow install pi --remove`,
		Args:      argumentCount(1, 1),
		ValidArgs: plugin.Clients(),
		RunE:      func(_ *cobra.Command, args []string) error { return a.install(args[0], flags) },
	}
	command.Flags().StringVar(&flags.folder, "dir", "", "write the plugin in `DIR`, and change nothing else")
	command.Flags().BoolVar(&flags.dryRun, "dry-run", false, "only list what would change")
	command.Flags().BoolVar(&flags.remove, "remove", false, "take out what install added")
	settings.CommandLineOnly(command, "dir", "dry-run", "remove")
	return command
}

func (a *app) install(client string, flags installFlags) error {
	setup, err := plugin.Plan(client, flags.folder, flags.remove)
	if err != nil {
		return err
	}
	for _, change := range setup.Changes {
		done := "would " + change.Action
		if !flags.dryRun {
			if err := setup.Apply(change); err != nil {
				return err
			}
			done = change.Action + "d"
		}
		_, _ = fmt.Fprintf(a.stdout, "%s %s: %s\n", done, display.Line(change.Path), change.Purpose) // the app reports a failure when it flushes
	}
	switch {
	case len(setup.Changes) == 0 && flags.remove:
		a.note("nothing to remove")
	case len(setup.Changes) == 0:
		a.note("already installed")
	case !flags.remove && !flags.dryRun:
		a.note("%s", setup.Next)
	}
	return nil
}
