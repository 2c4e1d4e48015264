package memory

import (
	"cmp"
	"context"
	"database/sql"
	"math"
	"slices"
	"strconv"
	"strings"
)

// FTS5's bm25() costs some thirty times as much for each row as a plain match, so
// one query over common words would take tenths of a second in a large store.
// BM25 is a sum over terms, so each term is asked for alone, rarest first, and
// these budgets bound the whole search.
const (
	// rareRows is the most rows that a term can have and be scored by bm25().
	rareRows = 250
	// scoredRows is how many rows bm25() scores in one search. Each later term
	// counts by its rarity alone, as in a record of average length.
	scoredRows = 1200
	// matchedTerms is how many later terms are read; the commonest say least, and are left out.
	matchedTerms = 12
	// matchedRows is how many rows they read. Past it, they share what is left
	// and read their newest. A row costs more within a scope.
	matchedRows, matchedRowsInScope = 24_000, 10_000
)

const (
	// prefixWeight is what a longer word counts for, in place of the word that it starts with.
	prefixWeight = 0.5
	// prefixRows is the most rows that such words can have and be worth reading.
	prefixRows = 2000
)

// A match is how one record answers a query's words.
type match struct {
	id    int64
	score float64
	// found is the weight of the words that the record has, and telling that of
	// those among them that are not vague, as a share of the query's weight.
	found, telling float64
}

// A probe is one term to look up: a word of the query, or the longer words that start with it.
type probe struct {
	expression string
	word       int // its place in the query
	strength   float64
	rows       int // how many records have it; an estimate above rareRows
}

// A posting is a probe's hit in one record.
type posting struct {
	id              int64
	score, strength float64
}

// A ranker ranks by words within one transaction.
type ranker struct {
	tx      *sql.Tx
	view    view
	records int
	lastID  int64
}

// rankByWords returns the records that have any of the words, best first. Some may be out of view.
func rankByWords(ctx context.Context, tx *sql.Tx, v view, query []queryWord) ([]match, error) {
	r := ranker{tx: tx, view: v}
	err := tx.QueryRowContext(ctx, "SELECT (SELECT count(*) FROM records), coalesce((SELECT max(id) FROM records), 0)").Scan(&r.records, &r.lastID)
	if err != nil {
		return nil, err
	}
	probes, err := r.probes(ctx, query)
	if err != nil {
		return nil, err
	}
	rarity := make([]float64, len(query))
	for i := range query {
		rarity[i] = r.idf(probes[i].rows)
	}
	postings, err := r.postings(ctx, probes, len(query))
	if err != nil {
		return nil, err
	}
	return sumPostings(query, rarity, postings), nil
}

// probes returns one for each word, in order, and then the prefixes.
func (r ranker) probes(ctx context.Context, query []queryWord) ([]probe, error) {
	var probes, prefixes []probe
	for i, w := range query {
		p := probe{expression: quoted(w.term), word: i, strength: 1}
		if err := r.count(ctx, &p); err != nil {
			return nil, err
		}
		probes = append(probes, p)
		if p.rows > 0 || !w.mayBePrefix {
			continue
		}
		p.expression, p.strength = p.expression+"*", prefixWeight
		if err := r.count(ctx, &p); err != nil {
			return nil, err
		}
		if p.rows <= prefixRows {
			prefixes = append(prefixes, p)
		}
	}
	return append(probes, prefixes...), nil
}

// quoted makes a term safe in a full-text expression. No term has a quote in it.
func quoted(term string) string { return `"` + term + `"` }

// count sets p.rows. For a common term it goes by how densely the newest records have it.
func (r ranker) count(ctx context.Context, p *probe) error {
	var oldest int64
	err := r.tx.QueryRowContext(ctx, `
		SELECT count(*), coalesce(min(rowid), 0) FROM (SELECT rowid FROM terms WHERE terms MATCH ? ORDER BY rowid DESC LIMIT ?)`,
		p.expression, rareRows+1).Scan(&p.rows, &oldest)
	if p.rows > rareRows {
		p.rows = min(r.records, int(float64(p.rows)*float64(r.lastID)/float64(r.lastID-oldest+1)))
	}
	return err
}

// idf is the rarity of a term that so many records have. Unlike FTS5's own it
// stays above zero, without which a store of a few records could not be ranked.
func (r ranker) idf(rows int) float64 { return math.Log1p(r.odds(max(rows, 1))) }

