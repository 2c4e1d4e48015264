package cmd

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/winnow/winnow/internal/settings"
)

const (
	helpWidth         = 100
	headingAnnotation = "heading"
	helpAll           = "help-all"
	// shortHelpAnnotation is on the flag helpAll, and lists the flags that --help shows.
	shortHelpAnnotation = "short-help"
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

// shortHelp has a command's --help show only the named flags, and gives it --help-all for the rest.
func shortHelp(command *cobra.Command, names ...string) {
	flags := command.Flags()
	flags.BoolFunc(helpAll, "show every flag", func(string) error { return flags.Set("help", "true") })
	_ = flags.SetAnnotation(helpAll, shortHelpAnnotation, names) // the flag exists
	settings.CommandLineOnly(command, helpAll)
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
	listFlags(&text, command)
	_, err := fmt.Fprint(command.OutOrStderr(), text.String())
	return err
}

func listFlags(text *strings.Builder, command *cobra.Command) {
	all := command.Flags().Lookup(helpAll)
	if all == nil || all.Changed {
		for _, group := range FlagGroups(command) {
			fmt.Fprintf(text, "\n%s:\n%s", group.Name(), group.FlagUsagesWrapped(helpWidth))
		}
		return
	}
	needed := pflag.NewFlagSet("", pflag.ContinueOnError)
	needed.SortFlags = false
	for _, name := range all.Annotations[shortHelpAnnotation] {
		needed.AddFlag(command.Flags().Lookup(name))
	}
	fmt.Fprintf(text, "\nThe flags that most people need:\n%s\nFor the rest, run %s --%s.\n", needed.FlagUsagesWrapped(helpWidth), command.CommandPath(), helpAll)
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
