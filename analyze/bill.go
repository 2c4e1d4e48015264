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
	b := bill{requests: make([]Request, steps), rates: make([]rates, steps)}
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
	var total Cost
	models := map[string]model.Model{"": t.Model}
	for i := range t.Steps {
		step := &t.Steps[i]
		m, known := models[step.Model]
		if !known {
			m = t.ModelOf(step)
			models[step.Model] = m
		}
		carried := 0 // what the request before it held too
		if i > 0 {
			carried = max(0, min(t.Steps[i-1].Size(), step.Size()-added[i]))
			b.rates[i].carriedSoFar = b.rates[i-1].carriedSoFar
		}
		usage, recorded := step.Usage, step.Recorded() && t.CountMethod() != transcript.Chars4
		if !recorded {
			usage = model.CachedUsage(model.RelativePrice(m), step.Input, carried)
			usage.Output = output[i+1]
		}
		b.inputTokens += step.Input
		b.requests[i] = Request{
			Step: i + 1, Line: step.Line, Time: step.Time, Subagent: step.Subagent, Recorded: recorded,
			InputTokens: step.Input, RunningTotal: b.inputTokens, OutputTokens: usage.Output,
			CacheReadTokens: usage.CacheRead, CacheWriteTokens: usage.CacheWrite,
		}
		if m.Price == nil {
			total.UnpricedRequests++
			continue
		}
		b.charge(i, *m.Price, usage, carried, &total)
	}
	if total.UnpricedRequests < steps || t.Model.Price != nil && steps == 0 {
		total.InputDollars, total.OutputDollars = rounded(total.InputDollars), rounded(total.OutputDollars)
		total.Dollars, total.UncachedDollars = rounded(total.InputDollars+total.OutputDollars), rounded(total.UncachedDollars)
		b.total = &total
	}
	b.markEvents(t)
	return b
}

// charge prices request i. The cache holds a prefix, so its reads go to the tokens that were carried over.
func (b *bill) charge(i int, price model.Price, usage model.Usage, carried int, total *Cost) {
	input, uncached, output := model.InputDollars(price, usage), model.UncachedDollars(price, usage), model.OutputDollars(price, usage)
	b.requests[i].Dollars, b.requests[i].UncachedDollars = rounded(input), rounded(uncached)
	total.InputDollars += input
	total.OutputDollars += output
	total.UncachedDollars += uncached + output
	if usage.Prompt() == 0 || price.Input == 0 {
		return
	}
	r := &b.rates[i]
	r.cached = uncached / float64(usage.Prompt()) * price.CacheRead / price.Input
	r.fresh = r.cached
	if unread := usage.Prompt() - usage.CacheRead; unread > 0 {
		r.fresh = (input - r.cached*float64(usage.CacheRead)) / float64(unread)
	}
	hits := min(1, float64(usage.CacheRead)/float64(max(carried, 1)))
	r.carriedSoFar += hits*r.cached + (1-hits)*r.fresh
}

// dollarsFor is a block's share of the requests that held it.
func (b *bill) dollarsFor(block *transcript.Block) float64 {
	if block.Resent() == 0 {
		return 0
	}
	first, last := &b.rates[block.Step], &b.rates[block.Until-1]
	return rounded(float64(block.Tokens) * (first.fresh + last.carriedSoFar - first.carriedSoFar))
}

func (b *bill) markEvents(t *transcript.Transcript) {
	own := b.requests[:len(t.OwnSteps())]
	for _, after := range t.Compactions {
		if after < len(own) {
			own[after].Compacted = true
		}
	}
	for i := 1; i < len(own); i++ {
		lost := lostFromCache(&t.Steps[i-1], &t.Steps[i])
		own[i].CacheBreak = own[i].Recorded && !own[i].Compacted && lost >= max(leastBreak, t.Steps[i].Size()/5)
	}
}

// lostFromCache is how much of what one request left in the cache the next did not read from it.
func lostFromCache(before, step *transcript.Step) int {
	cached := before.Usage.CacheRead + before.Usage.CacheWrite
	return min(cached, before.Size(), step.Size()) - step.Usage.CacheRead
}

// rounded drops the noise that sums of prices gather.
func rounded(dollars float64) float64 { return math.Round(dollars*1e8) / 1e8 }
