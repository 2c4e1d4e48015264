package analyze

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/model"
)

var cacheBreak = rule{
	Rule: Rule{"cache-break", "A request paid again for what had been cached."},
	find: func(s *session) []Finding {
		var breaks []int // indexes of steps
		lost := func(i int) int { return lostFromCache(&s.Steps[i-1], &s.Steps[i]) }
		var f Finding
		extra := 0.0
		for i := range s.requests {
			if s.requests[i].CacheBreak {
				breaks, f.Tokens = append(breaks, i), f.Tokens+lost(i)
				extra += float64(lost(i)) * (s.bill.Requests[i].FreshRate - s.bill.Requests[i].CachedRate)
			}
		}
		if len(breaks) == 0 {
			return nil
		}
		slices.SortStableFunc(breaks, func(a, b int) int { return cmp.Compare(lost(b), lost(a)) })
		for _, i := range breaks {
			f.Places = append(f.Places, Place{Step: s.Number(i + 1), Line: s.Steps[i].Line})
		}
		f.Message = byCount(len(breaks), "One request", "%d requests") + " missed the prompt cache"
		if extra > 0 {
			f.Message += ", which cost " + display.Dollars(extra) + " more"
		}
		var cause string
		cause, f.Fix = s.explainBreak(breaks[0])
		f.Message += fmt.Sprintf(". Step %d paid again for %s tokens %s.", f.Places[0].Step, display.Tokens(lost(breaks[0])), cause)
		return []Finding{f}
	},
}

// explainBreak says why the request at an index of Steps missed the cache, and what would have helped.
func (s *session) explainBreak(i int) (cause, fix string) {
	const afterPause = "Compact or start afresh after a pause, when the cache is gone and an edit costs nothing."
	before, step := &s.Steps[i-1], &s.Steps[i]
	hour := before.Usage.CacheWriteHour > 0 || step.Usage.CacheWriteHour > 0
	m, pause := s.ModelOf(step), step.Time.Sub(before.Time)
	switch {
	case before.Model != step.Model && before.Model != "" && step.Model != "":
		return "after a change of model", "Keep to one model, or compact just before changing it: each has its own cache."
	case !m.CacheExpired(before.Time, step.Time, hour):
		return "because something early in the request changed, or the provider dropped it",
			s.forUser(remedies{
				client:    "Settle the MCP servers, plugins and effort level before a session starts, and leave them as they are.",
				developer: "Keep the system prompt, the tools and the thinking settings fixed, and batch edits to the history.",
			})
	case pause >= time.Hour:
		return fmt.Sprintf("after a pause of %.1f hours", pause.Hours()), afterPause
	}
	longer := map[model.Vendor]string{
		model.Anthropic: `Cache for an hour ("ttl": "1h")`,
		model.OpenAI:    `Ask for a longer cache where the model has one ("prompt_cache_options": {"ttl": "12h"})`,
		model.Google:    "Keep the fixed part in an explicit cache (cachedContents)",
	}
	if fix = afterPause; longer[m.Vendor] != "" {
		fix = s.forUser(remedies{client: afterPause, developer: longer[m.Vendor] + ", or compact after a pause, when an edit costs nothing."})
	}
	return fmt.Sprintf("after a pause of %.0f minutes", pause.Minutes()), fix
}
