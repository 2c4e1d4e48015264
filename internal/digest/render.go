package digest

import (
	"slices"
)

// render writes the digests, and returns the room that is left. Their sizes were
// estimated unit by unit, so it takes back the last picks for as long as they turn out too large.
func (c *chooser) render(digests []Digest, room Room) (unused int) {
	for {
		over, overLimit := -room.Tokens, map[int32]int{}
		for i := range digests {
			d := &c.documents[i]
			if d.stale {
				digests[i], d.stale = c.notes.render(d), false
			}
			over += digests[i].Tokens
			if !d.whole && digests[i].Tokens > d.Limit {
				overLimit[int32(i)] = digests[i].Tokens - d.Limit
			}
		}
		if room.Soft {
			over = 0
		}
		count := len(c.picks)
		for i := count - 1; i >= 0 && (over > 0 || len(overLimit) > 0); i-- {
			p := &c.picks[i]
			if over <= 0 && overLimit[p.document] == 0 {
				continue
			}
			c.apply(*p, -1)
			over -= p.cost
			if overLimit[p.document] -= p.cost; overLimit[p.document] <= 0 {
				delete(overLimit, p.document)
			}
			p.document = noParent
		}
		if c.picks = slices.DeleteFunc(c.picks, func(p pick) bool { return p.document == noParent }); len(c.picks) == count {
			return -over
		}
	}
}

func (n *Notes) render(d *document) Digest {
	if d.whole {
		return Digest{Whole: true, Tokens: d.Whole}
	}
	digest := Digest{Mark: d.Mark}
	digest.Mark.Excerpt = d.taken > 0
	switch {
	case d.taken == 0:
	case d.isJSON:
		digest.JSON = true
		digest.Kept, digest.Mark.Note = renderJSON(d, d.Text())
	case d.clipped, d.bare:
		digest.Kept = renderClipped(d, d.Text())
	default:
		digest.Kept = renderLines(d, d.Text())
	}
	if d.bare {
		digest.Tokens = n.quotedSize(digest.Kept, d.headingCost)
	} else {
		digest.Tokens = n.tokenizer.Count(digest.Text())
	}
	return digest
}
