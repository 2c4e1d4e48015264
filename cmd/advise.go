package cmd

import (
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/winnow/winnow/compact"
	"github.com/winnow/winnow/internal/advice"
	"github.com/winnow/winnow/internal/files"
	"github.com/winnow/winnow/internal/settings"
	"github.com/winnow/winnow/report"
)

func adviseCommand(a *app) *cobra.Command {
	var (
		read    readFlags
		options report.AdviceOptions
	)
	command := &cobra.Command{
		Use:     "advise [PATH]",
		GroupID: groupShrink,
		Short:   "Say whether to continue, compact or start afresh",
		Long: `Advise answers continue, compact, summary (a fresh start with a handoff) or empty (one with
nothing). It weighs whether the next request is related, how full the window is and how much is
stale, and gives the tokens that each choice would carry and the command to run.`,
		Example: `  winnow advise session.jsonl --next "Now add tests for that"
  winnow advise history.json --next "Plan a trip to Lisbon" --format json`,
		RunE: func(_ *cobra.Command, args []string) error {
			options.Color = a.color()
			return a.advise(args, &read, options)
		},
	}
	command.Flags().StringVar(&options.Next, "next", "", "the user's next request, `TEXT`")
	settings.CommandLineOnly(command, "next")
	formatFlag(command, &options.Format, report.AdviceFormats()...)
	read.define(command)
	return command
}

func (a *app) advise(args []string, read *readFlags, options report.AdviceOptions) error {
	inputs, err := a.oneFile(args)
	if err != nil {
		return err
	}
	if err := read.prepare(a); err != nil {
		return err
	}
	options.Flags = advice.ReadingFlags(read.options.Format, read.options.Path, read.options.Model)
	return each(a, inputs, func(file files.Input, r io.Reader) (*compact.AdviseResult, error) {
		return compact.Advise(r, compact.AdviseOptions{Input: compact.Input(read.of(file)), Next: options.Next, Now: time.Now()})
	}, func(file files.Input, result *compact.AdviseResult) error {
		a.warn(file.Path, result.Warnings...)
		options.Path, options.SessionName = file.Path, file.SessionName
		return report.WriteAdvice(a.stdout, result.Advice, options)
	})
}
