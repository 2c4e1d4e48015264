package cmd

import (
	"errors"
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
	billing, err := analyze.NewBilling(c.billing)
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
	c.output.Color = a.color()
	if c.billing.By == "" {
		return a.reportProfiles(inputs, c, billing)
	}
	read := 0
	err = a.eachProfile(inputs, c, analyze.Options{ForBilling: true}, func(p *analyze.Profile) error {
		billing.Add(p)
		read++
		return nil
	})
	if err != nil || read == 0 { // each file's trouble has been told
		return err
	}
	return report.WriteBill(a.stdout, billing.Statement(), c.output)
}

// reportProfiles reports on the sessions that have a request in the billing's period.
func (a *app) reportProfiles(inputs []files.Input, c *analyzeFlags, period *analyze.Billing) error {
	out, err := report.NewAnalysis(a.stdout, c.output)
	if err != nil {
		return err
	}
	read, shown := 0, 0
	err = a.eachProfile(inputs, c, analyze.Options{Detail: c.output.NeedsDetail(), Now: time.Now()}, func(p *analyze.Profile) error {
		if read++; !period.Covers(p) {
			return nil
		}
		shown++
		return out.Add(p)
	})
	if err != nil {
		return err
	}
	switch {
	case read == 0, c.billing.Since.IsZero() && c.billing.Until.IsZero():
	case shown == 0:
		return errors.New("no request falls in the period, among " + display.Plural(read, "transcript"))
	default:
		defer a.note("the period has requests of %d of %s, reported whole; --by day bills only its own", shown, display.Plural(read, "transcript"))
	}
	return out.Close()
}

// eachProfile reads the inputs and hands their profiles to use, in order.
func (a *app) eachProfile(inputs []files.Input, c *analyzeFlags, options analyze.Options, use func(*analyze.Profile) error) error {
	return each(a, inputs, func(file files.Input, r io.Reader) (*analyze.File, error) {
		options := options
		options.Input, options.SessionName = analyze.Input(c.read.of(file)), file.SessionName
		return analyze.Read(r, options)
	}, func(file files.Input, found *analyze.File) error {
		if n := len(found.Warnings); n > 0 && c.output.NoText { // they quote the transcript
			found.Warnings = []string{display.Plural(n, "warning") + " left out by --no-text"}
		}
		a.warn(file.Path, found.Warnings...)
		for _, profile := range found.Profiles {
			if err := use(profile); err != nil {
				return err
			}
		}
		return nil
	})
}
