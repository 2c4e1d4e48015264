package recall

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/texts"
)

// DefaultTokens is about how long an answer is.
const DefaultTokens = 2000

const (
	bytesPerToken = 4
	// leastShare is the part of the best score that a piece needs, so that a clear answer is not buried in chance matches.
	leastShare = 0.2
	// namedFactor is how much more room an entry gets that is asked for by its name in brackets.
	namedFactor = 4
	// mostTried bounds how many pieces are read again to be quoted.
	mostTried = 400
	// indent sets quoted lines apart from headings, which they then cannot forge.
	indent = " "
)

// Match is what one entry says about a query. It converts to compact.Match, which describes its fields.
type Match struct {
	ID           string
	Step         int
	From         string
	Live         bool
	SupersededAt int
	Superseded   string
	Text         string
}

// quotation is the pieces that were chosen of one entry.
type quotation struct {
	Match
	text   string
	pieces []piece // in the text's order
}

// Search returns the best passages for plain words, a question or an exact string, the best first. Written out, they have about so many tokens.
// Inexact says that what looks like an exact string is nowhere as written.
func (s *Session) Search(words string, tokens int) (matches []Match, inexact bool, err error) {
	q := parseQuery(words)
	if q.exact == "" {
		return nil, false, errors.New("the query is empty; give some words, a question or an exact string")
	}
	if i := slices.IndexFunc(s.Entries, func(e *Entry) bool { return q.exact == "["+strings.ToLower(e.Name)+"]" }); i >= 0 {
		quote := quotation{text: s.text(s.Entries[i])}
		return []Match{s.widen(quote, piece{entry: s.Entries[i], end: len(texts.Head(quote.text, namedFactor*tokens*bytesPerToken))}).Match}, false, nil
	}
	ranked, room := s.rank(q), tokens*bytesPerToken
	var chosen []*quotation
	m := newMatcher(q)
	quotations, quoted := map[*Entry]*quotation{}, map[string]bool{}
	for _, p := range ranked {
		if len(chosen) > 0 && room < pieceBytes/4 {
			break
		}
		if quotations[p.entry] == nil {
			quotations[p.entry] = &quotation{text: s.text(p.entry)}
		}
		quote := quotations[p.entry]
		lines := ownLines(quote.text[p.start:p.end])
		if !m.isNew(lines, quoted) || p.end-p.start > room && len(chosen) > 0 {
			continue
		}
		wider, before := s.widen(*quote, p), 0
		if len(quote.pieces) > 0 {
			before = len(quote.String())
		}
		if cost := len(wider.String()) - before; cost <= room || len(chosen) == 0 {
			if *quote, room = wider, room-cost; before == 0 {
				chosen = append(chosen, quote)
			}
			for _, line := range lines {
				quoted[line] = true
			}
		}
	}
	for _, quote := range chosen {
		matches = append(matches, quote.Match)
	}
	return matches, q.literal && !slices.ContainsFunc(ranked, func(p piece) bool { return p.exact }), nil
}

// ownLines returns the lines of a piece without the numbers that tools put before them, which move when a file is edited.
func ownLines(text string) (lines []string) {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if rest := strings.TrimLeft(line, texts.Digits); rest != line && texts.HasAnyPrefix(rest, "\t", "→") {
			line = strings.TrimSpace(strings.TrimPrefix(rest, "→"))
		}
		lines = append(lines, line)
	}
	return lines
}

// isNew reports whether most of some lines has not been quoted yet, or one of them that has a term of the query: a changed line can be the news.
func (m *matcher) isNew(lines []string, quoted map[string]bool) bool {
	balance := 0
	for _, line := range lines {
		if quoted[line] {
			balance -= len(line)
		} else if balance += len(line); m.count(line) != nil || m.nextExact(line, 0) >= 0 {
			return true
		}
	}
	return balance > 0
}

// widen returns a quotation with one more piece. An ellipsis stands wherever text is left out.
func (s *Session) widen(quote quotation, p piece) quotation {
	if e := p.entry; len(quote.pieces) == 0 {
		quote.Match = Match{ID: e.Name, Step: e.Step, From: strings.TrimSpace(e.source()), Live: e.Live}
		quote.SupersededAt, quote.Superseded = s.supersededBy(e)
	}
	quote.pieces = append(slices.Clone(quote.pieces), p)
	slices.SortFunc(quote.pieces, func(a, b piece) int { return a.start - b.start })
	var text strings.Builder
	end := 0
	for _, p := range quote.pieces {
		if p.start > end {
			text.WriteString("…\n")
		}
		text.WriteString(quote.text[p.start:p.end])
		end = p.end
	}
	if strings.TrimSpace(quote.text[end:]) != "" {
		text.WriteString("…")
	}
	quote.Text = strings.TrimRight(text.String(), " \r\n")
	return quote
}

// String is a heading, and the text under it.
func (m Match) String() string {
	heading := fmt.Sprintf("[%s] step %d, %s", m.ID, m.Step, m.From)
	if m.Superseded != "" {
		heading += fmt.Sprintf(" (step %d %s)", m.SupersededAt, m.Superseded)
	}
	var text strings.Builder
	text.WriteString(display.Line(heading) + "\n")
	for line := range strings.SplitSeq(display.Lines(m.Text), "\n") {
		if line = strings.TrimRight(line, " \t"); line != "" {
			text.WriteString(indent + line + "\n")
		}
	}
	return texts.Defuse(text.String())
}
