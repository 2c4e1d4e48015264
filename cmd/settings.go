package cmd

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const (
	envPrefix = "WINNOW_"

	projectAnnotation = "project"
	typedAnnotation   = "typed"
)

// settings fills in the flags that were not typed: from WINNOW_* variables, then from files.
type settings struct {
	named string          // by --config
	files []*settingsFile // the one that wins first
}

// allowInProject lets a .winnow.yaml that was merely found set these flags. CI
// runs in strangers' checkouts, so leave out any that uses the network, runs a
// command, or names a file to write or to copy from.
func allowInProject(command *cobra.Command, names ...string) {
	for _, name := range names {
		allowValuesInProject(command, name)
	}
}

// allowValuesInProject is allowInProject for only some values of a flag, or for all if none is given.
func allowValuesInProject(command *cobra.Command, name string, values ...string) {
	annotate(command, name, projectAnnotation, values)
}

// typedOnly keeps flags that make sense for one run only out of the settings.
func typedOnly(command *cobra.Command, names ...string) {
	for _, name := range names {
		annotate(command, name, typedAnnotation, nil)
	}
}

func annotate(command *cobra.Command, name, key string, values []string) {
	if err := command.Flags().SetAnnotation(name, key, values); err != nil {
		panic(err) // a mistyped name in this package
	}
}

func isSetting(flag *pflag.Flag) bool {
	_, typed := flag.Annotations[typedAnnotation]
	return !typed && flag.Name != "help" && flag.Name != "version" && flag.Name != "config"
}

func allowedInProject(flag *pflag.Flag, values []string) bool {
	allowed, ok := flag.Annotations[projectAnnotation]
	return ok && (len(allowed) == 0 || !slices.ContainsFunc(values, func(v string) bool { return !slices.Contains(allowed, v) }))
}

// apply sets the command's flags from the settings.
func (s *settings) apply(command *cobra.Command) (err error) {
	if !command.HasParent() || slices.Contains([]string{"help", "completion", cobra.ShellCompRequestCmd}, section(command)) {
		return nil
	}
	if s.files, err = loadSettings(s.named, command.Root()); err != nil {
		return err
	}
	flags := command.Flags()
	flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed || !isSetting(flag) {
			return
		}
		origin, values := s.lookup(section(command), flag.Name)
		for _, value := range values {
			if invalid := flag.Value.Set(value); invalid != nil {
				err = errors.Join(err, fmt.Errorf("%s: %w", origin, invalid))
			}
		}
		flag.Changed = len(values) > 0
	})
	return err
}

// section is the top-level command that a command belongs to.
func section(command *cobra.Command) string {
	for command.HasParent() && command.Parent().HasParent() {
		command = command.Parent()
	}
	return command.Name()
}

// lookup returns a setting's values and where they are from.
func (s *settings) lookup(section, name string) (origin string, values []string) {
	for _, key := range []string{section + "-" + name, name} {
		variable := envPrefix + strings.ToUpper(strings.ReplaceAll(key, "-", "_"))
		if value := os.Getenv(variable); value != "" {
			return variable, []string{value}
		}
	}
	for _, file := range s.files {
		for _, key := range []string{section + "." + name, name} {
			if values, ok := file.values[key]; ok {
				return file.path + ": " + key, values
			}
		}
	}
	return "", nil
}

// settingsList reads one of the listSettings from every file, the one that wins first.
// T's fields are matched by their mapstructure tags, and a key that matches none is an error.
func settingsList[T any](s *settings, key string) (all []T, err error) {
	for _, file := range s.files {
		var entries []T
		if err := file.decode(key, &entries); err != nil {
			return nil, fmt.Errorf("%s: %s: %w", file.path, key, err)
		}
		all = append(all, entries...)
	}
	return all, nil
}
