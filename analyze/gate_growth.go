package analyze

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/transcript"
)

// growthCheck compares sessions with those of a baseline.
type growthCheck struct {
	sourceView
	baseline  []sessionSize
	byKey     map[string]sessionSize
	matched   map[string]bool
	unmatched []sessionSize // of this run
}

// sample is a size and the sources' parts in it: of one session, or of the middle of several.
type sample struct {
	tokens  int
	sources map[sourceKey]float64
}

func newGrowthCheck(baseline *Baseline, live bool) *growthCheck {
	g := &growthCheck{sourceView: viewOf(live, baseline.sessions), baseline: baseline.sessions, byKey: map[string]sessionSize{}, matched: map[string]bool{}}
	for _, s := range baseline.sessions {
		g.byKey[s.key()] = s
	}
	return g
}

// judge compares a session with the baseline's of the same name, or keeps it for judgeRest.
func (g *growthCheck) judge(p *Profile, set limitSet) []Violation {
	now := sizeOf(p)
	before, ok := g.byKey[now.key()]
	if !ok {
		g.unmatched = append(g.unmatched, now)
		return nil
	}
	g.matched[now.key()] = true
	limits := set.inForce(growthLimit, "")
	if unlike := countMethodMismatch(before, now, limits); unlike != nil {
		return unlike
	}
	subject := "the peak context"
	if g.live {
		subject = "the live context"
	}
	return growthViolations(subject, g.sample(before), g.sample(now), limits, resultsWhere(p.Results, func(r *Result) bool { return r.Live || !g.live }))
}

// judgeRest compares the sessions that found no match by name with the baseline's that found none.
// Sessions that are under different limits, such as those of two folders, are compared apart.
func (g *growthCheck) judgeRest(limitsFor func(path string) limitSet) (verdicts []Verdict) {
	scope := func(s sessionSize) string {
		var paths []string
		for _, limit := range limitsFor(s.Path).inForce(growthLimit, "") {
			paths = append(paths, limit.Path)
		}
		return strings.TrimSpace(strings.Join(slices.Compact(paths), " "))
	}
	isLifted := func(s sessionSize) bool { return len(limitsFor(s.Path).inForce(growthLimit, "")) == 0 }
	now, all := groupBy(slices.DeleteFunc(slices.Clone(g.unmatched), isLifted), scope), groupBy(g.baseline, scope)
	for _, name := range slices.Sorted(maps.Keys(now)) {
		gone := slices.DeleteFunc(slices.Clone(all[name]), func(s sessionSize) bool { return g.matched[s.key()] })
		verdict := Verdict{Source: strings.TrimSuffix(display.Plural(len(now[name]), "session")+" not in the baseline, under "+display.Line(name), ", under ")}
		verdict.Violations = g.compareGroups(gone, all[name], now[name], limitsFor(now[name][0].Path).inForce(growthLimit, ""))
		verdicts = append(verdicts, verdict.withLevel())
	}
	return verdicts
}

func (g *growthCheck) compareGroups(gone, all, now []sessionSize, limits []Limit) []Violation {
	if len(all) == 0 {
		return incomparable(limits, "the baseline has no session to compare them with")
	}
	before := gone
	if len(gone) == 0 { // these were added, not renamed: all that can be said is whether one sets a new record
		before = all
	}
	before, now = g.bySize(before), g.bySize(now)
	largestBefore, largest := before[len(before)-1], now[len(now)-1]
	if unlike := countMethodMismatch(largestBefore, largest, limits); unlike != nil {
		return unlike
	}
	violations := growthViolations("the maximum ("+largest.Source+")", g.sample(largestBefore), g.sample(largest), limits, nil)
	if len(gone) > 0 && len(gone)+len(now) > 2 {
		violations = append(growthViolations("the median", g.sample(before...), g.sample(now...), limits, nil), violations...)
	}
	return violations
}

func (g *growthCheck) size(s sessionSize) int {
	if g.live {
		return s.Tokens
	}
	return s.PeakTokens
}

func (g *growthCheck) bySize(sessions []sessionSize) []sessionSize {
	return slices.SortedStableFunc(slices.Values(sessions), func(a, b sessionSize) int { return g.size(a) - g.size(b) })
}

// sample has the median size of sorted sessions, and the sources' means, since most tools are missing from most sessions.
func (g *growthCheck) sample(sorted ...sessionSize) sample {
	return sample{(g.size(sorted[(len(sorted)-1)/2]) + g.size(sorted[len(sorted)/2])) / 2, g.mean(sorted...)}
}

// growthViolations reports growth beyond the limits, and names the source that grew most.
func growthViolations(subject string, before, now sample, limits []Limit, results []Result) []Violation {
	growth := fractionOf(now.tokens-before.tokens, before.tokens)
	limit, over := exceeded(limits, growth)
	if !over {
		return nil
	}
	grown, most := sourceKey{}, 0.0
	for _, key := range slices.SortedFunc(maps.Keys(now.sources), compareSources) {
		if gain := now.sources[key] - before.sources[key]; gain > most {
			grown, most = key, gain
		}
	}
	span := func(from, to int) string { return "from " + humanize.Comma(int64(from)) + " to " + exactTokens(to) }
	isTool := grown.kind == transcript.ToolResult.String()
	blame := resultsWhere(results, func(r *Result) bool { return isTool && r.Tool == grown.name })
	v := overLimit(limit, growth, fmt.Sprintf("%s grew %s, %s", subject, limit.excess(growth), span(before.tokens, now.tokens)), blame)
	if isTool {
		v.Tool = grown.name
	}
	if most > 0 {
		from, to := int(math.Round(before.sources[grown])), int(math.Round(now.sources[grown]))
		v.Message += fmt.Sprintf("; %s (%s) grew most, %s", grown.name, grown.kind, span(from, to))
	}
	return []Violation{v}
}

// countMethodMismatch refuses to take a change of the counting method for a change of size.
func countMethodMismatch(before, now sessionSize, limits []Limit) []Violation {
	if before.CountMethod == "" || before.CountMethod == now.CountMethod {
		return nil
	}
	return incomparable(limits, fmt.Sprintf("the baseline was counted by %s and this run by %s", display.Line(before.CountMethod), now.CountMethod))
}

func incomparable(limits []Limit, why string) []Violation {
	if len(limits) == 0 {
		return nil
	}
	return []Violation{limits[0].unjudged(why, "write the baseline again, with the same paths and the same --count")}
}
