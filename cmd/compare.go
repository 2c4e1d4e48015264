package cmd

import (
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/winnow/winnow/compact"
	"github.com/winnow/winnow/internal/files"
	"github.com/winnow/winnow/report"
)

// compareRun is the flags of compare.
type compareRun struct {
	format string
	policy policyFlags
	read   readFlags
}

func compareCommand(a *app) *cobra.Command {
	var run compareRun
	command := &cobra.Command{
		Use:     "compare [PATH...]",
		GroupID: groupInspect,
		Short:   "Replay a session under each policy, and recommend one",
		Long: `Compare replays a session, request by request: left alone, with a sliding window, keeping the last
three steps' results, with digests, with digests only when they pay, with a summary, and with ledgers.
It shows what each would have cost, and how many of the values that the agent used it would still have seen.
Flags and settings of compact add a policy of your own.`,
		Example: `  winnow compare session.jsonl
  winnow compare logs/ --budget 80k --keep 5 --format markdown`,
		RunE: func(command *cobra.Command, args []string) error { return run.run(a, command, args) },
	}
	formatFlag(command, &run.format, report.ComparisonFormats()...)
	run.policy.define(command)
	run.read.define(command)
	return command
}

func (c *compareRun) run(a *app, command *cobra.Command, args []string) error {
	options, err := c.policy.options(a, command)
	if err != nil {
		return err
	}
	inputs, err := a.inputs(args)
	if err != nil {
		return err
	}
	if err := c.read.prepare(a); err != nil {
		return err
	}
	options.Now = time.Now()
	var all []compact.Comparison
	err = each(a, inputs, func(file files.Input, r io.Reader) (*compact.CompareResult, error) {
		options := options
		options.Input = compact.Input(c.read.of(file))
		return compact.Compare(r, options)
	}, func(file files.Input, result *compact.CompareResult) error {
		a.warn(file.Path, result.Warnings...)
		all = append(all, result.Comparisons...)
		return nil
	})
	if err != nil || len(all) == 0 {
		return err
	}
	return report.WriteComparison(a.stdout, all, report.ComparisonOptions{Format: c.format, Color: a.color()})
}
