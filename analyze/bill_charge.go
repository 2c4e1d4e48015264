package analyze

import (
	"cmp"
	"time"

	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/transcript"
)

// charge is one billed call to a model. Totals keep every one until the last file is read, so it is small.
type charge struct {
	id     uint64 // the same for its copies in other files; 0 if none can be recognised
	millis int64  // since 1970; 0 if the file has no times
	model  *model.Model

	input, cacheRead, cacheWrite, output int // input includes the two parts after it

	inputDollars, outputDollars, searchDollars float64
	uncachedDollars                            float64 // what the input would cost without a cache

	step     int32 // as an index of Steps
	requests int32 // 1, or 0 for a further pass of the same model within a request

	extra, inherited, recorded, priced bool
}

func (c *charge) dollars() float64 { return c.inputDollars + c.outputDollars + c.searchDollars }

// pricer turns a transcript's steps into charges, each request once.
type pricer struct {
	t      *transcript.Transcript
	models map[string]*model.Model
	billed map[uint64]struct{}
}

func newPricer(t *transcript.Transcript) *pricer {
	return &pricer{t: t, models: map[string]*model.Model{}, billed: make(map[uint64]struct{}, len(t.Steps))}
}

func (p *pricer) modelCalled(name string) *model.Model {
	m := p.models[name]
	if m == nil {
		m = new(p.t.ModelOf(&transcript.Step{Model: name}))
		p.models[name] = m
	}
	return m
}

// isFirst reports whether a request has not come up before in this transcript.
func (p *pricer) isFirst(id uint64) bool {
	_, seen := p.billed[id]
	p.billed[id] = struct{}{}
	return id == 0 || !seen
}

// requestID identifies the request of the step at index i. Where a format has no ids, a copy
// is recognised by having the same place, time and recorded usage.
func (p *pricer) requestID(i int) uint64 {
	step := &p.t.Steps[i]
	if step.RequestID != 0 || step.Time.IsZero() || !step.Recorded() {
		return step.RequestID
	}
	return transcript.HashID(uint64(i), uint64(step.Time.UnixMilli()), uint64(step.Usage.Prompt()), uint64(step.Usage.Output))
}

// chargeStep prices the request of the step at index i, unless the step is only a copy.
func (p *pricer) chargeStep(i int, usage model.Usage, recorded bool) (c charge, billed bool) {
	step := &p.t.Steps[i]
	c = charge{
		id: p.requestID(i), millis: millisOf(step.Time), model: p.modelCalled(step.Model),
		step: int32(i), requests: 1, inherited: step.Inherited, recorded: recorded,
	}
	if step.Unbilled || !p.isFirst(c.id) {
		return c, false
	}
	c.price(usage, step.Size())
	return c, true
}

// appendExtraCalls prices what was billed beside the request of the step at index i.
func (p *pricer) appendExtraCalls(charges []charge, i int) []charge {
	if p.t.CountMethod() == transcript.Chars4 { // which ignores recorded usage
		return charges
	}
	step := &p.t.Steps[i]
	for n, call := range step.Extra {
		c := charge{
			id: call.RequestID, millis: cmp.Or(millisOf(call.Time), millisOf(step.Time)), model: p.modelCalled(cmp.Or(call.Model, step.Model)),
			step: int32(i), requests: 1, extra: true, inherited: call.Inherited, recorded: true,
		}
		if call.RequestID == 0 { // it was part of the step's request
			if id := p.requestID(i); id != 0 {
				c.id = transcript.HashID(id, uint64(n))
			}
			if c.inherited = step.Inherited; c.model == p.modelCalled(step.Model) {
				c.requests = 0
			}
		}
		if p.isFirst(c.id) {
			c.price(call.Usage, call.Usage.Prompt())
			charges = append(charges, c)
		}
	}
	return charges
}

// price sets the charge's tokens and dollars. Where usage adds up several passes
// of the model, it is the context of one that decides on a long prompt's surcharge.
func (c *charge) price(usage model.Usage, context int) {
	c.input, c.cacheRead, c.cacheWrite, c.output = usage.Prompt(), usage.CacheRead, usage.CacheWrite, usage.Output
	if c.priced = c.model.Priced(); !c.priced {
		return
	}
	var at time.Time
	if c.millis != 0 {
		at = time.UnixMilli(c.millis)
	}
	price := c.model.PriceAt(at)
	if context <= price.Long.Above {
		price.Long = model.LongContext{}
	}
	c.inputDollars, c.uncachedDollars = model.InputDollars(price, usage), model.UncachedDollars(price, usage)
	c.outputDollars, c.searchDollars = model.OutputDollars(price, usage), model.SearchDollars(usage)
}

func millisOf(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}

// chargesOf returns a profile's charges. One that Read did not make, such as one decoded from JSON, has
// only its Requests and its Cost. Its last charge then carries what the requests do not show.
func chargesOf(p *Profile) []charge {
	if p.charges != nil || len(p.Requests) == 0 {
		return p.charges
	}
	charges, m := make([]charge, len(p.Requests)), &model.Model{Name: p.Model}
	for i, r := range p.Requests {
		charges[i] = charge{
			millis: millisOf(r.Time), model: m, requests: 1, recorded: r.Recorded, priced: p.Cost != nil && (r.Dollars > 0 || p.Cost.UnpricedRequests == 0),
			input: r.InputTokens, cacheRead: r.CacheReadTokens, cacheWrite: r.CacheWriteTokens, output: r.OutputTokens,
			inputDollars: r.Dollars, uncachedDollars: r.UncachedDollars,
		}
	}
	if last := &charges[len(charges)-1]; p.Cost != nil {
		last.outputDollars, last.searchDollars = p.Cost.OutputDollars, p.Cost.SearchDollars
	}
	return charges
}
