package facts

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/texts"
)

// RuleSpec is a rule as the settings give it: in the results of the tools that
// match the glob Tool, the value at the gjson Path, or what Pattern or its first
// group matches, is the fact Key. A Pattern with no Tool reads what was said, too.
type RuleSpec = struct{ Key, Tool, Path, Pattern string }

// Rule is a RuleSpec that has been checked.
type Rule struct {
	key, tool, path string
	pattern         *regexp.Regexp
}

// Compile checks rules, and reports all that are wrong.
func Compile(specs []RuleSpec) (rules []Rule, err error) {
	for i, spec := range specs {
		rule := Rule{key: keyOf(spec.Key), tool: spec.Tool, path: spec.Path}
		_, problem := path.Match(spec.Tool, "")
		switch {
		case spec.Key == "":
			problem = errors.New("it needs a key")
		case spec.Path == "" && spec.Pattern == "" && spec.Tool == "":
			problem = errors.New("it needs a tool, a path or a pattern")
		case problem == nil && spec.Pattern != "":
			rule.pattern, problem = regexp.Compile(spec.Pattern)
		}
		if problem != nil {
			err = errors.Join(err, fmt.Errorf("fact rule %d: %w", i+1, problem))
		}
		rules = append(rules, rule)
	}
	return rules, err
}

// applyRules adds what the rules find in one text. The facts go to the thing that it is about.
func (s *Set) applyRules(from, text string, parsed jsonspan.Value, step int, subject func() *Record) {
	for _, rule := range s.Rules {
		if matched, _ := path.Match(rule.tool, from); rule.tool != "" && !matched { // Compile checked the glob
			continue
		}
		value := rule.find(text, parsed)
		if value == "" {
			continue
		}
		var r *Record
		if thing, ok := identify(parsed, wordsOf(from), jsonspan.Value{}); ok {
			r = s.record(thing.kind, thing.id, step)
		} else {
			r = subject()
		}
		r.Discussed = true
		s.put(r, Fact{Key: rule.key, Value: value, Step: step, From: keyOf(from)}, func(old *Fact) bool { return old.Key == rule.key })
	}
}

func (r Rule) find(text string, parsed jsonspan.Value) string {
	const mostMatches = 20
	if r.path != "" {
		text = gjson.GetBytes(parsed.Raw(), r.path).String()
	}
	if r.pattern != nil {
		var values []string
		for _, match := range r.pattern.FindAllStringSubmatch(text, mostMatches) {
			values = append(values, match[min(1, len(match)-1)])
		}
		text = strings.Join(values, "; ")
	}
	return texts.Clip(mask(r.key, texts.Head(text, mostResultBytes)), longestList)
}
