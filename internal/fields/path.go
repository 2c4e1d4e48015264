package fields

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/match"

	"github.com/winnow/winnow/internal/jsonspan"
)

const noIndex = -1

// step is one part of a path.
type step struct {
	pattern string // for a key
	index   int    // for an array's item, if the pattern is a number
}

// path is the steps that are still to be taken. An empty one has arrived.
type path []step

// compile leaves out gjson's #, since every path goes through arrays anyway.
func compile(text string) (p path) {
	for _, pattern := range splitAt(text, '.') {
		index, err := strconv.Atoi(pattern)
		if err != nil || index < 0 {
			index = noIndex
		}
		if pattern != "#" {
			p = append(p, step{pattern, index})
		}
	}
	return p
}

func compileAll(texts []string) (paths []path) {
	for _, text := range texts {
		if p := compile(text); len(p) > 0 {
			paths = append(paths, p)
		}
	}
	return paths
}

// splitAt cuts text at each separator that has no backslash before it.
func splitAt(text string, separator byte) (parts []string) {
	start := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case separator:
			parts, start = append(parts, text[start:i]), i+1
		}
	}
	return append(parts, text[start:])
}

// computes reports whether the step is a query, a pipe or a multipath of gjson's, or is empty.
func (s step) computes() bool {
	return s.pattern == "" || strings.HasPrefix(s.pattern, "#(") || strings.ContainsAny(s.pattern[:1], "[{") || len(splitAt(s.pattern, '|')) > 1
}

// into returns what is left of the path inside a child, and whether it leads there.
func (p path) into(c child) (path, bool) {
	switch {
	case c.index == noIndex:
		return p[1:], match.Match(c.key, p[0].pattern)
	case p[0].index == noIndex:
		return p, true
	}
	return p[1:], p[0].index == c.index
}

// follow takes paths into a child, and reports whether one of them ends at it.
func follow(paths []path, c child) (rest []path, arrived bool) {
	for _, p := range paths {
		if p, leads := p.into(c); leads && len(p) == 0 {
			return nil, true
		} else if leads {
			rest = append(rest, p)
		}
	}
	return rest, false
}

// startsAt reports whether the path may start at v. Unless it opens with an index, it starts at an array's items.
func (p path) startsAt(v jsonspan.Value) bool { return v.IsObject() || p[0].index != noIndex }

// reaches reports whether the path leads from v to a value.
func (p path) reaches(v jsonspan.Value) bool {
	for c := range children(embedded(v).Or(v)) {
		if rest, leads := p.into(c); leads && (len(rest) == 0 || rest.reaches(c.Value)) {
			return true
		}
	}
	return false
}

// startingAt returns the paths that lead from v to a value.
func startingAt(v jsonspan.Value, paths []path) (found []path) {
	for _, p := range paths {
		if p.startsAt(v) && p.reaches(v) {
			found = append(found, p)
		}
	}
	return found
}

func without(paths, others []path) []path {
	return slices.DeleteFunc(slices.Clone(paths), func(p path) bool {
		return slices.ContainsFunc(others, func(other path) bool { return slices.Equal(p, other) })
	})
}
