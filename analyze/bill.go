package analyze

import (
	"math"

	"github.com/winnow/winnow/internal/bill"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/transcript"
)

// leastBreak is how many tokens a request must pay for again to count as a break of the cache.
const leastBreak = 2048

// describeRequests gives each step's request its charges and events.
func (s *session) describeRequests() []Request {
	requests := make([]Request, len(s.Steps))
	for i := range s.Steps {
		step := &s.Steps[i]
		requests[i] = Request{
			Step: s.Number(i + 1), Line: step.Line, Time: step.Time, Subagent: step.Subagent, ContextTokens: step.Size(),
			Recorded: step.Recorded() && s.CountMethod() != transcript.Chars4, Unbilled: true,
		}
	}
	for i := range s.bill.Charges {
		c := &s.bill.Charges[i]
		r := &requests[c.Step]
		r.Unbilled = r.Unbilled && c.Extra
		r.InputTokens += c.Prompt()
		r.OutputTokens += c.Output
		r.CacheReadTokens += c.CacheRead
		r.CacheWriteTokens += c.CacheWrite
		r.Dollars = roundDollars(r.Dollars + c.InputDollars)
		r.UncachedDollars = roundDollars(r.UncachedDollars + c.UncachedDollars)
	}
	total := 0
	for i := range requests {
		total += requests[i].InputTokens
		requests[i].RunningTotal = total
	}
	s.markEvents(requests[:len(s.OwnSteps())])
	return requests
}

func (s *session) markEvents(own []Request) {
	mark := func(after int, compacted bool) {
		if after < len(own) {
			own[after].Compacted = compacted
		}
	}
	for _, after := range s.Compactions {
		mark(after, true)
	}
	for i, stay := range s.stays {
		if b := &s.Blocks[i]; b.IsLedger() && int(stay.From) != b.Step { // the fold was made later than where it stands
			mark(b.Step, false)
			mark(int(stay.From), true)
		}
	}
	for i := 1; i < len(own); i++ {
		if s.Steps[i].Shared { // its part of a session's total says nothing of this request's cache
			continue
		}
		lost := lostFromCache(&s.Steps[i-1], &s.Steps[i])
		own[i].CacheBreak = own[i].Recorded && !own[i].Compacted && lost >= max(leastBreak, s.Steps[i].Size()/5)
	}
}

// lostFromCache is how much of what one request left in the cache the next did not read from it.
func lostFromCache(before, step *transcript.Step) int {
	cached := before.Usage.CacheRead + before.Usage.CacheWrite
	return min(cached, before.Size(), step.Size()) - step.Usage.CacheRead
}

// dollarsFor is a block's share of the requests that held it, without its framing.
func (s *session) dollarsFor(block int) float64 {
	return roundDollars(s.tariff.Content(s.stays[block]).Dollars)
}

// totals adds up the session's charges. The cost is nil if none has a price, or if there are none and the session's model has no price.
func (s *session) totals() (inputTokens int, cost *Cost) {
	var total Cost
	priced := len(s.bill.Charges) == 0 && s.Model.Priced()
	for i := range s.bill.Charges {
		c := &s.bill.Charges[i]
		total.add(c)
		inputTokens, priced = inputTokens+c.Prompt(), priced || c.Model.Priced()
	}
	if !priced {
		return inputTokens, nil
	}
	total.round()
	return inputTokens, &total
}

func (t *Cost) add(c *bill.Charge) {
	t.Dollars += c.Dollars()
	t.InputDollars += c.InputDollars
	t.OutputDollars += c.OutputDollars
	t.UncachedDollars += c.Dollars() - c.InputDollars + c.UncachedDollars
	t.SearchDollars += c.SearchDollars
	if c.Inherited {
		t.InheritedDollars += c.Dollars()
	}
	if !c.Model.Priced() {
		t.UnpricedRequests += int(c.Requests)
		t.UnpricedTokens += c.Prompt() + c.Output
	}
}

func (t *Cost) round() {
	for _, dollars := range []*float64{&t.Dollars, &t.InputDollars, &t.OutputDollars, &t.SearchDollars, &t.UncachedDollars, &t.InheritedDollars} {
		*dollars = roundDollars(*dollars)
	}
}

// roundDollars drops the noise that sums of prices gather.
func roundDollars(dollars float64) float64 { return math.Round(dollars*1e8) / 1e8 }

// billOf returns a profile's bill. One that Read did not make, such as one decoded from JSON, has no
// sources, and only its Requests and its Cost. Its last charge then carries what the requests do not show.
func billOf(p *Profile) *itemized {
	if p.bill != nil {
		return p.bill
	}
	charges, unpriced := make([]bill.Charge, len(p.Requests)), &model.Model{Name: p.Model}
	priced := new(model.Lookup(p.Model, model.Other, []model.Override{{Name: "*", Input: 1}})) // the requests have their dollars already
	for i, r := range p.Requests {
		uncached := r.InputTokens - r.CacheReadTokens - r.CacheWriteTokens
		charges[i] = bill.Charge{
			Millis: bill.Millis(r.Time), Model: unpriced, Requests: 1, Recorded: r.Recorded, InputDollars: r.Dollars, UncachedDollars: r.UncachedDollars,
			Usage: model.Usage{Input: uncached, CacheRead: r.CacheReadTokens, CacheWrite: r.CacheWriteTokens, Output: r.OutputTokens},
		}
		if p.Cost != nil && (r.Dollars > 0 || p.Cost.UnpricedRequests == 0) {
			charges[i].Model = priced
		}
		if p.Cost != nil && i == len(charges)-1 {
			charges[i].OutputDollars, charges[i].SearchDollars = p.Cost.OutputDollars, p.Cost.SearchDollars
		}
	}
	return &itemized{Bill: &bill.Bill{Charges: charges}}
}
