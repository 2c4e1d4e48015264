package digest

import (
	"container/heap"
	"slices"
)

const (
	gapCost      = 2  // a line with an ellipsis
	numberCost   = 3  // the line number or count in a gap
	excerptCost  = 2  // what a placeholder grows by when something stands under it
	jsonNoteCost = 10 // what it also grows by inside JSON

	// nearlyWhole is the share of a result from which a digest is not worth its gaps.
	nearlyWhole = 0.85
	// fillerTokens is how many tokens a unit needs to be worth showing for no other reason.
	fillerTokens = 5
)

type chooser struct {
	notes     *Notes
	documents []document
	room      int    // the tokens that are left
	picks     []pick // in the order taken
}

// pick is a unit that was taken, or with no unit a result that was put back whole.
type pick struct {
	document, unit int32
	cost           int
}

const wholeResult = -1

// choose makes the picks and writes the digests.
func (c *chooser) choose(room Room) []Digest {
	c.room = room.Tokens
	for i := range c.documents {
		c.notes.weighMentions(&c.documents[i])
		c.room -= c.documents[i].spent
	}
	c.notes.weigh(c.documents)
	if room.Soft {
		c.takeEssentials()
	}
	digests := make([]Digest, len(c.documents))
	c.spend(room)
	unused := c.render(digests, room)
	// Pieces of lines are estimated too high, and what that leaves is worth a second round.
	if !room.Soft && c.documents[0].clipped && unused > c.room+room.Tokens/100 {
		c.room = unused
		c.spend(room)
		c.render(digests, room)
	}
	return digests
}

func (c *chooser) spend(room Room) {
	c.takeGreedily()
	c.putBackWhole()
	c.fill((*unit).isFiller)
	if len(c.documents) == 1 && !room.Soft || c.documents[0].bare { // nothing else could use the room
		c.fill(func(u *unit) bool { return !u.chosen && u.traits&opener == 0 })
	}
}

func (c *chooser) takeEssentials() {
	for i := range c.documents {
		for j, u := range c.documents[i].units {
			if u.traits&essential != 0 {
				_, cost := c.evaluate(&c.documents[i], int32(j))
				c.room = max(c.room, cost)
				c.take(int32(i), int32(j))
			}
		}
	}
}

// takeGreedily takes units by gain for cost. Gains only fall as values become
// visible, so a unit is evaluated again only when it comes to the top.
func (c *chooser) takeGreedily() {
	var queue candidates
	for i := range c.documents {
		for j := range c.documents[i].units {
			if gain, cost := c.evaluate(&c.documents[i], int32(j)); gain > 0 {
				queue = append(queue, candidate{gain / float32(cost), int32(i), int32(j)})
			}
		}
	}
	heap.Init(&queue)
	for len(queue) > 0 && c.room > gapCost {
		top := queue[0]
		gain, cost := c.evaluate(&c.documents[top.document], top.unit)
		if ratio := gain / float32(cost); gain > 0 && cost <= c.room && ratio < 0.95*top.ratio {
			queue[0].ratio = ratio
		} else {
			queue[0], queue = queue[len(queue)-1], queue[:len(queue)-1]
			if gain > 0 {
				c.take(top.document, top.unit)
			}
		}
		if len(queue) > 0 {
			heap.Fix(&queue, 0)
		}
	}
}

// evaluate returns what a unit would add and cost now, with those that it needs.
func (c *chooser) evaluate(d *document, i int32) (gain float32, cost int) {
	if d.whole || d.units[i].chosen || d.units[i].traits&opener != 0 {
		return 0, 1
	}
	for at := i; at != noParent && !d.units[at].chosen; at = d.units[at].parent {
		u, unseen := &d.units[at], float32(0)
		for _, id := range d.valuesOf(at) {
			// An id that another result has too ties the two together, even in a boilerplate line.
			if v := &c.notes.values[id]; v.visible <= 0 && (u.traits&boilerplate == 0 || v.results > 1 && v.lines <= 2*v.results && v.spelling != exported) {
				unseen += v.weight
			}
		}
		if u.traits&repetitive != 0 {
			unseen *= repetitiveFactor
		} else if u.traits&comment != 0 {
			unseen *= commentFactor
		}
		worth := d.worthScale * u.worth
		if u.traits&essential != 0 {
			worth = d.essentialScale * u.worth
		}
		if gain += unseen + worth; gain == 0 {
			return 0, 1
		}
		cost += d.costOf(at)
	}
	cost += d.openingCost()
	if d.Whole > 0 {
		cost = min(cost, d.Whole-d.spent)
	}
	return gain, max(cost, 1)
}

