// Package fields keeps or drops named fields of the JSON in a tool's result.
package fields

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/match"
)

// Rule says which fields of some tools' results stay. Drop goes before Keep.
type Rule struct {
	Tool       string   // a glob
	Keep, Drop []string // gjson paths
}

// Parse reads a rule that keeps fields, written as TOOL=a,b.c.
func Parse(text string) (Rule, error) {
	tool, list, found := strings.Cut(text, "=")
	if !found {
		return Rule{}, fmt.Errorf("%q names no tool; write it like get_order=order_id,items.sku", text)
	}
	rule := Rule{Tool: strings.TrimSpace(tool), Keep: Split(list)}
	return rule, rule.Check()
}

// Split cuts a list of paths at its commas.
func Split(list string) (paths []string) {
	for _, path := range splitAt(list, ',') {
		if path = strings.TrimSpace(path); path != "" {
			paths = append(paths, path)
		}
	}
	return paths
}

// Check refuses a rule that could do nothing, or whose paths compute values in place of naming them.
func (r Rule) Check() error {
	if r.Tool == "" {
		return errors.New("a field rule needs a tool's name, or * for every tool")
	}
	if len(r.Keep)+len(r.Drop) == 0 {
		return fmt.Errorf("the rule for %s lists no fields", r.Tool)
	}
	for _, path := range slices.Concat(r.Keep, r.Drop) {
		steps := compile(path)
		if len(steps) == 0 || slices.ContainsFunc(steps, step.computes) {
			return fmt.Errorf(`%q is not a path to a field; write it like items.sku, with no query or modifier, and with \ before a special character in a key`, path)
		}
	}
	return nil
}

// Covers reports whether the rule is for a tool.
func (r Rule) Covers(tool string) bool { return match.Match(tool, r.Tool) }

// AnyCovers reports whether one of some globs matches a tool.
func AnyCovers(globs []string, tool string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return match.Match(tool, glob) })
}

// For joins the rules that cover a tool into one, and reports whether there were any.
func For(rules []Rule, tool string) (joined Rule, found bool) {
	joined.Tool = tool
	for _, rule := range rules {
		if rule.Covers(tool) {
			joined.Keep = append(joined.Keep, rule.Keep...)
			joined.Drop = append(joined.Drop, rule.Drop...)
			found = true
		}
	}
	return joined, found
}
