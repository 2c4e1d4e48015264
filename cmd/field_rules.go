package cmd

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/winnow/winnow/compact"
	"github.com/winnow/winnow/internal/fields"
	"github.com/winnow/winnow/internal/settings"
)

// fieldFlags is --fields and the setting tools.
type fieldFlags struct{ typed []compact.FieldRule }

type toolSetting struct {
	Name       string
	Keep, Drop []string
}

func (f *fieldFlags) define(command *cobra.Command) {
	command.Flags().Var(&parsedFlag{parse: func(text string) error {
		rule, err := fields.Parse(text)
		f.typed = append(f.typed, compact.FieldRule(rule))
		return err
	}}, "fields", "keep only these fields of a tool's JSON results, as `TOOL=a,b.c`; can be repeated")
	settings.AllowInProject(command, "fields")
}

// rules returns the rules of the flag, and then those of the settings for any other tool names.
func (f *fieldFlags) rules(a *app) ([]compact.FieldRule, error) {
	rules := slices.Clone(f.typed)
	givenIn := map[string]string{} // the file that names a tool first, or "" for the flag
	for _, rule := range rules {
		givenIn[rule.Tool] = ""
	}
	err := settings.Each(&a.settings, "tools", func(tool toolSetting, path string) error {
		rule := fields.Rule{Tool: tool.Name, Keep: fields.Split(strings.Join(tool.Keep, ",")), Drop: fields.Split(strings.Join(tool.Drop, ","))}
		if first, given := givenIn[rule.Tool]; !given || first == path {
			rules, givenIn[rule.Tool] = append(rules, compact.FieldRule(rule)), path
		}
		return rule.Check()
	})
	return rules, err
}
