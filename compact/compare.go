package compact

import (
	"cmp"
	"io"
	"reflect"
	"slices"
	"time"

	"github.com/winnow/winnow/internal/advice"
	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/parallel"
	"github.com/winnow/winnow/internal/replay"
	"github.com/winnow/winnow/internal/strategy"
	"github.com/winnow/winnow/internal/transcript"
)

// leastCheaper is how much less than leaving the history alone a policy must cost to be recommended.
const leastCheaper = 0.02

// Comparison is one conversation, or the sum of several, replayed under each policy.
type Comparison struct {
	Source      string `json:"source"`
	Model       string `json:"model"`
	CountMethod string `json:"count_method"`
	Requests    int    `json:"requests"`
	// PlannedEvery is 1 where the policies acted before each request. On a very long
	// conversation they act only before every so many, which keeps the time about linear.
	PlannedEvery int `json:"planned_every"`
	// ValuesUsed counts the exact values that calls took from results, and from nowhere else.
	ValuesUsed int `json:"values_used"`
	// Priced says that the model has a known price. Otherwise a Replay has a BillShare and no Bill.
	Priced  bool     `json:"priced"`
	Replays []Replay `json:"policies"` // the first leaves the history alone
	// First is what Advise gives, without its command. In a sum it is that of the conversation where it saves most.
	First Action `json:"first"`
	// Recommended is the Policy that does First in a loop, or the first of Replays if that would not have paid.
	Recommended string `json:"recommended"`

	sent [][]replay.Request // by replay, so that a sum can leave out what a fork has copied
}

// Replay is how a conversation would have gone under one policy, had the agent acted the same.
type Replay struct {
	Policy     string `json:"policy"`
	Command    string `json:"command"`            // that applies it; "" to leave the history alone
	Final      int    `json:"final_tokens"`       // the context after the last step
	Peak       int    `json:"peak_tokens"`        // the largest that it was
	TotalInput int    `json:"total_input_tokens"` // the sum of all requests
	// Bill is for the input, with the prompt cache. It is nil where the model has no known price.
	Bill *float64 `json:"bill_usd"`
	// BillShare is the bill against that of leaving the history alone.
	BillShare     float64 `json:"bill_share"`
	ValuesVisible int     `json:"values_visible"`       // when they were used
	VisibleShare  float64 `json:"visible_share"`        // of Comparison.ValuesUsed
	OverWindow    int     `json:"requests_over_window"` // requests that would not have fitted the model

	bill float64
}

// CompareResult is a comparison for each conversation of an input.
type CompareResult struct {
	Comparisons []Comparison
	Warnings    []string
}

// Compare replays each conversation in an input, request by request, under the
// usual policies, and under the options if they ask for anything else. It writes nothing to an Archive.
func Compare(r io.Reader, options Options) (*CompareResult, error) {
	own, err := options.forEngine()
	if err != nil {
		return nil, err
	}
	file, err := format.Open(r, format.Options(options.Input))
	if err != nil {
		return nil, err
	}
	result := &CompareResult{Warnings: file.Warnings()}
	for _, t := range file.Transcripts {
		policies := usualPolicies()
		if !options.areDefaults() {
			local, warnings, err := options.Editing.localOptions(t, own)
			if err != nil {
				return nil, err
			}
			policies = append(policies, replay.Policy{Name: "settings", Command: "winnow compact, with these flags and settings", Compact: &local})
			result.Warnings = append(result.Warnings, warnings...)
		}
		c, err := compare(t, policies)
		if err != nil {
			return nil, err
		}
		c.First = Action(advice.Decide(t, advice.Situation{Now: options.Now, ReadOnly: file.Writable() != nil}).Action)
		c.conclude()
		result.Comparisons = append(result.Comparisons, c)
	}
	return result, file.Source.Err()
}

func (o Options) areDefaults() bool {
	o.Input, o.Now = Input{}, time.Time{}
	return reflect.DeepEqual(o, Options{Keep: DefaultKeep})
}

func usualPolicies() []replay.Policy {
	const window, summaryEvery = 10, 20 // steps
	return []replay.Policy{
		{Name: "leave"},
		{Name: "window", Command: "winnow compact --window 10 --keep 10", Compact: &strategy.Options{Window: window, Keep: window}},
		{Name: "last-three", Command: "winnow compact --bare", Compact: &strategy.Options{Keep: DefaultKeep, Bare: true}},
		{Name: "digests", Command: "winnow compact", Compact: &strategy.Options{Keep: DefaultKeep}},
		{Name: "when-worthwhile", Command: "winnow compact --when-worthwhile", Compact: &strategy.Options{Keep: DefaultKeep, WhenWorthwhile: true}},
		{Name: "summary", Command: "winnow fresh --keep 3 (every 20 steps)", FreshEvery: summaryEvery},
		{Name: "deep", Command: "winnow compact --deep --when-worthwhile", Compact: &strategy.Options{Keep: DefaultKeep, Deep: true, WhenWorthwhile: true}},
	}
}

