package transcript

import (
	"fmt"
	"maps"
	"slices"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/source"
)

// Plan is a set of edits in the model's terms. The zero Plan changes nothing.
type Plan struct {
	Rewrites  map[int]Rewrite // by block
	Removed   map[int]bool    // by block; a message left with no block goes too
	Inserts   []Insert
	System    *string    // a new system prompt in place of the old
	Parameter *Parameter // to set in the request around the history
	// Fresh makes the result a new session: no dead parts, no recorded usage,
	// and this id where the format has one.
	Fresh string
	// Folds says that the inserts stand for what is removed. A client's log then
	// keeps those records outside its context, since they hold the session's bill.
	Folds bool
}

// Parameter is a member of a request.
type Parameter struct{ Key, JSON string }

// Insert is a new message of plain text.
type Insert struct {
	Before int  // a live message, removed or not, or None for the end
	Role   Kind // User or Assistant
	Text   string
	// Original, if set, is the text that it stands for and points to, which is to be archived.
	Original []byte
}

// InsertsByMessage groups inserts by the message that they go before, each group in its order.
func InsertsByMessage(inserts []Insert) map[int][]Insert {
	grouped := map[int][]Insert{}
	for _, insert := range inserts {
		grouped[insert.Before] = append(grouped[insert.Before], insert)
	}
	return grouped
}

// Editor does the part of a plan that only a format knows how to do.
type Editor interface {
	// Edit returns every splice for the change, its own and those in c.Splices.
	Edit(t *Transcript, c *Change) ([]source.Splice, error)
}

// Change is a plan whose edits within messages have been worked out.
type Change struct {
	Plan
	Splices []source.Splice // within the messages that stay; sorted
	Gone    map[int]bool    // the messages to remove
}

// Empty reports whether the plan changes nothing.
func (p *Plan) Empty() bool {
	return len(p.Rewrites)+len(p.Removed)+len(p.Inserts) == 0 && p.System == nil && p.Parameter == nil && p.Fresh == ""
}

// Rewrite plans new content for a block.
func (p *Plan) Rewrite(block int, with Rewrite) {
	if p.Rewrites == nil {
		p.Rewrites = map[int]Rewrite{}
	}
	p.Rewrites[block] = with
}

// Remove plans to take a block out.
func (p *Plan) Remove(block int) {
	if p.Removed == nil {
		p.Removed = map[int]bool{}
	}
	p.Removed[block] = true
	delete(p.Rewrites, block)
}

// SizeOf is a block's size, without framing, with new content.
func (t *Transcript) SizeOf(block int, with Rewrite) int {
	if with.KeepMedia {
		return t.Count(with.Text) + t.Blocks[block].MediaTokens
	}
	return t.Count(with.Text)
}

// Saved is how much smaller the plan makes the request of the given step. For
// the next request, pass a step past the last.
func (t *Transcript) Saved(p *Plan, step int) int {
	saved := 0
	for i, b := range t.LiveBlocks() {
		switch rewrite, rewritten := p.Rewrites[i]; {
		case b.Step >= step || b.Lapsed && b.Until < step:
		case p.Removed[i]:
			saved += b.Tokens + b.Framing
		case rewritten:
			saved += b.Tokens - t.SizeOf(i, rewrite)
		}
	}
	for _, insert := range p.Inserts {
		if insert.Before != None || step > len(t.Steps) {
			saved -= t.Count(insert.Text) + t.Model.Framing.Message
		}
	}
	return saved
}

// Splices turns a plan into edits of the source's bytes, in no particular order. The transcript must have an Editor.
func (t *Transcript) Splices(p Plan) ([]source.Splice, error) {
	if p.Empty() {
		return nil, nil
	}
	p.Removed = t.withStrandedReasoning(p.Removed)
	p = t.withBridges(p)
	c, tied := &Change{Plan: p, Gone: map[int]bool{}}, t.tiedMembers(&p)
	for index, message := range t.Messages {
		var removed []jsonspan.Span
		for i := message.First; i < message.End; i++ {
			if !p.Removed[i] {
				continue
			}
			if cut, shared := t.cutShared(&p, i); shared {
				c.Splices = append(c.Splices, cut)
			} else {
				removed = append(removed, t.Blocks[i].Span)
			}
		}
		if len(removed) > 0 && len(removed) == message.End-message.First {
			c.Gone[index] = true
		} else if removed = append(removed, tied[index]...); len(removed) > 0 {
			c.Splices = append(c.Splices, RemoveWithin(t.Source.Value(message.Span), removed...)...)
		}
	}
	rewritten := slices.Sorted(maps.Keys(p.Rewrites))
	if err := t.checkKeys(rewritten); err != nil {
		return nil, err
	}
	for _, i := range rewritten {
		for _, place := range t.Bodies(i) {
			c.Splices = append(c.Splices, source.Splice{Span: place.Body, Text: place.Shape.Encode(t.Source.Value(place.Body), p.Rewrites[i])})
		}
	}
	if err := source.Sort(c.Splices); err != nil {
		return nil, err
	}
	return t.Editor.Edit(t, c)
}

// checkKeys refuses to rewrite blocks, which are sorted, behind a duplicate key.
func (t *Transcript) checkKeys(blocks []int) error {
	var offsets []int64
	for n, i := range blocks {
		b := &t.Blocks[i]
		offsets = append(offsets, b.Body.Start)
		if n+1 < len(blocks) && t.Blocks[blocks[n+1]].Message == b.Message {
			continue
		}
		slices.Sort(offsets)
		if key, found := t.Source.Value(t.Messages[b.Message].Span).DuplicateKey(offsets...); found {
			return DuplicateKey(b.Line, key)
		}
		offsets = offsets[:0]
	}
	return nil
}

// DuplicateKey is the error for an edit behind a key that its object holds twice.
func DuplicateKey(line int, key string) error {
	return source.Problem{Line: line, Cause: fmt.Sprintf("duplicate key %q: readers disagree on which one counts, so it cannot be edited safely; remove one", key)}
}
