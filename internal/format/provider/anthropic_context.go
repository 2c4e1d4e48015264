package provider

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/transcript"
)

const (
	contextManagement = "context_management"

	clearThinking = "clear_thinking_20251015"
	clearToolUses = "clear_tool_uses_20250919"
	serverCompact = "compact_20260112"

	editingBeta    = "context-management-2025-06-27"
	compactionBeta = "compact-2026-01-12"

	inputTokens, toolUses, thinkingTurns = "input_tokens", "tool_uses", "thinking_turns"

	// The server's defaults.
	defaultTrigger, defaultKeep = 100_000, 3
)

// ContextEdits is the context_management of an Anthropic request. The zero value asks for nothing.
type ContextEdits struct {
	ToolUses *ToolUseClearing
	// ThinkingTurns is how many turns keep their thinking, or 0 for all.
	ThinkingTurns int
	// CompactAt is the size from which the server summarizes, or 0 for never. Only writing uses it.
	CompactAt    int
	Instructions string
	// Others lists the types of the edits that only the server can make. Only reading sets it.
	Others []string
}

// ToolUseClearing is the parameters of clear_tool_uses.
type ToolUseClearing struct {
	TriggerTokens, TriggerUses int // at most one is set
	Keep, AtLeast              int
	Exclude                    []string
	AllInputs                  bool
	InputsOf                   []string
}

type quantity struct {
	Type  string `json:"type"`
	Value int    `json:"value"`
}

// quantityOf returns nil for 0, which leaves the server its default.
func quantityOf(unit string, value int) *quantity {
	if value == 0 {
		return nil
	}
	return &quantity{unit, value}
}

type contextEdit struct {
	Type         string          `json:"type"`
	Trigger      *quantity       `json:"trigger,omitempty"`
	Keep         *quantity       `json:"keep,omitempty"`
	AtLeast      *quantity       `json:"clear_at_least,omitempty"`
	Exclude      []string        `json:"exclude_tools,omitempty"`
	Inputs       json.RawMessage `json:"clear_tool_inputs,omitempty"`
	Instructions string          `json:"instructions,omitempty"`
}

func anthropicRequest(t *transcript.Transcript) (jsonspan.Value, error) {
	switch {
	case t.Format != Anthropic.Name:
		return jsonspan.Value{}, fmt.Errorf("%s belongs to Anthropic's Messages API, and this history is in the %s format", contextManagement, t.Format)
	case t.Request.Len() == 0:
		return jsonspan.Value{}, fmt.Errorf(`%s is part of a request body, and this is a bare list of messages; put it in {"messages": …}`, contextManagement)
	}
	return t.Source.Value(t.Request), nil
}

// ReadContextEdits returns what a request asks of the server, with the server's defaults filled in.
func ReadContextEdits(t *transcript.Transcript) (edits ContextEdits, err error) {
	request, err := anthropicRequest(t)
	if err != nil {
		return edits, err
	}
	list := request.Get(contextManagement, "edits")
	if !list.IsArray() {
		return edits, fmt.Errorf("the request has no %s.edits to apply", contextManagement)
	}
	for edit := range list.Items() {
		kind := edit.Get("type").Str()
		switch kind {
		case clearToolUses:
			edits.ToolUses, err = readToolUseClearing(edit)
		case clearThinking:
			edits.ThinkingTurns, err = readThinkingTurns(edit.Get("keep"), t)
		default:
			edits.Others = append(edits.Others, kind)
		}
		if err != nil {
			return edits, fmt.Errorf("%s: %s: %w", contextManagement, kind, err)
		}
	}
	return edits, nil
}

func readToolUseClearing(edit jsonspan.Value) (*ToolUseClearing, error) {
	inputs := edit.Get("clear_tool_inputs")
	c := &ToolUseClearing{Keep: defaultKeep, Exclude: stringsOf(edit.Get("exclude_tools")), AllInputs: inputs.Bool(), InputsOf: stringsOf(inputs)}
	trigger, unit := &c.TriggerUses, toolUses
	if !edit.Get("trigger", "type").Is(toolUses) {
		trigger, unit, c.TriggerTokens = &c.TriggerTokens, inputTokens, defaultTrigger
	}
	return c, errors.Join(
		readQuantity(edit.Get("trigger"), "trigger", unit, trigger),
		readQuantity(edit.Get("keep"), "keep", toolUses, &c.Keep),
		readQuantity(edit.Get("clear_at_least"), "clear_at_least", inputTokens, &c.AtLeast),
	)
}

