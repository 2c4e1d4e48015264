package facts

import (
	"cmp"
	"slices"
	"sort"

	"github.com/winnow/winnow/internal/texts"
)

// How much a fact is worth keeping, the least first. It depends only on what a block shows, so a fact ranks the same in every round.
const (
	seenDetail = iota
	seenValue
	discussedDetail
	seenID
	remark // a link, a bare hash, or what the agent said about nothing in particular
	discussedList
	discussedValue
	usersValue // the user said it, or it is of a thing that the user named
	firstValue // the first things that the user named and the first values that came up, which are what the case is about
	committed  // promised, or asked for by a rule
)

func (s *Set) worth(r *Record, f *Fact) int {
	switch {
	case f.kind == promise || slices.ContainsFunc(s.Rules, func(rule Rule) bool { return rule.key == f.Key }):
		return committed
	case !r.Discussed && (f.kind == detail || f.kind == link):
		return seenDetail
	case !r.Discussed:
		return seenValue
	case f.kind == composite || labelKeys.Has(f.Key):
		return discussedList
	case f.kind == link || f.From == FromAgent && r.ID == "":
		return remark
	case f.kind == detail:
		return discussedDetail
	case f.From == FromUser || r.NamedByUser:
		return usersValue
	}
	return discussedValue
}

func (r *Record) worth() int {
	switch {
	case !r.Discussed:
		return seenID
	case texts.IsHash(r.ID) && len(r.Facts) == 0:
		return remark
	case r.NamedByUser:
		return usersValue
	}
	return discussedValue
}

// Ranking is a Set's facts, the most needed first.
type Ranking struct {
	set     *Set
	entries []entry
}

// entry is a record's fact, or with fact -1 its id.
type entry struct {
	record, fact, worth, step int
}

// Ranked orders the facts by worth, and then the newest first.
func (s *Set) Ranked() Ranking {
	const firstThings, firstGeneral = 6, 12
	var entries []entry
	named := 0
	for n, r := range s.Records {
		if r.NamedByUser {
			named++
		}
		add := func(fact, worth, step int) {
			if r.NamedByUser && named <= firstThings && worth == usersValue {
				worth = firstValue
			}
			entries = append(entries, entry{n, fact, worth, step})
		}
		if r.ID != "" {
			add(-1, r.worth(), r.step)
		}
		for i, f := range r.Facts {
			worth := s.worth(r, &f)
			if r.Kind == "" && i < firstGeneral && (f.kind == status || f.kind == amount || f.kind == date) {
				worth = max(worth, firstValue)
			}
			add(i, worth, f.Step)
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Or(b.worth-a.worth, b.step-a.step, a.record-b.record, a.fact-b.fact) })
	return Ranking{s, entries}
}

// Within returns the pins, and as many of the other facts as leave the block within limit tokens.
func (r Ranking) Within(limit int, count func(string) int) *Set {
	most := min(len(r.entries), limit/2) // no fact takes less than two tokens
	return r.top(sort.Search(most, func(n int) bool { return count(r.top(n+1).String()) > limit }))
}

// Discussed returns the ranking without the facts that only a tool showed.
func (r Ranking) Discussed() Ranking {
	return Ranking{r.set, r.entries[:sort.Search(len(r.entries), func(i int) bool { return r.entries[i].worth <= seenID })]}
}

// top returns a Set of the first n facts, in their own order.
func (r Ranking) top(n int) *Set {
	entries := slices.Clone(r.entries[:n])
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Or(a.record-b.record, a.fact-b.fact) })
	s := &Set{Pins: slices.Clone(r.set.Pins), StepsBefore: r.set.StepsBefore, Rules: r.set.Rules}
	var kept *Record
	for i, e := range entries {
		source := r.set.Records[e.record]
		if i == 0 || e.record != entries[i-1].record {
			kept = new(*source)
			kept.Facts, s.Records = []Fact{}, append(s.Records, kept)
		}
		if e.fact >= 0 {
			kept.Facts = append(kept.Facts, source.Facts[e.fact])
		}
	}
	return s
}
