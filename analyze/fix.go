package analyze

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/winnow/winnow/internal/advice"
	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/strategy"
	"github.com/winnow/winnow/internal/transcript"
)

// remedies words one piece of advice for each kind of user. Claude Code's and Codex's fall back on client.
type remedies struct{ claudeCode, codex, client, developer string }

func (s *session) inClaudeCode() bool { return s.Rules.Program == transcript.ClaudeCode }

// forUser picks the advice that whoever made this history can follow.
func (s *session) forUser(r remedies) string {
	switch {
	case s.inClaudeCode():
		return cmp.Or(r.claudeCode, r.client)
	case s.Rules.Program == transcript.Codex:
		return cmp.Or(r.codex, r.client)
	case s.Rules.Client || s.Rules.Program != transcript.NoProgram:
		return r.client
	}
	return r.developer
}

// Action is what to do first with a session. [compact.Advise] and [compact.Compare] give the same.
type Action struct {
	Advice string `json:"advice"` // "continue", "compact", or "summary" for a fresh start with a handoff
	Deep   bool   `json:"deep"`   // the way to compact is the deep one
	Reason string `json:"reason"`
	Tokens int    `json:"tokens"` // the context now
	// SavesTokens is about how much less each later request would hold, and SavesDollars what that costs to read from the prompt cache.
	SavesTokens  int     `json:"saves_tokens"`
	SavesDollars float64 `json:"saves_dollars,omitempty"`
	BreakEven    int     `json:"break_even_requests"` // after which writing the cache again has paid; 0 where there is nothing to pay
	Command      string  `json:"command,omitempty"`
}

// recommend gives a profile what to do first, and readies the commands of the findings.
func (s *session) recommend(p *Profile, options Options) {
	d, in := s.decision, options.Input
	s.commands = advice.Commands{
		Path: in.Name, Source: s.Name, Flags: advice.ReadingFlags(in.Format, in.Path, in.Model), Session: options.SessionName, ReadOnly: d.ReadOnly,
	}
	p.Name, p.First = options.SessionName, Action(d.Action)
	p.First.Command = s.commands.Carry(d.Advice, d.Deep, "")
	p.CompactSaves, p.DeepSaves = d.Savings.Plain.Saved(), d.Savings.Deep
	if d.Choice(advice.Compact).Tokens < d.Tokens {
		p.CompactCommand = s.commands.Carry(advice.Compact, d.Deep, "")
	}
}

// isShortenable reports whether a plain compaction would shorten a block.
func (s *session) isShortenable(block int) bool {
	name, _ := s.decision.Savings.Plain.Change(block)
	return name != ""
}

// firstCommandFor is the command to run first if that deals with most of some blocks, and otherwise "".
// A finding offers no other way to shrink the whole history.
func (s *session) firstCommandFor(blocks []int) string {
	d, recent := s.decision, s.FirstOfLast(strategy.DefaultKeep)
	left := slices.DeleteFunc(slices.Clone(blocks), func(i int) bool {
		return d.Advice == advice.Summary || s.isShortenable(i) || d.Deep && s.Blocks[i].Step < recent
	})
	if 2*s.tokensOf(left) > s.tokensOf(blocks) {
		return ""
	}
	return s.commands.Carry(d.Advice, d.Deep, "")
}

// capCommand is compact with a cap on results, or "" if none of some results is still sent and can be shortened.
func (s *session) capCommand(results []int, limit int) string {
	if !slices.ContainsFunc(results, func(i int) bool { return s.Blocks[i].Live && !s.Blocks[i].Fixed }) {
		return ""
	}
	return s.commands.Compact("--max-result-tokens", fmt.Sprint(limit))
}

// hookSettings is the part of Claude Code's settings that runs winnow hook on a tool's results.
func hookSettings(tool, flags string) string {
	const settings = `{"hooks": {"PostToolUse": [{"matcher": %s, "hooks": [{"type": "command",` + "\n" + `  "command": %s}]}]}}`
	return fmt.Sprintf(settings, jsonspan.Quote(display.Line(tool)), jsonspan.Quote("winnow hook "+flags))
}
