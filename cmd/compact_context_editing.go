package cmd

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/winnow/winnow/compact"
	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/settings"
)

// defineContextEditing defines the flags for the parameters of Anthropic's context_management.
func defineContextEditing(command *cobra.Command, e *compact.ContextEditing) {
	flagGroup(command, "Anthropic's context editing", func(flags *pflag.FlagSet) {
		sizeFlag(flags, &e.TriggerTokens, "trigger", "edit only once the context has more than `N` tokens")
		countFlag(flags, &e.TriggerUses, "trigger-tool-uses", "edit only once there are more than `N` calls")
		flags.Var(&parsedFlag{parse: func(text string) error {
			n, err := display.ParseCount(text)
			e.KeepUses = &n
			return err
		}}, "keep-tool-uses", "leave the last `N` calls and their results, in place of --keep")
		sizeFlag(flags, &e.ClearAtLeast, "clear-at-least", "edit only if that saves `N` tokens or more")
		flags.StringSliceVar(&e.ClearInputsOf, "clear-inputs-of", nil, "--clear-inputs for only the tools that match `GLOB`")
		countFlag(flags, &e.KeepThinking, "keep-thinking", "drop the thinking of all but the last `TURNS`")
		flags.BoolVar(&e.FromRequest, "apply-context-management", false, "make the edits that the request's context_management asks for")
		flags.BoolVar(&e.ServerClears, "server-side", false, "edit nothing, and write context_management into the request")
		sizeFlag(flags, &e.ServerCompactsAt, "server-compact", "edit nothing, and ask the server to summarize from `N` tokens")
		flags.StringVar(&e.ServerInstructions, "server-instructions", "", "the `TEXT` of the prompt for the server's summary")
	})
	settings.AllowInProject(command, "trigger", "trigger-tool-uses", "keep-tool-uses", "clear-at-least",
		"clear-inputs-of", "keep-thinking", "apply-context-management")
}
