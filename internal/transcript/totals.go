package transcript

import (
	"math"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
)

// Usages is what a file says about usage, apart from each step's own.
type Usages struct {
	Total       model.Usage // of the whole session
	LastOrTotal model.Usage // saved beside the history, with nothing to say which of the two it is
	Sums        []UsageSum
	UsagePlaces []UsagePlace // in file order
	RunDollars  float64      // what the agent itself says that the whole session cost, or 0

	// EditedAfter is the last step whose usage is from before an edit by winnow, if the file has a note of that.
	// KnownOverhead is then how much of a request the file does not hold.
	EditedAfter, KnownOverhead int
}

// AllSteps is EditedAfter where it is the session's total that is out of date.
const AllSteps = math.MaxInt32

// UsagePlace is an object that holds the usage of a message, or with None that of the session.
type UsagePlace struct {
	Span    jsonspan.Span
	Message int
	Total   jsonspan.Span // the number within it that a client takes for the size of its context, if one does
}

// shareTotals gives the steps usage where a file records only that of the whole session.
func (t *Transcript) shareTotals() {
	if t.Total.Prompt()+t.LastOrTotal.Prompt() == 0 || t.EditedAfter == AllSteps {
		return
	}
	total, steps, estimated := t.Total, make([]*Step, 0, len(t.Steps)), 0
	for i := range t.Steps {
		if t.Steps[i].Recorded() {
			return
		}
		steps, estimated = append(steps, &t.Steps[i]), estimated+t.Steps[i].Estimate
	}
	if total.Prompt() == 0 && len(steps) > 0 {
		total = t.LastOrTotal
		if last := steps[len(steps)-1]; total.Prompt() < (estimated+last.Estimate)/2 { // too little to be a total
			steps = steps[len(steps)-1:]
		}
	}
	shareUsage(steps, total, 0)
}

// UsageSum is usage that was recorded only for several steps together.
type UsageSum struct {
	Steps []int // indexes into Steps
	Usage model.Usage
	// OwnOverhead is what each of the session's own requests held beyond the file, where that is known. Subagents' held something else.
	OwnOverhead int
}

func (t *Transcript) shareSums() {
	for _, sum := range t.Sums {
		steps := make([]*Step, len(sum.Steps))
		for i, step := range sum.Steps {
			steps[i] = &t.Steps[step]
		}
		shareUsage(steps, sum.Usage, sum.OwnOverhead)
	}
}

// shareUsage divides a total so that the parts add up to it. Each request gets its estimate and an
// equal part of the rest, which is mostly tools and prompts that all of them hold.
func shareUsage(steps []*Step, total model.Usage, ownOverhead int) {
	sizes, estimated := make([]int, len(steps)), 0
	for i, step := range steps {
		if sizes[i] = step.Estimate + 1; !step.Subagent {
			sizes[i] += ownOverhead
		}
		estimated += sizes[i]
	}
	for i := range steps {
		sizes[i] += max(0, total.Prompt()-estimated) / len(steps)
	}
	prompts := Divide(total.Prompt(), sizes)
	// The first request reads the cache only as far as the others cannot have.
	reads, later := make([]int, len(steps)), 0
	if len(steps) > 0 {
		later = min(total.CacheRead, total.Prompt()-prompts[0])
		reads = append([]int{total.CacheRead - later}, Divide(later, prompts[1:])...)
	}
	uncached, outputs, recorded := make([]int, len(steps)), make([]int, len(steps)), 0
	for i, step := range steps {
		uncached[i], outputs[i], recorded = max(0, prompts[i]-reads[i]), 1, recorded+step.Usage.Output
	}
	writes, outputs := Divide(total.CacheWrite, uncached), Divide(max(0, total.Output-recorded), outputs)
	for i, step := range steps {
		step.Usage = model.Usage{Input: max(0, uncached[i]-writes[i]), CacheRead: reads[i], CacheWrite: writes[i], Output: step.Usage.Output + outputs[i]}
		step.Shared = len(steps) > 1
	}
}

// Divide splits total in proportion to weights, with nothing lost to rounding.
func Divide(total int, weights []int) []int {
	parts, left := make([]int, len(weights)), 0
	for _, weight := range weights {
		left += weight
	}
	for i, weight := range weights {
		if parts[i] = total; weight < left {
			parts[i] = int(float64(total) * float64(weight) / float64(left))
		}
		total, left = total-parts[i], left-weight
	}
	return parts
}

// FitToUsage scales the blocks down where their estimates add up to more than the recorded size, so that no
// part of the context is negative or larger than the whole. It is for reports: an edit needs the estimates as they were.
func (t *Transcript) FitToUsage() {
	excess := -t.Size().Unlogged
	if excess <= 0 {
		return
	}
	excess += t.Overhead() // which every request holds
	// Hidden thinking is the roughest estimate, so it gives way first.
	for _, onlyThinking := range []bool{true, false} {
		var blocks []*Block
		var weights []int
		sum := 0
		for _, b := range t.LiveBlocks() {
			if !b.Lapsed && (b.Signed || !onlyThinking) {
				blocks, weights, sum = append(blocks, b), append(weights, b.Tokens), sum+b.Tokens
			}
		}
		for i, cut := range Divide(min(excess, sum), weights) {
			b := blocks[i]
			cut = min(cut, b.Tokens)
			b.Tokens, excess = b.Tokens-cut, excess-cut
			b.MediaTokens = min(b.MediaTokens, b.Tokens)
		}
	}
	t.fitted = true
}
