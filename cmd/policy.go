package cmd

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/winnow/winnow/compact"
	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/settings"
)

// policyFlags is the flags that say how to compact, which compare takes too.
type policyFlags struct {
	chosen compact.Options
	fields fieldFlags
}

func (p *policyFlags) define(command *cobra.Command) {
	o := &p.chosen
	o.Keep = compact.DefaultKeep
	flagGroup(command, "How far", func(flags *pflag.FlagSet) {
		flags.BoolVar(&o.Deep, "deep", false, "fold old steps into ledgers, with their calls, thinking and injected text")
		budgetFlag(flags, &o.Budget, "budget", "cut only until the whole context fits `N|P%` tokens")
		flags.BoolVar(&o.WhenWorthwhile, "when-worthwhile", false, "in a loop, edit only when that pays for the lost cache, or a limit demands it")
		countFlag(flags, &o.Keep, "keep", "leave the last `STEPS` as they are")
	})
	flagGroup(command, "What stays", func(flags *pflag.FlagSet) {
		flags.StringSliceVar(&o.ExcludeTools, "exclude-tool", nil, "leave the results of tools that match `GLOB`; can be repeated")
		flags.StringArrayVar(&o.Protect, "protect", nil, "leave results whose text or call matches `REGEXP`; can be repeated")
		budgetFlag(flags, &o.ResultsBudget, "results-budget", "cut only until all tool results fit `N|P%` tokens")
		flags.BoolVar(&o.Summarize, "summarize", false, "if nothing else meets the budget, put a handoff in place of older steps")
	})
	flagGroup(command, "What goes", func(flags *pflag.FlagSet) {
		flags.BoolVar(&o.Bare, "bare", false, "leave only a placeholder, with no digest")
		flags.StringVar(&o.Placeholder, "placeholder", "", "leave only this `TEXT`; implies --bare")
		flags.StringSliceVar(&o.Skip, "skip", nil, "turn off a `STRATEGY`: clean, repeat, error, superseded, media or digest")
		p.fields.define(command)
		sizeFlag(flags, &o.MaxResultTokens, "max-result-tokens", "cap every result at `N` tokens, however recent")
		flags.BoolVar(&o.DropThinking, "drop-thinking", false, "drop the thinking of older steps")
		flags.BoolVar(&o.ClearInputs, "clear-inputs", false, "clear the long arguments of older calls")
		countFlag(flags, &o.Window, "window", "keep only the last `STEPS`, with the first and latest request")
	})
	settings.AllowInProject(command, "deep", "keep", "exclude-tool", "protect", "budget", "results-budget", "summarize", "when-worthwhile",
		"bare", "placeholder", "skip", "max-result-tokens", "drop-thinking", "clear-inputs", "window")
	settings.SectionOnly(command, "max-result-tokens")
}

// options returns the checked options, without an Input.
func (p *policyFlags) options(a *app, command *cobra.Command) (options compact.Options, err error) {
	options = p.chosen
	flags := command.Flags()
	switch {
	case flags.Changed("placeholder") && options.Placeholder == "":
		return options, errors.New("--placeholder is empty, which providers refuse; use --bare for the shortest")
	case flags.Changed("window") && options.Window == 0:
		return options, errors.New("--window takes one step or more; to keep none, use winnow fresh")
	case options.Window > 0 && (!flags.Changed("keep") || a.settings.Applied("keep")):
		options.Keep = min(options.Keep, options.Window)
	}
	options.KeepFewerToFit = options.Deep && !flags.Changed("keep")
	if options.Fields, err = p.fields.rules(a); err != nil {
		return options, err
	}
	return options, options.Check()
}

// budgetFlag defines a flag that takes a size or a percentage.
func budgetFlag(flags *pflag.FlagSet, target *compact.Budget, name, usage string) {
	flags.Var(&parsedFlag{parse: func(text string) (err error) {
		*target = (compact.Budget{})
		if strings.HasSuffix(text, "%") {
			target.Share, err = display.ParseShare(text)
		} else {
			target.Tokens, err = display.ParseSize(text)
		}
		if err == nil && *target == (compact.Budget{}) { // nothing fits it, and the zero Budget would mean none
			target.Tokens = 1
		}
		return err
	}}, name, usage)
}
