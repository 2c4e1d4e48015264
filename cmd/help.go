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

// heading lists the flags that define adds under a title of their own in the help.
func heading(command *cobra.Command, title string, define func(flags *pflag.FlagSet)) {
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
	listFlags(&text, command)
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

func listFlags(text *strings.Builder, command *cobra.Command) {
	var titles []string
	groups := map[string]*pflag.FlagSet{}
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		title := "Flags"
		if titled := flag.Annotations[headingAnnotation]; titled != nil {
			title = titled[0]
		}
		if groups[title] == nil {
			titles, groups[title] = append(titles, title), pflag.NewFlagSet(title, pflag.ContinueOnError)
			groups[title].SortFlags = false
		}
		groups[title].AddFlag(flag)
	})
	for _, title := range titles {
		fmt.Fprintf(text, "\n%s:\n%s", title, groups[title].FlagUsagesWrapped(helpWidth))
	}
}
