package cmd

import (
	"cmp"
	"io"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/winnow/winnow/compact"
	"github.com/winnow/winnow/internal/clients/sessions"
	"github.com/winnow/winnow/internal/files"
	"github.com/winnow/winnow/internal/settings"
	"github.com/winnow/winnow/report"
)

// compactRun is the flags of compact.
type compactRun struct {
	policy     policyFlags
	facts      factFlags
	read       readFlags
	to         destination
	archive    archiveFlag
	dryRun     bool
	recallWith string
	// reportFile is where the outcomes go as JSON, if anywhere.
	reportFile string
	outcomes   []compact.Outcome
}

func compactCommand(a *app) *cobra.Command {
	var run compactRun
	command := &cobra.Command{
		Use:     "compact [PATH...]",
		GroupID: groupShrink,
		Short:   "Write a smaller history that the provider still accepts",
		Long: `Compact replaces older tool results with the lines or fields that the agent is likeliest to need.
With --deep it folds whole steps into a short account of them, and keeps the user's messages.
The output has the input's format. It is validated before it is written, and a second run
changes nothing.`,
		Example: `  winnow compact history.json -o smaller.json
  winnow compact @last --deep -w
  winnow compact history.json --deep --budget 60k --archive .winnow
  winnow compact logs/ --out-dir small/`,
		RunE: func(command *cobra.Command, args []string) error { return run.run(a, command, args) },
	}
	run.policy.define(command)
	run.to.define(command, manyOutputs)
	flagGroup(command, "Writing", func(flags *pflag.FlagSet) {
		run.archive.define(command, "save the originals in `DIR`, for show, restore and the agent itself")
		flags.StringVar(&run.recallWith, "recall-with", "", "tell the agent `HOW` to find what was folded, such as 'the tool recall'")
		flags.BoolVar(&run.dryRun, "dry-run", false, "list the edits and write nothing")
		flags.StringVar(&run.reportFile, "report", "", "write the outcome to `FILE` as JSON, for programs")
		settings.CommandLineOnly(command, "dry-run", "report")
	})
	run.facts.define(command)
	defineContextEditing(command, &run.policy.chosen.Editing)
	run.read.define(command)
	shortHelp(command, "deep", "budget", "keep", "when-worthwhile", "exclude-tool", "fields", "max-result-tokens",
		"output", "out-dir", "write", "archive", "dry-run")
	return command
}

func (c *compactRun) run(a *app, command *cobra.Command, args []string) error {
	options, err := c.policy.options(a, command)
	if err != nil {
		return err
	}
	if options.Pins, options.FactRules, err = c.facts.load(a); err != nil {
		return err
	}
	options.PinsInSystem = c.facts.inSystem
	inputs, err := a.inputs(args)
	if err != nil {
		return err
	}
	if err := c.read.prepare(a); err != nil {
		return err
	}
	if !c.dryRun {
		if err := c.to.check(inputs); err != nil {
			return err
		}
	}
	options.Now, options.RecallWith = time.Now(), cmp.Or(c.recallWith, sessions.RecallCommand("{session}"))
	if options.Archive, err = c.archive.forCompacting(c.to.InPlace, c.dryRun); err != nil {
		return err
	}
	err = each(a, inputs, func(file files.Input, r io.Reader) (*compact.Result, error) {
		return c.compact(a.stdout, file, r, options)
	}, func(file files.Input, result *compact.Result) error {
		err := c.report(a, file, result)
		if len(inputs) == 1 && !c.dryRun {
			a.noteResuming(file.Path, c.to.Path(file))
		}
		return err
	})
	if err != nil || c.reportFile == "" {
		return err
	}
	return writeFile(c.reportFile, files.WriteOptions{}, func(w io.Writer) error { return report.WriteOutcomes(w, c.outcomes) })
}

func (c *compactRun) compact(stdout io.Writer, file files.Input, r io.Reader, options compact.Options) (*compact.Result, error) {
	options.Input = compact.Input(c.read.of(file))
	result, err := compact.Compact(r, options)
	if err == nil && !c.dryRun && (result.Changed() || !c.to.InPlace) {
		err = c.to.Write(file, r, stdout, result.Write)
	}
	if err != nil {
		return nil, err
	}
	// Only this waits for its turn to be reported, and not the history with it.
	return &compact.Result{Output: compact.Output{Warnings: result.Warnings}, Outcomes: result.Outcomes}, nil
}

func (c *compactRun) report(a *app, file files.Input, result *compact.Result) error {
	a.warn(file.Path, result.Warnings...)
	if c.reportFile != "" {
		c.outcomes = append(c.outcomes, result.Outcomes...)
	}
	if c.dryRun {
		if err := report.WriteEdits(a.stdout, result.Outcomes); err != nil {
			return err
		}
	}
	a.note("%s: %s", file.Path, report.DescribeCompaction(result.Outcomes))
	for _, outcome := range result.Outcomes {
		if outcome.Shortfall != "" {
			a.note("%s: %s", outcome.Source, outcome.Shortfall)
			a.fail(exitFailed)
		}
	}
	return nil
}
