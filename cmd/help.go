package cmd

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const (
	helpWidth         = 100
	headingAnnotation = "heading"
)

// flagGroup lists the flags that define adds under a title of their own in the help.
func flagGroup(command *cobra.Command, title string, define func(flags *pflag.FlagSet)) {
	flags := command.Flags()
	flags.SortFlags = false
	known := map[*pflag.Flag]bool{}
	flags.VisitAll(func(flag *pflag.Flag) { known[flag] = true })
	define(flags)
	flags.VisitAll(func(flag *pflag.Flag) {
		if !known[flag] {
			_ = flags.SetAnnotation(flag.Name, headingAnnotation, []string{title}) // the flag exists
		}
	})
}

// printUsage is cobra's usage text with the flags under their headings.
func printUsage(command *cobra.Command) error {
	var text strings.Builder
	if command.HasAvailableSubCommands() {
		fmt.Fprintf(&text, "Usage:\n  %s COMMAND\n", command.CommandPath())
	} else {
		fmt.Fprintf(&text, "Usage:\n  %s\n", command.UseLine())
	}
	if command.HasExample() {
		fmt.Fprintf(&text, "\nExamples:\n%s\n", command.Example)
	}
	listCommands(&text, command)
	for _, group := range FlagGroups(command) {
		fmt.Fprintf(&text, "\n%s:\n%s", group.Name(), group.FlagUsagesWrapped(helpWidth))
	}
	_, err := fmt.Fprint(command.OutOrStderr(), text.String())
	return err
}

func listCommands(text *strings.Builder, command *cobra.Command) {
	for _, group := range append(slices.Clone(command.Groups()), &cobra.Group{Title: "Commands:"}) {
		title := "\n" + group.Title + "\n"
		for _, sub := range command.Commands() {
			if sub.GroupID == group.ID && sub.IsAvailableCommand() {
				fmt.Fprintf(text, "%s  %-*s %s\n", title, sub.NamePadding(), sub.Name(), sub.Short)
				title = ""
			}
		}
	}
}

// FlagGroups returns a command's flags in sets, each named for its heading in the help and the man page.
func FlagGroups(command *cobra.Command) []*pflag.FlagSet {
	var groups []*pflag.FlagSet
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		title := "Flags"
		if titled := flag.Annotations[headingAnnotation]; titled != nil {
			title = titled[0]
		}
		i := slices.IndexFunc(groups, func(group *pflag.FlagSet) bool { return group.Name() == title })
		if i < 0 {
			i, groups = len(groups), append(groups, pflag.NewFlagSet(title, pflag.ContinueOnError))
			groups[i].SortFlags = false
		}
		groups[i].AddFlag(flag)
	})
	return groups
}
