package compact

import (
	"regexp"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/texts"
	"github.com/winnow/winnow/internal/transcript"
)

const (
	// longestReference is the size in bytes of the longest result that is taken for a pointer to another.
	longestReference = 600
	shortestID       = 6 // a shorter call id could be any word
)

// spare finds the results that stay whole: those that the user protects, and those that others refer to.
func (j *job) spare() {
	j.spared = map[int]bool{}
	for _, i := range j.results {
		if j.protects(i) {
			j.spared[i] = true
		}
	}
	j.spareReferred()
}

// protects reports whether the user has asked to leave a block alone, by its tool or by a pattern.
func (j *job) protects(i int) bool {
	if anyCovers(j.ExcludeTools, j.t.Blocks[i].Tool) {
		return true
	}
	if len(j.protect) == 0 {
		return false
	}
	text, arguments := j.t.Text(i), ""
	if call := j.t.Blocks[i].Pair; call != transcript.None {
		arguments = j.t.Text(call)
	}
	return slices.ContainsFunc(j.protect, func(pattern *regexp.Regexp) bool { return pattern.MatchString(text) || pattern.MatchString(arguments) })
}

// spareReferred keeps a result that a short one points to, by its call id or as
// "the file is unchanged since it was read". A budget yields only to recent pointers.
func (j *job) spareReferred() {
	byID := make(map[string]int, len(j.results))
	var unchanged []int
	for _, i := range j.results {
		block := &j.t.Blocks[i]
		if block.Bytes <= longestReference && !block.Marked && (!j.budgeted() || block.Step >= j.recent) {
			text := j.t.Text(i)
			for value := range texts.Values(text) {
				if earlier, found := byID[value]; found {
					j.spared[earlier], j.spared[i] = true, true
				}
			}
			if saysUnchanged(text) {
				unchanged = append(unchanged, i)
			}
		}
		if len(block.ID) >= shortestID {
			byID[block.ID] = i
		}
	}
	if len(unchanged) > 0 {
		j.spareUnchanged(unchanged)
	}
}

func saysUnchanged(text string) bool {
	return (strings.Contains(text, "unchanged") || strings.Contains(text, "not changed")) &&
		(strings.Contains(text, "since") || strings.Contains(text, "earlier") || strings.Contains(text, "previous"))
}

// spareUnchanged keeps, for each of the given results, the last real read of the same lines.
func (j *job) spareUnchanged(pointers []int) {
	latest := map[agent.Access]int{}
	for _, i := range j.results {
		isPointer := len(pointers) > 0 && pointers[0] == i
		if isPointer {
			pointers = pointers[1:]
		}
		for _, read := range agent.Files(j.t.Blocks[i].Tool, j.t.Arguments(i)) {
			if read.Action != agent.Read {
				continue
			}
			file := agent.Access{Path: read.Path}
			if !isPointer {
				latest[read], latest[file] = i, i
			} else if earlier, found := latest[read]; found {
				j.spared[earlier], j.spared[i] = true, true
			} else if earlier, found := latest[file]; found {
				j.spared[earlier], j.spared[i] = true, true
			}
		}
	}
}
