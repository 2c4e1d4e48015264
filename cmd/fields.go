package cmd

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/winnow/winnow/compact"
	"github.com/winnow/winnow/internal/fields"
)

// fieldFlags is --fields and the setting tools.
type fieldFlags struct{ typed []compact.FieldRule }

type toolSetting struct {
	Name       string
	Keep, Drop []string
}

func (f *fieldFlags) define(command *cobra.Command) {
	command.Flags().Var(&parsed{parse: func(text string) error {
		rule, err := fields.Parse(text)
		f.typed = append(f.typed, compact.FieldRule(rule))
		return err
	}}, "fields", "keep only these fields of a tool's JSON results, as `TOOL=a,b.c`; can be repeated")
	allowInProject(command, "fields")
}

// rules returns the rules of the flag, and then those of the settings for any other tool names.
func (f *fieldFlags) rules(a *app) ([]compact.FieldRule, error) {
	tools, err := settingsList[toolSetting](&a.settings, "tools")
	if err != nil {
		return nil, err
	}
	rules := slices.Clone(f.typed)
	for _, tool := range tools {
		rule := fields.Rule{Tool: tool.Name, Keep: fields.Split(strings.Join(tool.Keep, ",")), Drop: fields.Split(strings.Join(tool.Drop, ","))}
		if err := rule.Check(); err != nil {
			return nil, fmt.Errorf("the setting tools: %w", err)
		}
		if !slices.ContainsFunc(rules, func(earlier compact.FieldRule) bool { return earlier.Tool == rule.Tool }) {
			rules = append(rules, compact.FieldRule(rule))
		}
	}
	return rules, nil
}
