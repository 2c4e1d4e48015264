package cmd

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/settings"
	"github.com/winnow/winnow/internal/source"
)

// parsedFlag is a flag's value that a function reads from text.
type parsedFlag struct {
	text  string
	parse func(string) error
}

func (p *parsedFlag) String() string { return p.text }
func (p *parsedFlag) Type() string   { return "value" }
func (p *parsedFlag) Set(text string) error {
	p.text = text
	return p.parse(text)
}

// sizeFlag defines a flag that takes 50000 or 50k. Its default is what target holds.
func sizeFlag(flags *pflag.FlagSet, target *int, name, usage string) {
	numberFlag(flags, target, name, usage, display.ParseSize)
}

// countFlag is sizeFlag for a number of steps, calls or rows.
func countFlag(flags *pflag.FlagSet, target *int, name, usage string) {
	numberFlag(flags, target, name, usage, display.ParseCount)
}

func numberFlag(flags *pflag.FlagSet, target *int, name, usage string, read func(string) (int, error)) {
	value := &parsedFlag{parse: func(text string) (err error) {
		*target, err = read(text)
		return err
	}}
	if *target != 0 {
		value.text = strconv.Itoa(*target)
	}
	flags.Var(value, name, usage)
}

// choiceFlag defines a flag that takes one of the choices, which the shell can complete.
// Its default is what target holds.
func choiceFlag(command *cobra.Command, target *string, name, usage string, choices ...string) {
	command.Flags().Var(&parsedFlag{text: *target, parse: func(text string) error {
		if !slices.Contains(choices, text) {
			return display.Unknown(name, text, choices)
		}
		*target = text
		return nil
	}}, name, usage)
	settings.Choices(command, name, choices)
	_ = command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
}

// formatFlag defines --format, whose default is the first of the formats.
func formatFlag(command *cobra.Command, target *string, formats ...string) {
	*target = formats[0]
	choiceFlag(command, target, "format", "output `FORMAT`: "+strings.Join(formats, ", "), formats...)
	settings.AllowInProject(command, "format")
}

func explainFlagError(command *cobra.Command, err error) error {
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		return fmt.Errorf("--%s: %w", invalid.GetFlag().Name, settings.ExplainValueError(invalid.GetFlag(), invalid.GetValue(), invalid.Unwrap()))
	}
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok && unknown.GetSpecifiedShortnames() == "" {
		var names []string
		command.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })
		err = display.Unknown("flag", "--"+unknown.GetSpecifiedName(), names)
	}
	return fmt.Errorf("%w (see %s --help)", err, command.CommandPath())
}

// argumentCount requires from least to most arguments, or with a negative most any number more.
func argumentCount(least, most int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return fmt.Errorf("usage: %s", command.UseLine())
		}
		return nil
	}
}

// readText fills target from the file that a flag names, if it names one.
func readText(flag, path string, target *string) error {
	if path == "" {
		return nil
	}
	content, err := source.ReadText(path)
	if err != nil {
		return fmt.Errorf("%s: %w", flag, err)
	}
	if *target = strings.TrimSpace(content); *target == "" {
		return fmt.Errorf("%s: %s is empty", flag, path)
	}
	return nil
}
