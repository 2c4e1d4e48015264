package compact_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/winnow/winnow/compact"
)

var seeds = flag.Int("seeds", 400, "how many histories the property test generates")

// TestAnyHistoryStaysValid holds random options against random histories. It
// judges the output with encoding/json and rules of its own, not with winnow's reader.
func TestAnyHistoryStaysValid(t *testing.T) {
	for seed := range *seeds {
		g := &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 0))}
		steps := g.steps()
		input := oneOf(g, anthropicHistory, chatHistory, claudeCodeLog)(steps, oneOf(g, "claude-opus-4-8", "claude-opus-5-5", "claude-sonnet-4-5"))
		options := g.options()
		if err := checkCompaction(steps, input, options); err != nil {
			t.Errorf("seed %d: %v\noptions: %+v", seed, err, options)
		}
	}
}

func compacted(input string, options compact.Options) (string, compact.Outcome, error) {
	result, err := compact.Compact(strings.NewReader(input), options)
	if err != nil {
		return "", compact.Outcome{}, err
	}
	var output bytes.Buffer
	err = result.Write(&output)
	return output.String(), result.Outcomes[0], err
}

func checkCompaction(steps []madeStep, input string, options compact.Options) error {
	output, outcome, err := compacted(input, options)
	if err != nil {
		return err
	}
	results, err := resultsOfValid(output)
	if err != nil {
		return err
	}
	for n, step := range steps {
		for _, call := range step.calls {
			text, present := results[call.id]
			recent := n >= len(steps)-options.Keep && (!options.Deep || !options.KeepFewerToFit || n == len(steps)-1)
			if !present && (recent || options.Window == 0 && !options.Summarize && !options.Deep) {
				return fmt.Errorf("result %s is gone", call.id)
			}
			if recent && options.Fields == nil && options.MaxResultTokens == 0 && text != call.output {
				return fmt.Errorf("result %s is recent, and changed", call.id)
			}
			if !utf8.ValidString(text) || strings.ContainsRune(text, utf8.RuneError) {
				return fmt.Errorf("result %s has half a character", call.id)
			}
			if inJSON := strings.HasPrefix(text, `{"winnow`) || strings.HasPrefix(text, `["winnow`); inJSON && !json.Valid([]byte(text)) {
				return fmt.Errorf("result %s is no longer JSON: %s", call.id, text)
			}
		}
	}
	if options.Window == 0 && !options.Summarize {
		if err := checkPromptsStay(steps, output); err != nil {
			return err
		}
	}
	if limit := options.Budget.Tokens; limit > 0 && outcome.After > limit && outcome.Shortfall == "" {
		return fmt.Errorf("%d tokens are over the budget, and nothing says so", outcome.After)
	}
	again, second, err := compacted(output, options)
	if err == nil && again != output {
		return fmt.Errorf("a second run edits %+v", second.Edits)
	}
	return err
}

// checkPromptsStay wants the user's own words in order, and no ledger that its quotations could close.
func checkPromptsStay(steps []madeStep, output string) error {
	messages, _ := messagesOf(output) // it has been read once
	steps = slices.DeleteFunc(slices.Clone(steps), func(s madeStep) bool { return s.prompt == "" })
	for _, m := range messages {
		for _, p := range partsOf(m.Content) {
			if isLedger := strings.HasPrefix(p.Text, "<ledger "); isLedger && strings.Count(p.Text, "</ledger>") != 1 {
				return fmt.Errorf("a ledger is closed early: %s", p.Text)
			}
			// A short prompt of ids and symbols can pass for the first line of its paste.
			if len(steps) > 0 && m.Role == "user" && (strings.HasPrefix(p.Text, steps[0].prompt) || steps[0].paste != "" && strings.Contains(p.Text, "paste: ")) {
				steps = steps[1:]
			}
		}
	}
	if len(steps) > 0 {
		return fmt.Errorf("the prompt %q is gone", steps[0].prompt)
	}
	return nil
}

// line is a message, a request or a record of a log, whichever of its fields are set.
type line struct {
	Role       string
	Content    json.RawMessage
	ToolCalls  []struct{ ID string } `json:"tool_calls"`
	ToolCallID string                `json:"tool_call_id"`
	Messages   []line

	Message                    *line
	UUID, ParentUUID, LeafUUID string
}

type part struct {
	Type, ID, Text string
	ToolUseID      string `json:"tool_use_id"`
	Content        json.RawMessage
}

func partsOf(content json.RawMessage) (parts []part) {
	var text string
	if json.Unmarshal(content, &text) == nil {
		return []part{{Type: "text", Text: text}}
	}
	_ = json.Unmarshal(content, &parts) // no parts is a fault of its own
	return parts
}

func messagesOf(history string) (messages []line, err error) {
	uuids := map[string]bool{"": true}
	for decoder := json.NewDecoder(strings.NewReader(history)); decoder.More(); {
		var l line
		if err := decoder.Decode(&l); err != nil {
			return nil, err
		}
		if !uuids[l.ParentUUID] || !uuids[l.LeafUUID] {
			return nil, fmt.Errorf("%s%s is pointed to, and missing", l.ParentUUID, l.LeafUUID)
		}
		uuids[l.UUID] = true
		if l.Message != nil {
			l = *l.Message
		}
		messages = append(messages, l.Messages...)
		if l.Role != "" {
			messages = append(messages, l)
		}
	}
	return messages, nil
}

// resultsOfValid returns each result's text, or what a provider would refuse.
func resultsOfValid(history string) (map[string]string, error) {
	messages, err := messagesOf(history)
	if err != nil {
		return nil, err
	}
	if first := slices.IndexFunc(messages, func(m line) bool { return m.Role != "system" }); first < 0 || messages[first].Role != "user" {
		return nil, errors.New("it does not open with a user turn")
	}
	results, open := map[string]string{}, map[string]bool{}
	for _, m := range messages {
		parts := partsOf(m.Content)
		if m.Role == "tool" {
			parts = []part{{Type: "tool_result", ToolUseID: m.ToolCallID, Content: m.Content}}
		}
		if len(parts) == 0 {
			return nil, errors.New("a message is empty")
		}
		for _, p := range parts {
			switch {
			case p.Type == "tool_use":
				open[p.ID] = true
			case p.Type == "tool_result" && open[p.ToolUseID]:
				delete(open, p.ToolUseID)
				results[p.ToolUseID] = partsOf(p.Content)[0].Text
			case p.Type == "tool_result":
				return nil, fmt.Errorf("result %s answers no call", p.ToolUseID)
			case len(open) > 0:
				return nil, fmt.Errorf("calls %v have no results before the next %s", open, p.Type)
			case p.Type == "text" && p.Text == "" && m.ToolCalls == nil:
				return nil, errors.New("a text is empty")
			}
		}
		for _, call := range m.ToolCalls {
			open[call.ID] = true
		}
	}
	if len(open) > 0 {
		return nil, fmt.Errorf("calls %v have no results", open)
	}
	return results, nil
}
