package analyze

import (
	"cmp"
	"slices"
	"time"

	"github.com/winnow/winnow/internal/bill"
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
	// Removed adds up what the sessions in the period lack. It is nil if they lack nothing.
	Removed *Removed `json:"removed,omitempty"`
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

	// Sources divides Dollars and InputTokens, the dearest first.
	Sources []SourceCost `json:"sources,omitempty"`
	// Sessions divides them too, the dearest first. A Statement's Total has none.
	Sessions []SessionCost `json:"sessions,omitempty"`
}

// SessionCost is what one session added to a bill. Its first three fields are its Profile's.
type SessionCost struct {
	Source      string  `json:"source"`
	Name        string  `json:"name,omitempty"`
	Title       string  `json:"title,omitempty"`
	Requests    int     `json:"requests"`
	InputTokens int     `json:"input_tokens"`
	Dollars     float64 `json:"dollars"`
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

// projects gives the project of each session by its id. A subagent may start in any folder, but works for its parent's project.
func (b *Billing) projects() map[string]string {
	projects := map[string]string{}
	for _, s := range b.sessions {
		if s.id != "" && s.parent == "" {
			projects[s.id] = cmp.Or(projects[s.id], s.project)
		}
	}
	return projects
}

// keyOf returns the key of a charge's group.
func (b *Billing) keyOf(s *billedSession, c *bill.Charge, projects map[string]string) string {
	switch b.options.By {
	case "":
		return ""
	case "session":
		return s.source
	case "model":
		return modelKey(c)
	case "project":
		return cmp.Or(projects[s.parent], s.project, unknownKey)
	}
	return periodKey(b.options.By, c.Millis, b.options.Location)
}

func modelKey(c *bill.Charge) string { return cmp.Or(display.Line(c.Model.Name), unknownKey) }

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

// costs divides among its sources the part of a session's bill for whose charges counts is true.
func (it *itemized) costs(part *Group, counts func(charge int) bool) []sourceCost {
	if it.sources == nil {
		return nil
	}
	return append(it.divide(it.Tariff(counts)), sourceCost{outputSource, 0, part.OutputDollars}, sourceCost{searchFees, 0, part.SearchDollars})
}

func (g *Group) addCharge(c *bill.Charge) {
	g.Requests += int(c.Requests)
	if !c.Recorded {
		g.EstimatedRequests += int(c.Requests)
	}
	g.InputTokens += c.Prompt()
	g.CacheReadTokens += c.CacheRead
	g.CacheWriteTokens += c.CacheWrite
	g.OutputTokens += c.Output
	g.add(c)
	if !c.Model.Priced() && !slices.Contains(g.UnpricedModels, modelKey(c)) {
		g.UnpricedModels = append(g.UnpricedModels, modelKey(c))
	}
}

// groupTally is a Group that is still being added to.
type groupTally struct {
	Group
	sources map[sourceKey]sourceCost
}

func newGroupTally() *groupTally { return &groupTally{sources: map[sourceKey]sourceCost{}} }

func (t *groupTally) addSources(sources []sourceCost) {
	for _, source := range sources {
		if sum := t.sources[source.sourceKey]; source.tokens != 0 || source.dollars > 0 {
			t.sources[source.sourceKey] = sourceCost{source.sourceKey, sum.tokens + source.tokens, sum.dollars + source.dollars}
		}
	}
}

func (t *groupTally) group(key string) Group {
	g := t.Group
	g.Key = key
	slices.Sort(g.UnpricedModels)
	g.round()
	for _, source := range t.sources {
		g.Sources = append(g.Sources, SourceCost{source.kind, source.shownName(), source.tokens, roundDollars(source.dollars)})
	}
	slices.SortStableFunc(g.Sessions, func(a, b SessionCost) int {
		return cmp.Or(cmp.Compare(b.Dollars, a.Dollars), b.InputTokens-a.InputTokens)
	})
	slices.SortFunc(g.Sources, func(a, b SourceCost) int {
		return cmp.Or(cmp.Compare(b.Dollars, a.Dollars), b.InputTokens-a.InputTokens, cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name))
	})
	return g
}
