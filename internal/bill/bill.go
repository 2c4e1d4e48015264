// Package bill works out what each request of a session held and what it cost. Every figure
// of cost adds up from here: a session's, a day's, a source's, a result's and a replay's.
package bill

import (
	"github.com/winnow/winnow/internal/transcript"
)

// leastScale is how far the blocks' estimates are scaled down to fit a request before its fixed prompt is taken to have shrunk.
const leastScale = 0.75

// Bill is a session's requests. It holds no reference to the transcript.
type Bill struct {
	Requests []Request // by step
	Charges  []Charge  // in the order of the steps
}

// Request is what one step's request held. Its blocks times Scale, Fixed and Growth add up to its size.
type Request struct {
	Scale float64 // under 1 where the blocks' estimates add up to more than was recorded
	// Fixed and Growth are what it held beyond the file: as much as the first request did, and the rest.
	Fixed, Growth int32
	// FreshRate and CachedRate are the dollars that it paid for a token that was not read from the cache, and for one that was.
	FreshRate, CachedRate float64

	newGrowth int32   // the part of Growth that the request before lacked
	passes    float64 // how often a token was billed: more than once where the model made several passes
	// These are the dollars for a token that the request before lacked, and for one that it held too.
	newRate, carriedRate float64
}

// movement is how the blocks of a request differ from those of the one before, in tokens.
type movement struct {
	added, removed int
	// intactSince is the earliest request that held a removed block. The cache holds only a prefix, so it serves no more than came before.
	intactSince int
	output      int // of the response, as counted
}

// Of works out a transcript's bill, and which requests held each block. The blocks must be as they were counted, not fitted to usage.
func Of(t *transcript.Transcript) (*Bill, []Stay) {
	stays, prices := staysOf(t), newPricer(t)
	b := &Bill{Requests: make([]Request, len(t.Steps)), Charges: make([]Charge, 0, len(t.Steps))}
	held, overhead := t.ReplyFraming(), t.Overhead()
	for i, move := range movements(t, stays)[:len(t.Steps)] {
		step, r := &t.Steps[i], &b.Requests[i]
		size := step.Size()
		held += move.added - move.removed
		fixed := min(overhead, max(0, size-int(leastScale*float64(held))))
		if step.Subagent || held == 0 { // a subagent has a prompt of its own
			fixed = max(0, size-held)
		}
		r.Fixed, r.Growth, r.Scale = int32(fixed), int32(max(0, size-fixed-held)), min(1, float64(size-fixed)/float64(max(held, 1)))
		cacheable := 0
		if r.newGrowth = r.Growth; i > 0 {
			r.newGrowth, cacheable = max(0, r.Growth-b.Requests[i-1].Growth), min(t.Steps[i-1].Size(), size-move.added)
		}
		if move.removed > 0 {
			cacheable = min(cacheable, sizeBefore(t, move.intactSince))
		}
		if c, billed := prices.chargeStep(i, max(0, cacheable), move.output); billed {
			r.setRates(&c, size, float64(move.added)*r.Scale+float64(r.newGrowth))
			b.Charges = append(b.Charges, c)
		}
		b.Charges = prices.appendExtraCalls(b.Charges, i)
	}
	return b, stays
}

// sizeBefore is the size of the request before the one at an index, or for the first that of the prompt which the file lacks.
func sizeBefore(t *transcript.Transcript, request int) int {
	if request == 0 {
		return t.Overhead()
	}
	return t.Steps[request-1].Size()
}

func movements(t *transcript.Transcript, stays []Stay) []movement {
	moves := make([]movement, len(t.Steps)+1)
	hold := func(from, until int32, tokens int) {
		if from < until && tokens > 0 {
			end := &moves[until]
			if end.removed == 0 || int(from) < end.intactSince {
				end.intactSince = int(from)
			}
			moves[from].added, end.removed = moves[from].added+tokens, end.removed+tokens
		}
	}
	for i, stay := range stays {
		block := &t.Blocks[i]
		hold(stay.From, stay.Until, int(stay.Tokens)+block.Framing)
		hold(stay.From, stay.WholeUntil, int(stay.Cut))
		if block.FromModel() && block.Kind != transcript.ToolResult && block.Step > 0 {
			moves[block.Step-1].output += block.Tokens
		}
	}
	return moves
}

