package settings

import (
	"bytes"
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
	"github.com/spf13/pflag"
	"github.com/spf13/viper"

	"github.com/winnow/winnow/internal/display"
)

// listSettings are the settings that are lists of records and have no flag. Any file may hold them.
var listSettings = []string{"models", "tools", "limits", "fact-rules"}

// yamlFile is one YAML file. Its keys stand alone or under a command's name, as "name" or "command.name".
type yamlFile struct {
	path   string
	found  bool // in the working folder or above, so perhaps a stranger's
	values map[string][]string
	lists  map[string][]any // the entries of the listSettings, still to be decoded
	lost   []error          // what the file says that sets nothing
}

func (f *yamlFile) load(known knownKeys) (problems error) {
	f.values, f.lists = map[string][]string{}, map[string][]any{}
	yaml := viper.New()
	yaml.SetConfigType("yaml")
	text, err := os.ReadFile(f.path)
	if err == nil {
		err = yaml.ReadConfig(bytes.NewReader(text))
	}
	if err != nil {
		return fmt.Errorf("%s: %s", f.path, explainYAML(cmp.Or(errors.Unwrap(err), err)))
	}
	f.lost = lostSettings(f.path, text, known)
	for _, spelled := range slices.Sorted(slices.Values(yaml.AllKeys())) {
		if err := f.take(strings.ReplaceAll(spelled, "_", "-"), yaml.Get(spelled), known); err != nil {
			problems = errors.Join(problems, fmt.Errorf("%s: %w", f.path, err))
		}
	}
	return problems
}

// explainYAML puts the parser's error on one line, and without its talk of Go's types.
func explainYAML(err error) string {
	if strings.Contains(err.Error(), "into map[string]") {
		return "settings are lines such as max-tokens: 150k, and this file holds something else"
	}
	return strings.Join(strings.Fields(strings.TrimPrefix(strings.TrimPrefix(err.Error(), "yaml: "), "unmarshal errors:")), " ")
}

func (f *yamlFile) take(key string, value any, known knownKeys) (err error) {
	switch entries, isList := value.([]any); {
	case value == nil:
		return nil
	case known.isList(key) && isList:
		f.lists[key] = entries
		return nil
	case known[key] == nil:
		return known.explain(key)
	case isList:
		f.values[key], err = cast.ToStringSliceE(entries)
	default:
		f.values[key] = []string{cast.ToString(value)}
	}
	if err != nil {
		return fmt.Errorf("%s must be a value or a list of values", key)
	}
	if slices.ContainsFunc(known[key], func(flag *pflag.Flag) bool { return f.maySet(flag, f.values[key]) }) {
		return nil
	}
	return fmt.Errorf("%s could use the network, run a command or reach other files, which a file that was only found may not ask for; "+
		"if you trust it, pass --config %s", key, f.path)
}

// maySet reports whether the file is trusted to give the flag these values.
func (f *yamlFile) maySet(flag *pflag.Flag, values []string) bool {
	allowed, ok := flag.Annotations[projectAnnotation]
	choices := flag.Annotations[choicesAnnotation]
	refused := func(value string) bool {
		if isPath(flag) {
			return !filepath.IsLocal(value) || strings.HasPrefix(value, "~")
		}
		// What is no choice at all gets the flag's own error, which suggests one.
		return len(allowed) > 0 && !slices.Contains(allowed, value) && within([]string{value}, choices)
	}
	return !f.found || ok && !slices.ContainsFunc(values, refused)
}

// resolve makes a path in the file independent of the working folder.
func (f *yamlFile) resolve(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	if path == "" || path == "-" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(f.path), path)
}

// decodeEntry reads one entry of a list into the struct that target points to. An int takes a size such as 50k.
func decodeEntry(entry, target any) error {
	var fields []string
	for field := range reflect.TypeOf(target).Elem().Fields() {
		fields = append(fields, cmp.Or(field.Tag.Get("mapstructure"), strings.ToLower(field.Name)))
	}
	given, ok := entry.(map[string]any)
	if !ok {
		return fmt.Errorf("write it as keys with values; the keys are %s", strings.Join(fields, ", "))
	}
	for _, spelled := range slices.Sorted(maps.Keys(given)) {
		key := strings.ReplaceAll(strings.ToLower(spelled), "_", "-")
		if !slices.Contains(fields, key) {
			return display.Unknown("key", spelled, fields)
		}
		decoder, err := mapstructure.NewDecoder(&mapstructure.DecoderConfig{Result: target, WeaklyTypedInput: true, DecodeHook: decodeSize})
		if err == nil {
			err = decoder.Decode(map[string]any{key: given[spelled]})
		}
		if cause, ok := errors.AsType[*mapstructure.DecodeError](err); ok {
			err = cause.Unwrap()
		}
		if err != nil {
			return fmt.Errorf("%s: %w", spelled, err)
		}
	}
	return nil
}

func decodeSize(_, to reflect.Kind, value any) (any, error) {
	if to == reflect.Int {
		return display.ParseSize(cast.ToString(value))
	}
	return value, nil
}
