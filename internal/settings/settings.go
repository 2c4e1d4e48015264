// Package settings fills in a command's flags that were not typed: from WINNOW_* variables, then from YAML files.
package settings

import (
	"errors"
	"fmt"
	"iter"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// Settings is what the variables and files say to the running command. The zero value is ready for Apply.
type Settings struct {
	Named   string          // by --config
	section string          // the running command's
	files   []*yamlFile     // the one that wins first
	applied map[string]bool // the flags that were set here, not typed
}

// assignment is what one variable or one key of a file gives a flag.
type assignment struct {
	origin string // for messages
	values []string
	flat   bool      // it names no command
	file   *yamlFile // nil for a variable
}

// suits reports whether the flag has the values among its choices, if it has choices, and may be set from where they are.
func (s assignment) suits(flag *pflag.Flag) bool {
	return within(s.values, flag.Annotations[choicesAnnotation]) && (s.file == nil || s.file.maySet(flag, s.values))
}

// within reports whether every value is one of the choices. No choices allow everything.
func within(values, choices []string) bool {
	return len(choices) == 0 || !slices.ContainsFunc(values, func(v string) bool { return !slices.Contains(choices, v) })
}

// Apply sets the command's flags from the settings.
func (s *Settings) Apply(command *cobra.Command, note func(format string, args ...any)) (err error) {
	s.section, s.applied = section(command), map[string]bool{}
	if !command.HasParent() || slices.Contains([]string{"help", "completion", cobra.ShellCompRequestCmd}, s.section) {
		return nil
	}
	known := knownKeys{}
	known.add(command.Root())
	known.noteMistypedVariables(note)
	if err := s.load(command, known, note); err != nil {
		return err
	}
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		if flag.Changed || !isSetting(flag) {
			return
		}
		for given := range s.assignments(flag) {
			// "format: sarif" is meant for check, and must not stop analyze.
			if given.flat && !given.suits(flag) && slices.ContainsFunc(known[flag.Name], given.suits) {
				continue
			}
			s.applied[flag.Name], err = true, errors.Join(err, given.set(flag))
			break
		}
	})
	return err
}

// load reads the settings files. What would make a setting vanish without being wrong in itself, such as a key
// with no value, stops check, which must not pass for want of a limit. Other commands go on after a warning.
func (s *Settings) load(command *cobra.Command, known knownKeys, note func(format string, args ...any)) (err error) {
	var lost []error
	if command.Flags().Changed("config") && s.Named == "" {
		lost = append(lost, errors.New("--config: it is empty; name a file"))
	}
	finder := search{listsFolders: s.section != "hook"} // which starts on every tool call
	s.files = finder.find(s.Named)
	lost = append(lost, finder.misnamed...)
	for _, file := range s.files {
		err = errors.Join(err, file.load(known))
		lost = append(lost, file.lost...)
	}
	if s.section == "check" {
		return errors.Join(err, errors.Join(lost...))
	}
	for _, problem := range lost {
		note("warning: %v", problem)
	}
	return err
}

// Applied reports whether a flag's value came from the settings, and was not typed.
func (s *Settings) Applied(flag string) bool { return s.applied[flag] }

// Paths lists the files that were read.
func (s *Settings) Paths() (paths []string) {
	for _, file := range s.files {
		paths = append(paths, file.path)
	}
	return paths
}

// HasRead reports whether a file is one of those.
func (s *Settings) HasRead(path string) bool {
	return slices.ContainsFunc(s.files, func(file *yamlFile) bool { return isSameFile(path, file.path) })
}

func (s assignment) set(flag *pflag.Flag) error {
	for _, value := range s.values {
		if s.file != nil && isPath(flag) {
			value = s.file.resolve(value)
		}
		if err := flag.Value.Set(value); err != nil {
			return fmt.Errorf("%s: %w", s.origin, ExplainValueError(flag, value, err))
		}
		flag.Changed = true
	}
	return nil
}

// section is the top-level command that a command belongs to.
func section(command *cobra.Command) string {
	for command.HasParent() && command.Parent().HasParent() {
		command = command.Parent()
	}
	return command.Name()
}

// assignments yields what is given for a flag, the one that wins first.
func (s *Settings) assignments(flag *pflag.Flag) iter.Seq[assignment] {
	name := flag.Name
	keys := []string{s.section + "." + name}
	if _, own := flag.Annotations[sectionAnnotation]; !own {
		keys = append(keys, name)
	}
	return func(yield func(assignment) bool) {
		for _, key := range keys {
			if value := os.Getenv(VariableName(key)); value != "" && !yield(assignment{VariableName(key), []string{value}, key == name, nil}) {
				return
			}
		}
		for _, file := range s.files {
			for _, key := range keys {
				if values, ok := file.values[key]; ok && !yield(assignment{file.path + ": " + key, values, key == name, file}) {
					return
				}
			}
		}
	}
}

// List reads one of the listSettings from every file, the one that wins first.
// T's fields are matched by their mapstructure tags, and a key that matches none is an error.
func List[T any](s *Settings, key string) (all []T, err error) {
	err = Each(s, key, func(entry T, _ string) error {
		all = append(all, entry)
		return nil
	})
	return all, err
}

// Each is List for a caller that checks the entries, or needs to know their file.
func Each[T any](s *Settings, name string, use func(entry T, path string) error) (problems error) {
	for _, file := range s.files {
		for _, key := range []string{s.section + "." + name, name} {
			for i, raw := range file.lists[key] {
				var entry T
				err := decodeEntry(raw, &entry)
				if err == nil {
					err = use(entry, file.path)
				}
				if err != nil {
					problems = errors.Join(problems, fmt.Errorf("%s: %s, entry %d: %w", file.path, key, i+1, err))
				}
			}
		}
	}
	return problems
}
