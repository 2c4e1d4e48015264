package cmd

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/winnow/winnow/analyze"
	"github.com/winnow/winnow/internal/files"
	"github.com/winnow/winnow/report"
)

func analyzeCommand(a *app) *cobra.Command {
	var (
		read    reading
		options = report.AnalysisOptions{Sort: "tokens"}
	)
	command := &cobra.Command{
		Use:     "analyze [PATH...]",
		GroupID: groupInspect,
		Short:   "Show where the tokens and the money go, and what to do about it",
		Long: `Analyze ranks a history's tool results, divides its context by kind and by tool, prices its
requests, and lists findings with their fixes. Many inputs give a ranking of sessions, and of
the tools and results across them.`,
		Example: `  winnow analyze session.jsonl
  winnow analyze ~/.claude/projects --sort cost
  winnow analyze logs/ --format csv > results.csv`,
		RunE: func(_ *cobra.Command, args []string) error {
			options.Color = a.color()
			return a.analyze(args, &read, options)
		},
	}
	formatFlag(command, &options.Format, report.AnalysisFormats()...)
	countFlag(command.Flags(), &options.Top, "top", "list the first `N` results (default 10 in tables, otherwise all)")
	choiceFlag(command, &options.Sort, "sort", "rank by `KEY`: tokens, or cost over the session", "tokens", "cost")
	allowInProject(command, "top", "sort")
	read.define(command)
	return command
}

func (a *app) analyze(args []string, read *reading, options report.AnalysisOptions) error {
	inputs, err := a.inputs(args)
	if err != nil {
		return err
	}
	if err := read.prepare(a); err != nil {
		return err
	}
	out, err := report.NewAnalysis(a.stdout, options)
	if err != nil {
		return err
	}
	err = each(a, inputs, func(file files.Input, r io.Reader) (*analyze.File, error) {
		return analyze.Read(r, analyze.Options{Input: analyze.Input(read.of(file)), Detail: options.NeedsDetail()})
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
