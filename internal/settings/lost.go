package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"
)

// lostSettings finds what a settings file says in sound YAML, but to no effect: a second
// document, a key with no value, and a key that is given twice in different spellings.
func lostSettings(path string, text []byte, known knownKeys) []error {
	l := lossFinder{path: path, known: known}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for first := true; ; first = false {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return l.lost
		case err != nil: // the first document has been read already
			return append(l.lost, fmt.Errorf("%s: after the first YAML document: %s", path, explainYAML(err)))
		case len(document.Content) == 0 || isEmptyNode(document.Content[0]):
		case first:
			l.mapping(document.Content[0], "", map[string]int{})
		default:
			l.add(document.Content[0], "a second YAML document is not read; remove the --- before it")
		}
	}
}

type lossFinder struct {
	path  string
	known knownKeys
	lost  []error
}

func (l *lossFinder) add(at *yaml.Node, format string, args ...any) {
	l.lost = append(l.lost, fmt.Errorf("%s: line %d: %s", l.path, at.Line, fmt.Sprintf(format, args...)))
}

// mapping looks at the keys under a prefix. Lines holds where each key was first given.
func (l *lossFinder) mapping(node *yaml.Node, prefix string, lines map[string]int) {
	for i := 0; node.Kind == yaml.MappingNode && i+1 < len(node.Content); i += 2 {
		name, value := node.Content[i], node.Content[i+1]
		key := prefix + strings.ReplaceAll(strings.ToLower(name.Value), "_", "-")
		if line, given := lines[key]; given {
			l.add(name, "%s was already given on line %d", key, line)
		}
		lines[key] = name.Line
		l.value(name, value, key, lines)
	}
}

func (l *lossFinder) value(name, value *yaml.Node, key string, lines map[string]int) {
	last := key[strings.LastIndexByte(key, '.')+1:]
	takesOne := isLimitKey(last) && last != "fail-on" && last != "warn-on"
	if value.Kind == yaml.AliasNode && value.Alias.Kind == yaml.ScalarNode {
		value = value.Alias
	}
	switch {
	case isEmptyNode(value) && l.known.isSection(key):
	case isEmptyNode(value), isBlankText(value) && (isLimitKey(last) || last == "tool" || last == "path" && strings.Contains(key, "limits.")):
		l.add(name, "%s has no value; give it one, or remove the line", key)
	case last == "limits" && key != "limits" && key != "check.limits":
		l.add(name, "%s is not read; limits go under check, or under no command", key)
	case value.Kind == yaml.MappingNode:
		l.mapping(value, key+".", lines)
	case value.Kind == yaml.SequenceNode && takesOne && len(value.Content) != 1:
		l.add(name, "%s takes one value, not a list of %d", key, len(value.Content))
	case value.Kind == yaml.SequenceNode:
		for _, entry := range value.Content {
			if isEmptyNode(entry) || isBlankText(entry) && isLimitKey(last) {
				l.add(entry, "an entry of %s has no value; give it one, or remove it", key)
			}
			l.mapping(entry, key+".", map[string]int{})
		}
	}
}

func isEmptyNode(node *yaml.Node) bool {
	return node.Tag == "!!null" || node.Kind == yaml.MappingNode && len(node.Content) == 0
}

func isBlankText(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && strings.Trim(node.Value, " ,") == ""
}
