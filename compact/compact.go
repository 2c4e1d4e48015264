package compact

import (
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/archive"
	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/fields"
	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/placeholder"
	"github.com/winnow/winnow/internal/strategy"
	"github.com/winnow/winnow/internal/transcript"
)

// Result is a compacted input, and what was done to each conversation in it.
type Result struct {
	Output
	Outcomes []Outcome
}

// Outcome is what was done to one conversation. Sizes are tokens of the live context.
type Outcome struct {
	Source                      string // Input.Name, and the place in it if it holds several conversations
	CountMethod                 string // "estimate", "chars4" or "api"
	Changed                     bool
	Before, After               int
	ResultsBefore, ResultsAfter int    // the part that is tool results
	Edits                       []Edit // in the order of the history
	// BreakEven is the number of requests after which the edits have paid for
	// writing the prompt cache again. It is 0 where there is nothing to pay.
	BreakEven    int
	CacheExpired bool // by Options.Now, which makes the edits free
	// ValuesCut counts the exact values that went with the window, and ValuesCarried those kept as case facts.
	ValuesCut, ValuesCarried int
	// Ledgers counts those that were written, and StepsFolded the steps that they stand for.
	Ledgers, StepsFolded int
	// Deferred says why nothing was edited yet, and Shortfall what is in the way of a budget.
	Deferred, Shortfall string
	// Betas is set where the editing was left to the server: the request needs them in its anthropic-beta header.
	Betas []string
}

// Edit is one block that was changed or removed.
type Edit struct {
	// Strategy is "clean", "repeat", "error", "superseded", "media", "digest", "placeholder",
	// "fields", "cap", "thinking", "input", "window", "facts", "summary", "ledger", "paste" or "reminder".
	Strategy      string
	Step, Line    int    // in the input
	ID, Tool      string // for a call or a result
	Before, After int    // tokens
}

// Compact reads a history, or a file of several, and makes it smaller.
func Compact(r io.Reader, options Options) (*Result, error) {
	engine, err := options.forEngine()
	if err != nil {
		return nil, err
	}
	file, err := openWritable(r, options.Input)
	if err != nil {
		return nil, err
	}
	margins := make([]int, len(file.Transcripts))
	for attempt := 1; ; attempt++ {
		all := make([]planned, len(file.Transcripts))
		plans := make([]transcript.Plan, len(all))
		for i, t := range file.Transcripts {
			engine.Margin = margins[i]
			if all[i], err = plan(t, engine, &options.Editing); err != nil {
				return nil, err
			}
			plans[i] = all[i].plan
		}
		result, retry := &Result{Output: Output{Warnings: file.Warnings(), input: file}}, false
		var sizes []strategy.Sizes
		var outline *archive.Outline
		if options.Archive != nil {
			outline = archive.NewOutline(plans)
		}
		result.edited, err = file.ApplyLean(plans, func(output *format.File) {
			for _, t := range output.Transcripts {
				sizes = append(sizes, strategy.SizesOf(t))
			}
			if outline != nil {
				outline.Complete(output)
			}
		})
		if err != nil {
			return nil, err
		}
		for i, p := range all {
			var missed bool
			margins[i], missed = p.draft.WiderMargin(sizes[i])
			retry = retry || missed
		}
		if retry && attempt < strategy.Attempts {
			continue
		}
		for i, p := range all {
			outcome := p.outcome(sizes[i])
			outcome.Changed = !p.plan.Empty() && result.Changed()
			result.Outcomes = append(result.Outcomes, outcome)
			result.Warnings = append(result.Warnings, p.warnings...)
		}
		result.Warnings = append(result.Warnings, fieldWarnings(all, engine.Fields)...)
		if options.Archive != nil {
			err = archive.Save(options.Archive, file, result.edited, outline, plans)
		}
		return result, err
	}
}

// planned is what was decided for one conversation.
type planned struct {
	t               *transcript.Transcript
	draft           *strategy.Draft
	plan            transcript.Plan
	betas, warnings []string
	// These are counted while the plan still has its texts.
	valuesCut, valuesCarried int
}

func plan(t *transcript.Transcript, options strategy.Options, editing *ContextEditing) (p planned, err error) {
	options.RecallWith = recallWith(t, options.RecallWith)
	local, warnings, err := editing.localOptions(t, options)
	if err != nil {
		return p, err
	}
	draft, err := strategy.Plan(t, local)
	if err != nil {
		return p, err
	}
	p = planned{t: t, draft: draft, plan: draft.Plan(), warnings: warnings}
	p.valuesCut, p.valuesCarried = draft.ValuesCut()
	if editing.onServer() {
		p.plan, p.betas, err = editing.askServer(t, options)
	}
	return p, err
}

func (p planned) outcome(after strategy.Sizes) Outcome {
	before, _ := p.draft.Sizes()
	o := Outcome{
		Source: p.t.Name, CountMethod: p.t.CountMethod(),
		Before: before.Context, After: after.Context, ResultsBefore: before.Results, ResultsAfter: after.Results,
		Deferred: p.draft.Deferred, Betas: p.betas, Shortfall: p.draft.Shortfall(after),
		ValuesCut: p.valuesCut, ValuesCarried: p.valuesCarried,
	}
	o.Edits = slices.Grow(o.Edits, p.draft.Changes())
	for i, block := range p.t.LiveBlocks() {
		if name, tokens := p.draft.Change(i); name != "" {
			o.Edits = append(o.Edits, Edit{
				Strategy: name, Step: p.t.Number(block.Step), Line: block.Line, ID: block.ID, Tool: block.Tool, Before: block.Tokens, After: tokens,
			})
		}
	}
	for _, insert := range p.plan.Inserts {
		if fold, _, isLedger := placeholder.ParseFold(insert.Text); isLedger {
			o.Ledgers, o.StepsFolded = o.Ledgers+1, o.StepsFolded+fold.Steps()
		}
	}
	if len(o.Edits) > 0 {
		o.BreakEven, o.CacheExpired = p.draft.BreakEven(), p.draft.CacheExpired()
	}
	return o
}

// fieldWarnings names the lists of fields to keep that found nothing to work on. A list to drop
// is silent, since rules for all of an agent's tools often meet a session that called none.
func fieldWarnings(all []planned, rules []fields.Rule) (warnings []string) {
	if !slices.ContainsFunc(rules, func(rule fields.Rule) bool { return len(rule.Keep) > 0 }) {
		return nil
	}
	unmatched, covered := map[string]int{}, false
	for _, p := range all {
		for _, i := range p.draft.Unmatched() {
			unmatched[p.t.Blocks[i].Tool]++
		}
		for _, i := range agent.LiveResults(p.t) {
			_, found := fields.For(rules, p.t.Blocks[i].Tool)
			covered = covered || found
		}
	}
	for _, tool := range slices.Sorted(maps.Keys(unmatched)) {
		warnings = append(warnings, fmt.Sprintf("the field list for %s matches nothing in %s, so none of their fields were trimmed",
			tool, display.Plural(unmatched[tool], "result")))
	}
	if !covered {
		warnings = append(warnings, "no field rule matches a tool that was called")
	}
	return warnings
}
