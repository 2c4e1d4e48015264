// Package advice decides what to do first with a session. Analyze opens with that decision,
// advise explains it and compare replays it, so the three cannot disagree.
package advice

import (
	"cmp"
	"fmt"
	"time"

	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/handoff"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/related"
	"github.com/winnow/winnow/internal/strategy"
	"github.com/winnow/winnow/internal/transcript"
)

// The ways to go on.
const (
	Continue = "continue"
	Compact  = "compact"
	Summary  = "summary" // a fresh start with a handoff
	Empty    = "empty"   // a fresh start with nothing
)

// AssumedWindow is taken for a model whose window is not known.
const AssumedWindow = 200_000

// SmallContext is too little to be worth an edit.
const SmallContext = 20_000

const (
	largeWindow = 1_000_000

	// From crowdedShare of the window on, room has to be made. Below roomyShare there is enough.
	crowdedShare, roomyShare = 0.6, 0.4
	// largeContext is where answers get worse and dearer, whatever the window.
	largeContext = 150_000
	// worthSaving is the least share of the context that is worth an edit.
	worthSaving = 0.25
	// soonEnough is a break-even that most sessions reach, in requests.
	soonEnough = 15
)

// Situation is what bears on the decision beside the history.
type Situation struct {
	Next     related.Relation // of the next request; "" if the work goes on
	Now      time.Time        // to tell whether the prompt cache has expired; it may be zero
	ReadOnly bool             // winnow cannot rewrite the history
}

// Choice is one way to go on.
type Choice struct {
	Name   string
	Tokens int // that it carries, without the next request
	// BreakEven is the number of requests after which it has paid for writing the
	// prompt cache again: 0 where there is nothing to pay, and -1 if it saves nothing.
	BreakEven int
}

// Action is what to do first. The public packages declare structs of the same shape and convert it.
type Action struct {
	Advice       string
	Deep         bool
	Reason       string
	Tokens       int
	SavesTokens  int
	SavesDollars float64
	BreakEven    int
	Command      string
}

// Outweighs reports whether an action comes before that of another session.
func (a Action) Outweighs(other Action) bool {
	return cmp.Or(a.SavesTokens-other.SavesTokens, a.Tokens-other.Tokens) > 0
}

// Decision is an Action with what it was chosen from. All sizes are estimates, which take a small part of a plan's time.
type Decision struct {
	Action
	Situation
	Savings      strategy.Savings
	Choices      []Choice // all four
	Window       int      // 0 if the model's is unknown
	CacheExpired bool
}

// Decide weighs the ways to go on with a transcript, which must not have been fitted to its usage: compact does not see it so.
func Decide(t *transcript.Transcript, situation Situation) *Decision {
	d := &Decision{Situation: situation, Savings: strategy.EstimateSavings(t), Window: t.Model.Window}
	d.Tokens, d.CacheExpired = t.Size().Tokens, cacheExpired(t, situation.Now)
	if d.Window > 0 && !t.Model.WindowStated && t.Rules.Client && t.Peak() > d.Window { // the session has shown that its window is larger
		d.Window = max(largeWindow, t.Peak())
	}
	if d.ReadOnly {
		d.Savings.Deep = 0
	}
	fixed := min(d.Tokens, fixedPrompt(t))
	compacted, rewritten := d.Tokens-d.Savings.Plain.Saved(), d.Savings.Plain.CacheCost().Rewritten
	folded := d.Tokens - d.Savings.Deep
	// A client's session is mostly calls, thinking and reminders, which only a fold removes.
	// Any other history keeps its shape for as long as shorter results do enough.
	wantsDeep := t.Rules.Client || d.Savings.OffersDeep() || d.needsRoom() && !d.leavesRoom(compacted)
	if d.Deep = wantsDeep && folded < compacted; d.Deep {
		compacted, rewritten = folded, max(0, folded-fixed)
	}
	summary := min(handoff.DefaultLimit, d.Tokens-fixed)
	price := model.RelativePrice(t.Model)
	d.Choices = []Choice{
		{Name: Continue, Tokens: d.Tokens},
		d.choice(Compact, compacted, rewritten, price),
		d.choice(Summary, fixed+summary, summary, price),
		d.choice(Empty, fixed, 0, price),
	}
	d.Advice, d.Reason = d.choose()
	chosen := d.Choice(d.Advice)
	d.SavesTokens, d.BreakEven = d.Tokens-chosen.Tokens, chosen.BreakEven
	d.SavesDollars = cachedDollars(t, d.Tokens) - cachedDollars(t, chosen.Tokens)
	return d
}

