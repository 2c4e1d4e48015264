package analyze

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/winnow/winnow/internal/bill"
	"github.com/winnow/winnow/internal/display"
)

// BillingOptions say which requests a Billing counts and how it groups them. The zero value gives the total of all.
type BillingOptions struct {
	By string // one of Groupings, or "" for no groups
	// Since and Until keep the requests from Since up to, but not at, Until. A zero time is no bound.
	Since, Until time.Time
	Location     *time.Location // whose days, weeks and months; nil is the local time zone
}

// Billing adds up the requests of many profiles. A request that a fork has copied counts once,
// for the session that made it, in whatever order the profiles come. It is not safe for concurrent use.
type Billing struct {
	options     BillingOptions
	sessions    []billedSession
	countMethod string
}

// billedSession is what a Billing keeps of a profile.
type billedSession struct {
	source, name, title, id, parent, project string
	removed                                  *Removed
	*itemized
}

// NewBilling checks the options.
func NewBilling(options BillingOptions) (*Billing, error) {
	if options.By != "" && !slices.Contains(Groupings(), options.By) {
		return nil, display.Unknown("grouping", options.By, Groupings())
	}
	if !options.Since.IsZero() && !options.Until.IsZero() && !options.Since.Before(options.Until) {
		return nil, errors.New("the period ends before it starts")
	}
	options.Location = cmp.Or(options.Location, time.Local)
	return &Billing{options: options}, nil
}

// Add takes the next profile, which it does not change.
func (b *Billing) Add(p *Profile) {
	b.countMethod = p.CountMethod
	b.sessions = append(b.sessions, billedSession{p.Source, p.Name, p.Title, p.Session, p.Parent, p.Project, p.Removed, billOf(p)})
}

// Covers reports whether a profile has a request in the period.
func (b *Billing) Covers(p *Profile) bool {
	return !b.options.bounded() || slices.ContainsFunc(billOf(p).Charges, func(c bill.Charge) bool { return b.options.covers(c.Millis) })
}

func (o *BillingOptions) bounded() bool { return !o.Since.IsZero() || !o.Until.IsZero() }

// covers reports whether a time is in the period. An unknown time is only in one without bounds.
func (o *BillingOptions) covers(millis int64) bool {
	if millis == 0 {
		return !o.bounded()
	}
	return (o.Since.IsZero() || millis >= o.Since.UnixMilli()) && (o.Until.IsZero() || millis < o.Until.UnixMilli())
}

// Statement returns the bill so far.
func (b *Billing) Statement() Statement {
	// Sums of dollars depend on their order in the last digits.
	slices.SortStableFunc(b.sessions, func(x, y billedSession) int { return cmp.Compare(x.source, y.source) })
	statement := Statement{By: b.options.By, Since: b.options.Since, Until: b.options.Until, CountMethod: b.countMethod, Groups: []Group{}}
	originals, projects := b.originals(), b.projects()
	total, groups := newGroupTally(), map[string]*groupTally{}
	for n := range b.sessions {
		session := &b.sessions[n]
		parts := map[string]*Group{} // the session's part of each group
		partOf := make([]*Group, len(session.Charges))
		for i := range session.Charges {
			if !b.counts(chargeAt{int32(n), int32(i)}, originals, &statement) {
				continue
			}
			c := &session.Charges[i]
			key := b.keyOf(session, c, projects)
			if parts[key] == nil {
				parts[key], groups[key] = &Group{}, cmp.Or(groups[key], newGroupTally())
			}
			partOf[i] = parts[key]
			for _, sum := range []*Group{partOf[i], &groups[key].Group, &total.Group} {
				sum.addCharge(c)
			}
		}
		if session.removed != nil && len(parts) > 0 {
			statement.Removed = cmp.Or(statement.Removed, &Removed{})
			statement.Removed.FoldedSteps += session.removed.FoldedSteps
			if len(b.sessions) == 1 {
				statement.Removed.RunDollars = session.removed.RunDollars
			}
		}
		for _, key := range slices.Sorted(maps.Keys(parts)) {
			part, group := parts[key], groups[key]
			sources := session.costs(part, func(charge int) bool { return partOf[charge] == part })
			total.addSources(sources)
			if b.options.By == "" {
				continue
			}
			group.addSources(sources)
			cost := SessionCost{session.source, session.name, session.title, part.Requests, part.InputTokens, roundDollars(part.Dollars)}
			group.Sessions = append(group.Sessions, cost)
		}
	}
	statement.Total = total.group("total")
	if b.options.By == "" {
		return statement
	}
	for key, tally := range groups {
		statement.Groups = append(statement.Groups, tally.group(key))
	}
	sortGroups(statement.Groups, b.options.By)
	return statement
}

// counts reports whether a charge is on the statement. If not, the statement notes why.
func (b *Billing) counts(at chargeAt, originals map[uint64]chargeAt, statement *Statement) bool {
	c := b.charge(at)
	if original, hasCopies := originals[c.ID]; hasCopies && original != at {
		if b.options.covers(b.charge(original).Millis) {
			statement.CopiedRequests += int(c.Requests)
		}
		return false
	}
	if c.Millis == 0 && b.options.bounded() {
		statement.UndatedRequests += int(c.Requests)
	}
	return b.options.covers(c.Millis)
}

// chargeAt is where a charge is: by session, and then among its charges.
type chargeAt struct{ session, index int32 }

func (b *Billing) charge(at chargeAt) *bill.Charge { return &b.sessions[at.session].Charges[at.index] }

// originals finds, for each request id, the one of its charges that counts.
func (b *Billing) originals() map[uint64]chargeAt {
	if len(b.sessions) < 2 { // a session's own charges hold no copies
		return nil
	}
	originals := map[uint64]chargeAt{}
	for n := range b.sessions {
		for i := range b.sessions[n].Charges {
			at := chargeAt{int32(n), int32(i)}
			if id := b.charge(at).ID; id != 0 {
				if other, seen := originals[id]; !seen || b.compareCopies(at, other) < 0 {
					originals[id] = at
				}
			}
		}
	}
	return originals
}

// compareCopies puts first the copy of a request that is likeliest to be the original, and whole.
func (b *Billing) compareCopies(x, y chargeAt) int {
	c, d := b.charge(x), b.charge(y)
	s, t := &b.sessions[x.session], &b.sessions[y.session]
	return cmp.Or(
		trueFirst(c.Recorded, d.Recorded),
		cmp.Compare(d.Output, c.Output), // a copy taken in mid-stream has too little
		trueFirst(!c.Inherited, !d.Inherited),
		trueFirst(c.Millis != 0, d.Millis != 0),
		cmp.Compare(c.Millis, d.Millis),
		trueFirst(s.parent == "", t.parent == ""),
		// Of two that share a history and say nothing of which is the fork, the one that ended first is taken to be the parent.
		cmp.Compare(s.Charges[len(s.Charges)-1].Millis, t.Charges[len(t.Charges)-1].Millis),
	)
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
