package compact

import (
	"math"

	"github.com/winnow/winnow/internal/digest"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/transcript"
)

// replay is the context of a session under one policy, as it stands before a request.
type replay struct {
	*script
	step  int // the latest that has arrived
	sizes []int
	sums  prefixSums
	// now is the size of the blocks, and original what it would be with no policy.
	now, original sizes
	// edited is the first position that changed since the last request, from which the cache is lost.
	edited int

	present []bool
	texts   map[int]string // of the blocks that were rewritten
	shows   map[int][]int  // by such a block, the used values that it holds
	visible []int          // by used value, how many blocks hold it
	notes   *digest.Notes  // nil unless the policy digests
	// signed is the thinking in the context that an edit before it would invalidate, in order.
	signed []int
}

const unedited = math.MaxInt32

func (s *script) replay(p replayPolicy) Replay {
	t := s.t
	r := &replay{
		script: s, sizes: make([]int, len(t.Blocks)), sums: make(prefixSums, len(t.Blocks)+1), edited: unedited,
		present: make([]bool, len(t.Blocks)), texts: map[int]string{}, shows: map[int][]int{}, visible: make([]int, len(s.used)),
	}
	actor, meter := newActor(r, p), newMeter(s)
	result := Replay{Policy: p.name, Command: p.command}
	for r.step = range s.arrivals {
		for _, i := range s.departures[r.step] {
			r.depart(i)
		}
		for _, i := range s.arrivals[r.step] {
			r.arrive(i)
			actor.receive(i)
		}
		actor.act(meter.size(r, r.now.context), meter.expired(r.step))
		result.Final = meter.size(r, r.now.context)
		if r.step == len(s.steps) {
			break
		}
		result.Peak = max(result.Peak, result.Final)
		result.TotalInput += result.Final
		result.bill += meter.send(r)
		if t.Model.Window > 0 && result.Final > t.Model.Window {
			result.OverWindow++
		}
		for _, value := range s.firstUses[r.step+1] {
			result.ValuesVisible += min(r.visible[value], 1)
		}
	}
	result.Peak = max(result.Peak, result.Final)
	return result
}

func (r *replay) arrive(i int) {
	block := &r.t.Blocks[i]
	r.present[i] = true
	r.original.add(block, block.Tokens+block.Framing)
	r.resize(i, block.Tokens+block.Framing)
	r.see(r.holds[i], 1)
	if block.Signed && bindsThinking(r.t) {
		r.signed = append(r.signed, i)
	}
	if r.notes != nil {
		note(r.notes, block, func() string { return r.t.Text(i) })
	}
}

// depart takes out what the session itself dropped, by a compaction or a rewind.
func (r *replay) depart(i int) {
	block := &r.t.Blocks[i]
	r.original.add(block, -block.Tokens-block.Framing)
	r.drop(i)
}

func (r *replay) text(i int) string {
	if text, rewritten := r.texts[i]; rewritten {
		return text
	}
	return r.t.Text(i)
}

func (r *replay) tokens(i int) int { return r.sizes[i] - r.t.Blocks[i].Framing }

func (r *replay) drop(i int) {
	if !r.present[i] {
		return
	}
	if r.notes != nil && r.t.Blocks[i].Kind != transcript.Thinking {
		r.notes.Hide(r.text(i))
	}
	r.replaceValues(i, nil)
	r.resize(i, 0)
	delete(r.texts, i)
	r.present[i], r.edited = false, min(r.edited, r.position[i])
}

// remove is a policy's removal of a block.
func (r *replay) remove(i int) {
	if r.present[i] {
		r.drop(i)
		r.invalidateThinking(i)
	}
}

// rewrite gives a block new text. The caller keeps the notes up.
func (r *replay) rewrite(i int, text string) {
	r.replaceValues(i, r.usedIn(text))
	r.resize(i, r.t.Tokenizer().Count(text)+r.t.Blocks[i].Framing)
	r.texts[i], r.edited = text, min(r.edited, r.position[i])
	r.invalidateThinking(i)
}

func (r *replay) invalidateThinking(edited int) {
	for last := len(r.signed) - 1; last >= 0 && r.position[r.signed[last]] > r.position[edited]; last-- {
		r.drop(r.signed[last])
		r.signed = r.signed[:last]
	}
}

func (r *replay) resize(i, size int) {
	r.sums.add(r.position[i], size-r.sizes[i])
	r.now.add(&r.t.Blocks[i], size-r.sizes[i])
	r.sizes[i] = size
}

func (s *sizes) add(block *transcript.Block, tokens int) {
	s.context += tokens
	if block.Kind == transcript.ToolResult {
		s.results += tokens
	}
}

func (r *replay) replaceValues(i int, held []int) {
	old, rewritten := r.shows[i]
	if !rewritten {
		old = r.holds[i]
	}
	r.see(old, -1)
	r.see(held, 1)
	r.shows[i] = held
}

func (r *replay) see(held []int, times int) {
	for _, value := range held {
		r.visible[value] += times
	}
}

// meter sizes and bills a replay's requests, with an ideal cache: all of the
// last request up to the first edit is read from it, unless it has expired.
type meter struct {
	*script
	final, overhead int  // the session's own last size, and what its first request held beyond the blocks
	hour            bool // whether it pays for a cache that lasts an hour
	cached          int
}

func newMeter(s *script) *meter {
	m := &meter{script: s, final: s.t.Size().Tokens}
	for i := range s.steps {
		m.hour = m.hour || s.steps[i].Usage.CacheWriteHour > 0
	}
	if len(s.steps) > 0 {
		m.overhead = max(0, s.steps[0].Size()-s.steps[0].Estimate)
	}
	return m
}

// size turns the size of some blocks into that of a request. With no policy it is
// what was recorded: what the log leaves out is added, and too high an estimate scaled down.
func (m *meter) size(r *replay, blocks int) int {
	actual := m.final
	if r.step < len(m.steps) {
		actual = m.steps[r.step].Size()
	}
	if unlogged := actual - r.original.context; unlogged >= m.overhead || r.original.context == 0 {
		return blocks + unlogged
	}
	overhead := min(m.overhead, actual)
	return overhead + blocks*(actual-overhead)/r.original.context
}

// expired reports whether the cache has lapsed by the request after a step.
func (m *meter) expired(step int) bool {
	return step > 0 && step < len(m.steps) && m.t.ModelOf(&m.steps[step]).CacheExpired(m.steps[step-1].Time, m.steps[step].Time, m.hour)
}

// send returns the price of the next request's input.
func (m *meter) send(r *replay) float64 {
	prompt, reusable := m.size(r, r.now.context), m.cached
	if r.edited != unedited {
		reusable = min(reusable, m.size(r, r.sums.before(r.edited)))
	}
	if m.expired(r.step) {
		reusable = 0
	}
	price := model.RelativePrice(m.t.Model)
	usage := model.CachedUsage(price, prompt, reusable)
	if m.hour {
		usage.CacheWriteHour = usage.CacheWrite
	}
	m.cached, r.edited = prompt, unedited
	return model.InputDollars(price, usage)
}
