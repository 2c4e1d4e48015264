package facts

import (
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/texts"
)

// withoutLogs drops the stack frames and log lines in what a user pasted, and the rest of a paste that is mostly those.
// Of such a line it keeps the things that it names outright, such as "order A-4471". A pasted record stays whole.
func withoutLogs(text string) string {
	var kept strings.Builder
	for _, passage := range agent.SplitPastes(text) {
		lines, logged := slices.Collect(strings.Lines(passage.Text)), 0
		for _, line := range lines {
			if line = strings.TrimSpace(line); agent.IsLogLine(line) {
				logged++
			} else if strings.HasPrefix(line, "❯ ") || strings.HasPrefix(line, "$ ") {
				logged += len(lines)
			}
		}
		for _, line := range lines {
			if isLog := passage.Pasted && 3*logged >= len(lines) || agent.IsLogLine(strings.TrimSpace(line)) && logged > 1; !isLog {
				kept.WriteString(line)
				continue
			}
			for _, v := range scan(line) {
				if value := line[v.start:v.end]; v.kind == id && things.Has(v.label) && !texts.IsHash(value) && len(lines) <= mostIDsInText {
					kept.WriteString(v.label + " " + value + "\n\n")
				}
			}
		}
	}
	return kept.String()
}

// Prune drops the values that belong to no order, ticket or the like, which work on code is full of: bare hashes and numbers, old links, and
// figures that came up in passing. What came from step recent on is judged more gently.
// Current is what the handoff says of the work now, and goal the part of the first request that it always shows.
func (s *Set) Prune(recent int, current, goal string) {
	const mostCommits, mostPulls = 2, 3
	count := map[string]int{}
	for i, r := range slices.Backward(s.Records) {
		r.Facts = slices.DeleteFunc(slices.Clone(r.Facts), func(f Fact) bool {
			return s.worth(r, &f) != committed && (isStale(r, &f, recent) || r.ID == "" && f.kind == link && strings.Contains(current, f.Value))
		})
		if len(r.Facts) > 0 {
			count[r.Kind]++
		}
		tells := slices.ContainsFunc(r.Facts, func(f Fact) bool { return f.Key != contextKey })
		keep := tells
		switch {
		case slices.ContainsFunc(r.Facts, func(f Fact) bool { return s.worth(r, &f) == committed }), r.ID == "":
		case r.Kind == "commit":
			keep = slices.ContainsFunc(r.Facts, func(f Fact) bool { return !f.fromSpeaker() }) && count[r.Kind] <= mostCommits
		case r.Kind == "pull":
			keep = tells && count[r.Kind] <= mostPulls
		case !r.Discussed:
			keep = tells && r.step >= recent && texts.Mentions(current, r.ID) || tells && !r.fromShell
		case !tells && !texts.IsHash(r.ID):
			isNumber := len(r.ID) < len("#12345") && strings.Trim(r.ID, "#"+texts.Digits) == ""                                // it means nothing away from its turn
			isData := len(r.Facts) > 0 && strings.Contains(r.Facts[0].Value, `":`) || !strings.ContainsAny(r.ID, texts.Digits) // a pasted field, or a variable
			isShown := texts.Mentions(goal, strings.TrimPrefix(r.ID, "#")) || texts.Mentions(current, r.ID)
			keep = r.NamedByUser && !isShown && !isData && (!isNumber || r.step >= recent)
		}
		if !keep {
			s.Records = slices.Delete(s.Records, i, i+1)
		}
	}
	s.byID = nil
}

// isStale reports whether a value that belongs to no record is no longer needed.
// A sum of money never goes stale, nor does a figure or a date among the few that the user gave in one message.
func isStale(r *Record, f *Fact, recent int) bool {
	const few = 6 // values in one message; more are pasted data
	if r.ID != "" || f.kind == amount && len(f.Value) > len("$1") {
		return false
	}
	if f.From != FromUser {
		return f.Step < recent || f.From == FromAgent && f.kind != date
	}
	together := 0
	for _, other := range r.Facts {
		if other.Step == f.Step && other.From == FromUser {
			together++
		}
	}
	return together > few || texts.WordList("true false").Has(f.Value) || f.kind == amount || (f.kind == link || f.kind == percent) && f.Step < recent
}
