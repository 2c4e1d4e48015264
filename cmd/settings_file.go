package cmd

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/go-viper/mapstructure/v2"
	"github.com/spf13/cast"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/spf13/viper"

	"github.com/winnow/winnow/internal/amount"
	"github.com/winnow/winnow/internal/display"
)

const projectFile = ".winnow.yaml"

// listSettings are the settings that are lists of records and have no flag. Any file may hold them.
var listSettings = []string{"models", "tools", "limits", "fact-rules"}

// settingsFile is one YAML file. A key is a flag's name, alone or under a command's.
type settingsFile struct {
	path   string
	found  bool                // in the working folder or above, so perhaps a stranger's
	values map[string][]string // by "flag" or "command.flag"
	lists  map[string]string   // how the file spells each of the listSettings
	viper  *viper.Viper
}

// loadSettings reads the named file or else the nearest one, and then the user's own.
func loadSettings(named string, root *cobra.Command) (files []*settingsFile, err error) {
	if named = cmp.Or(named, os.Getenv(envPrefix+"CONFIG")); named != "" {
		files = append(files, &settingsFile{path: named})
	} else if path := nearestProjectFile(); path != "" {
		files = append(files, &settingsFile{path: path, found: true})
	}
	if folder, err := os.UserConfigDir(); err == nil {
		if path := filepath.Join(folder, "winnow", "config.yaml"); isFile(path) {
			files = append(files, &settingsFile{path: path})
		}
	}
	for _, file := range files {
		err = errors.Join(err, file.load(settingFlags(root)))
	}
	return files, err
}

func nearestProjectFile() string {
	folder, err := os.Getwd()
	for relative := projectFile; err == nil; relative = filepath.Join("..", relative) {
		if path := filepath.Join(folder, projectFile); isFile(path) && isFile(relative) {
			return relative
		} else if isFile(path) {
			return path
		}
		if filepath.Dir(folder) == folder {
			break
		}
		folder = filepath.Dir(folder)
	}
	return ""
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// settingFlags returns the flags that each key would set.
func settingFlags(command *cobra.Command) map[string][]*pflag.Flag {
	flags := map[string][]*pflag.Flag{}
	command.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if isSetting(flag) {
			flags[flag.Name], flags[section(command)+"."+flag.Name] = []*pflag.Flag{flag}, []*pflag.Flag{flag}
		}
	})
	for _, sub := range command.Commands() {
		for key, more := range settingFlags(sub) {
			flags[key] = append(flags[key], more...)
		}
	}
	return flags
}

func (f *settingsFile) load(known map[string][]*pflag.Flag) error {
	f.viper, f.values, f.lists = viper.New(), map[string][]string{}, map[string]string{}
	f.viper.SetConfigFile(f.path)
	f.viper.SetConfigType("yaml")
	if err := f.viper.ReadInConfig(); err != nil {
		return fmt.Errorf("%s: %w", f.path, cmp.Or(errors.Unwrap(err), err))
	}
	var problems []error
	for _, spelled := range slices.Sorted(slices.Values(f.viper.AllKeys())) {
		if err := f.take(spelled, known); err != nil {
			problems = append(problems, fmt.Errorf("%s: %w", f.path, err))
		}
	}
	return errors.Join(problems...)
}

func (f *settingsFile) take(spelled string, known map[string][]*pflag.Flag) (err error) {
	key, value := strings.ReplaceAll(spelled, "_", "-"), f.viper.Get(spelled)
	first, _, nested := strings.Cut(key, ".")
	switch {
	case value == nil:
		return nil
	case slices.Contains(listSettings, first) && nested:
		return fmt.Errorf("%s must be a list, with each entry starting with a dash", first)
	case slices.Contains(listSettings, key):
		f.lists[key] = spelled
		return nil
	case known[key] == nil:
		return display.Unknown("setting", spelled, append(slices.Sorted(maps.Keys(known)), listSettings...))
	}
	if text, err := cast.ToStringE(value); err == nil {
		f.values[key] = []string{text}
	} else if f.values[key], err = cast.ToStringSliceE(value); err != nil {
		return fmt.Errorf("%s must be a value or a list of values", spelled)
	}
	if f.found && slices.ContainsFunc(known[key], func(flag *pflag.Flag) bool { return !allowedInProject(flag, f.values[key]) }) {
		return fmt.Errorf("%s could use the network, run a command or reach other files, which a file that was only found may not ask for; if you trust it, pass --config %s", spelled, f.path)
	}
	return nil
}

// decode reads a list into target, which points to a slice of structs. An int takes a size such as 50k.
func (f *settingsFile) decode(key string, target any) error {
	if f.lists[key] == "" {
		return nil
	}
	var metadata mapstructure.Metadata
	err := f.viper.UnmarshalKey(f.lists[key], target, func(c *mapstructure.DecoderConfig) {
		c.Metadata = &metadata
		c.MatchName = func(key, field string) bool { return strings.EqualFold(strings.ReplaceAll(key, "_", "-"), field) }
		c.DecodeHook = mapstructure.DecodeHookFuncKind(func(from, to reflect.Kind, data any) (any, error) {
			if from == reflect.String && to == reflect.Int {
				return amount.Size(cast.ToString(data))
			}
			return data, nil
		})
	})
	if err != nil {
		return cmp.Or(errors.Unwrap(err), err)
	}
	if len(metadata.Unused) == 0 {
		return nil
	}
	var fields []string
	for field := range reflect.TypeOf(target).Elem().Elem().Fields() {
		fields = append(fields, cmp.Or(field.Tag.Get("mapstructure"), strings.ToLower(field.Name)))
	}
	unused := slices.Min(metadata.Unused)
	return display.Unknown("key", unused[strings.LastIndexByte(unused, '.')+1:], fields)
}
