package recall

import (
	"cmp"
	"math"
	"runtime"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/parallel"
	"github.com/winnow/winnow/internal/secret"
	"github.com/winnow/winnow/internal/texts"
	"github.com/winnow/winnow/internal/transcript"
)

// Pieces are ranked by BM25, with its usual constants.
const (
	pieceBytes               = 500
	saturation, lengthEffect = 1.2, 0.75

	// sourceWeight is what a term counts for in the name of a piece's source, such as its command or its path.
	sourceWeight = 0.5
	// pairWeight is what two terms count for once more, where they stand together as in the query.
	pairWeight = 0.5
	// nearWeight is the share that a piece gets of the best score beside it, since an answer often stands next to the words of its question.
	nearWeight = 0.3

	// The user's and the agent's words say what happened and why, and a client's instructions are the same in every session.
	proseWeight, standingWeight = 1.5, 0.5
	// liveWeight is for what the agent can still see.
	liveWeight = 0.9
)

// piece is a part of an entry's text.
type piece struct {
	entry      *Entry
	start, end int
	counts     []float64 // as from matcher.count
	exact      bool      // the whole query stands in it
	own, score float64
}

// rank returns the best pieces for a query, the best first. Masking all of a session would take longer than searching it,
// so an entry is masked once it is among the best, and ranked again if that changed it. No secret ever makes a match.
func (s *Session) rank(q query) []piece {
	entries := s.searchable()
	byEntry, m, masked := s.split(q, entries), newMatcher(q), map[*Entry]bool{}
	for {
		ranked, changed := best(slices.Concat(byEntry...), q), false
		for _, p := range ranked {
			if masked[p.entry] {
				continue
			}
			masked[p.entry] = true
			text := s.unmasked(p.entry)
			if safe := secret.Mask(text); safe != text {
				byEntry[slices.Index(entries, p.entry)], changed = m.pieces(p.entry, safe), true
			}
		}
		if !changed {
			return ranked
		}
	}
}

// best scores pieces that are in order, and returns those worth quoting.
func best(pieces []piece, q query) (ranked []piece) {
	score(pieces, q)
	top := 0.0
	for i := range pieces {
		p, near := &pieces[i], 0.0
		for _, other := range pieces[max(0, i-1):min(len(pieces), i+2)] {
			if (other.entry != p.entry || other.start != p.start) && other.entry.Thread == p.entry.Thread && (p.own > 0 || other.entry == p.entry) {
				near = max(near, other.own)
			}
		}
		p.score = (p.own + nearWeight*near) * p.entry.weight()
		top = max(top, p.score)
	}
	ranked = slices.DeleteFunc(pieces, func(p piece) bool { return p.score == 0 || p.score < leastShare*top })
	slices.Reverse(ranked) // of equals, the later is the truer
	slices.SortStableFunc(ranked, func(a, b piece) int { return cmp.Compare(b.score, a.score) })
	return ranked[:min(len(ranked), mostTried)]
}

// split cuts each entry into pieces, and counts the query's terms in them.
func (s *Session) split(q query, entries []*Entry) [][]piece {
	pieces, workers := make([][]piece, len(entries)), make([]func(), runtime.GOMAXPROCS(0))
	for first := range workers {
		workers[first] = func() {
			m := newMatcher(q)
			for i := first; i < len(entries); i += len(workers) {
				pieces[i] = m.pieces(entries[i], s.unmasked(entries[i]))
			}
		}
	}
	parallel.Do(workers...)
	return pieces
}

func (m *matcher) pieces(e *Entry, text string) (pieces []piece) {
	inSource, exactAt := m.count(e.source()), m.nextExact(text, 0)
	for start, end := 0, 0; start < len(text); start = end {
		end = start + pieceEnd(text[start:])
		p := piece{entry: e, start: start, exact: start <= exactAt && exactAt < end}
		if p.exact {
			end = max(end, exactAt+len(m.exact))
			exactAt = m.nextExact(text, end)
		}
		if p.end, p.counts = end, m.count(text[start:end]); p.counts == nil && inSource != nil && start == 0 {
			p.counts = make([]float64, len(inSource))
		}
		for i := range min(len(p.counts), len(inSource)) {
			p.counts[i] += sourceWeight * inSource[i]
		}
		pieces = append(pieces, p)
	}
	return pieces
}

// nextExact returns where the whole query next stands in a text, in any case, or -1.
func (q *query) nextExact(text string, from int) int {
	first := q.exact[0] | 0x20 // outside ASCII, a letter's two cases may differ in any byte
	for at := from; at+len(q.exact) <= len(text); at++ {
		if c := text[at]; (c|0x20 == first || c&first >= 0xc0) && strings.EqualFold(text[at:at+len(q.exact)], q.exact) {
			return at
		}
	}
	return -1
}

// pieceEnd returns where the first piece of a text ends: after a paragraph, or else a line, a sentence or a word.
func pieceEnd(text string) int {
	if len(text) <= pieceBytes*5/4 {
		return len(text)
	}
	head := texts.Head(text, pieceBytes)
	for _, mark := range []string{"\n\n", "\n", ". ", "。", ",", " "} {
		if at := strings.LastIndex(head, mark); at >= pieceBytes/2 {
			return at + len(mark)
		}
	}
	return max(1, len(head))
}

// score gives each piece its own score.
func score(pieces []piece, q query) {
	rarity, bytes := make([]float64, 2*len(q.terms)), 0
	for _, p := range pieces {
		bytes += p.end - p.start
		for i, count := range p.counts {
			rarity[i] += min(count, 1)
		}
	}
	allTerms := 1.0
	for i, t := range q.terms {
		rarity[i] = t.weight * math.Log1p((float64(len(pieces))-rarity[i]+0.5)/(rarity[i]+0.5))
		allTerms += rarity[i]
		if i > 0 {
			rarity[len(q.terms)+i] = pairWeight * min(rarity[i-1], rarity[i])
		}
	}
	for n := range pieces {
		p := &pieces[n]
		length := float64(p.end-p.start) * float64(len(pieces)) / float64(bytes)
		for i, count := range p.counts {
			p.own += rarity[i] * count * (saturation + 1) / (count + saturation*(1-lengthEffect+lengthEffect*length))
		}
		if p.exact { // more than its terms could score apart
			p.own += allTerms * (saturation + 1)
		}
	}
}

func (e *Entry) weight() float64 {
	weight := 1.0
	switch {
	case e.Kind == transcript.User, e.Kind == transcript.Assistant:
		weight = proseWeight
	case e.Kind == transcript.System, e.Kind == transcript.Injected && agent.RoleOf(e.Origin) != agent.OneOff:
		weight = standingWeight
	}
	if e.Live {
		weight *= liveWeight
	}
	return weight
}
