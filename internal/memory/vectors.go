package memory

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/secret"
	"github.com/winnow/winnow/internal/texts"
)

// embedBatch is how many vectors are stored at a time, and so the most that a failure wastes.
const embedBatch = 256

// An Embedder turns texts into vectors, one for each, that are close where the meanings are.
type Embedder interface {
	// Model names what made the vectors. Those of another model are not compared.
	Model() string
	Embed(ctx context.Context, texts []string) ([][]float32, error)
}

// Embed gives a vector to each record that has none from the store's Embedder. Call it after a write:
// writes never use the network, so that they cannot fail by it. Without an Embedder it does nothing.
func (s *Store) Embed(ctx context.Context) error {
	for after := int64(0); s.embedder != nil; {
		var batch []Record
		err := s.read(ctx, func(tx *sql.Tx) (err error) {
			batch, err = selectRecords(ctx, tx, `records WHERE id > ?
				AND NOT EXISTS (SELECT 1 FROM vectors WHERE vectors.id = records.id AND model = ?) ORDER BY id LIMIT ?`,
				after, s.embedder.Model(), embedBatch)
			return err
		})
		if err != nil || len(batch) == 0 {
			return err
		}
		if err := s.embedRecords(ctx, batch); err != nil {
			return err
		}
		after = batch[len(batch)-1].ID
	}
	return nil
}

func (s *Store) embedRecords(ctx context.Context, records []Record) error {
	texts := make([]string, len(records))
	for i, r := range records {
		texts[i] = r.Text
	}
	vectors, err := s.unitVectors(ctx, texts)
	if err != nil {
		return err
	}
	return s.write(ctx, func(tx *sql.Tx) error {
		for i, r := range records {
			blob, err := binary.Append(nil, binary.LittleEndian, vectors[i])
			if err == nil { // another process may have changed the record meanwhile
				_, err = tx.ExecContext(ctx, "INSERT OR REPLACE INTO vectors SELECT id, ?, ? FROM records WHERE id = ? AND text = ?",
					s.embedder.Model(), blob, r.ID, r.Text)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// hitsByMeaning returns the closest records, after giving vectors to those that have none. No lock is held while it uses the network.
func (s *Store) hitsByMeaning(ctx context.Context, v view, query string, depth int) (hits []Hit, err error) {
	if size, _ := s.size(); size == 0 || s.embedder == nil || !strings.ContainsFunc(query, texts.InWord) {
		return nil, nil
	}
	if err := s.Embed(ctx); err != nil {
		return nil, err
	}
	vectors, err := s.unitVectors(ctx, []string{secret.Mask(query)})
	if err != nil {
		return nil, err
	}
	err = s.read(ctx, func(tx *sql.Tx) error {
		closest, err := rankByMeaning(ctx, tx, v, s.embedder.Model(), vectors[0])
		if err == nil {
			hits, err = load(ctx, tx, v, depth, closest[:min(len(closest), depth)], func(n neighbour) Hit { return Hit{Record: Record{ID: n.id}, meaning: n} })
		}
		return err
	})
	return hits, err
}

// unitVectors scales the Embedder's vectors so that a dot product is a cosine.
func (s *Store) unitVectors(ctx context.Context, texts []string) ([][]float32, error) {
	vectors, err := s.embedder.Embed(ctx, texts)
	if err != nil {
		return nil, err
	}
	for _, vector := range vectors {
		var squares float64
		for _, x := range vector {
			squares += float64(x) * float64(x)
		}
		length := float32(math.Sqrt(cmp.Or(squares, 1)))
		for i := range vector {
			vector[i] /= length
		}
	}
	return vectors, nil
}

// A neighbour is how close one record is to a query in meaning.
type neighbour struct {
	id     int64
	cosine float64
	// lead is how far the cosine is from that of an unrelated record towards 1.
	// Models differ widely in what they give unrelated texts.
	lead float64
}

// rankByMeaning compares the query with every vector in view, and returns the closest first.
func rankByMeaning(ctx context.Context, tx *sql.Tx, v view, model string, query []float32) ([]neighbour, error) {
	const floatSize = 4
	var neighbours []neighbour
	var blob sql.RawBytes
	err := eachRow(ctx, tx, func(rows *sql.Rows) error {
		var n neighbour
		if err := rows.Scan(&n.id, &blob); err != nil {
			return err
		}
		if len(blob) != floatSize*len(query) {
			return fmt.Errorf("%s gives vectors of %d numbers, but those stored under its name have %d; give the new model another name",
				model, len(query), len(blob)/floatSize)
		}
		for i, x := range query {
			n.cosine += float64(x * math.Float32frombits(binary.LittleEndian.Uint32(blob[floatSize*i:])))
		}
		neighbours = append(neighbours, n)
		return nil
	}, "SELECT id, vector FROM records JOIN vectors USING (id) WHERE model = :model AND "+inView, v.arguments(sql.Named("model", model))...)
	slices.SortFunc(neighbours, func(a, b neighbour) int { return cmp.Or(cmp.Compare(b.cosine, a.cosine), cmp.Compare(b.id, a.id)) })

	var unrelated float64
	if len(neighbours) > 1 {
		unrelated = neighbours[len(neighbours)*3/4].cosine
	}
	for i, n := range neighbours {
		neighbours[i].lead = (n.cosine - unrelated) / (1 - unrelated)
	}
	return slices.DeleteFunc(neighbours, func(n neighbour) bool { return n.cosine <= 0 }), err
}