func (r ranker) odds(rows int) float64 {
	return (float64(r.records-rows) + 0.5) / (float64(rows) + 0.5)
}

// postings returns the hits of each word of the query.
func (r ranker) postings(ctx context.Context, probes []probe, words int) ([][]posting, error) {
	probes = slices.DeleteFunc(slices.Clone(probes), func(p probe) bool { return p.rows == 0 })
	slices.SortStableFunc(probes, byRows)
	byWord := make([][]posting, words)
	for left := scoredRows; len(probes) > 0 && probes[0].rows <= min(rareRows, left); probes = probes[1:] {
		left -= probes[0].rows
		found, err := r.score(ctx, probes[0])
		if err != nil {
			return nil, err
		}
		byWord[probes[0].word] = append(byWord[probes[0].word], found...)
	}

	// The query's own words go before prefixes, however common they are.
	slices.SortStableFunc(probes, func(a, b probe) int { return cmp.Compare(b.strength, a.strength) })
	probes = probes[:min(len(probes), matchedTerms)]
	slices.SortStableFunc(probes, byRows)
	left := matchedRows
	if r.view.limited() {
		left = matchedRowsInScope
	}
	for i, p := range probes {
		found, err := r.match(ctx, p, left/(len(probes)-i))
		if err != nil {
			return nil, err
		}
		byWord[p.word], left = append(byWord[p.word], found...), left-len(found)
	}
	return byWord, nil
}

func byRows(a, b probe) int { return cmp.Compare(a.rows, b.rows) }

// score returns bm25() for each record with the term, with our figure for its rarity in place of FTS5's.
func (r ranker) score(ctx context.Context, p probe) (found []posting, err error) {
	const floor = 1e-6 // FTS5's, for a term that half of the records have
	weight := p.strength * r.idf(p.rows) / max(math.Log(r.odds(p.rows)), floor)
	err = eachRow(ctx, r.tx, func(rows *sql.Rows) error {
		found = append(found, posting{strength: p.strength})
		return rows.Scan(&found[len(found)-1].id, &found[len(found)-1].score)
	}, "SELECT rowid, -bm25(terms) * ? FROM terms WHERE terms MATCH ?", weight, p.expression)
	return found, err
}

// match returns the newest records in view that have the term. They come as one
// string, because fetching a row costs more than finding it.
func (r ranker) match(ctx context.Context, p probe, limit int) (found []posting, err error) {
	var ids sql.NullString
	err = r.tx.QueryRowContext(ctx, "SELECT group_concat(rowid, ' ') FROM (SELECT rowid FROM terms WHERE terms MATCH ? ORDER BY rowid DESC LIMIT ?)",
		r.view.narrow(p.expression), limit).Scan(&ids)
	score := p.strength * r.idf(p.rows)
	found = make([]posting, 0, strings.Count(ids.String, " ")+1)
	for field := range strings.FieldsSeq(ids.String) {
		id, _ := strconv.ParseInt(field, 10, 64) // SQLite wrote it
		found = append(found, posting{id, score, p.strength})
	}
	return found, err
}

// sumPostings counts each word once for a record.
func sumPostings(query []queryWord, rarity []float64, byWord [][]posting) []match {
	var total float64
	hits := 0
	for i, w := range query {
		hits += len(byWord[i])
		if !w.extra {
			total += w.weight * rarity[i]
		}
	}
	matches, places := make([]match, 0, hits), make(map[int64]int, hits)
	for i, w := range query {
		postings := byWord[i]
		slices.SortFunc(postings, func(a, b posting) int { return cmp.Or(cmp.Compare(b.id, a.id), cmp.Compare(b.score, a.score)) })
		for _, p := range slices.CompactFunc(postings, func(a, b posting) bool { return a.id == b.id }) {
			place, ok := places[p.id]
			if !ok {
				place, places[p.id] = len(matches), len(matches)
				matches = append(matches, match{id: p.id})
			}
			m := &matches[place]
			m.score += w.weight * p.score
			m.found += w.weight * p.strength
			if w.weight == 1 && total > 0 {
				m.telling += p.strength * rarity[i] / total
			}
		}
	}
	slices.SortFunc(matches, func(a, b match) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.id, a.id)) })
	return matches
}
