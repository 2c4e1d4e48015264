package cmd

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/winnow/winnow/internal/clients/hook"
	"github.com/winnow/winnow/internal/fields"
	"github.com/winnow/winnow/internal/settings"
)

type hookFlags struct {
	tool, model string
	maxTokens   int
	clean       bool
	fields      fieldFlags
	archive     archiveFlag
}

func hookCommand(a *app) *cobra.Command {
	var flags hookFlags
	command := &cobra.Command{
		Use:     "hook",
		GroupID: groupShrink,
		Short:   "Shorten a tool's output before it enters the history",
		Long: `Hook cleans, trims and caps one tool result on standard input. By default it is a
Claude Code PostToolUse hook; with --tool it is a plain filter for any tool's output.
As a SessionStart hook of Claude Code or Codex, it gives back the standing instructions, case facts
and state of the work after the client has compacted a session.
On any trouble it says so on standard error, leaves the output as it was, and exits with 0.`,
		Example: `  winnow hook --clean --max-result-tokens 4k --archive ~/.cache/winnow-originals
  get_order A-4471 | winnow hook --tool get_order --fields get_order=order_id,status`,
		// Exit status 2 would show the error to the model in every result, so nothing here returns one.
		PersistentPreRun: func(*cobra.Command, []string) {},
		Run: func(command *cobra.Command, args []string) {
			a.filterOutput(&flags, func(input []byte) (string, error) {
				if len(args) > 0 {
					return "", fmt.Errorf("hook reads standard input, and takes no argument such as %q", args[0])
				}
				if err := a.settings.Apply(command, a.note); err != nil {
					return "", err
				}
				return flags.run(a, input)
			})
		},
	}
	command.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		a.filterOutput(&flags, func([]byte) (string, error) { return "", explainFlagError(command, err) })
		return nil
	})
	command.Flags().StringVar(&flags.tool, "tool", "", "filter the plain output of the tool `NAME`, not a Claude Code event")
	command.Flags().BoolVar(&flags.clean, "clean", false, "remove colour codes and redrawn progress lines, and count runs of equal lines")
	flags.fields.define(command)
	sizeFlag(command.Flags(), &flags.maxTokens, "max-result-tokens", "digest a result that has more than `N` tokens")
	flags.archive.define(command, "save each original in `DIR`, and point to it from a digest")
	command.Flags().StringVar(&flags.model, "model", "", "count tokens for the model `NAME` (default: the event's, or the latest Claude)")
	settings.CommandLineOnly(command, "tool")
	settings.SectionOnly(command, "max-result-tokens")
	settings.AllowInProject(command, "clean", "max-result-tokens", "model")
	return command
}

func (f *hookFlags) run(a *app, input []byte) (string, error) {
	rules, err := f.fields.rules(a)
	if err != nil {
		return "", err
	}
	filter := hook.Filter{Clean: f.clean, MaxTokens: f.maxTokens, Model: f.model}
	for _, rule := range rules {
		filter.Rules = append(filter.Rules, fields.Rule(rule))
	}
	if filter.Archive, err = f.archive.named(); err != nil {
		return "", err
	}
	output, err := filter.Run(f.tool, input)
	if filter.Unmatched {
		a.note("warning: the field list matches nothing in this output, so none of its fields were trimmed")
	}
	return output, err
}

// filterOutput prints what filter makes of standard input or, if that fails in any way, what leaves the output as it was.
func (a *app) filterOutput(flags *hookFlags, filter func(input []byte) (string, error)) {
	if isTerminal(a.stdin) {
		a.note("hook reads a tool's output on standard input; see winnow hook --help")
		a.fail(exitFailed)
		return
	}
	input, err := io.ReadAll(a.stdin)
	var output string
	if err == nil {
		output, err = filter(input)
	}
	if err != nil {
		a.note("the output was left as it was: %v", err)
		output = hook.Unchanged(flags.tool, input)
	}
	_, err = a.stdout.WriteString(output)
	if err = errors.Join(err, a.stdout.Flush()); err != nil {
		a.stdout.Reset(io.Discard)
		a.note("writing standard output: %v", err)
		a.fail(exitFailed)
	}
}
