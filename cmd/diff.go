package cmd

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/winnow/winnow/analyze"
	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/files"
	"github.com/winnow/winnow/internal/settings"
	"github.com/winnow/winnow/report"
)

func diffCommand(a *app) *cobra.Command {
	var read readFlags
	var output report.DiffOptions
	command := &cobra.Command{
		Use:     "diff BEFORE AFTER",
		GroupID: groupInspect,
		Short:   "Say whether a change made an agent's runs heavier",
		Long: `Diff compares two sets of runs by peak, total input, cost, steps and each source, and says which
changes chance cannot explain. Each side is a transcript, a folder, a glob, or a report that
analyze --format json saved. Runs with the same name on both sides are compared in pairs.`,
		Example: `  winnow diff runs/main runs/branch
  winnow diff main.json logs/ --max-growth 5% --format markdown`,
		Args: argumentCount(2, 2),
		RunE: func(_ *cobra.Command, args []string) error {
			if err := read.prepare(a); err != nil {
				return err
			}
			gated := output.MaxGrowth != nil
			if gated {
				a.onSkip = func(file files.Input, cause error) bool { return a.isOutput(file) || !isBrokenTranscript(file, cause) }
			}
			before, beforeErr := a.runs(args[0], &read, gated)
			after, afterErr := a.runs(args[1], &read, gated)
			if err := errors.Join(beforeErr, afterErr); err != nil || a.status == exitTrouble {
				return err // a verdict on some of the runs would pass for one on all
			}
			diff, err := analyze.NewDiff(before, after)
			if err != nil {
				return err
			}
			if gated && len(diff.Over(*output.MaxGrowth)) > 0 {
				a.fail(exitFailed)
			}
			output.Before, output.After, output.Color = args[0], args[1], a.color()
			return report.WriteDiff(a.stdout, diff, output)
		},
	}
	formatFlag(command, &output.Format, "table", "json", "markdown")
	command.Flags().Var(&parsedFlag{parse: func(text string) error {
		if output.MaxGrowth = nil; text == limitOff {
			return nil
		}
		share, err := display.ParseShare(text)
		output.MaxGrowth = &share
		return err
	}}, "max-growth", "exit with 1 if the peak, the total input or the cost really grew by more than `P%`")
	settings.AllowInProject(command, "max-growth")
	read.define(command)
	return command
}

// runs reads one side of a diff. For a gate, a file that was read only in part is trouble.
func (a *app) runs(path string, read *readFlags, gated bool) (*analyze.Runs, error) {
	inputs, err := a.inputs([]string{path})
	if err != nil {
		return nil, err
	}
	runs := &analyze.Runs{}
	return runs, each(a, inputs, func(file files.Input, r io.Reader) (*analyze.Runs, error) {
		found, err := analyze.ReadRuns(r, analyze.Input(read.of(file)))
		if err == nil && found.Saved && file.Found { // a report among transcripts is most likely of those
			return nil, analyze.ErrNoTranscript
		}
		return found, err
	}, func(file files.Input, found *analyze.Runs) error {
		if a.warn(file.Path, found.Warnings...); gated && found.Partial {
			a.trouble(file.Path, errors.New("part of it could not be read, so its figures may be too low"))
		}
		runs.Add(found)
		return nil
	})
}
