package cmd

import (
	"errors"
	"fmt"
	"iter"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const (
	envPrefix      = "WINNOW_"
	configVariable = envPrefix + "CONFIG"

	projectAnnotation     = "project"
	commandLineAnnotation = "typed"
	sectionAnnotation     = "section"
	choicesAnnotation     = "choices"
)

// settings fills in the flags that were not typed: from WINNOW_* variables, then from files.
type settings struct {
	named   string          // by --config
	section string          // the running command's
	files   []*settingsFile // the one that wins first
	applied map[string]bool // the flags that were set here, not typed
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

// commandLineOnly keeps flags that make sense for one run only out of the settings.
func commandLineOnly(command *cobra.Command, names ...string) {
	for _, name := range names {
		annotate(command, name, commandLineAnnotation, nil)
	}
}

// sectionOnly has a flag take only the settings that name its command. It is for a flag whose
// name means something else to another command: a limit for CI must not start cutting results.
func sectionOnly(command *cobra.Command, name string) {
	annotate(command, name, sectionAnnotation, nil)
}

func annotate(command *cobra.Command, name, key string, values []string) {
	if err := command.Flags().SetAnnotation(name, key, values); err != nil {
		panic(err) // a mistyped name in this package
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

// assignment is what one variable or one key of a file gives a flag.
type assignment struct {
	origin string // for messages
	values []string
	flat   bool          // it names no command
	file   *settingsFile // nil for a variable
}

// suits reports whether the flag has the values among its choices, if it has choices, and may be set from where they are.
func (s assignment) suits(flag *pflag.Flag) bool {
	return within(s.values, flag.Annotations[choicesAnnotation]) && (s.file == nil || s.file.maySet(flag, s.values))
}

// within reports whether every value is one of the choices. No choices allow everything.
func within(values, choices []string) bool {
	return len(choices) == 0 || !slices.ContainsFunc(values, func(v string) bool { return !slices.Contains(choices, v) })
}

// apply sets the command's flags from the settings.
func (s *settings) apply(command *cobra.Command, note func(format string, args ...any)) (err error) {
	s.section, s.applied = section(command), map[string]bool{}
	if !command.HasParent() || slices.Contains([]string{"help", "completion", cobra.ShellCompRequestCmd}, s.section) {
		return nil
	}
	known := knownSettings{}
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
func (s *settings) load(command *cobra.Command, known knownSettings, note func(format string, args ...any)) (err error) {
	var lost []error
	if command.Flags().Changed("config") && s.named == "" {
		lost = append(lost, errors.New("--config: it is empty; name a file"))
	}
	search := settingsSearch{listsFolders: s.section != "hook"} // which starts on every tool call
	s.files = search.find(s.named)
	lost = append(lost, search.misnamed...)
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

// hasRead reports whether a file is one of the settings files.
func (s *settings) hasRead(path string) bool {
	return slices.ContainsFunc(s.files, func(file *settingsFile) bool { return isSameFile(path, file.path) })
}

func (s assignment) set(flag *pflag.Flag) error {
	for _, value := range s.values {
		if s.file != nil && isPath(flag) {
			value = s.file.resolve(value)
		}
		if err := flag.Value.Set(value); err != nil {
			return fmt.Errorf("%s: %w", s.origin, explainValueError(flag, value, err))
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
func (s *settings) assignments(flag *pflag.Flag) iter.Seq[assignment] {
	name := flag.Name
	keys := []string{s.section + "." + name}
	if _, own := flag.Annotations[sectionAnnotation]; !own {
		keys = append(keys, name)
	}
	return func(yield func(assignment) bool) {
		for _, key := range keys {
			if value := os.Getenv(variableName(key)); value != "" && !yield(assignment{variableName(key), []string{value}, key == name, nil}) {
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

// settingsList reads one of the listSettings from every file, the one that wins first.
// T's fields are matched by their mapstructure tags, and a key that matches none is an error.
func settingsList[T any](s *settings, key string) (all []T, err error) {
	err = eachInList(s, key, func(entry T, _ *settingsFile) error {
		all = append(all, entry)
		return nil
	})
	return all, err
}

// eachInList is settingsList for a caller that checks the entries, or needs to know their file.
func eachInList[T any](s *settings, name string, use func(T, *settingsFile) error) (problems error) {
	for _, file := range s.files {
		for _, key := range []string{s.section + "." + name, name} {
			for i, raw := range file.lists[key] {
				var entry T
				err := decodeEntry(raw, &entry)
				if err == nil {
					err = use(entry, file)
				}
				if err != nil {
					problems = errors.Join(problems, fmt.Errorf("%s: %s, entry %d: %w", file.path, key, i+1, err))
				}
			}
		}
	}
	return problems
}
