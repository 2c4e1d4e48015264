package model

import (
	"cmp"
	"path"
	"strings"
)

// Override replaces the table's figures for the models that it names. A zero field changes nothing.
type Override struct {
	Name                                 string // exact or a glob, of the name as given or as the table spells it
	Window                               int
	Input, Output, CacheRead, CacheWrite float64
}

// override applies every override that matches, globs before exact names and otherwise in order.
func (m *Model) override(id string, overrides []Override) {
	for _, glob := range [...]bool{true, false} {
		for _, o := range overrides {
			if strings.ContainsAny(o.Name, "*?") == glob && o.matches(m.Name, id, m.ID) {
				m.Known = true
				if o.Window > 0 {
					m.Window, m.WindowStated = o.Window, true
				}
				m.overridePrices(o)
			}
		}
	}
}

func (o Override) matches(name, id, listedAs string) bool {
	pattern, name := strings.ToLower(o.Name), strings.ToLower(name)
	if pattern == name || pattern == id || pattern == listedAs && listedAs != "" {
		return true
	}
	// A star also crosses the slashes of a route.
	unslash := func(s string) string { return strings.ReplaceAll(s, "/", "\x00") }
	asGiven, _ := path.Match(unslash(pattern), unslash(name))
	asTable, _ := path.Match(pattern, id)
	return asGiven || asTable
}

// overridePrices changes the prices of every date. Cache prices that the override leaves out
// keep their ratio to the input price; for a model that had no price or was free, they equal it.
func (m *Model) overridePrices(o Override) {
	if o.Input > 0 && (!m.Priced() || m.prices[0].Input == 0) {
		m.prices = []datedPrice{{Price: Price{Input: 1, CacheRead: 1, CacheWrite: 1, CacheWriteHour: 1}}}
	}
	for i := range m.prices {
		p, old := &m.prices[i], m.prices[i]
		if old.Input == 0 {
			continue
		}
		p.Input, p.Output = cmp.Or(o.Input, old.Input), cmp.Or(o.Output, old.Output)
		p.CacheRead = cmp.Or(o.CacheRead, old.CacheRead*(p.Input/old.Input))
		p.CacheWrite = cmp.Or(o.CacheWrite, old.CacheWrite*(p.Input/old.Input))
		p.CacheWriteHour = old.CacheWriteHour * (p.CacheWrite / old.CacheWrite)
	}
}
