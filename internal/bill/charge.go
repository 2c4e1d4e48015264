package bill

import (
	"cmp"
	"time"

	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/transcript"
)

// Charge is one billed call to a model. A folder's total keeps every one until the last file is read, so it is small.
type Charge struct {
	ID     uint64 // the same for its copies in other files; 0 if none can be recognised
	Millis int64  // since 1970; 0 if the file has no times
	Model  *model.Model
	model.Usage

	// The dollars are 0 where the model has no known price.
	InputDollars, OutputDollars, SearchDollars float64
	UncachedDollars                            float64 // what the input would cost without a cache

	Step     int32 // as an index of Steps
	Requests int32 // 1, or 0 for a further pass of the same model within a request

	Extra     bool // it was billed beside its step's request
	Inherited bool // the session that this one was forked from made it
	Recorded  bool // Usage is the provider's, and not an estimate
}

// Dollars is the whole charge.
func (c *Charge) Dollars() float64 { return c.InputDollars + c.OutputDollars + c.SearchDollars }

// Time is zero if the file has none.
func (c *Charge) Time() time.Time {
	if c.Millis == 0 {
		return time.Time{}
	}
	return time.UnixMilli(c.Millis)
}

// Price is that of the charge's model at its time, for a context of some size. Where usage adds up
// several passes of the model, it is the context of one that decides on a long prompt's surcharge.
func (c *Charge) Price(context int) model.Price {
	price := c.Model.PriceAt(c.Time())
	if context <= price.Long.Above {
		price.Long = model.LongContext{}
	}
	return price
}

func (c *Charge) setDollars(context int) {
	if c.Model.Priced() {
		price := c.Price(context)
		c.InputDollars, c.UncachedDollars = model.InputDollars(price, c.Usage), model.UncachedDollars(price, c.Usage)
		c.OutputDollars, c.SearchDollars = model.OutputDollars(price, c.Usage), model.SearchDollars(c.Usage)
	}
}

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

// chargeStep prices the request of the step at index i, unless the step is only a copy. Without
// recorded usage it takes so many tokens for output, and so many as read from the cache while that lasts.
func (p *pricer) chargeStep(i, cacheable, output int) (c Charge, billed bool) {
	step := &p.t.Steps[i]
	c = Charge{
		ID: p.requestID(i), Millis: Millis(step.Time), Model: p.modelCalled(step.Model), Usage: step.Usage,
		Step: int32(i), Requests: 1, Inherited: step.Inherited, Recorded: step.Recorded() && p.t.CountMethod() != transcript.Chars4,
	}
	if step.Unbilled || !p.isFirst(c.ID) {
		return c, false
	}
	if !c.Recorded {
		if i > 0 && c.Model.CacheExpired(p.t.Steps[i-1].Time, step.Time, false) {
			cacheable = 0
		}
		c.Usage = model.CachedUsage(c.Price(step.Input), step.Input, cacheable)
		c.Output, c.Tier = output, step.Usage.Tier
	}
	c.setDollars(step.Size())
	return c, true
}

// appendExtraCalls prices what was billed beside the request of the step at index i.
func (p *pricer) appendExtraCalls(charges []Charge, i int) []Charge {
	if p.t.CountMethod() == transcript.Chars4 { // which ignores recorded usage
		return charges
	}
	step := &p.t.Steps[i]
	for n, call := range step.Extra {
		c := Charge{
			ID: call.RequestID, Millis: cmp.Or(Millis(call.Time), Millis(step.Time)), Model: p.modelCalled(cmp.Or(call.Model, step.Model)), Usage: call.Usage,
			Step: int32(i), Requests: 1, Extra: true, Inherited: call.Inherited, Recorded: true,
		}
		if call.RequestID == 0 { // it was part of the step's request
			if id := p.requestID(i); id != 0 {
				c.ID = transcript.HashID(id, uint64(n))
			}
			if c.Inherited = step.Inherited; c.Model == p.modelCalled(step.Model) {
				c.Requests = 0
			}
		}
		if p.isFirst(c.ID) {
			c.setDollars(c.Prompt())
			charges = append(charges, c)
		}
	}
	return charges
}

// Millis is a time as a Charge has it.
func Millis(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}
