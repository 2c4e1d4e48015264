package facts

import (
	"cmp"
	"slices"
	"sort"

	"github.com/winnow/winnow/internal/prose"
)

// Worth follows from what a block shows, so a fact ranks the same in every round.
const (
	seenDetail = iota
	seenValue
	discussedDetail
	seenID
	remark // the agent said it, about nothing in particular
	discussedList
	discussedValue
	discussedID
	committed // promised, or asked for by a rule
)

func (s *Set) worth(r *Record, f *Fact) int {
	minor := f.kind == detail || f.kind == link && !f.spoken() && r.ID != ""
	switch {
	case f.kind == promise || slices.ContainsFunc(s.Rules, func(rule Rule) bool { return rule.key == f.Key }):
		return committed
	case f.From == FromUser && f.kind != link && f.kind != detail:
		return discussedID
	case f.From == FromAgent && r.ID == "" || r.Discussed && f.Key == link.String():
		return remark
	case r.Discussed && (f.kind == composite || prose.Among(f.Key, labelKeys)):
		return discussedList
	case r.Discussed && !minor:
		return discussedValue
	case r.Discussed:
		return discussedDetail
	case !minor:
		return seenValue
	}
	return seenDetail
}

// Ranking is a Set's facts, the most needed first.
type Ranking struct {
	set     *Set
	entries []entry
}

// entry is a record's fact, or with fact -1 its id.
type entry struct{ record, fact, worth, step int }

// Ranked orders the facts by worth, and then the newest first.
func (s *Set) Ranked() Ranking {
	var entries []entry
	for i, r := range s.Records {
		switch {
		case !r.counts():
			continue
		case r.ID == "":
		case r.Discussed && len(r.Facts) > 0:
			entries = append(entries, entry{i, -1, discussedID, r.step})
		case r.Discussed && isHash(r.ID):
			entries = append(entries, entry{i, -1, remark, r.step})
		case r.Discussed:
			entries = append(entries, entry{i, -1, discussedValue, r.step})
		default:
			entries = append(entries, entry{i, -1, seenID, r.step})
		}
		for j := range r.Facts {
			entries = append(entries, entry{i, j, s.worth(r, &r.Facts[j]), r.Facts[j].Step})
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Or(b.worth-a.worth, b.step-a.step) })
	return Ranking{s, entries}
}

// Within returns the pins, and as many of the other facts as leave the block within limit tokens.
func (r Ranking) Within(limit int, count func(string) int) *Set {
	most := min(len(r.entries), limit/2) // no fact takes less than two tokens
	if all := r.top(most); count(all.String()) <= limit {
		return all
	}
	return r.top(sort.Search(most, func(n int) bool { return count(r.top(n+1).String()) > limit }))
}

// Discussed returns the ranking without the facts that were only seen in passing.
func (r Ranking) Discussed() Ranking {
	return Ranking{r.set, r.entries[:sort.Search(len(r.entries), func(i int) bool { return r.entries[i].worth <= seenID })]}
}

// top returns a Set of the first n facts, in their own order.
func (r Ranking) top(n int) *Set {
	entries := slices.Clone(r.entries[:n])
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Or(a.record-b.record, a.fact-b.fact) })
	s := &Set{Pins: r.set.Pins, StepsBefore: r.set.StepsBefore, Rules: r.set.Rules, byID: map[string]*Record{}, held: map[string]*Record{}}
	var kept *Record
	for i, e := range entries {
		source := r.set.Records[e.record]
		if i == 0 || e.record != entries[i-1].record {
			kept = &Record{Kind: source.Kind, ID: source.ID, Discussed: source.Discussed, Facts: []Fact{}, step: source.step}
			s.byID[identity(kept.Kind, kept.ID)], s.Records = kept, append(s.Records, kept)
		}
		if e.fact >= 0 {
			kept.Facts = append(kept.Facts, source.Facts[e.fact])
		}
	}
	return s
}
