package analyze

import (
	"fmt"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/digest"
)

var supersededRead = rule{
	Rule: Rule{"superseded-read", "A file was read again or rewritten, and its old text is still sent."},
	find: func(s *session) []Finding {
		var reads []int
		later := agent.Superseded(s.Transcript, s.live)
		for i := range later {
			if _, same := s.duplicates[i]; !same && s.Blocks[i].Tokens > digest.SmallResult && !s.Blocks[i].Marked {
				reads = append(reads, i)
			}
		}
		if !s.worthReporting(s.tokensOf(reads)) {
			return nil
		}
		f := Finding{Tokens: s.tokensOf(reads), Places: s.places(reads), Fix: s.firstCommandFor(reads)}
		f.Advice = "Have the agent read only the lines that changed after an edit."
		f.Message = fmt.Sprintf("%s at step %d is still sent, though step %d has the file's newer text.",
			s.label(reads[0]), s.stepOf(reads[0]), s.stepOf(later[reads[0]]))
		f.Message += byCount(len(reads)-1, " So is one more read.", " So are %d more reads.")
		return []Finding{f}
	},
}