// setRates divides a charge's input between the request's new tokens and those carried over, so that the two add up to it.
// The cache holds a prefix, so its reads go to the carried tokens first.
func (r *Request) setRates(c *Charge, size int, added float64) {
	input, read := float64(c.Prompt()), float64(c.CacheRead)
	if input == 0 || size == 0 {
		return
	}
	r.passes = input / float64(size)
	if price := c.Model.PriceAt(c.Time()); price.Input > 0 {
		r.CachedRate = c.UncachedDollars / input * price.CacheRead / price.Input
	}
	if r.FreshRate = r.CachedRate; input > read {
		r.FreshRate = (c.InputDollars - r.CachedRate*read) / (input - read)
	}
	if carried := float64(size) - added; carried > 0 {
		hits := min(1, read/(carried*r.passes))
		r.carriedRate = r.passes * (hits*r.CachedRate + (1-hits)*r.FreshRate)
	}
	if added > 0 {
		r.newRate = max(0, c.InputDollars-(float64(size)-added)*r.carriedRate) / added
	}
}

// Share is a part of some requests' input and of what that cost.
type Share struct{ Tokens, Dollars float64 }

// Plus returns the sum of two shares.
func (s Share) Plus(other Share) Share {
	return Share{s.Tokens + other.Tokens, s.Dollars + other.Dollars}
}

// Tariff divides the input of some of a session's charges. What it gives for every block and for the
// reply's framing adds up with Fixed, Growth and Extra to those charges' input, in tokens and in dollars.
type Tariff struct {
	Fixed, Growth Share
	Extra         Share // of the calls that left no response

	soFar   []Share   // by request, what all before it took for a token that each had carried over
	premium []float64 // by request, how much more it paid for a new token
}

// Tariff returns that of the charges for which counts is true. It is given their indexes.
func (b *Bill) Tariff(counts func(charge int) bool) *Tariff {
	t := &Tariff{soFar: make([]Share, len(b.Requests)+1), premium: make([]float64, len(b.Requests))}
	for n := range b.Charges {
		switch c := &b.Charges[n]; {
		case !counts(n):
		case c.Extra:
			t.Extra = t.Extra.Plus(Share{float64(c.Prompt()), c.InputDollars})
		default:
			r := &b.Requests[c.Step]
			fixed, growth, premium := float64(r.Fixed), float64(r.Growth), r.newRate-r.carriedRate
			t.soFar[c.Step+1], t.premium[c.Step] = Share{r.Scale * r.passes, r.Scale * r.carriedRate}, r.Scale*premium
			t.Fixed = t.Fixed.Plus(Share{fixed * r.passes, fixed * r.carriedRate})
			t.Growth = t.Growth.Plus(Share{growth * r.passes, growth*r.carriedRate + float64(r.newGrowth)*premium})
		}
	}
	for i := range b.Requests {
		t.soFar[i+1] = t.soFar[i+1].Plus(t.soFar[i])
	}
	return t
}

// Carried is the share of tokens that the requests at the indexes from up to until held, and that were new to none.
func (t *Tariff) Carried(from, until, tokens int32) Share {
	first, last := t.soFar[from], t.soFar[max(from, until)]
	return Share{float64(tokens) * (last.Tokens - first.Tokens), float64(tokens) * (last.Dollars - first.Dollars)}
}

// Held is Carried for tokens that were new to the first of those requests.
func (t *Tariff) Held(from, until, tokens int32) Share {
	if from >= until {
		return Share{}
	}
	return t.Carried(from, until, tokens).Plus(Share{Dollars: float64(tokens) * t.premium[from]})
}

// Content is the share of a block's content, without its framing.
func (t *Tariff) Content(s Stay) Share {
	return t.Held(s.From, s.Until, s.Tokens).Plus(t.Held(s.From, s.WholeUntil, s.Cut))
}
