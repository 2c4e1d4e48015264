package settings

import (
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// A flag's annotations say which settings may reach it.
const (
	projectAnnotation     = "project"
	commandLineAnnotation = "typed"
	sectionAnnotation     = "section"
	choicesAnnotation     = "choices"
)

// AllowInProject lets a .winnow.yaml that was merely found set these flags. CI
// runs in strangers' checkouts, so leave out any that uses the network, runs a
// command, or names a file to write or to copy from.
func AllowInProject(command *cobra.Command, names ...string) {
	for _, name := range names {
		AllowValuesInProject(command, name)
	}
}

// AllowValuesInProject is AllowInProject for only some values of a flag, or for all if none is given.
func AllowValuesInProject(command *cobra.Command, name string, values ...string) {
	annotate(command, name, projectAnnotation, values)
}

// CommandLineOnly keeps flags that make sense for one run only out of the settings.
func CommandLineOnly(command *cobra.Command, names ...string) {
	for _, name := range names {
		annotate(command, name, commandLineAnnotation, nil)
	}
}

// SectionOnly has a flag take only the settings that name its command. It is for a flag whose
// name means something else to another command: a limit for CI must not start cutting results.
func SectionOnly(command *cobra.Command, name string) {
	annotate(command, name, sectionAnnotation, nil)
}

// Choices lists the values that a flag takes, so that it passes over a setting that is meant for another command.
func Choices(command *cobra.Command, name string, values []string) {
	annotate(command, name, choicesAnnotation, values)
}

func annotate(command *cobra.Command, name, key string, values []string) {
	if err := command.Flags().SetAnnotation(name, key, values); err != nil {
		panic(err) // a mistyped name in the program
	}
}

func isSetting(flag *pflag.Flag) bool {
	_, typed := flag.Annotations[commandLineAnnotation]
	return !typed && flag.Name != "help" && flag.Name != "version" && flag.Name != "config"
}

// isPath reports whether the flag's help calls its value a FILE or a DIR.
func isPath(flag *pflag.Flag) bool {
	name, _ := pflag.UnquoteUsage(flag)
	return name == "FILE" || name == "DIR"
}

// ExplainValueError rewords what pflag's own types say of a value that they cannot read.
func ExplainValueError(flag *pflag.Flag, value string, err error) error {
	switch flag.Value.Type() {
	case "bool":
		return fmt.Errorf("%q is not true or false", value)
	case "duration":
		return fmt.Errorf("%q is not a length of time; write it like 30s or 2m", value)
	}
	return err
}
