package analyze

import (
	"fmt"

	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/transcript"
)

// leastUnusedTools is how many tokens of unused definitions are worth a finding.
const leastUnusedTools = 300

var unusedTools = rule{
	Rule: Rule{"unused-tools", "Tools are defined in every request and never called."},
	find: func(s *session) []Finding {
		called := map[string]bool{}
		for i := range s.Blocks {
			if b := &s.Blocks[i]; b.Kind == transcript.ToolUse {
				called[b.Tool] = true
			}
		}
		defined := s.liveWhere(func(b *transcript.Block) bool { return b.Kind == transcript.Tools })
		unused := s.keep(defined, func(b *transcript.Block) bool { return b.Tool != "" && !called[b.Tool] })
		tokens := s.tokensOf(unused)
		if len(s.Steps) == 0 || tokens < leastUnusedTools || !s.worthReporting(tokens) {
			return nil
		}
		f := Finding{Tokens: tokens, Places: s.places(unused), Fix: s.forUser(remedies{
			client:    "Turn off the MCP servers and plugins that bring them.",
			developer: "Leave them out of the request, or load them on demand (defer_loading).",
		})}
		var names []string
		for _, i := range unused {
			s.prevent(&f, i, s.Blocks[i].Tokens)
			names = append(names, shortQuote(s.Blocks[i].Tool))
		}
		f.Message = fmt.Sprintf("The model never called %d of its %d tools: %s.", len(unused), len(defined), display.List(names, 5))
		return []Finding{f}
	},
}
