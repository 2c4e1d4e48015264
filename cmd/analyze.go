package cmd

import (
	"io"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/winnow/winnow/analyze"
	"github.com/winnow/winnow/internal/clients/sessions"
	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/files"
	"github.com/winnow/winnow/internal/settings"
	"github.com/winnow/winnow/report"
)

// analyzeFlags is the flags of analyze.
type analyzeFlags struct {
	read    readFlags
	billing analyze.BillingOptions
	output  report.AnalysisOptions
}

func analyzeCommand(a *app) *cobra.Command {
	c := analyzeFlags{output: report.AnalysisOptions{Sort: "tokens"}}
	command := &cobra.Command{
		Use:     "analyze [PATH...]",
		GroupID: groupInspect,
		Short:   "Show where the tokens and the money go, and what to do about it",
		Long: `Analyze says what to do first with a history, ranks its sources and tool results, prices its
requests, and lists findings with their fixes. Many inputs give a ranking of sessions, and of
the sources and results across them. With --by it shows the bill, and what drove each part of it.`,
		Example: `  winnow analyze session.jsonl
  winnow analyze @all --by day --since 7d
  winnow analyze ~/.claude/projects --sort cost
  winnow analyze logs/ --format csv > results.csv`,
		RunE: func(_ *cobra.Command, args []string) error { return a.analyze(args, &c) },
	}
	formatFlag(command, &c.output.Format, report.AnalysisFormats()...)
	countFlag(command.Flags(), &c.output.Top, "top", "list the first `N` rows (default: a screenful in tables, otherwise all)")
	choiceFlag(command, &c.output.Sort, "sort", "rank by `KEY`: tokens, or cost over the session", "tokens", "cost")
	command.Flags().BoolVar(&c.output.NoText, "no-text", false, "leave out the transcripts' text, for a report that can be shared")
	settings.AllowInProject(command, "top", "sort", "no-text")
	flagGroup(command, "The bill", func(flags *pflag.FlagSet) {
		choiceFlag(command, &c.billing.By, "by", "add up requests by `KEY`: day, week, month, project, model or session", analyze.Groupings()...)
		flags.Var(&parsedFlag{parse: func(text string) (err error) {
			c.billing.Since, _, err = display.ParseWhen(text, time.Now())
			return err
		}}, "since", "count requests from `WHEN` on: a date, or an age such as 7d")
		flags.Var(&parsedFlag{parse: func(text string) (err error) {
			_, c.billing.Until, err = display.ParseWhen(text, time.Now())
			return err
		}}, "until", "count requests up to `WHEN`, which includes all of a date")
	})
	settings.AllowInProject(command, "by", "since", "until")
	c.read.define(command)
	return command
}

func (a *app) analyze(args []string, c *analyzeFlags) error {
	a.noText, c.output.Color = c.output.NoText, a.color()
	out, err := report.NewPeriodAnalysis(a.stdout, c.billing, c.output, func(text string) { a.note("%s", text) })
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
	sessions.NameFound(inputs)
	now := time.Now()
	err = each(a, inputs, func(file files.Input, r io.Reader) (*analyze.File, error) {
		return analyze.Read(r, analyze.Options{
			Input: analyze.Input(c.read.of(file)), SessionName: file.SessionName, Detail: c.output.NeedsDetail(), ForBilling: c.billing.By != "", Now: now,
		})
	}, func(file files.Input, found *analyze.File) error {
		a.warn(file.Path, found.Warnings...)
		for _, profile := range found.Profiles {
			if err := out.Add(profile); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return out.Close()
}
