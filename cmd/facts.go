package cmd

import (
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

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
	if pins, err = settings.ParsePins(text); err != nil {
		return nil, nil, fmt.Errorf("--facts: %s: %w", f.file, err)
	}
	for _, typed := range f.pins {
		pin, err := settings.ParsePin(typed)
		if err != nil {
			return nil, nil, fmt.Errorf("--pin: %w", err)
		}
		pins = append(pins, pin)
	}
	rules, err = settings.List[compact.FactRule](&a.settings, "fact-rules")
	return pins, rules, err
}
