package analyze

import (
	"fmt"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/transcript"
)

// A result is oversized from one part in oversizedShare of the peak context, within these bounds.
const (
	oversizedShare  = 8
	neverOversized  = 2500
	alwaysOversized = 10_000
)

var oversizedResult = rule{
	Rule: Rule{"oversized-result", "One result takes a large part of the context."},
	find: func(s *session) []Finding {
		limit := max(neverOversized, min(alwaysOversized, s.peak/oversizedShare))
		large := s.keep(s.results, func(b *transcript.Block) bool { return b.Tokens >= limit && !agent.IsSubagent(b.Tool) })
		if len(large) == 0 {
			return nil
		}
		f, worst := Finding{Tokens: s.tokensOf(large), Places: s.places(large)}, &s.Blocks[large[0]]
		f.Message = fmt.Sprintf("%s returned %s tokens", s.label(large[0]), display.Tokens(worst.Tokens))
		if worst.Resent() > 1 {
			f.Message += fmt.Sprintf(", which were sent %d times", worst.Resent())
		}
		least := display.Tokens(limit) + " or more."
		f.Message += "." + byCount(len(large)-1, " One more result has "+least, " %d more results have "+least)
		const round = 500
		cut := limit / 2 / round * round
		f.Subject, f.Fix = display.Line(worst.Tool), s.capCommand(large, cut)
		f.Advice, f.Settings = s.preventOversized(worst, cut)
		for _, i := range s.results {
			// Claude Code runs no hook on a call that failed.
			if b := &s.Blocks[i]; b.Tokens >= cut && b.Tool == worst.Tool && (f.Settings == "" || !b.IsError) {
				s.prevent(&f, i, b.Tokens-cut)
			}
		}
		return []Finding{f}
	},
}

// preventOversized says how to keep results like this one under a limit from now on.
func (s *session) preventOversized(result *transcript.Block, limit int) (advice, settings string) {
	most := display.Tokens(limit) + " tokens"
	switch {
	case 2*result.MediaTokens > result.Tokens:
		return "Crop or scale images down, and take only the pages that matter from a document, to stay under " + most + ".", ""
	case s.inClaudeCode() && result.Tool == agent.ReadTool:
		return "Tell the agent, in CLAUDE.md, to search a long file first and to read at most " + most + " at a time.", ""
	case s.inClaudeCode() && !result.IsError && agent.HookCanCap(result.Tool):
		return "To cap such results as they arrive, add the hook below to .claude/settings.json.",
			hookSettings(result.Tool, fmt.Sprintf("--max-result-tokens %d --archive ~/.winnow", limit))
	}
	return s.forUser(remedies{
		codex:     fmt.Sprintf("To cap results as they arrive, set tool_output_token_limit = %d in config.toml.", limit),
		client:    "Ask the agent to filter long output, and to read files in parts, to stay under " + most + ".",
		developer: "Have the tool filter, page or cap what it returns at " + most + ".",
	}), ""
}
