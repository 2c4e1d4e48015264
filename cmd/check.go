package cmd

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/winnow/winnow/analyze"
	"github.com/winnow/winnow/internal/files"
	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/settings"
	"github.com/winnow/winnow/report"
)

// checkFlags is the flags of check.
type checkFlags struct {
	read     readFlags
	limits   limitsSetting
	baseline string
	gate     analyze.GateOptions
	output   report.GateOptions
}

func checkCommand(a *app) *cobra.Command {
	var c checkFlags
	command := &cobra.Command{
		Use:     "check [PATH...]",
		GroupID: groupInspect,
		Short:   "Fail when a session is over its limits, for CI",
		Long: `Check judges each session's peak and every result in it, even those that were compacted away.
It exits with 1 if a limit is exceeded, and 2 if an input could not be judged or none was found.

A session with no limit set is held to 150k tokens, 80% of the window and 25k tokens a result.
Limits for one tool or path, and limits that only warn, go under limits in .winnow.yaml.`,
		Example: `  winnow check logs/ --max-tokens 120k --max-result-tokens 10k
  winnow check logs/ --fail-on duplicate-result --warn-on all --format github
  winnow analyze logs/ --format json > baseline.json
  winnow check logs/ --baseline baseline.json --max-growth 15%`,
		RunE: func(_ *cobra.Command, args []string) error { return a.check(args, &c) },
	}
	formatFlag(command, &c.output.Format, report.GateFormats()...)
	command.Flags().BoolVar(&c.gate.Live, "live", false, "judge only the context that the next request would hold")
	command.Flags().BoolVar(&c.gate.AllowPartial, "allow-partial", false, "only warn of lines that cannot be read")
	flagGroup(command, "Limits (the value \"off\" lifts one)", func(flags *pflag.FlagSet) {
		c.limits.define(command)
		flags.Var(&parsedFlag{parse: func(path string) error {
			if c.baseline = path; path == "" {
				return errors.New("it is empty; name a file that winnow analyze --format json wrote")
			}
			return nil
		}}, "baseline", "compare with `FILE`, an earlier analyze --format json")
	})
	settings.AllowInProject(command, "live", "allow-partial", "baseline")
	c.read.define(command)
	return command
}

func (a *app) check(args []string, c *checkFlags) error {
	gate, err := a.newGate(c)
	if err != nil {
		return err
	}
	a.onTrouble = gate.Unreadable
	a.onSkip = func(file files.Input, cause error) bool { return a.skipInGate(gate, file, cause) }
	inputs, err := a.inputs(args)
	if err != nil {
		return err
	}
	err = each(a, inputs, func(file files.Input, r io.Reader) (*analyze.File, error) {
		return analyze.Read(r, analyze.Options{Input: analyze.Input(c.read.of(file))})
	}, func(file files.Input, found *analyze.File) error {
		a.warn(file.Path, found.Warnings...)
		gate.Judge(found)
		return nil
	})
	if err != nil {
		return err
	}
	outcome := gate.Outcome()
	a.noteUnjudged(outcome)
	for _, warning := range outcome.Warnings {
		a.note("warning: %s", warning)
	}
	if outcome.Level == analyze.Failed {
		a.fail(exitFailed)
	}
	c.output.Color, c.output.Version = a.color(), currentVersion()
	return report.WriteGate(a.stdout, outcome, c.output)
}

// skipInGate skips a file that holds no transcript, unless it is named like one and is not even sound JSON.
func (a *app) skipInGate(gate *analyze.Gate, file files.Input, cause error) bool {
	switch {
	case a.isOutput(file):
		return true
	case isBrokenTranscript(file, cause):
		return false
	case filepath.Base(file.Path) == settings.ProjectFile && a.settings.Named == "" && !a.settings.HasRead(file.Path):
		a.warn(file.Path, "these settings are not in force, since winnow looks only in the working folder and above; name them with --config")
	}
	gate.Skip(file.Path, cause)
	return true
}

// isOutput reports whether a file is the one that the shell has made for the report, and so is still empty.
func (a *app) isOutput(file files.Input) bool {
	info, _ := os.Stat(file.Path)
	return os.SameFile(info, a.outputFile)
}

func isBrokenTranscript(file files.Input, cause error) bool {
	return files.NamedLikeTranscript(file.Path) && format.IsNotJSON(cause)
}

func (a *app) newGate(c *checkFlags) (_ *analyze.Gate, err error) {
	for _, name := range emptyLimitVariables() {
		a.note("warning: %s is empty, so it sets nothing", name)
	}
	c.gate.Limits, err = c.limits.with(&a.settings)
	if err = errors.Join(err, c.read.prepare(a)); err != nil {
		return nil, err
	}
	const unused = "max-growth needs --baseline FILE, which winnow analyze --format json writes"
	switch {
	case c.baseline != "":
		err = a.open(files.Input{Path: c.baseline}, func(r io.Reader) (err error) {
			c.gate.Baseline, err = analyze.ReadBaseline(r)
			return err
		})
	case c.limits.MaxGrowth != "" && c.limits.MaxGrowth != limitOff && !a.settings.Applied("max-growth"):
		return nil, errors.New("--" + unused)
	case slices.ContainsFunc(c.gate.Limits, func(l analyze.Limit) bool { return l.Name == "max-growth" && !math.IsInf(l.Max, 1) }):
		a.note("warning: growth is not checked: %s", unused) // settings also serve runs that have no baseline
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.baseline, withoutPath(c.baseline, err))
	}
	return analyze.NewGate(c.gate)
}

// noteUnjudged gives the reasons for exit status 2 on standard error, since the report may go to a file.
func (a *app) noteUnjudged(outcome analyze.Outcome) {
	for _, verdict := range outcome.Verdicts {
		if verdict.Level == analyze.Unjudged {
			a.fail(exitTrouble)
			if first := verdict.Violations[0]; first.Rule != "unreadable" || verdict.Path == "" { // a file's trouble is noted as it happens
				a.note("%s: cannot be judged: %s", verdict.Source, first.Message)
			}
		}
	}
}
