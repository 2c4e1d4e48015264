package compact

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/facts"
	"github.com/winnow/winnow/internal/handoff"
	"github.com/winnow/winnow/internal/texts"
	"github.com/winnow/winnow/internal/transcript"
)

// verify describes the output as it was read again, and fails if a pin is not in it.
func (s *restart) verify(after *transcript.Transcript) (start Start, err error) {
	start = Start{
		Source: s.t.Name, Format: s.t.Format, CountMethod: s.t.CountMethod(),
		Before: s.t.Size().Tokens, After: s.t.ClientOverhead(),
		Handoff: s.text, HandoffTokens: s.t.Tokenizer().Count(s.text), FactsFound: s.factsFound, NeedsUserTurn: true,
	}
	if s.t.Rules.SavedByClient() {
		start.Session = s.plan.Fresh
	}
	holder := cmp.Or(s.text, s.system)
	if after == nil {
		start.After += s.t.Size().ByKind[transcript.Tools] + s.t.Count(s.system) + start.HandoffTokens
	} else {
		start.After += after.Size().Tokens
		holder, start.NeedsUserTurn = factsHolder(after), needsUserTurn(after)
	}
	carried, _, _ := facts.Parse(holder)
	start.FactsKept = carried.Len()
	var wanted facts.Set
	wanted.Pin(s.Pins...)
	for _, pin := range wanted.Pins {
		if !slices.Contains(carried.Pins, pin) {
			return start, fmt.Errorf("the pin %q is not in the output, so nothing was written", pin.Key)
		}
	}
	for _, pin := range s.Pins {
		if facts.Masked(pin) != pin {
			s.warn("the pin %q holds a credential or a card number, which was masked", pin.Key)
		}
	}
	if limit := cmp.Or(s.MaxTokens, DefaultHandoffTokens); start.HandoffTokens > limit {
		s.warn("the handoff is %d tokens, over its limit of %d, because pins and the latest request always stay", start.HandoffTokens, limit)
	}
	if start.After > start.Before && !s.Empty && s.Next == "" {
		s.warn("the history was already smaller than this fresh start")
	}
	start.State, err = s.handoff.State()
	return start, err
}

// factsHolder returns the handoff, or with none the system prompt.
func factsHolder(t *transcript.Transcript) string {
	for i, b := range t.LiveBlocks() {
		if b.Kind == transcript.User && b.Step == 0 && handoff.Opens(t.Text(i)) {
			return t.Text(i)
		}
	}
	return systemPrompt(t)
}

func needsUserTurn(t *transcript.Transcript) bool {
	if len(t.Live) == 0 {
		return true
	}
	last := &t.Blocks[t.Live[len(t.Live)-1]]
	role := t.Messages[last.Message].Role
	return role == transcript.System || role == transcript.Assistant && (last.Server || last.Kind != transcript.ToolUse && last.Kind != transcript.ToolResult)
}

// inventedValues lists the exact values in a summary that stand nowhere in the transcript.
func (s *restart) inventedValues(summary string) []string {
	missing := facts.Values(summary)
	for value := range texts.Values(summary) {
		if !slices.ContainsFunc(missing, func(longer string) bool { return strings.Contains(longer, value) }) {
			missing = append(missing, value)
		}
	}
	for i := 0; i < len(s.t.Blocks) && len(missing) > 0; i++ {
		text := s.t.Text(i)
		missing = slices.DeleteFunc(missing, func(value string) bool { return texts.Mentions(text, value) })
	}
	return missing
}