func compare(t *transcript.Transcript, policies []replay.Policy) (Comparison, error) {
	session := replay.NewSession(t)
	c := Comparison{
		Source: t.Name, Model: t.Model.Name, CountMethod: t.CountMethod(), Priced: t.Model.Priced(),
		Requests: session.Requests(), ValuesUsed: session.ValuesUsed(), PlannedEvery: session.PlannedEvery(),
	}
	c.Replays, c.sent = make([]Replay, len(policies)), make([][]replay.Request, len(policies))
	errs := make([]error, len(policies))
	var runs []func()
	for i, p := range slices.Backward(policies) { // the last ones take longest
		runs = append(runs, func() {
			r, err := session.Run(p)
			errs[i], c.sent[i], c.Replays[i] = err, r.Requests, Replay{
				Policy: p.Name, Command: p.Command, Final: r.Final, Peak: r.Peak, TotalInput: r.TotalInput,
				ValuesVisible: r.ValuesVisible, OverWindow: r.OverWindow, bill: r.Bill,
			}
		})
	}
	parallel.Do(runs...)
	return c, cmp.Or(errs...)
}

// SumComparisons adds up comparisons that Compare made with the same options.
// Final and Peak are the largest of any, and a request that a fork has copied counts once.
func SumComparisons(comparisons []Comparison) Comparison {
	var total Comparison
	for i, c := range comparisons {
		if i == 0 {
			total, total.Source, total.Replays = c, "", slices.Clone(c.Replays)
			continue
		}
		if c.Model != total.Model {
			total.Model = ""
		}
		if advice.Action(c.First).Outweighs(advice.Action(total.First)) {
			total.First = c.First
		}
		total.Requests += c.Requests
		total.PlannedEvery = max(total.PlannedEvery, c.PlannedEvery)
		total.ValuesUsed += c.ValuesUsed
		total.Priced = total.Priced && c.Priced
		for n, r := range c.Replays[:min(len(c.Replays), len(total.Replays))] {
			sum := &total.Replays[n]
			sum.Final, sum.Peak = max(sum.Final, r.Final), max(sum.Peak, r.Peak)
			sum.TotalInput += r.TotalInput
			sum.ValuesVisible += r.ValuesVisible
			sum.OverWindow += r.OverWindow
			sum.bill += r.bill
		}
	}
	total.leaveOutCopies(comparisons)
	total.conclude()
	return total
}

func (c *Comparison) leaveOutCopies(parts []Comparison) {
	c.sent = nil
	for n := range c.Replays {
		sum, seen := &c.Replays[n], map[uint64]bool{}
		for _, part := range parts {
			if n >= len(part.sent) {
				continue
			}
			for _, request := range part.sent[n] {
				if seen[request.ID] {
					sum.TotalInput, sum.bill = sum.TotalInput-request.Tokens, sum.bill-request.Bill
					if n == 0 {
						c.Requests--
					}
				}
				seen[request.ID] = request.ID != 0
			}
		}
	}
}

// conclude works out the shares and the recommendation.
func (c *Comparison) conclude() {
	for i := range c.Replays {
		r := &c.Replays[i]
		r.BillShare, r.VisibleShare, r.Bill = 1, 1, nil
		if c.Replays[0].bill > 0 {
			r.BillShare = r.bill / c.Replays[0].bill
		}
		if c.ValuesUsed > 0 {
			r.VisibleShare = float64(r.ValuesVisible) / float64(c.ValuesUsed)
		}
		if c.Priced {
			r.Bill = new(r.bill)
		}
	}
	policy := "when-worthwhile"
	if c.First.Advice == AdviseSummary {
		policy = "summary"
	} else if c.First.Deep {
		policy = "deep"
	}
	if i := slices.IndexFunc(c.Replays, func(r Replay) bool { return r.Policy == policy }); i > 0 {
		left, r := &c.Replays[0], &c.Replays[i]
		if c.Recommended = left.Policy; r.OverWindow < left.OverWindow || r.BillShare < 1-leastCheaper && left.Peak >= advice.SmallContext {
			c.Recommended = policy
		}
	}
}
