package replay

import "github.com/winnow/winnow/internal/model"

// meter sizes and bills a replay's requests, with an ideal cache: all of the
// last request up to the first edit is read from it, unless it has expired.
type meter struct {
	*Session
	final, overhead int  // the session's own last size, and what its first request held beyond the blocks
	hour            bool // whether it pays for a cache that lasts an hour
	cached          int
}

func newMeter(s *Session) *meter {
	m := &meter{Session: s, final: s.t.Size().Tokens}
	for i := range s.steps {
		m.hour = m.hour || s.steps[i].Usage.CacheWriteHour > 0
	}
	if len(s.steps) > 0 {
		m.overhead = max(0, s.steps[0].Size()-s.steps[0].Estimate)
	}
	return m
}

// size turns the size of some blocks into that of the request after a step. With no policy
// it is what was recorded: what the log leaves out is added, and too high an estimate scaled down.
func (m *meter) size(step, blocks int) int {
	actual, unchanged := m.final, m.unchanged[step]
	if step < len(m.steps) {
		actual = m.steps[step].Size()
	}
	if unlogged := actual - unchanged; unlogged >= m.overhead || unchanged == 0 {
		return blocks + unlogged
	}
	overhead := min(m.overhead, actual)
	return overhead + blocks*(actual-overhead)/unchanged
}

// send returns the price of the request after a step. Of its blocks, those of the size unedited are as they were in the last.
func (m *meter) send(step, blocks, unedited int) float64 {
	prompt, reusable := m.size(step, blocks), m.cached
	if unedited < blocks {
		reusable = min(reusable, m.size(step, unedited))
	}
	if next := &m.steps[step]; step > 0 && m.t.ModelOf(next).CacheExpired(m.steps[step-1].Time, next.Time, m.hour) {
		reusable = 0
	}
	price := model.RelativePrice(m.t.Model)
	usage := model.CachedUsage(price, prompt, reusable)
	if m.hour {
		usage.CacheWriteHour = usage.CacheWrite
	}
	m.cached = prompt
	return model.InputDollars(price, usage)
}
