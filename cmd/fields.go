package cmd

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/winnow/winnow/analyze"
	"github.com/winnow/winnow/internal/files"
	"github.com/winnow/winnow/report"
)

func fieldsCommand(a *app) *cobra.Command {
	var read readFlags
	var output report.FieldsOptions
	command := &cobra.Command{
		Use:     "fields [PATH...]",
		GroupID: groupInspect,
		Short:   "Find the fields of tools' JSON that no session uses",
		Long: `Fields lists each field of each tool's JSON with its tokens, its cost, and the number of sessions
that quoted it or passed it on. A field that any session used is kept, so give it many.
With --format yaml it writes rules to drop the rest, as settings for compact and hook.`,
		Example: `  winnow fields runs/
  winnow fields runs/ --format yaml > rules.yaml
  get_order A-4471 | winnow hook --tool get_order --config rules.yaml`,
		RunE: func(_ *cobra.Command, args []string) error {
			if err := read.prepare(a); err != nil {
				return err
			}
			inputs, err := a.inputs(args)
			if err != nil {
				return err
			}
			var survey analyze.FieldSurvey
			err = each(a, inputs, func(file files.Input, r io.Reader) (*analyze.FieldSurvey, error) {
				return analyze.ReadFields(r, analyze.Input(read.of(file)))
			}, func(file files.Input, found *analyze.FieldSurvey) error {
				a.warn(file.Path, found.Warnings...)
				survey.Add(found)
				return nil
			})
			if err != nil || a.status == exitTrouble {
				return err // a session that was not read may have used any field
			}
			output.Color = a.color()
			return report.WriteFields(a.stdout, survey.Rules(), output)
		},
	}
	formatFlag(command, &output.Format, "table", "json", "yaml")
	read.define(command)
	return command
}
