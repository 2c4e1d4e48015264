package strategy

import (
	"regexp"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/account"
	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/digest"
	"github.com/winnow/winnow/internal/fields"
	"github.com/winnow/winnow/internal/texts"
	"github.com/winnow/winnow/internal/transcript"
)

const (
	// longestPointer is the size in bytes of the longest result that is taken for a pointer to another.
	longestPointer = 600
	shortestID     = 6 // a shorter call id could be any word
)

// protectedResults finds the results that stay whole: those that the user
// protects, those that others point to, and the skills that are in use.
func protectedResults(v *View) map[int]bool {
	protected := map[int]bool{}
	if len(v.ExcludeTools)+len(v.Protect) > 0 {
		for _, i := range v.results {
			protected[i] = v.userProtects(i)
		}
	}
	// Results before the first that could shrink need no reading, which keeps a run on a long, compacted history quick.
	first := slices.IndexFunc(v.results, v.mayShrink)
	if first < 0 {
		return protected
	}
	for _, i := range v.pointersAndTargets(first) {
		protected[i] = true
	}
	request := runningRequest(v.t)
	for _, i := range v.results[first:] {
		if block := &v.t.Blocks[i]; block.Step > request && !block.Marked && !block.IsError && agent.LoadedSkill(block.Tool, v.t.Arguments(i)) != "" {
			protected[i] = true
		}
	}
	return protected
}

func (v *View) mayShrink(i int) bool {
	switch block := &v.t.Blocks[i]; {
	case v.Budgeted() || v.Deep || v.MaxResultTokens > 0 || len(v.Fields) > 0:
		return true
	case block.Marked:
		return false
	case v.Placeholder != "":
		return block.Tokens > v.t.Tokenizer().Count(v.Placeholder)
	case v.Bare:
		return block.Tokens > v.bareSize(i)
	default:
		return block.Tokens > digest.SmallResult
	}
}

// userProtects reports whether the user has asked to leave a result alone, by its tool or by a pattern.
func (v *View) userProtects(i int) bool {
	if fields.AnyCovers(v.ExcludeTools, v.t.Blocks[i].Tool) {
		return true
	}
	if len(v.Protect) == 0 {
		return false
	}
	text, arguments := v.t.Text(i), ""
	if call := v.t.Blocks[i].Pair; call != transcript.None {
		arguments = v.t.Text(call)
	}
	return slices.ContainsFunc(v.Protect, func(p *regexp.Regexp) bool { return p.MatchString(text) || p.MatchString(arguments) })
}

// runningRequest returns the step after which the user made the request that the agent
// is working on. A message is no new request if it comes before the agent
// has replied, briefly answers the agent's question, or only tells it to go on.
func runningRequest(t *transcript.Transcript) int {
	for at, i := range slices.Backward(t.Live) {
		block := &t.Blocks[i]
		if block.Kind != transcript.User {
			continue
		}
		before := at - 1
		for before >= 0 && t.Blocks[t.Live[before]].Kind == transcript.Injected {
			before--
		}
		if before < 0 {
			return block.Step
		}
		if previous := t.Live[before]; t.Blocks[previous].Kind == transcript.Assistant && !account.Continues(t.Text(previous), t.Text(i)) {
			return block.Step
		}
	}
	return -1
}

// pointersAndTargets finds the short results, from the given one on, that point to an earlier one: by its
// call id, or as "the file is unchanged since it was read". A budget yields only to recent pointers.
func (v *View) pointersAndTargets(first int) (found []int) {
	byID := make(map[string]int, len(v.results))
	var unchanged []int
	for n, i := range v.results {
		block := &v.t.Blocks[i]
		if n >= first && block.Bytes <= longestPointer && !block.Marked && (!v.Budgeted() && !v.Deep || block.Step >= v.recent) {
			v.t.LendText(i, func(text string) {
				for value := range texts.Values(text) {
					if earlier, known := byID[value]; known {
						found = append(found, earlier, i)
					}
				}
				if saysUnchanged(text) {
					unchanged = append(unchanged, i)
				}
			})
		}
		if len(block.ID) >= shortestID {
			byID[block.ID] = i
		}
	}
	if len(unchanged) > 0 {
		found = append(found, v.withLastReads(unchanged)...)
	}
	return found
}

func saysUnchanged(text string) bool {
	return (strings.Contains(text, "unchanged") || strings.Contains(text, "not changed")) &&
		(strings.Contains(text, "since") || strings.Contains(text, "earlier") || strings.Contains(text, "previous"))
}

// withLastReads returns those of the pointers that follow a real read of the same lines or file, and those reads.
func (v *View) withLastReads(pointers []int) (found []int) {
	latest := map[agent.Access]int{}
	for _, i := range v.results {
		isPointer := len(pointers) > 0 && pointers[0] == i
		if isPointer {
			pointers = pointers[1:]
		}
		for _, read := range agent.Files(v.t.Blocks[i].Tool, v.t.Arguments(i)) {
			if read.Action != agent.Read {
				continue
			}
			file := agent.Access{Path: read.Path}
			if !isPointer {
				latest[read], latest[file] = i, i
			} else if earlier, known := latest[read]; known {
				found = append(found, earlier, i)
			} else if earlier, known := latest[file]; known {
				found = append(found, earlier, i)
			}
		}
	}
	return found
}
