package compact

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/winnow/winnow/internal/archive"
	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/facts"
	"github.com/winnow/winnow/internal/fields"
	"github.com/winnow/winnow/internal/strategy"
	"github.com/winnow/winnow/internal/transcript"
)

// DefaultKeep is the usual value of Options.Keep.
const DefaultKeep = strategy.DefaultKeep

// Options say what Compact may do. With only Keep set, it puts digests in place
// of older results, which then keep about 15% of their size.
type Options struct {
	Input Input
	// Keep is how many of the latest steps stay as they are. Only Fields,
	// MaxResultTokens and a model's rule for thinking reach into them.
	Keep int

	// Deep folds the older steps into ledgers, with their calls, thinking and injected text.
	// With no Budget it aims at the fixed prompt and a fifth of the rest.
	Deep bool
	// RecallWith, if set, is how ledgers and handoffs tell the agent to find what was left out, such as "the tool recall".
	// If {session} is in it, that stands for the id of a client's session, and other histories are told nothing.
	RecallWith string
	// KeepFewerToFit lets Deep keep fewer steps than Keep, but at least one, where nothing else meets the Budget.
	KeepFewerToFit bool

	Bare        bool   // placeholders without digests
	Placeholder string // the text of those; it implies Bare
	// Skip turns off any of "clean", "repeat", "error", "superseded", "media" and "digest".
	Skip []string

	ExcludeTools []string // globs for the tools whose results stay whole
	Protect      []string // regular expressions for results that stay whole, by their text or their call's arguments

	// With a budget, results lose only what it takes to fit.
	Budget        Budget // for the whole context
	ResultsBudget Budget // for all tool results together

	// Summarize lets a budget that nothing else meets put a handoff in place of the older steps.
	Summarize bool

	// These are carried out whether or not a budget needs them.
	Fields          []FieldRule
	MaxResultTokens int  // the most for any one result, however recent
	DropThinking    bool // of older steps
	ClearInputs     bool // the long arguments of older calls
	Window          int  // keep only this many steps, and the first and latest request

	// Pins go in the first request, or in the system prompt, beside the case facts of what Window cuts.
	Pins         []Pin
	PinsInSystem bool
	FactRules    []FactRule

	// Editing is the parameters of Anthropic's context editing.
	Editing ContextEditing

	// Archive, if it is set, is given the originals and all that Restore needs, before Compact returns.
	Archive Archive

	// WhenWorthwhile leaves the history as it is until editing it pays for the
	// lost prompt cache, or the window or a budget demands it.
	WhenWorthwhile bool
	// Now is when the next request will be sent, to tell whether the cache has expired. It may be zero.
	Now time.Time
}

// FieldRule says which fields of the JSON in some tools' results stay.
type FieldRule struct {
	// Tool is a tool's name, in which * and ? are wildcards. Rules that cover the same tool add up.
	Tool string
	// Keep, unless it is empty, lists the only fields that stay, and Drop lists
	// fields that go. Both hold gjson paths, which go through arrays by themselves.
	Keep, Drop []string
}

// Budget is a limit in tokens, or else a share of the size before winnow's first edit. The zero value is none.
type Budget struct {
	Tokens int
	Share  float64 // a fraction: 0.2 is a fifth
}

// Check reports what is wrong with the options, as Compact would.
func (o Options) Check() error {
	_, err := o.forEngine()
	return err
}

// forEngine checks the options and compiles their patterns.
func (o Options) forEngine() (strategy.Options, error) {
	e := strategy.Options{
		Keep: o.Keep, Bare: o.Bare || o.Placeholder != "", Placeholder: o.Placeholder, Skip: o.Skip, Deep: o.Deep, Summarize: o.Summarize,
		RecallWith:   o.RecallWith,
		ExcludeTools: o.ExcludeTools, Budget: strategy.Budget(o.Budget), ResultsBudget: strategy.Budget(o.ResultsBudget),
		MaxResultTokens: o.MaxResultTokens, DropThinking: o.DropThinking, ClearInputs: o.ClearInputs, Window: o.Window,
		KeepFewerToFit: o.KeepFewerToFit, Pins: o.Pins, PinsInSystem: o.PinsInSystem, WhenWorthwhile: o.WhenWorthwhile, Now: o.Now,
	}
	o.Editing.addTo(&e)
	if o.Archive != nil {
		e.TextPath = func(text []byte) string { return archive.Original{Data: text}.Path(o.Archive) }
		e.OriginalPath = func(t *transcript.Transcript, block int) string { return archive.OriginalOf(t, block).Path(o.Archive) }
	}
	problems := []error{o.Editing.check()}
	if min(o.Keep, o.Window, o.MaxResultTokens, o.Budget.Tokens, o.ResultsBudget.Tokens) < 0 || !(min(o.Budget.Share, o.ResultsBudget.Share) >= 0) {
		problems = append(problems, errors.New("sizes and numbers of steps cannot be negative"))
	}
	if o.Placeholder != "" && strings.TrimSpace(o.Placeholder) == "" {
		problems = append(problems, errors.New("the placeholder is blank, which providers refuse"))
	}
	for _, name := range o.Skip {
		if !slices.Contains(strategy.Skippable(), name) {
			problems = append(problems, display.Unknown("strategy", name, strategy.Skippable()))
		}
	}
	for _, pattern := range o.Protect {
		expression, err := regexp.Compile(pattern)
		if err != nil {
			problems = append(problems, fmt.Errorf("the pattern to protect, %q: %w", pattern, err))
		}
		e.Protect = append(e.Protect, expression)
	}
	for _, rule := range o.Fields {
		e.Fields, problems = append(e.Fields, fields.Rule(rule)), append(problems, fields.Rule(rule).Check())
	}
	if o.Summarize && !e.Budgeted() {
		problems = append(problems, errors.New("summarizing is a budget's last resort, so it needs one; to summarize in any case, use fresh"))
	}
	rules, err := facts.Compile(o.FactRules)
	e.FactRules = rules
	return e, errors.Join(append(problems, err)...)
}