// Choice returns one of Choices by its name.
func (d *Decision) Choice(name string) (choice Choice) {
	for _, c := range d.Choices {
		if c.Name == name {
			choice = c
		}
	}
	return choice
}

// choice prices a way to go on that carries tokens, of which rewritten go to the cache anew.
func (d *Decision) choice(name string, tokens, rewritten int, price model.Price) Choice {
	c := Choice{Name: name, Tokens: tokens}
	if tokens >= d.Tokens {
		c.BreakEven = -1
	} else if !d.CacheExpired {
		c.BreakEven = model.BreakEven(price, rewritten, d.Tokens-tokens)
	}
	return c
}

func (d *Decision) choose() (advice, reason string) {
	compacted, summarized, needsRoom := d.Choice(Compact), d.Choice(Summary), d.needsRoom()
	saves := func(c Choice) bool { return float64(d.Tokens-c.Tokens) >= worthSaving*float64(d.Tokens) }
	switch {
	case d.Next == related.Unrelated:
		return Empty, "None of the history would help, and every request would resend it, however it was compacted."
	case !needsRoom && d.Tokens < SmallContext:
		return Continue, "The context is too small to be worth losing any detail."
	case d.Next == related.Loose && saves(summarized):
		return Summary, "A handoff carries what the two may share, without the detail that compacting would keep."
	case needsRoom && !d.leavesRoom(compacted.Tokens) && saves(summarized):
		return Summary, fmt.Sprintf("Compacting would still leave %s tokens, so only a handoff makes enough room.", display.Tokens(compacted.Tokens))
	case !needsRoom && !saves(compacted), compacted.Tokens >= d.Tokens:
		return Continue, "Compacting would save too little to be worth it."
	case !needsRoom && compacted.BreakEven > soonEnough:
		return Continue, fmt.Sprintf("There is room, and compacting now would take %d requests to pay back.", compacted.BreakEven)
	case d.Deep:
		return Compact, "Shortening old results would do less. --deep folds calls and thinking too, and keeps the user's messages."
	case needsRoom:
		return Compact, "Room is needed, and compacting makes enough while it keeps the whole conversation."
	}
	return Compact, "Compacting removes what is stale and keeps the whole conversation."
}

// needsRoom reports whether the context is so large that room has to be made.
func (d *Decision) needsRoom() bool {
	return float64(d.Tokens) >= min(crowdedShare*float64(cmp.Or(d.Window, AssumedWindow)), largeContext)
}

// leavesRoom reports whether a context of some size leaves enough room to go on for long.
func (d *Decision) leavesRoom(tokens int) bool {
	return float64(tokens) < min(roomyShare*float64(cmp.Or(d.Window, AssumedWindow)), largeContext)
}

func cacheExpired(t *transcript.Transcript, now time.Time) bool {
	last := t.FirstOfLast(1)
	if last == 0 {
		return false
	}
	step := &t.Steps[last-1]
	return t.ModelOf(step).CacheExpired(step.Time, now, step.Usage.CacheWriteHour > 0)
}

// fixedPrompt is what every fresh start keeps: the system prompt and the tools, whether or not a client logs them.
func fixedPrompt(t *transcript.Transcript) int {
	tokens := t.ClientOverhead()
	for _, b := range t.LiveBlocks() {
		if t.Messages[b.Message].Role != transcript.System {
			break
		}
		tokens += b.Weight()
	}
	return tokens
}

// cachedDollars is what one request pays to read a context from the prompt cache, or 0 without a known price.
func cachedDollars(t *transcript.Transcript, tokens int) float64 {
	if !t.Model.Priced() {
		return 0
	}
	return model.InputDollars(t.Model.PriceAt(time.Time{}), model.Usage{CacheRead: tokens})
}
