package settings

import (
	"errors"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Pin is a case fact that the user gives.
type Pin = struct{ Key, Value string }

// ParsePin reads KEY=VALUE.
func ParsePin(text string) (Pin, error) {
	key, value, _ := strings.Cut(text, "=")
	pin := Pin{Key: strings.TrimSpace(key), Value: strings.TrimSpace(value)}
	if pin.Key == "" || pin.Value == "" {
		return pin, fmt.Errorf("%q is not KEY=VALUE, such as order=A-4471", text)
	}
	return pin, nil
}

// ParsePins reads JSON, YAML or KEY=VALUE lines.
func ParsePins(text string) (pins []Pin, err error) {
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
		pin, err := ParsePin(line)
		if err != nil {
			return nil, err
		}
		pins = append(pins, pin)
	}
	return pins, nil
}

// parseNestedPins reads nodes, not values, so that 650.00 and 2026-06-14 keep their spelling.
func parseNestedPins(text string) (pins []Pin, err error) {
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
			pins = append(pins, Pin{Key: path[1:], Value: node.Value})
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