func readThinkingTurns(keep jsonspan.Value, t *transcript.Transcript) (turns int, err error) {
	if keep.Is("all") || keep.Get("type").Is("all") || keep.IsNull() && t.Model.KeepsThinking {
		return 0, nil
	}
	turns = 1
	if err = readQuantity(keep, "keep", thinkingTurns, &turns); err == nil && turns == 0 {
		err = errors.New("keep must be at least one turn")
	}
	return turns, err
}

// readQuantity leaves target as it is where v is missing.
func readQuantity(v jsonspan.Value, name, unit string, target *int) error {
	if v.IsNull() {
		return nil
	}
	var q quantity
	if err := json.Unmarshal(v.Raw(), &q); err != nil || q.Type != unit || q.Value < 0 || v.Get("value").IsNull() {
		return fmt.Errorf(`%s is %s; write it like {"type":%q,"value":3}`, name, v.AppendCompact(nil), unit)
	}
	*target = q.Value
	return nil
}

func stringsOf(list jsonspan.Value) (texts []string) {
	for item := range list.Items() {
		texts = append(texts, item.Str())
	}
	return texts
}

// PlanContextEdits plans to write edits into a request, in place of any of the
// same types that it has. It returns the anthropic-beta values that the request then needs.
func PlanContextEdits(t *transcript.Transcript, edits ContextEdits) (plan transcript.Plan, betas []string, err error) {
	request, err := anthropicRequest(t)
	if err != nil {
		return plan, nil, err
	}
	if !request.Get("compaction").IsNull() {
		return plan, nil, fmt.Errorf("the request has a compaction parameter, and the API refuses %s beside it; remove it", contextManagement)
	}
	for _, block := range t.LiveBlocks() {
		if block.Kind == transcript.Summary && edits.CompactAt > 0 && t.Source.Value(block.Span).Get("signature").IsString() {
			return plan, nil, fmt.Errorf("line %d has a signed compaction block, beside which the API refuses to compact at a threshold; "+
				"leave out --server-compact, and go on asking for compaction with the request's compaction parameter", block.Line)
		}
	}
	type entry struct{ kind, json string }
	var entries []entry
	for edit := range request.Get(contextManagement, "edits").Items() {
		entries = append(entries, entry{edit.Get("type").Str(), string(edit.AppendCompact(nil))})
	}
	for _, edit := range edits.list() {
		text, _ := json.Marshal(edit) // strings and numbers cannot fail
		entries = append(slices.DeleteFunc(entries, func(e entry) bool { return e.kind == edit.Type }), entry{edit.Type, string(text)})
	}
	order := map[string]int{clearThinking: -2, clearToolUses: -1} // the API wants thinking first
	slices.SortStableFunc(entries, func(a, b entry) int { return order[a.kind] - order[b.kind] })
	var texts []string
	for _, e := range entries {
		texts = append(texts, e.json)
		if e.kind == serverCompact {
			betas = append(betas, compactionBeta)
		} else if !slices.Contains(betas, editingBeta) {
			betas = append(betas, editingBeta)
		}
	}
	block := `{"edits":[` + strings.Join(texts, ",") + "]}"
	if string(jsonspan.Of(block).AppendCompact(nil)) != string(request.Get(contextManagement).AppendCompact(nil)) {
		plan.Parameter = &transcript.Parameter{Key: contextManagement, JSON: block}
	}
	return plan, betas, nil
}

func (e ContextEdits) list() (list []contextEdit) {
	if e.ThinkingTurns > 0 {
		list = append(list, contextEdit{Type: clearThinking, Keep: &quantity{thinkingTurns, e.ThinkingTurns}})
	}
	if c := e.ToolUses; c != nil {
		edit := contextEdit{
			Type: clearToolUses, Trigger: cmp.Or(quantityOf(inputTokens, c.TriggerTokens), quantityOf(toolUses, c.TriggerUses)),
			Keep: &quantity{toolUses, c.Keep}, AtLeast: quantityOf(inputTokens, c.AtLeast), Exclude: c.Exclude,
		}
		if c.AllInputs {
			edit.Inputs = json.RawMessage("true")
		} else if len(c.InputsOf) > 0 {
			edit.Inputs, _ = json.Marshal(c.InputsOf) // strings cannot fail
		}
		list = append(list, edit)
	}
	if e.CompactAt > 0 {
		list = append(list, contextEdit{Type: serverCompact, Trigger: &quantity{inputTokens, e.CompactAt}, Instructions: e.Instructions})
	}
	return list
}
