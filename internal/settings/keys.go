package settings

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/winnow/winnow/internal/display"
)

const (
	envPrefix      = "WINNOW_"
	configVariable = envPrefix + "CONFIG"
)

// VariableName is the environment's name for a key.
func VariableName(key string) string {
	return envPrefix + strings.ToUpper(strings.ReplaceAll(strings.ReplaceAll(key, "-", "_"), ".", "_"))
}

// knownKeys has the flags that each key would set. A key is a flag's name, alone or after a command's and a dot.
type knownKeys map[string][]*pflag.Flag

func (k knownKeys) add(command *cobra.Command) {
	visit := func(flag *pflag.Flag) {
		if key := section(command) + "." + flag.Name; isSetting(flag) {
			k[flag.Name], k[key] = append(k[flag.Name], flag), append(k[key], flag)
		}
	}
	command.Flags().VisitAll(visit)
	command.PersistentFlags().VisitAll(visit)
	for _, sub := range command.Commands() {
		k.add(sub)
	}
}

func (k knownKeys) keys() []string { return slices.Sorted(maps.Keys(k)) }

func (k knownKeys) variables() []string {
	names := []string{configVariable}
	for _, key := range k.keys() {
		names = append(names, VariableName(key))
	}
	return names
}

// noteMistypedVariables only warns, and only of near misses: scripts keep their own WINNOW_* variables too.
func (k knownKeys) noteMistypedVariables(note func(format string, args ...any)) {
	const lettersPerTypo = 5
	variables := sync.OnceValue(k.variables) // most runs have none to look up
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		if !strings.HasPrefix(name, envPrefix) || name == configVariable {
			continue
		}
		if nearest := display.Nearest(name, variables(), (len(name)-len(envPrefix))/lettersPerTypo); nearest != "" && nearest != name {
			note("warning: %s sets nothing; did you mean %s?", name, nearest)
		}
	}
}

// isSection reports whether name is a command with settings.
func (k knownKeys) isSection(name string) bool {
	for key := range k {
		if strings.HasPrefix(key, name+".") {
			return true
		}
	}
	return false
}

// isList reports whether key is one of the listSettings, alone or under a command.
func (k knownKeys) isList(key string) bool {
	command, name, nested := strings.Cut(key, ".")
	return slices.Contains(listSettings, key) || nested && slices.Contains(listSettings, name) && k.isSection(command)
}

// explain says what is wrong with a key that sets nothing.
func (k knownKeys) explain(key string) error {
	for above := key; above != ""; above = above[:max(0, strings.LastIndexByte(above, '.'))] {
		switch {
		case k.isList(above):
			return fmt.Errorf("%s must be a list, with each entry starting with a dash", above)
		case k[above] != nil && !k.isSection(above):
			return fmt.Errorf("%s must be a value or a list of values", above)
		}
	}
	command, name, _ := strings.Cut(key, ".")
	switch {
	case k.isSection(key):
		return fmt.Errorf("%s is a command; indent its settings under it", key)
	case k.isSection(command) && k[name] != nil:
		return fmt.Errorf("%s has no --%s; move it under a command that has", command, name)
	case k.isSection(command):
		var names []string
		for _, known := range k.keys() {
			if own, ok := strings.CutPrefix(known, command+"."); ok {
				names = append(names, own)
			}
		}
		return fmt.Errorf("%s: %w", command, display.Unknown("setting", name, append(names, listSettings...)))
	}
	return display.Unknown("setting", key, append(k.keys(), listSettings...))
}
