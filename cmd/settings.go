package cmd

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	config "github.com/winnow/winnow/internal/settings"
)

// These are the commands' names for what internal/settings does.

const projectFile = config.ProjectFile

var (
	allowInProject       = config.AllowInProject
	allowValuesInProject = config.AllowValuesInProject
	commandLineOnly      = config.CommandLineOnly
	sectionOnly          = config.SectionOnly
	variableName         = config.VariableName
)

type settingsFile struct{ path string }

type settings struct {
	config.Settings
	named   string
	files   []*settingsFile
	applied map[string]bool
}

func (s *settings) apply(command *cobra.Command, note func(format string, args ...any)) error {
	s.Named, s.applied = s.named, map[string]bool{}
	err := s.Apply(command, note)
	for _, path := range s.Paths() {
		s.files = append(s.files, &settingsFile{path})
	}
	command.Flags().VisitAll(func(flag *pflag.Flag) { s.applied[flag.Name] = s.Applied(flag.Name) })
	return err
}

func (s *settings) hasRead(path string) bool { return s.HasRead(path) }

func settingsList[T any](s *settings, key string) ([]T, error) {
	return config.List[T](&s.Settings, key)
}

func eachInList[T any](s *settings, key string, use func(T, *settingsFile) error) error {
	return config.Each(&s.Settings, key, func(entry T, path string) error { return use(entry, &settingsFile{path}) })
}
