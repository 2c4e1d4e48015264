package analyze

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/winnow/winnow/internal/display"
)

// Statement is the bill of many sessions. As in a Profile, its text is free of control characters.
type Statement struct {
	By    string    `json:"by,omitempty"`
	Since time.Time `json:"since,omitzero"`
	Until time.Time `json:"until,omitzero"`
	// CountMethod is how estimated requests and sources were counted, as in a Profile.
	CountMethod string `json:"count_method"`

	Groups []Group `json:"groups"` // periods in the order of time, and others the dearest first
	Total  Group   `json:"total"`

	// CopiedRequests are second copies of requests, as forks hold. They are left out.
	CopiedRequests int `json:"copied_requests"`
	// UndatedRequests have no time, so Since or Until left them out.
	UndatedRequests int `json:"undated_requests,omitempty"`
}

// Group adds up requests.
type Group struct {
	// Key is a day (2026-03-01), the Monday of a week, a month (2026-03), a project's folder,
	// a model's name or a Profile's Source. It is "unknown" where the file does not say.
	Key      string `json:"key"`
	Requests int    `json:"requests"`
	// EstimatedRequests have no recorded usage, so their tokens are winnow's count.
	EstimatedRequests int `json:"estimated_requests"`

	InputTokens      int `json:"input_tokens"` // with what was read from the cache and written to it
	CacheReadTokens  int `json:"cache_read_tokens"`
	CacheWriteTokens int `json:"cache_write_tokens"`
	OutputTokens     int `json:"output_tokens"`

	Cost
	UnpricedModels []string `json:"unpriced_models,omitempty"`

	// Sources divides Dollars and InputTokens, the dearest first. It needs Options.ForBilling.
	Sources []SourceCost `json:"sources,omitempty"`
}

// SourceCost is what one source of tokens added to a bill.
type SourceCost struct {
	// Kind is a key of Kinds, or "output" for what the model wrote, "extra" for calls that left no
	// message, such as compactions, or "search" for the fees of web searches.
	Kind        string  `json:"kind"`
	Name        string  `json:"name"`
	InputTokens int     `json:"input_tokens"` // over all the requests that held them
	Dollars     float64 `json:"dollars"`
}

const unknownKey = "unknown"

// Groupings names what a Billing can group requests by.
func Groupings() []string { return []string{"day", "week", "month", "project", "model", "session"} }

// IsOverTime reports whether the groups are periods.
func (s *Statement) IsOverTime() bool { return isPeriod(s.By) }

func isPeriod(by string) bool { return by == "day" || by == "week" || by == "month" }

// grouper returns the function that gives a charge its group's key, or nil if there are no groups.
func (b *Billing) grouper() func(*billedSession, *charge) string {
	switch by := b.options.By; by {
	case "":
		return nil
	case "model":
		return func(_ *billedSession, c *charge) string { return modelKey(c) }
	case "session":
		return func(s *billedSession, _ *charge) string { return s.source }
	case "project":
		projects := map[string]string{} // a subagent may start in any folder, but works for its parent's project
		for _, s := range b.sessions {
			if s.id != "" && s.parent == "" {
				projects[s.id] = cmp.Or(projects[s.id], s.project)
			}
		}
		return func(s *billedSession, _ *charge) string { return cmp.Or(projects[s.parent], s.project, unknownKey) }
	default:
		return func(_ *billedSession, c *charge) string { return periodKey(by, c.millis, b.options.Location) }
	}
}

func modelKey(c *charge) string { return cmp.Or(display.Line(c.model.Name), unknownKey) }

func periodKey(by string, millis int64, location *time.Location) string {
	if millis == 0 {
		return unknownKey
	}
	year, month, day := time.UnixMilli(millis).In(location).Date()
	date := time.Date(year, month, day, 0, 0, 0, 0, time.UTC) // where no day is shorter than another
	switch by {
	case "month":
		return date.Format("2006-01")
	case "week":
		date = date.AddDate(0, 0, -(int(date.Weekday())+6)%7)
	}
	return date.Format(time.DateOnly)
}

func sortGroups(groups []Group, by string) {
	slices.SortFunc(groups, func(a, b Group) int {
		if isPeriod(by) {
			return cmp.Compare(a.Key, b.Key)
		}
		return cmp.Or(cmp.Compare(b.Dollars, a.Dollars), b.InputTokens-a.InputTokens, cmp.Compare(a.Key, b.Key))
	})
}

// groupTally is a Group that is still being added to.
type groupTally struct {
	Group
	unpriced map[string]bool
	sources  map[sourceKey]*sourceCost
}

func (t *groupTally) add(c *charge, sources []sourceCost) {
	t.Requests += int(c.requests)
	if !c.recorded {
		t.EstimatedRequests += int(c.requests)
	}
	t.InputTokens += c.input
	t.CacheReadTokens += c.cacheRead
	t.CacheWriteTokens += c.cacheWrite
	t.OutputTokens += c.output
	t.Cost.add(c)
	if t.sources == nil {
		t.sources, t.unpriced = map[sourceKey]*sourceCost{}, map[string]bool{}
	}
	if !c.priced {
		t.unpriced[modelKey(c)] = true
	}
	for _, source := range sources {
		sum := t.sources[source.sourceKey]
		if sum == nil {
			sum = &sourceCost{sourceKey: source.sourceKey}
			t.sources[source.sourceKey] = sum
		}
		sum.tokens += source.tokens
		sum.dollars += source.dollars
	}
}

func (t *groupTally) group(key string) Group {
	g := t.Group
	g.Key, g.UnpricedModels = key, slices.Sorted(maps.Keys(t.unpriced))
	g.round()
	for _, source := range t.sources {
		g.Sources = append(g.Sources, SourceCost{source.kind, source.shownName(), source.tokens, roundDollars(source.dollars)})
	}
	slices.SortFunc(g.Sources, func(a, b SourceCost) int {
		return cmp.Or(cmp.Compare(b.Dollars, a.Dollars), b.InputTokens-a.InputTokens, cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name))
	})
	return g
}
