package analyze

import (
	"math"

	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/transcript"
)

// leastBreak is how many tokens a request must pay for again to count as a break of the cache.
const leastBreak = 2048

// bill is what each of a session's requests held and cost.
type bill struct {
	requests    []Request
	charges     []charge // in the order of the steps
	inputTokens int
	total       *Cost
	rates       []rates // of each request
}

// rates is what a request paid for one token.
type rates struct {
	fresh, cached float64
	// carriedSoFar adds up what this and all earlier requests paid for a token that the one before had held too.
	carriedSoFar float64
}

func newBill(t *transcript.Transcript) bill {
	steps := len(t.Steps)
	b := bill{requests: make([]Request, steps), rates: make([]rates, steps), charges: make([]charge, 0, steps)}
	output, added := make([]int, steps+1), make([]int, steps+1)
	for i := range t.Blocks {
		block := &t.Blocks[i]
		if block.FromModel() && block.Kind != transcript.ToolResult {
			output[block.Step] += block.Tokens
		}
		if block.Resent() > 0 {
			added[block.Step] += block.Tokens + block.Framing
		}
	}
	prices := newPricer(t)
	for i := range t.Steps {
		step := &t.Steps[i]
		carried := 0 // what the request before it held too
		if i > 0 {
			carried = max(0, min(t.Steps[i-1].Size(), step.Size()-added[i]))
			b.rates[i].carriedSoFar = b.rates[i-1].carriedSoFar
		}
		m := prices.modelCalled(step.Model)
		usage, recorded := step.Usage, step.Recorded() && t.CountMethod() != transcript.Chars4
		if !recorded {
			usage = model.CachedUsage(model.RelativePrice(*m), step.Input, carried)
			usage.Output = output[i+1]
		}
		first := len(b.charges)
		own, billed := prices.chargeStep(i, usage, recorded)
		if billed {
			b.charges = append(b.charges, own)
			b.rates[i].divide(new(m.PriceAt(step.Time)), &own, carried)
		}
		b.charges = prices.appendExtraCalls(b.charges, i)
		b.requests[i] = Request{
			Step: i + 1, Line: step.Line, Time: step.Time, Subagent: step.Subagent, Recorded: recorded, ContextTokens: step.Size(), Unbilled: !billed,
		}
		b.requests[i].addCharges(b.charges[first:])
		b.inputTokens += b.requests[i].InputTokens
		b.requests[i].RunningTotal = b.inputTokens
	}
	b.total = costOf(b.charges, t.Model.Priced())
	b.markEvents(t)
	return b
}

func (r *Request) addCharges(charges []charge) {
	for i := range charges {
		c := &charges[i]
		r.InputTokens += c.input
		r.OutputTokens += c.output
		r.CacheReadTokens += c.cacheRead
		r.CacheWriteTokens += c.cacheWrite
		r.Dollars = roundDollars(r.Dollars + c.inputDollars)
		r.UncachedDollars = roundDollars(r.UncachedDollars + c.uncachedDollars)
	}
}

// costOf adds up a session's charges. It is nil if none has a price, or if there are none and the session's model has no price.
func costOf(charges []charge, modelHasPrice bool) *Cost {
	var total Cost
	priced := len(charges) == 0 && modelHasPrice
	for i := range charges {
		total.add(&charges[i])
		priced = priced || charges[i].priced
	}
	if !priced {
		return nil
	}
	total.round()
	return &total
}

func (t *Cost) add(c *charge) {
	t.Dollars += c.dollars()
	t.InputDollars += c.inputDollars
	t.OutputDollars += c.outputDollars
	t.UncachedDollars += c.dollars() - c.inputDollars + c.uncachedDollars
	t.SearchDollars += c.searchDollars
	if c.inherited {
		t.InheritedDollars += c.dollars()
	}
	if !c.priced {
		t.UnpricedRequests += int(c.requests)
		t.UnpricedTokens += c.input + c.output
	}
}

func (t *Cost) round() {
	for _, dollars := range []*float64{&t.Dollars, &t.InputDollars, &t.OutputDollars, &t.SearchDollars, &t.UncachedDollars, &t.InheritedDollars} {
		*dollars = roundDollars(*dollars)
	}
}

// divide sets the rates from a request's charge. The cache holds a prefix, so its reads go to the tokens that were carried over.
func (r *rates) divide(price *model.Price, c *charge, carried int) {
	if price == nil || c.input == 0 || price.Input == 0 {
		return
	}
	r.cached = c.uncachedDollars / float64(c.input) * price.CacheRead / price.Input
	r.fresh = r.cached
	if unread := c.input - c.cacheRead; unread > 0 {
		r.fresh = (c.inputDollars - r.cached*float64(c.cacheRead)) / float64(unread)
	}
	hits := min(1, float64(c.cacheRead)/float64(max(carried, 1)))
	r.carriedSoFar += hits*r.cached + (1-hits)*r.fresh
}

// dollarsFor is a block's share of the requests that held it.
func (b *bill) dollarsFor(block *transcript.Block) float64 {
	if block.Resent() == 0 {
		return 0
	}
	first, last := &b.rates[block.Step], &b.rates[block.Until-1]
	return roundDollars(float64(block.Tokens) * (first.fresh + last.carriedSoFar - first.carriedSoFar))
}

func (b *bill) markEvents(t *transcript.Transcript) {
	own := b.requests[:len(t.OwnSteps())]
	for _, after := range t.Compactions {
		if after < len(own) {
			own[after].Compacted = true
		}
	}
	for i := 1; i < len(own); i++ {
		if t.Steps[i].Shared { // its part of a session's total says nothing of this request's cache
			continue
		}
		lost := lostFromCache(&t.Steps[i-1], &t.Steps[i])
		own[i].CacheBreak = own[i].Recorded && !own[i].Compacted && lost >= max(leastBreak, t.Steps[i].Size()/5)
	}
}

// lostFromCache is how much of what one request left in the cache the next did not read from it.
func lostFromCache(before, step *transcript.Step) int {
	cached := before.Usage.CacheRead + before.Usage.CacheWrite
	return min(cached, before.Size(), step.Size()) - step.Usage.CacheRead
}

// roundDollars drops the noise that sums of prices gather.
func roundDollars(dollars float64) float64 { return math.Round(dollars*1e8) / 1e8 }
