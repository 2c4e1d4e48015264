package replay

import (
	"math"

	"github.com/winnow/winnow/internal/facts"
	"github.com/winnow/winnow/internal/handoff"
	"github.com/winnow/winnow/internal/strategy"
	"github.com/winnow/winnow/internal/transcript"
)

// Policy is a way to keep a context small. With neither Compact nor FreshEvery it does nothing.
type Policy struct {
	Name, Command string
	// Compact is run before each request.
	Compact *strategy.Options
	// FreshEvery is the number of steps after which a handoff takes the place of all but the last few.
	FreshEvery int
}

// Result is how a session would have gone. Sizes are tokens.
type Result struct {
	Final, Peak, TotalInput   int
	Bill                      float64 // for the input, in dollars or else by the usual ratios of prices
	ValuesVisible, OverWindow int
	Requests                  []Request
}

// Request is one request's part of a Result's TotalInput and Bill.
type Request struct {
	ID     uint64 // as in a bill.Charge
	Tokens int
	Bill   float64
}

// run is the context of a session under one policy, as it stands before a request.
type run struct {
	*meter
	history *transcript.Growing
	step    int // the latest that has arrived
	blocks  int // the size of the history's blocks
	// unedited is the size of the blocks before the first that has changed since the last request. The cache holds only those.
	unedited int

	shows   map[int][]int // by entry that an edit made, the used values that it holds
	visible []int         // by used value, how many entries hold it

	cache   strategy.Cache
	freshAt int // the step of the last fresh start
}

// Run replays the session under a policy.
func (s *Session) Run(p Policy) (result Result, err error) {
	r := &run{meter: &meter{Session: s}, history: s.t.Grow(), unedited: math.MaxInt, shows: map[int][]int{}, visible: make([]int, len(s.used))}
	for r.step = range s.arrivals {
		r.receive()
		if r.step%s.PlannedEvery() == 0 || r.step == len(s.steps) {
			if err := r.act(p); err != nil {
				return result, err
			}
		}
		result.Final = r.size(r.step, r.blocks)
		result.Peak = max(result.Peak, result.Final)
		if r.step == len(s.steps) {
			break
		}
		sent := r.send(r.step, r.blocks, r.unedited)
		result.TotalInput, result.Bill, result.Requests = result.TotalInput+sent.Tokens, result.Bill+sent.Bill, append(result.Requests, sent)
		r.unedited = math.MaxInt
		if window := s.t.Model.Window; window > 0 && result.Final > window {
			result.OverWindow++
		}
		for _, value := range s.firstUses[r.step+1] {
			result.ValuesVisible += min(r.visible[value], 1)
		}
	}
	return result, nil
}

// receive does what the session itself did after a step.
func (r *run) receive() {
	if since, departs := r.departures[r.step]; departs {
		r.depart(since)
	}
	for _, i := range r.arrivals[r.step] {
		r.count(r.history.Add(i, r.leaves(&r.t.Blocks[i])), 1)
	}
}

// depart takes out what the session itself dropped, all of which came since a step. It looks no
// further back than that, because on some models the thinking of every turn lapses.
func (r *run) depart(since int) {
	entries := r.history.Entries
	from := len(entries)
	for from > 0 && (entries[from-1].Step >= since || entries[from-1].IsInsert()) {
		from--
	}
	var left []transcript.Entry
	for _, e := range entries[from:] {
		if e.Leaves > r.step {
			left = append(left, e)
		} else if e.ID < len(r.t.Blocks) && r.t.Blocks[e.ID].Live { // it stays in the history, but is no longer read
			e.Lapsed = true
			left = append(left, e)
		}
	}
	r.replace(from, left)
}

func (r *run) act(p Policy) error {
	switch {
	case len(r.history.Entries) == 0:
	case p.Compact != nil:
		return r.compact(*p.Compact)
	case p.FreshEvery > 0 && r.step-r.freshAt >= p.FreshEvery:
		r.freshAt = r.step
		return r.fresh()
	}
	return nil
}

// compact does what compact.Compact would to a file that held the history.
func (r *run) compact(options strategy.Options) error {
	before, shed := r.history.Entries, r.shed
	options.Cache = &r.cache
	if r.step < len(r.steps) {
		options.Now = r.steps[r.step].Time
	}
	for attempt := 1; ; attempt++ {
		t := r.history.Transcript()
		options.Unlogged, options.UnloggedGrowth = r.size(r.step, r.blocks)-t.Size().Tokens, r.growth(r.step)
		draft, err := strategy.Plan(t, options)
		plan := draft.Plan()
		if err != nil || plan.Empty() {
			return err
		}
		r.apply(plan, plan.Folds)
		var retry bool
		if options.Margin, retry = draft.WiderMargin(r.sizes()); !retry || attempt == strategy.Attempts {
			return nil
		}
		r.replace(0, before)
		r.shed = shed
	}
}

func (r *run) sizes() strategy.Sizes {
	sizes := strategy.Sizes{Context: r.size(r.step, r.blocks)}
	for i := range r.history.Entries {
		if e := &r.history.Entries[i]; e.Kind == transcript.ToolResult && !e.Lapsed {
			sizes.Results += e.Tokens
		}
	}
	return sizes
}

// fresh does what compact.Fresh would, keeping the usual steps.
func (r *run) fresh() error {
	t := r.history.Transcript()
	fold := handoff.NewFold(t, strategy.DefaultKeep)
	h, err := fold.Extract(facts.Options{})
	if err != nil || len(fold.Folded) == 0 {
		return err
	}
	plan := fold.Plan(fold.Fit(h, 0).String(), handoff.Acknowledgement, "")
	for _, i := range strategy.StaleThinking(t, &plan) {
		plan.Remove(i)
	}
	r.apply(plan, true)
	return nil
}

// apply makes a policy's edits. Sheds says that the growth which the file lacks goes too.
func (r *run) apply(plan transcript.Plan, sheds bool) {
	r.replace(0, r.history.After(plan))
	if r.edited = true; sheds {
		r.shed += r.growth(r.step)
	}
}

// replace puts other entries in place of the history's from an index on.
func (r *run) replace(from int, entries []transcript.Entry) {
	old, same := r.history.Entries[from:], 0
	for same < min(len(old), len(entries)) && old[same].ID == entries[same].ID && old[same].Lapsed == entries[same].Lapsed {
		same++
	}
	for i := same; i < len(old); i++ {
		r.count(&old[i], -1)
	}
	if same < len(old) {
		r.unedited = min(r.unedited, r.blocks)
	}
	for i := same; i < len(entries); i++ {
		r.count(&entries[i], 1)
	}
	if from > 0 {
		entries = append(r.history.Entries[:from], entries...)
	}
	r.history.Entries = entries
}

// count adds an entry to the totals, or with a sign of -1 takes it out.
func (r *run) count(e *transcript.Entry, sign int) {
	r.blocks += sign * e.Weight()
	if e.Lapsed {
		return
	}
	held := r.holds[e.ID]
	if e.ID >= len(r.t.Blocks) {
		if _, known := r.shows[e.ID]; !known {
			r.shows[e.ID] = r.usedIn(e.Text())
		}
		held = r.shows[e.ID]
	}
	for _, value := range held {
		r.visible[value] += sign
	}
}
