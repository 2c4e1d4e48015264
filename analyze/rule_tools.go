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
		var unused []int
		defined := 0
		for i, b := range s.LiveBlocks() {
			if b.Kind != transcript.Tools {
				continue
			}
			defined++
			if b.Tool != "" && !called[b.Tool] {
				unused = append(unused, i)
			}
		}
		tokens := s.tokensOf(unused)
		if len(s.Steps) == 0 || tokens < leastUnusedTools || !s.worthReporting(tokens) {
			return nil
		}
		f := Finding{Tokens: tokens, Places: s.places(unused), Fix: s.forUser(remedies{
			client:    "Turn off the MCP servers and plugins that bring them.",
			developer: "Leave them out of the request, or load them on demand (defer_loading).",
		})}
		s.preventAll(&f, unused)
		var names []string
		for _, place := range f.Places {
			names = append(names, shortQuote(place.Tool))
		}
		f.Message = fmt.Sprintf("The model never called %d of its %d tools: %s.", len(unused), defined, display.List(names, 5))
		return []Finding{f}
	},
}
