package memory

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"math"
	"slices"
)

const (
	// shortlist is how many records each ranking offers for the final order.
	shortlist = 100
	// fusionOffset damps the lead of first places when rankings are fused. The
	// usual 60 would put a record that is 50th in both above one that is first in one.
	fusionOffset = 10
	// sameSource is what a record keeps of its score for each better one from its source.
	sameSource = 0.7
	// What a record keeps of its score beside the current project's, if it is another project's or holds for all.
	otherProject, noProject = 0.3, 0.7
)

// A Hit is a record that a search found. Scores compare only within one search.
type Hit struct {
	Record
	Score float64 `json:"score"`

	words   match
	meaning neighbour
}

// Search returns the best records in scope for a query in plain words, at most
// limit of them. With an Embedder, it fuses the ranking by words
// with the ranking by meaning.
func (s *Store) Search(ctx context.Context, query string, scope Scope, limit int) ([]Hit, error) {
	limit = max(limit, 0)
	hits, err := s.search(ctx, query, view{Scope: scope.masked()}, max(limit, shortlist))
	demoteSameSource(hits)
	return hits[:min(len(hits), limit)], err
}

// demoteSameSource keeps one long session, whose records share their words, from filling the first places.
func demoteSameSource(hits []Hit) {
	better := map[string]float64{}
	for i, hit := range hits {
		if hit.Source != "" {
			hits[i].Score *= math.Pow(sameSource, better[hit.Source])
			better[hit.Source]++
		}
	}
	slices.SortStableFunc(hits, byScore)
}

// Prefer names the current project. A search that is limited to no project ranks its records first.
func (s *Store) Prefer(project string) { s.current = Scope{Project: project}.masked().Project }

func (s *Store) search(ctx context.Context, query string, v view, depth int) ([]Hit, error) {
	var hits []Hit
	err := s.read(ctx, func(tx *sql.Tx) (err error) {
		words := s.stems.parseQuery(query)
		if hits, err = hitsByWords(ctx, tx, v, words, depth); err != nil {
			return err
		}
		if own := v; !v.limitsProject() && s.current != "" && len(hits) == depth { // other projects may have crowded it out
			own.Project = s.current
			more, err := hitsByWords(ctx, tx, own, words, depth)
			if err != nil {
				return err
			}
			more = slices.DeleteFunc(more, func(h Hit) bool { return slices.ContainsFunc(hits, func(old Hit) bool { return old.ID == h.ID }) })
			hits = append(hits, more...)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	// Common words score alike in every record, so the one with least else in it leads.
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Or(byScore(a, b), len(a.Text)-len(b.Text)) })
	if near, err := s.hitsByMeaning(ctx, v, query, depth); err != nil {
		s.Warnings = append(s.Warnings, "ranked by words alone: "+err.Error())
	} else if near != nil {
		hits = fuse(hits, near)
	}
	preferProject(hits, cmp.Or(v.Project, s.current))
	return hits, nil
}

func hitsByWords(ctx context.Context, tx *sql.Tx, v view, query []queryWord, depth int) ([]Hit, error) {
	matches, err := rankByWords(ctx, tx, v, query)
	if err != nil {
		return nil, err
	}
	// Only the rows that bm25() scored can be out of view.
	matches = matches[:min(len(matches), min(depth, len(matches))+scoredRows)]
	return load(ctx, tx, v, depth, matches, func(m match) Hit { return Hit{Record: Record{ID: m.id}, Score: m.score, words: m} })
}

// preferProject ranks a project's records above all but far better matches from elsewhere.
func preferProject(hits []Hit, project string) {
	if project == "" || !slices.ContainsFunc(hits, func(h Hit) bool { return h.Project == project }) {
		return
	}
	for i, hit := range hits {
		if hit.Project == "" {
			hits[i].Score *= noProject
		} else if hit.Project != project {
			hits[i].Score *= otherProject
		}
	}
	slices.SortStableFunc(hits, byScore)
}

func byScore(a, b Hit) int { return cmp.Compare(b.Score, a.Score) }

// load returns the first limit of ranked that are in view, with their records.
func load[T match | neighbour](ctx context.Context, tx *sql.Tx, v view, limit int, ranked []T, asHit func(T) Hit) ([]Hit, error) {
	ids := make([]int64, len(ranked))
	for i, entry := range ranked {
		ids[i] = asHit(entry).ID
	}
	list, err := json.Marshal(ids)
	if err != nil {
		return nil, err
	}
	// A cross join keeps the list as the outer loop, and so keeps its order.
	records, err := selectRecords(ctx, tx, "json_each(:ids) AS ranked CROSS JOIN records ON records.id = ranked.value WHERE "+inView+" LIMIT :limit",
		v.arguments(sql.Named("ids", string(list)), sql.Named("limit", limit))...)
	hits := make([]Hit, 0, len(records))
	for i, id := range ids {
		if next := len(hits); next < len(records) && records[next].ID == id {
			hit := asHit(ranked[i])
			hit.Record = records[next]
			hits = append(hits, hit)
		}
	}
	return hits, err
}

// fuse scores each record by its reciprocal ranks, since BM25 and cosines share no scale.
func fuse(byWords, byMeaning []Hit) []Hit {
	places := map[int64]int{}
	for rank := range byWords {
		byWords[rank].Score = 1 / float64(fusionOffset+rank)
		places[byWords[rank].ID] = rank
	}
	fused := byWords
	for rank, hit := range byMeaning {
		place, ok := places[hit.ID]
		if !ok {
			place, fused = len(fused), append(fused, hit)
		}
		fused[place].meaning = hit.meaning
		fused[place].Score += 1 / float64(fusionOffset+rank)
	}
	slices.SortStableFunc(fused, byScore)
	return fused
}
