package compact

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/fields"
	"github.com/winnow/winnow/internal/format"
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

// contextEditing is what a job has made of the parameters.
type contextEditing struct {
	onlyThinking bool         // the request asks for no other edit
	oldUses      map[int]bool // the calls and results of the job's recent step that KeepUses does not reach
	betas        []string
	warnings     []string
}

// runWithContextEditing is run, for a job that may be the request's to set or the server's to do.
func (j *job) runWithContextEditing() {
	if j.Editing.onServer() {
		j.err = j.askServer()
		return
	}
	if j.Editing.FromRequest {
		if j.err = j.adoptRequest(); j.err != nil {
			return
		}
	}
	if n := j.Editing.KeepUses; n != nil {
		j.keepUses(*n)
	}
	if j.deferred = j.untriggered(); j.deferred == "" && !j.onlyThinking {
		j.run()
		saved := max(0, j.before.context-j.now.context)
		if len(j.changes) == 0 || saved >= j.Editing.ClearAtLeast {
			return
		}
		j.deferred = fmt.Sprintf("an edit would save %d tokens, and must save at least %d", saved, j.Editing.ClearAtLeast)
		j.reset()
	}
	j.keepThinkingTurns() // which has no trigger
}

// adoptRequest gives the job a policy of its own.
func (j *job) adoptRequest() error {
	edits, err := format.ReadContextEdits(j.t)
	if err != nil {
		return err
	}
	own := *j.policy
	j.policy, j.onlyThinking = &own, edits.ToolUses == nil
	if c := edits.ToolUses; c != nil {
		own.Editing = ContextEditing{TriggerTokens: c.TriggerTokens, TriggerUses: c.TriggerUses, KeepUses: &c.Keep, ClearAtLeast: c.AtLeast, ClearInputsOf: c.InputsOf}
		own.ExcludeTools = slices.Concat(own.ExcludeTools, c.Exclude)
		own.ClearInputs = own.ClearInputs || c.AllInputs
		own.Bare = true
		own.Skip = slices.Concat(own.Skip, []string{byRepeat, byError, bySuperseded})
	}
	own.Editing.KeepThinking = edits.ThinkingTurns
	for _, kind := range edits.Others {
		j.warnings = append(j.warnings, fmt.Sprintf("only the server can make the edit %q, so it was left for the server", kind))
	}
	return nil
}

func (j *job) liveCalls() (calls []int) {
	for i, block := range j.t.LiveBlocks() {
		if block.Kind == transcript.ToolUse {
			calls = append(calls, i)
		}
	}
	return calls
}

// keepUses moves the border of what is recent to before the last n calls, which may be within a step.
func (j *job) keepUses(n int) {
	calls := j.liveCalls()
	old := calls[:max(0, len(calls)-n)]
	j.recent, j.oldUses = len(j.t.Steps)+1, map[int]bool{}
	if len(old) < len(calls) {
		j.recent = j.t.Blocks[calls[len(old)]].Step
	}
	for _, i := range old {
		if call := &j.t.Blocks[i]; call.Step == j.recent {
			j.oldUses[i], j.oldUses[call.Pair] = true, true
		}
	}
}

// old reports whether a call or result is before those that are kept as they are.
func (j *job) old(i int) bool { return j.t.Blocks[i].Step < j.recent || j.oldUses[i] }

// untriggered says why it is too early to edit, or is "".
func (j *job) untriggered() string {
	if trigger := j.Editing.TriggerTokens; trigger > 0 && j.before.context <= trigger {
		return fmt.Sprintf("not over the trigger of %s tokens", display.Tokens(trigger))
	}
	if trigger := j.Editing.TriggerUses; trigger > 0 && len(j.liveCalls()) <= trigger {
		return "not over the trigger of " + display.Plural(trigger, "tool use")
	}
	return ""
}

func (p *policy) clearsInputs() bool { return p.ClearInputs || len(p.Editing.ClearInputsOf) > 0 }

func (p *policy) clearsInputsOf(tool string) bool {
	return p.ClearInputs || anyCovers(p.Editing.ClearInputsOf, tool)
}

func anyCovers(globs []string, tool string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return fields.Rule{Tool: glob}.Covers(tool) })
}

// keepThinkingTurns drops the thinking before the last turns that have any. A turn is all that answers one prompt.
func (j *job) keepThinkingTurns() {
	if j.Editing.KeepThinking == 0 {
		return
	}
	var starts []int // the step of each turn's first thinking
	thought := false
	for _, block := range j.t.LiveBlocks() {
		if block.Kind == transcript.Thinking && !thought {
			starts = append(starts, block.Step)
		}
		thought = block.Kind == transcript.Thinking || thought && block.Kind != transcript.User
	}
	if len(starts) <= j.Editing.KeepThinking {
		return
	}
	j.remove(oldThinking(j.t, starts[len(starts)-j.Editing.KeepThinking]), byThinking)
}

// askServer plans the request's context_management in place of any edit.
func (j *job) askServer() (err error) {
	e := &j.Editing
	edits := format.ContextEdits{ThinkingTurns: e.KeepThinking, CompactAt: e.ServerCompactsAt, Instructions: e.ServerInstructions}
	if j.DropThinking {
		edits.ThinkingTurns = cmp.Or(e.KeepThinking, 1)
	}
	if e.ServerClears || e.clearsToolUses() {
		edits.ToolUses = &format.ToolUseClearing{
			TriggerTokens: e.TriggerTokens, TriggerUses: e.TriggerUses, Keep: *cmp.Or(e.KeepUses, &j.Keep), AtLeast: e.ClearAtLeast,
			Exclude: j.toolNames(j.ExcludeTools), AllInputs: j.ClearInputs, InputsOf: j.toolNames(e.ClearInputsOf),
		}
	}
	if j.budgeted() || j.Window+j.MaxResultTokens+len(j.fields)+len(j.protect) > 0 || j.Placeholder != "" {
		j.warnings = append(j.warnings, "the server has no budgets, windows, caps, field rules, protected patterns or custom placeholders, so those were not applied")
	}
	j.limits = sizes{}
	j.plan, j.betas, err = format.PlanContextEdits(j.t, edits)
	return err
}

// toolNames spells out globs, since the server takes only names.
func (j *job) toolNames(globs []string) (names []string) {
	for _, glob := range globs {
		if !strings.ContainsAny(glob, "*?") {
			names = append(names, glob)
		}
	}
	for _, block := range j.t.LiveBlocks() {
		if block.Tool != "" && anyCovers(globs, block.Tool) {
			names = append(names, block.Tool)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
