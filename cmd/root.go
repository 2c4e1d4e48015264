// Package cmd is winnow's command line: flags, settings, streams and exit codes.
package cmd

import (
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/winnow/winnow/internal/settings"
)

// version is set by release builds.
var version string

// The groups of commands in the help.
const (
	groupInspect = "inspect"
	groupShrink  = "shrink"
	groupOther   = "other"
)

// commands lists every command, in the order of the help.
func commands(a *app) []*cobra.Command {
	return []*cobra.Command{
		// Look at a history.
		sessionsCommand(a),
		analyzeCommand(a),
		compareCommand(a),
		showCommand(a),
		recallCommand(a),
		fieldsCommand(a),
		diffCommand(a),
		checkCommand(a),

		// Make it smaller.
		installCommand(a),
		compactCommand(a),
		restoreCommand(a),
		hookCommand(a),
		freshCommand(a),
		adviseCommand(a),

		// Other commands.
		memoryCommand(a),
	}
}

// Main runs winnow on the process's arguments and streams, and returns its exit status.
func Main() int {
	a := newApp(os.Stdin, os.Stdout, os.Stderr)
	return a.finish(newRoot(a).Execute())
}

// Root returns the tree of commands, from which a release's man pages and completions are made.
func Root() *cobra.Command { return newRoot(newApp(os.Stdin, os.Stdout, os.Stderr)) }

func newRoot(a *app) *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "winnow",
		Short: "See what fills an agent's context, and make it smaller",
		Long: `winnow reads the histories that LLM agents save. It shows which tool results dominate,
fails CI on bloated sessions, and writes smaller histories that the provider still accepts.

PATH is a file, a folder, a glob, - for standard input, or a name from winnow sessions: @last, @all,
or @ and the start of an id.
Exit status: 0 done; 1 a gate or a check of answers failed, a budget was not met or a restore was
incomplete; 2 bad usage, bad input or I/O failure.`,
		Example: `  winnow analyze @last
  winnow check logs/ --max-tokens 150k
  winnow compact history.json -o smaller.json`,
		Version:       currentVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(command *cobra.Command, _ []string) error {
			if err := a.settings.Apply(command, a.note); err != nil {
				return err
			}
			return guardFlags(&a.guard, command, &a.settings)
		},
	}
	root.PersistentFlags().StringVar(&a.settings.Named, "config", "", "read settings from `FILE`, not the nearest "+settings.ProjectFile)
	root.SetFlagErrorFunc(explainFlagError)
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.AddGroup(
		&cobra.Group{ID: groupInspect, Title: "Look at a history:"},
		&cobra.Group{ID: groupShrink, Title: "Make it smaller:"},
		&cobra.Group{ID: groupOther, Title: "Other commands:"},
	)
	root.SetHelpCommandGroupID(groupOther)
	root.SetCompletionCommandGroupID(groupOther)
	root.SetUsageFunc(printUsage)
	root.AddCommand(commands(a)...)
	return root
}

func currentVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
