package cmd

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/winnow/winnow/analyze"
	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/settings"
)

// limitOff is the value that takes a limit away.
const limitOff = "off"

// limitsSetting is one entry of the limits setting. The flags fill one too, for every file and tool.
type limitsSetting struct {
	Path, Tool, Level string

	MaxTokens          string   `mapstructure:"max-tokens"`
	MaxWindowShare     string   `mapstructure:"max-window-share"`
	MaxResultTokens    string   `mapstructure:"max-result-tokens"`
	MaxResultShare     string   `mapstructure:"max-result-share"`
	MaxToolTokens      string   `mapstructure:"max-tool-tokens"`
	MaxAllResultsShare string   `mapstructure:"max-all-results-share"`
	MaxInputTokens     string   `mapstructure:"max-input-tokens"`
	MaxCost            string   `mapstructure:"max-cost"`
	MaxGrowth          string   `mapstructure:"max-growth"`
	FailOn             []string `mapstructure:"fail-on"`
	WarnOn             []string `mapstructure:"warn-on"`
}

// maximum is one of a limitsSetting's amounts.
type maximum struct {
	name  string
	text  *string
	read  func(string) (float64, error)
	usage string
}

func (s *limitsSetting) maxima() []maximum {
	size := func(text string) (float64, error) {
		n, err := display.ParseSize(text)
		return float64(n), err
	}
	return []maximum{
		{"max-tokens", &s.MaxTokens, size, "allow a context of `N` tokens"},
		{"max-window-share", &s.MaxWindowShare, display.ParseShare, "allow the context `P%` of the model's window"},
		{"max-result-tokens", &s.MaxResultTokens, size, "allow any one result `N` tokens"},
		{"max-result-share", &s.MaxResultShare, display.ParseShare, "allow any one result `P%` of the context"},
		{"max-tool-tokens", &s.MaxToolTokens, size, "allow each tool `N` tokens of results"},
		{"max-all-results-share", &s.MaxAllResultsShare, display.ParseShare, "allow all results together `P%` of the context"},
		{"max-input-tokens", &s.MaxInputTokens, size, "allow all requests together `N` tokens of input"},
		{"max-cost", &s.MaxCost, display.ParseDollars, "allow a session to cost `DOLLARS`"},
		{"max-growth", &s.MaxGrowth, display.ParseShare, "allow `P%` of growth over the baseline (default 10%)"},
	}
}

func (m maximum) parse(text string) (float64, error) {
	if text == limitOff {
		return math.Inf(1), nil
	}
	return m.read(text)
}

func (s *limitsSetting) define(command *cobra.Command) {
	flags := command.Flags()
	rulesFlag(flags, &s.FailOn, "fail-on", "fail on the findings of `RULE`, or of all")
	rulesFlag(flags, &s.WarnOn, "warn-on", "warn of the findings of `RULE`, or of all")
	rules := []string{"all"}
	for _, rule := range analyze.Rules() {
		rules = append(rules, cobra.CompletionWithDesc(rule.Name, rule.Summary))
	}
	for _, name := range []string{"fail-on", "warn-on"} {
		_ = command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(rules, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
		settings.AllowInProject(command, name)
	}
	for _, m := range s.maxima() {
		flags.Var(&parsedFlag{parse: func(text string) error {
			*m.text = text
			_, err := m.parse(text)
			return err
		}}, m.name, m.usage)
		settings.AllowInProject(command, m.name)
	}
}

// rulesFlag defines a flag that takes names of rules, and can be repeated.
func rulesFlag(flags *pflag.FlagSet, target *[]string, name, usage string) {
	flags.Var(&parsedFlag{parse: func(text string) error {
		if len(splitRules(text)) == 0 {
			return errors.New(`it is empty; name a rule, "all", or "off" for none`)
		}
		*target = append(*target, text)
		return nil
	}}, name, usage)
}

func splitRules(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == '"' || unicode.IsSpace(r) })
}

// limitKeys names the flags of check that set a limit.
func limitKeys() []string {
	keys := []string{"fail-on", "warn-on", "baseline"}
	for _, m := range new(limitsSetting).maxima() {
		keys = append(keys, m.name)
	}
	return keys
}

// emptyLimitVariables lists the variables for limits that are set to nothing, as CI sets one whose value is missing.
func emptyLimitVariables() (names []string) {
	for _, key := range append(limitKeys(), "config") {
		for _, name := range []string{settings.VariableName("check." + key), settings.VariableName(key)} {
			if value, set := os.LookupEnv(name); set && value == "" {
				names = append(names, name)
			}
		}
	}
	return names
}

// with returns the flags' limits and then those of the limits setting.
func (s *limitsSetting) with(from *settings.Settings) ([]analyze.Limit, error) {
	all, err := s.limits("")
	listErr := settings.Each(from, "limits", func(entry limitsSetting, path string) error {
		limits, err := entry.limits(filepath.Dir(path))
		all = append(all, limits...)
		if err == nil && len(limits) == 0 {
			return errors.New("it sets no limit; add one such as max-result-tokens: 10k")
		}
		return err
	})
	return all, errors.Join(err, listErr)
}

func (s *limitsSetting) limits(dir string) (limits []analyze.Limit, err error) {
	if s.Level != "" && s.Level != "error" && s.Level != "warning" {
		return nil, display.Unknown("level", s.Level, []string{"error", "warning"})
	}
	add := func(name string, most float64, warn bool) {
		limit := analyze.Limit{Name: name, Max: most, Warn: warn, Tool: s.Tool, Path: s.Path, Dir: dir}
		limits, err = append(limits, limit), errors.Join(err, limit.Check())
	}
	for _, m := range s.maxima() {
		if *m.text != "" {
			most, invalid := m.parse(*m.text)
			if invalid != nil {
				return nil, fmt.Errorf("%s: %w", m.name, invalid)
			}
			add(m.name, most, s.Level == "warning")
		}
	}
	for _, list := range []struct {
		rules []string
		warn  bool
	}{{s.FailOn, s.Level == "warning"}, {s.WarnOn, true}} {
		for _, rule := range splitRules(strings.Join(list.rules, ",")) {
			if strings.HasPrefix(rule, "max-") {
				return nil, fmt.Errorf("%s is a limit, not a rule; give it a value of its own", rule)
			}
			if rule != limitOff {
				add(rule, 0, list.warn)
			}
		}
	}
	return limits, err
}