// costOf is a unit's size, and that of the gap which it opens or closes.
func (d *document) costOf(i int32) int {
	cost, gap := int(d.units[i].cost), gapCost
	if (d.clipped || d.bare) && !d.isJSON {
		return d.clippedCost(i)
	}
	if d.isJSON || d.unmarkedGaps {
		return cost
	}
	if d.numbered || d.hasRuns {
		gap += numberCost
	}
	if i > 0 && !d.isChosen(i-1) {
		cost += gap
	}
	if d.isChosen(i + 1) {
		cost -= gap
	}
	return cost
}

func (d *document) openingCost() int {
	switch {
	case d.taken > 0:
		return 0
	case d.bare && d.isJSON:
		return d.headingCost + quoteCost
	case d.bare:
		return d.headingCost
	case d.isJSON:
		return excerptCost + jsonNoteCost
	case d.clipped:
		return excerptCost
	}
	return excerptCost + gapCost
}

// take adds a unit and those that it needs, if there is room.
func (c *chooser) take(document, i int32) {
	d := &c.documents[document]
	if d.whole || d.units[i].chosen {
		return
	}
	needed := make([]int32, 0, 16) // on the stack, as a rule
	cost := d.openingCost()
	for at := i; at != noParent && !d.units[at].chosen; at = d.units[at].parent {
		needed, cost = append(needed, at), cost+d.costOf(at)
	}
	if d.Whole > 0 && float64(d.spent+cost) > nearlyWhole*float64(d.Whole) && c.putBack(document) {
		return
	}
	if cost > c.room || d.spent+cost > d.Limit {
		return
	}
	for _, at := range slices.Backward(needed) {
		p := pick{document, at, d.openingCost() + d.costOf(at)}
		c.picks = append(c.picks, p)
		c.apply(p, 1)
	}
}

// putBack lets a result stay whole, if it may and there is room.
func (c *chooser) putBack(document int32) bool {
	d := &c.documents[document]
	if d.Whole == 0 || d.whole || d.Whole-d.spent > c.room {
		return false
	}
	p := pick{document, wholeResult, d.Whole - d.spent}
	c.picks = append(c.picks, p)
	c.apply(p, 1)
	return true
}

// apply makes a pick, or with a sign of -1 takes it back.
func (c *chooser) apply(p pick, sign int) {
	d := &c.documents[p.document]
	d.spent, d.stale = d.spent+sign*p.cost, true
	c.room -= sign * p.cost
	shown := d.values
	if p.unit == wholeResult {
		d.whole = sign > 0
	} else {
		shown = d.valuesOf(p.unit)
		d.units[p.unit].chosen = sign > 0
		d.taken += sign
	}
	for _, id := range shown {
		c.notes.values[id].visible += int32(sign)
	}
}

// putBackWhole spends what no unit needs on whole results: the small ones, then the newest.
func (c *chooser) putBackWhole() {
	for _, small := range []bool{true, false} {
		for i := range slices.Backward(c.documents) {
			if !small || c.documents[i].Whole <= SmallResult {
				c.putBack(int32(i))
			}
		}
	}
}

// fill spends the rest on each result's next lines from the top, so that text with no exact values shows too.
func (c *chooser) fill(suits func(*unit) bool) {
	type cursor struct{ document, unit int32 }
	var open []cursor
	for i := range slices.Backward(c.documents) {
		open = append(open, cursor{int32(i), 0})
	}
	for len(open) > 0 && c.room > fillerTokens {
		next := open[:0]
		for _, at := range open {
			d := &c.documents[at.document]
			for int(at.unit) < len(d.units) && !suits(&d.units[at.unit]) {
				at.unit++
			}
			if int(at.unit) == len(d.units) {
				continue
			}
			c.take(at.document, at.unit)
			if d.units[at.unit].chosen {
				next = append(next, at)
			}
		}
		open = next
	}
}

func (u *unit) isFiller() bool {
	return !u.chosen && u.traits&(repetitive|opener) == 0 && u.cost > fillerTokens
}

type candidate struct {
	ratio          float32
	document, unit int32
}

// candidates is a heap with the best on top. It is never pushed to or popped, which would allocate.
type candidates []candidate

func (q candidates) Len() int           { return len(q) }
func (q candidates) Less(i, j int) bool { return q[i].ratio > q[j].ratio }
func (q candidates) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (candidates) Push(any)             {}
func (candidates) Pop() any             { return nil }
