package analyze

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/transcript"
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
	source, id, parent, project string
	charges                     []charge
	sources                     *sourceHistory // nil without Options.ForBilling
}

// billingProfile is the part of a profile that Options.ForBilling asks for.
func billingProfile(t *transcript.Transcript, path string) *Profile {
	s := &session{Transcript: t, bill: newBill(t), dividedBlocks: map[int][]share{}}
	return &Profile{
		Source: display.Line(t.Name), Path: path, Format: t.Format, Model: display.Line(t.Model.Name), CountMethod: t.CountMethod(),
		Session: display.Line(t.Session), Parent: display.Line(t.Parent), Project: display.Line(t.Project), Steps: len(t.OwnSteps()),
		Requests: s.bill.requests, TotalInputTokens: s.bill.inputTokens, Cost: s.bill.total,
		charges: s.bill.charges, sourceHistory: s.sourceHistory(),
	}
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
	b.sessions = append(b.sessions, billedSession{p.Source, p.Session, p.Parent, p.Project, chargesOf(p), p.sourceHistory})
}

// Covers reports whether a profile has a request in the period.
func (b *Billing) Covers(p *Profile) bool {
	return !b.options.bounded() || slices.ContainsFunc(chargesOf(p), func(c charge) bool { return b.options.covers(c.millis) })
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
	originals, keyOf := b.originals(), b.grouper()
	var total groupTally
	groups := map[string]*groupTally{}
	for n := range b.sessions {
		session := &b.sessions[n]
		sources := session.sources.replay()
		for i := range session.charges {
			c := &session.charges[i]
			switch original, hasCopies := originals[c.id]; {
			case hasCopies && original != chargeAt{int32(n), int32(i)}:
				if b.options.covers(b.charge(original).millis) {
					statement.CopiedRequests += int(c.requests)
				}
				continue
			case !b.options.covers(c.millis):
				if c.millis == 0 {
					statement.UndatedRequests += int(c.requests)
				}
				continue
			}
			drivers := sources.divide(c)
			total.add(c, drivers)
			if keyOf != nil {
				key := keyOf(session, c)
				if groups[key] == nil {
					groups[key] = &groupTally{}
				}
				groups[key].add(c, drivers)
			}
		}
	}
	statement.Total = total.group("total")
	for key, tally := range groups {
		statement.Groups = append(statement.Groups, tally.group(key))
	}
	sortGroups(statement.Groups, b.options.By)
	return statement
}

// chargeAt is where a charge is: by session, and then among its charges.
type chargeAt struct{ session, index int32 }

func (b *Billing) charge(at chargeAt) *charge { return &b.sessions[at.session].charges[at.index] }

// originals finds, for each request id, the one of its charges that counts.
func (b *Billing) originals() map[uint64]chargeAt {
	if len(b.sessions) < 2 { // a session's own charges hold no copies
		return nil
	}
	originals := map[uint64]chargeAt{}
	for n := range b.sessions {
		for i := range b.sessions[n].charges {
			at := chargeAt{int32(n), int32(i)}
			if id := b.charge(at).id; id != 0 {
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
		trueFirst(c.recorded, d.recorded),
		cmp.Compare(d.output, c.output), // a copy taken in mid-stream has too little
		trueFirst(!c.inherited, !d.inherited),
		trueFirst(c.millis != 0, d.millis != 0),
		cmp.Compare(c.millis, d.millis),
		trueFirst(s.parent == "", t.parent == ""),
		cmp.Compare(b.lastRequestTime(x), b.lastRequestTime(y)),
	)
}

// lastRequestTime is when a session made its last request. Of two that share a history
// and say nothing of which is the fork, the one that ended first is taken to be the parent.
func (b *Billing) lastRequestTime(at chargeAt) int64 {
	charges := b.sessions[at.session].charges
	return charges[len(charges)-1].millis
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
