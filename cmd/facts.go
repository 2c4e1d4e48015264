package cmd

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v3"

	"github.com/winnow/winnow/compact"
	"github.com/winnow/winnow/internal/settings"
)

// factFlags is the flags that add case facts.
type factFlags struct {
	pins     []string
	file     string
	inSystem bool
}

func (f *factFlags) define(command *cobra.Command) {
	flagGroup(command, "Case facts", func(flags *pflag.FlagSet) {
		flags.StringArrayVar(&f.pins, "pin", nil, "always carry the fact `KEY=VALUE`; can be repeated")
		flags.StringVar(&f.file, "facts", "", "pin the keys and values in `FILE`: JSON, YAML or KEY=VALUE lines")
		flags.BoolVar(&f.inSystem, "pins-in-system", false, "put the pins in the system prompt")
	})
}

// load returns the file's pins, then the typed ones, which win, and the rules in the settings.
func (f *factFlags) load(a *app) (pins []compact.Pin, rules []compact.FactRule, err error) {
	var text string
	if err := readText("--facts", f.file, &text); err != nil {
		return nil, nil, err
	}
	if pins, err = parsePins(text); err != nil {
		return nil, nil, fmt.Errorf("--facts: %s: %w", f.file, err)
	}
	for _, typed := range f.pins {
		pin, err := parsePin(typed)
		if err != nil {
			return nil, nil, fmt.Errorf("--pin: %w", err)
		}
		pins = append(pins, pin)
	}
	rules, err = settings.List[compact.FactRule](&a.settings, "fact-rules")
	return pins, rules, err
}

func parsePin(text string) (compact.Pin, error) {
	key, value, _ := strings.Cut(text, "=")
	pin := compact.Pin{Key: strings.TrimSpace(key), Value: strings.TrimSpace(value)}
	if pin.Key == "" || pin.Value == "" {
		return pin, fmt.Errorf("%q is not KEY=VALUE, such as order=A-4471", text)
	}
	return pin, nil
}

func parsePins(text string) (pins []compact.Pin, err error) {
	var lines []string
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			lines = append(lines, line)
		}
	}
	if len(lines) > 0 {
		if first, _, found := strings.Cut(lines[0], "="); !found || strings.ContainsAny(first, ":{[") {
			return parseNestedPins(text)
		}
	}
	for _, line := range lines {
		pin, err := parsePin(line)
		if err != nil {
			return nil, err
		}
		pins = append(pins, pin)
	}
	return pins, nil
}

// parseNestedPins reads nodes, not values, so that 650.00 and 2026-06-14 keep their spelling.
func parseNestedPins(text string) (pins []compact.Pin, err error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		return nil, err
	}
	if len(document.Content) == 0 || document.Content[0].Kind == yaml.ScalarNode {
		return nil, errors.New("it must hold keys and values, such as order: A-4471")
	}
	var walk func(path string, node *yaml.Node)
	walk = func(path string, node *yaml.Node) {
		if node.Kind == yaml.ScalarNode && node.Value != "" {
			pins = append(pins, compact.Pin{Key: path[1:], Value: node.Value})
		}
		for i, child := range node.Content {
			if node.Kind == yaml.SequenceNode {
				walk(fmt.Sprintf("%s.%d", path, i+1), child)
			} else if i%2 == 1 {
				walk(path+"."+node.Content[i-1].Value, child)
			}
		}
	}
	walk("", document.Content[0])
	return pins, nil
}
