package analyze

import (
	"fmt"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/transcript"
)

// longReport is the size from which a subagent's report undoes much of the point of delegating.
const longReport = 2000

var verboseSubagent = rule{
	Rule: Rule{"verbose-subagent", "A subagent handed back a long report."},
	find: func(s *session) []Finding {
		reports := s.keep(s.results, func(b *transcript.Block) bool { return b.Tokens >= longReport && agent.IsSubagent(b.Tool) })
		if len(reports) == 0 {
			return nil
		}
		f := Finding{Tokens: s.tokensOf(reports), Places: s.places(reports)}
		f.Message = fmt.Sprintf("%s reported back in %s tokens.", s.label(reports[0]), display.Tokens(s.Blocks[reports[0]].Tokens))
		least := display.Tokens(longReport) + " or more."
		f.Message += byCount(len(reports)-1, " One more report has "+least, " %d more reports have "+least)
		const cut = longReport * 3 / 4
		f.Fix = s.capCommand(reports, cut)
		f.Advice = "Ask subagents for conclusions and references in " + display.Tokens(cut) + " tokens, with the detail left in a file."
		for _, i := range reports {
			s.prevent(&f, i, s.Blocks[i].Tokens-cut)
		}
		return []Finding{f}
	},
}
