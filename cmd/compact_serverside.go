package cmd

import (
	"errors"
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/winnow/winnow/compact"
)

// defineContextEditing defines the flags for the parameters of Anthropic's context_management.
func defineContextEditing(command *cobra.Command, e *compact.ContextEditing) {
	heading(command, "Anthropic's context editing", func(flags *pflag.FlagSet) {
		sizeFlag(flags, &e.TriggerTokens, "trigger", "edit only once the context has more than `N` tokens")
		flags.IntVar(&e.TriggerUses, "trigger-tool-uses", 0, "edit only once there are more than `N` calls")
		flags.Var(&parsed{parse: func(text string) error {
			n, err := strconv.Atoi(text)
			if e.KeepUses = &n; err != nil {
				return errors.New(strconv.Quote(text) + " is not a whole number")
			}
			return nil
		}}, "keep-tool-uses", "leave the last `N` calls and their results, in place of --keep")
		sizeFlag(flags, &e.ClearAtLeast, "clear-at-least", "edit only if that saves `N` tokens or more")
		flags.StringSliceVar(&e.ClearInputsOf, "clear-inputs-of", nil, "--clear-inputs for only the tools that match `GLOB`")
		flags.IntVar(&e.KeepThinking, "keep-thinking", 0, "drop the thinking of all but the last `TURNS`")
		flags.BoolVar(&e.FromRequest, "apply-context-management", false, "make the edits that the request's context_management asks for")
		flags.BoolVar(&e.ServerClears, "server-side", false, "edit nothing, and write context_management into the request")
		sizeFlag(flags, &e.ServerCompactsAt, "server-compact", "edit nothing, and ask the server to summarize from `N` tokens")
		flags.StringVar(&e.ServerInstructions, "server-instructions", "", "the `TEXT` of the prompt for the server's summary")
	})
	allowInProject(command, "trigger", "trigger-tool-uses", "keep-tool-uses", "clear-at-least", "clear-inputs-of", "keep-thinking", "apply-context-management")
}
