package replay

import (
	"cmp"

	"github.com/winnow/winnow/internal/bill"
	"github.com/winnow/winnow/internal/model"
)

func (s *Session) readBill() {
	billed, _ := bill.Of(s.t)
	s.final, s.overhead, s.charges = s.t.Size().Tokens, s.t.Overhead()+s.t.ReplyFraming(), make([][]bill.Charge, len(s.t.Steps))
	for _, c := range billed.Charges {
		s.charges[c.Step] = append(s.charges[c.Step], c)
		s.writesCache, s.longCache = s.writesCache || c.CacheWrite > 0, s.longCache || c.CacheWriteHour > 0
	}
}

// meter sizes and bills a replay's requests. Each is the session's own request, at its model, tier and
// time, with the blocks that the policy has left. Until a policy acts, it costs what the session's did.
type meter struct {
	*Session
	edited bool
	shed   int // the growth beyond the file that folds have taken with them
	cached int // the size of the last request
}

// actual is the size of the session's own request after a step.
func (m *meter) actual(step int) int {
	if step < len(m.steps) {
		return m.steps[step].Size()
	}
	return m.final
}

// growth is what the request after a step holds beyond its blocks and the first request's overhead.
func (m *meter) growth(step int) int {
	return max(0, m.actual(step)-m.unchanged[step]-m.overhead-m.shed)
}

// size turns the size of some blocks into that of the request after a step. With no policy
// it is what was recorded: what the log leaves out is added, and too high an estimate scaled down.
func (m *meter) size(step, blocks int) int {
	actual, unchanged := m.actual(step), m.unchanged[step]
	overhead := min(m.overhead, actual)
	if actual-unchanged >= overhead || unchanged == 0 {
		return overhead + blocks + m.growth(step)
	}
	return overhead + blocks*(actual-overhead)/unchanged
}

// send bills the request after a step. Of its blocks, those of the size unedited are as they were in the last.
func (m *meter) send(step, blocks, unedited int) (sent Request) {
	size, reusable := m.size(step, blocks), m.cached
	if unedited < blocks {
		reusable = min(reusable, m.size(step, unedited))
	}
	m.cached = size
	for _, c := range m.charges[step] {
		usage, context := c.Usage, size
		if c.Extra {
			context = c.Prompt()
		} else if m.edited {
			usage = m.usageInPlaceOf(&c, size, reusable)
		}
		sent.ID, sent.Tokens = cmp.Or(sent.ID, c.ID), sent.Tokens+usage.Prompt()
		if c.Model.Priced() || !m.t.Model.Priced() { // ratios must not pass for dollars
			sent.Bill += model.InputDollars(c.Price(context), usage)
		}
	}
	return sent
}

// usageInPlaceOf is what a charge would have been for a request of another size. Where the session's
// own request missed the cache, as after a pause, no policy's would have read more from it.
func (m *meter) usageInPlaceOf(c *bill.Charge, size, reusable int) model.Usage {
	prompt := size * c.Prompt() / max(1, m.actual(int(c.Step))) // more than size where the model made several passes
	usage := model.CachedUsage(c.Price(size), prompt, min(reusable+prompt-size, c.CacheRead))
	usage.Tier, usage.USOnly = c.Tier, c.USOnly
	if !m.writesCache {
		usage.Input, usage.CacheWrite = usage.Input+usage.CacheWrite, 0
	}
	if m.longCache {
		usage.CacheWriteHour = usage.CacheWrite
	}
	return usage
}
