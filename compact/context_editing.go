package compact

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/fields"
	"github.com/winnow/winnow/internal/format/provider"
	"github.com/winnow/winnow/internal/strategy"
	"github.com/winnow/winnow/internal/transcript"
)

// leastCompactAt is the lowest trigger that the API takes for its own compaction.
const leastCompactAt = 50_000

// ContextEditing is the parameters of Anthropic's context_management, beside
// Options.ExcludeTools and Options.ClearInputs. By default Compact honours them
// itself, in any format. The zero value asks for nothing.
type ContextEditing struct {
	// No result or input is edited until the context has more than TriggerTokens, or more than TriggerUses calls.
	TriggerTokens, TriggerUses int
	// KeepUses, if it is set, is how many of the latest calls stay with their results, in place of Options.Keep.
	KeepUses *int
	// ClearAtLeast is the fewest tokens that editing must save, or else there is none.
	ClearAtLeast int
	// ClearInputsOf is Options.ClearInputs for only the tools that these globs match.
	ClearInputsOf []string
	// KeepThinking, unless it is 0, drops the thinking of all but this many turns.
	KeepThinking int

	// FromRequest takes the parameters from the request's own context_management,
	// and leaves bare placeholders as the server would.
	FromRequest bool

	// ServerClears and ServerCompactsAt edit no message. They write clear_tool_uses
	// and server-side compaction into the request's context_management.
	ServerClears       bool
	ServerCompactsAt   int
	ServerInstructions string // for the server's summary, in place of its own prompt
}

func (e *ContextEditing) onServer() bool { return e.ServerClears || e.ServerCompactsAt > 0 }

func (e *ContextEditing) clearsToolUses() bool {
	return e.TriggerTokens+e.TriggerUses+e.ClearAtLeast+len(e.ClearInputsOf) > 0 || e.KeepUses != nil
}

func (e *ContextEditing) check() error {
	switch {
	case min(e.TriggerTokens, e.TriggerUses, e.ClearAtLeast, e.KeepThinking, e.ServerCompactsAt) < 0 || e.KeepUses != nil && *e.KeepUses < 0:
		return errors.New("triggers and numbers of tool uses and turns cannot be negative")
	case e.TriggerTokens > 0 && e.TriggerUses > 0:
		return errors.New("give a trigger in tokens or in tool uses, not both")
	case e.FromRequest && (e.onServer() || e.clearsToolUses() || e.KeepThinking > 0):
		return errors.New("a request's own context_management cannot be applied together with other parameters for it")
	case e.ServerCompactsAt > 0 && e.ServerCompactsAt < leastCompactAt:
		return fmt.Errorf("the server compacts from %d tokens at the least, not %d", leastCompactAt, e.ServerCompactsAt)
	case e.ServerInstructions != "" && e.ServerCompactsAt == 0:
		return errors.New("instructions for the server's summary need a size for it to compact at")
	}
	return nil
}

func (e *ContextEditing) addTo(o *strategy.Options) {
	o.TriggerTokens, o.TriggerUses, o.ClearAtLeast = e.TriggerTokens, e.TriggerUses, e.ClearAtLeast
	o.KeepUses, o.KeepThinking, o.ClearInputsOf = e.KeepUses, e.KeepThinking, e.ClearInputsOf
}

// localOptions returns the options for the edits that winnow makes itself: none where they are left
// to the server, and those of the request's own context_management where that is asked for.
func (e *ContextEditing) localOptions(t *transcript.Transcript, o strategy.Options) (_ strategy.Options, warnings []string, err error) {
	if e.onServer() {
		if o.Budgeted() || o.Deep || o.Window+o.MaxResultTokens+len(o.Fields)+len(o.Protect) > 0 || o.Placeholder != "" {
			warnings = append(warnings,
				"the server has no budgets, ledgers, windows, caps, field rules, protected patterns or custom placeholders, so those were not applied")
		}
		return strategy.Options{Keep: o.Keep, OnlyThinking: true}, warnings, nil
	}
	if !e.FromRequest {
		return o, nil, nil
	}
	edits, err := provider.ReadContextEdits(t)
	if err != nil {
		return o, nil, err
	}
	o.OnlyThinking, o.KeepThinking = edits.ToolUses == nil, edits.ThinkingTurns
	if c := edits.ToolUses; c != nil {
		o.TriggerTokens, o.TriggerUses, o.ClearAtLeast, o.KeepUses = c.TriggerTokens, c.TriggerUses, c.AtLeast, &c.Keep
		o.ClearInputs, o.ClearInputsOf = o.ClearInputs || c.AllInputs, c.InputsOf
		o.ExcludeTools, o.Bare = slices.Concat(o.ExcludeTools, c.Exclude), true
	}
	for _, kind := range edits.Others {
		warnings = append(warnings, fmt.Sprintf("only the server can make the edit %q, so it was left for the server", kind))
	}
	return o, warnings, nil
}

// askServer plans the request's context_management, and returns the betas that it needs.
func (e *ContextEditing) askServer(t *transcript.Transcript, o strategy.Options) (transcript.Plan, []string, error) {
	edits := provider.ContextEdits{ThinkingTurns: e.KeepThinking, CompactAt: e.ServerCompactsAt, Instructions: e.ServerInstructions}
	if o.DropThinking {
		edits.ThinkingTurns = cmp.Or(e.KeepThinking, 1)
	}
	if e.ServerClears || e.clearsToolUses() {
		edits.ToolUses = &provider.ToolUseClearing{
			TriggerTokens: e.TriggerTokens, TriggerUses: e.TriggerUses, Keep: *cmp.Or(e.KeepUses, &o.Keep), AtLeast: e.ClearAtLeast,
			Exclude: toolNames(t, o.ExcludeTools), AllInputs: o.ClearInputs, InputsOf: toolNames(t, e.ClearInputsOf),
		}
	}
	return provider.PlanContextEdits(t, edits)
}

// toolNames spells out globs, since the server takes only names.
func toolNames(t *transcript.Transcript, globs []string) (names []string) {
	for _, glob := range globs {
		if !strings.ContainsAny(glob, "*?") {
			names = append(names, glob)
		}
	}
	for _, block := range t.LiveBlocks() {
		if block.Tool != "" && fields.AnyCovers(globs, block.Tool) {
			names = append(names, block.Tool)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
