package fields

import (
	"slices"
	"strings"
)

// Why a field stays.
const (
	Used      = "used"
	Essential = "essential" // a model relies on an id, a status or an error without quoting it
	Rare      = "rare"      // too few sessions had it to tell
	Namesake  = "namesake"  // a path to drop matches at every level, and this one would take a field that stays
)

// Choice says which of a tool's fields stay.
type Choice struct {
	*Usage
	Path     string
	Why      string // "" for a field that goes
	Children []*Choice
}

// Choose keeps every field that any of so many sessions used.
func Choose(usage *Usage, sessions int) *Choice {
	const enoughSessions = 5
	root := newChoice(usage, "")
	if root.keepUsed(min(enoughSessions, (sessions+1)/2), usage.Used == 0); root.Why == "" {
		root.keepAll(Essential) // a result has to say something
	}
	for root.keepNamesakes() {
	}
	return root
}

func newChoice(usage *Usage, path string) *Choice {
	c := &Choice{Usage: usage, Path: path}
	for _, child := range usage.children {
		c.Children = append(c.Children, newChoice(child, strings.TrimPrefix(path+"."+child.key, ".")))
	}
	return c
}

// keepUsed decides on the fields under one that stays. Where a tool's results were never
// quoted, they were read for something else, so essentials are sought at every depth.
func (c *Choice) keepUsed(leastSeen int, neverQuoted bool) {
	if c.Used > 0 {
		c.Why = Used
	}
	for _, child := range c.Children {
		key := strings.ToLower(child.key)
		isError, identifies := key == "error" || key == "errors", key == "name" || strings.HasSuffix(key, "_id")
		switch {
		case child.Used > 0 && !isError:
			child.keepUsed(leastSeen, neverQuoted)
		case isError || key == "id" || key == "status" || key == "state" || neverQuoted && identifies:
			child.keepAll(Essential)
		case child.Seen < leastSeen:
			child.keepAll(Rare)
		case neverQuoted:
			child.keepUsed(leastSeen, neverQuoted)
		}
		if c.Why == "" {
			c.Why = child.Why
		}
	}
}

func (c *Choice) keepAll(why string) {
	if c.Why = why; c.Used > 0 {
		c.Why = Used
	}
	for _, child := range c.Children {
		child.keepAll(why)
	}
}

// keepNamesakes keeps the fields that no path can drop alone, and reports whether there were any.
func (c *Choice) keepNamesakes() (found bool) {
	kept := c.collect(func(f *Choice) (bool, bool) { return f.Why != "" && f != c, true })
	for _, dropped := range c.Dropped() {
		if slices.ContainsFunc(kept, func(f *Choice) bool { return endsWith(f.Path, dropped.Path) }) {
			dropped.keepAll(Namesake)
			found = true
		}
	}
	return found
}

// endsWith reports whether the last keys of a path are those of another, in which anyID matches each.
func endsWith(path, end string) bool {
	for {
		dot, endDot := strings.LastIndexByte(path, '.'), strings.LastIndexByte(end, '.')
		matches := end[endDot+1:] == anyID || end[endDot+1:] == path[dot+1:]
		if !matches || dot < 0 || endDot < 0 {
			return matches && endDot < 0
		}
		path, end = path[:dot], end[:endDot]
	}
}

// collect lists the fields that pick takes, and looks inside those that it opens.
func (c *Choice) collect(pick func(*Choice) (take, open bool)) (taken []*Choice) {
	take, open := pick(c)
	if take {
		taken = append(taken, c)
	}
	for n := 0; open && n < len(c.Children); n++ {
		taken = append(taken, c.Children[n].collect(pick)...)
	}
	return taken
}

// Leaves lists the fields that have none under them.
func (c *Choice) Leaves() []*Choice {
	return c.collect(func(f *Choice) (bool, bool) { return len(f.Children) == 0, true })
}

// Dropped lists the outermost fields that go.
func (c *Choice) Dropped() []*Choice {
	return c.collect(func(f *Choice) (bool, bool) { return f.Why == "", f.Why != "" })
}

// Kept lists the fields for a list to keep: the outermost that stay whole, and those that stay only for their keys.
func (c *Choice) Kept() []*Choice {
	return c.collect(func(f *Choice) (bool, bool) {
		whole := len(f.Dropped()) == 0 || !slices.ContainsFunc(f.Children, func(child *Choice) bool { return child.Why != "" })
		return f.Why != "" && whole, !whole
	})
}

// Try returns the tokens that the choice drops from the results of other sessions, and whether those used any of it.
func (c *Choice) Try(other *Usage) (tokens float64, lost bool) {
	dropped := c.Dropped()
	for _, f := range newChoice(other, "").collect(func(f *Choice) (bool, bool) {
		goes := f.Path != "" && slices.ContainsFunc(dropped, func(d *Choice) bool { return endsWith(f.Path, d.Path) })
		return goes, !goes
	}) {
		tokens, lost = tokens+f.Tokens, lost || f.Used > 0
	}
	return tokens, lost
}

// Paths returns the paths of some fields.
func Paths(choices []*Choice) []string {
	paths := make([]string, len(choices))
	for n, c := range choices {
		paths[n] = c.Path
	}
	return paths
}
