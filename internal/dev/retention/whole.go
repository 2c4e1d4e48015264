package retention

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/winnow/winnow/compact"
	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/transcript"
)

const (
	// lastCalls is how many calls before a cut count as safe, with what follows them.
	lastCalls = 3
	// longestRequest is the size in bytes up to which a user's message has to stay verbatim.
	longestRequest = 1_000
)

// WholeRule is the rule for measuring the whole context.
func WholeRule() Rule {
	return Rule{Shares: []float64{0.5, 0.7, 0.9}, LeastSteps: 40, LeastTokens: 50_000}
}

// LogCut is a client's log up to a cut. Its needed values may have stood in any text but the user's own and the last calls.
type LogCut struct {
	Cut
	log           []byte
	tokens, fixed int // of the context, and of the part that is no conversation
}

// LogCuts cuts the log that a session was read from. Sessions in other formats have none.
func (s *Session) LogCuts(rule Rule) (cuts []LogCut, err error) {
	ends := s.cutPoints(rule)
	if len(ends) == 0 || s.format != agent.ClaudeCodeFormat && s.format != agent.CodexFormat {
		return nil, nil
	}
	data, err := os.ReadFile(s.Path)
	if err != nil {
		return nil, err
	}
	lines := slices.Collect(bytes.Lines(data))
	for _, end := range ends {
		last := slices.MaxFunc(s.Entries[:end], func(a, b Entry) int { return a.Line - b.Line })
		c := LogCut{log: bytes.Join(lines[:last.Line], nil)}
		file, err := open(c.log)
		if err != nil {
			return nil, fmt.Errorf("%s, up to line %d: %w", s.Path, last.Line, err)
		}
		t := file.Transcripts[0]
		if c.tokens, c.fixed = t.Size().Tokens, fixedPrompt(t); c.tokens-c.fixed < rule.LeastTokens {
			continue
		}
		before := liveEntries(t)
		c.Cut = Cut{s, before, usedLater(valuesOnlyIn(textsOf(before, isAny), safeTexts(before)), s.Entries[end:])}
		cuts = append(cuts, c)
	}
	return cuts, nil
}

// fixedPrompt is the tokens that no compaction can cut: the system prompt, the tools, and the client's lists and instructions.
func fixedPrompt(t *transcript.Transcript) int {
	size := t.Size()
	fixed := size.Unlogged + size.ByKind[transcript.System] + size.ByKind[transcript.Tools]
	for _, block := range t.LiveBlocks() {
		if block.Kind == transcript.Injected && agent.RoleOf(block.Origin) == agent.Standing {
			fixed += block.Tokens
		}
	}
	return fixed
}

// safeTexts are those that any compaction keeps.
func safeTexts(entries []Entry) (safe []string) {
	calls := 0
	for _, entry := range slices.Backward(entries) {
		if calls < lastCalls || entry.Kind == transcript.User || entry.Kind == transcript.System {
			safe = append(safe, entry.Text)
		}
		if entry.Kind == transcript.ToolUse {
			calls++
		}
	}
	return safe
}

func isAny(Entry) bool { return true }

// Score runs compact --deep with a budget of the fixed prompt and a share of the rest.
func (c LogCut) Score(share float64) (Score, error) {
	budget := c.fixed + int(share*float64(c.tokens-c.fixed))
	entries, outcome, err := c.compact(c.log, compact.Options{Deep: true, Keep: compact.DefaultKeep, Budget: compact.Budget{Tokens: budget}})
	if err != nil {
		return Score{}, err
	}
	isConversation := func(e Entry) bool { return e.Kind != transcript.System }
	after := textsOf(entries, isConversation)
	score := c.score(textsOf(c.Before, isConversation), after)
	if outcome.After > budget {
		score.OverBudget = 1
	}
	for _, entry := range c.Before {
		if entry.Kind != transcript.User || len(entry.Text) > longestRequest {
			continue
		}
		if !slices.ContainsFunc(after, func(text string) bool { return strings.Contains(text, strings.TrimSpace(entry.Text)) }) {
			score.RequestsLost++
		}
	}
	return score, nil
}
