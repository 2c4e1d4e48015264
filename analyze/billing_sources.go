package analyze

import (
	"math"

	"github.com/winnow/winnow/internal/bill"
)

// The sources of a bill that are no blocks.
var (
	laterGrowth   = sourceKey{unloggedKind, "later growth"}
	extraCalls    = sourceKey{"extra", "compactions and other extra calls"}
	framingSource = sourceKey{framingKind, framingKind}
	outputSource  = sourceKey{"output", "output"}
	searchFees    = sourceKey{"search", "web searches"}
)

// itemized is a session's bill, with the requests that held each source's tokens.
type itemized struct {
	*bill.Bill
	sources      []sourceKey // the first is framingSource
	items        []item
	fixedPrompt  sourceKey
	replyFraming int32
}

// item is tokens of one source that the requests at the indexes from up to until held.
type item struct{ source, from, until, tokens int32 }

// sourceCost is a source's part of a bill.
type sourceCost struct {
	sourceKey
	tokens  int
	dollars float64
}

// itemize names the sources of what the bill's requests held.
func (s *session) itemize(b *bill.Bill) *itemized {
	it := &itemized{Bill: b, sources: []sourceKey{framingSource}, fixedPrompt: sourceKey{unloggedKind, "fixed prompt"}, replyFraming: int32(s.ReplyFraming())}
	if s.Rules.Partial {
		it.fixedPrompt.name = "fixed prompt and earlier history"
	}
	index, lastItem := map[sourceKey]int32{framingSource: 0}, []int{-1}
	add := func(key sourceKey, from, until, tokens int32) {
		if from >= until || tokens == 0 {
			return
		}
		source, seen := index[key]
		if !seen {
			source = int32(len(it.sources))
			index[key], it.sources, lastItem = source, append(it.sources, key), append(lastItem, -1)
		}
		if last := lastItem[source]; last >= 0 && it.items[last].from == from && it.items[last].until == until {
			it.items[last].tokens += tokens
			return
		}
		lastItem[source], it.items = len(it.items), append(it.items, item{source, from, until, tokens})
	}
	for i, stay := range s.stays {
		if stay.Requests() == 0 {
			continue
		}
		s.eachShare(i, func(part share) { add(part.sourceKey, stay.From, stay.Until, int32(part.tokens)) })
		if fittedAway := stay.Tokens - int32(s.Blocks[i].Tokens); fittedAway != 0 || stay.Cut > 0 {
			add(s.sourceOf(i), stay.From, stay.Until, fittedAway)
			add(s.sourceOf(i), stay.From, stay.WholeUntil, stay.Cut)
		}
	}
	return it
}

// divide shares the input of a tariff's charges among its sources, so that they add up to it. None is left out but those that had no part.
func (it *itemized) divide(tariff *bill.Tariff) (costs []sourceCost) {
	shares := make([]bill.Share, len(it.sources))
	shares[0] = tariff.Carried(0, int32(len(it.Requests)), it.replyFraming)
	for _, item := range it.items {
		shares[item.source] = shares[item.source].Plus(tariff.Held(item.from, item.until, item.tokens))
	}
	exact, rounded := 0.0, 0 // the tokens so far, so that rounding loses none
	add := func(key sourceKey, share bill.Share) {
		if exact += share.Tokens; share.Tokens > 0 {
			tokens := int(math.Round(exact)) - rounded
			costs, rounded = append(costs, sourceCost{key, tokens, share.Dollars}), rounded+tokens
		}
	}
	for source, share := range shares {
		add(it.sources[source], share)
	}
	add(it.fixedPrompt, tariff.Fixed)
	add(laterGrowth, tariff.Growth)
	add(extraCalls, tariff.Extra)
	return costs
}
