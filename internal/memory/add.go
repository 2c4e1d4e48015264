package memory

import (
	"context"
	"database/sql"
	"errors"
	"strings"

	"github.com/winnow/winnow/internal/secret"
)

// Add stores r, unless its scope has the same text already. It returns the
// record that the store holds. Text with a secret is refused with ErrSecret.
func (s *Store) Add(ctx context.Context, r Record) (stored Record, added bool, err error) {
	if r.Text, err = checkedText(r.Text); err != nil {
		return Record{}, false, err
	}
	if r, err = r.completed(); err != nil {
		return Record{}, false, err
	}
	r.ID = 0
	err = s.insert(ctx, func(in *inserter) error {
		marks := fingerprintOf(r)
		id, err := in.findExact(ctx, r, marks)
		if added = id == 0; err == nil && added {
			id, err = in.put(ctx, r, marks)
		}
		if err == nil {
			stored, err = recordByID(ctx, in.tx, id)
		}
		return err
	})
	return stored, added && err == nil, err
}

// Learn stores the records that say something new, all of them or none. It
// masks secrets, leaves out values that live systems own, and skips a record
// that is identical or near-identical to one in its scope or that was removed
// from it. The passages that the records came from, if given, are marked as read.
func (s *Store) Learn(ctx context.Context, records []Record, read ...Passage) (Counts, error) {
	var batch []Record
	for _, r := range records {
		r.ID = 0
		if r.Kind != Preference { // "keep the balance above $50" is a rule, not a reading
			r.Text = withoutLiveValues(r.Text)
		}
		r, err := r.completed()
		if err != nil {
			return Counts{}, err
		}
		if r.Text = tidy(r.Text); r.Text != "" {
			batch = append(batch, r)
		}
	}
	return s.addBatch(ctx, batch, true, read)
}

// addBatch takes completed records with tidy text.
func (s *Store) addBatch(ctx context.Context, batch []Record, skipNear bool, read []Passage) (counts Counts, err error) {
	if len(batch)+len(read) == 0 {
		return counts, s.read(ctx, func(*sql.Tx) error { return nil }) // creates nothing, but refuses a bad store
	}
	err = s.insert(ctx, func(in *inserter) error {
		for _, r := range batch {
			if err := in.putIfNew(ctx, r, skipNear, &counts); err != nil {
				return err
			}
		}
		for _, p := range read {
			if _, err := in.settle.ExecContext(ctx, p); err != nil {
				return err
			}
		}
		return nil
	})
	return counts, err
}

// An inserter has the statements that a batch runs for each record.
type inserter struct {
	tx                         *sql.Tx
	stems                      stemmer
	exact, near, record, terms *sql.Stmt
	settle, settled            *sql.Stmt
}

func (s *Store) insert(ctx context.Context, do func(*inserter) error) error {
	return s.write(ctx, func(tx *sql.Tx) (err error) {
		prepare := func(query string) (statement *sql.Stmt) {
			if err == nil {
				statement, err = tx.PrepareContext(ctx, query)
			}
			return statement
		}
		in := &inserter{
			tx: tx, stems: s.stems,
			exact: prepare("SELECT id FROM records WHERE exact = ? AND text = ?"),
			// The limits keep a batch linear where many texts open and end alike. They
			// take the oldest, so that what matched once matches when learned again.
			near: prepare(`SELECT 1, '' FROM records WHERE gist = ?
				UNION ALL SELECT * FROM (SELECT 0, text FROM records WHERE head = ? ORDER BY id LIMIT 8)
				UNION ALL SELECT * FROM (SELECT 0, text FROM records WHERE tail = ? ORDER BY id LIMIT 8)`),
			// An imported record keeps its id where no record can have had it.
			record: prepare(`INSERT INTO records VALUES (
				CASE WHEN ?1 > coalesce((SELECT seq FROM sqlite_sequence), 0) AND ?1 < 1 << 40 THEN ?1 END,
				?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11)`),
			terms:   prepare("INSERT INTO terms (rowid, words) VALUES (?, ?)"),
			settle:  prepare("INSERT OR IGNORE INTO settled VALUES (?)"),
			settled: prepare(isSettled),
		}
		if err != nil {
			return err
		}
		return do(in)
	})
}

func (in *inserter) putIfNew(ctx context.Context, r Record, skipNear bool, counts *Counts) (err error) {
	if r.Root != "" {
		if r.Project, err = claimProject(ctx, in.tx, r.Root); err != nil {
			return err
		}
	}
	r.Text = secret.Mask(r.Text)
	marks := fingerprintOf(r)
	if id, err := in.findExact(ctx, r, marks); id != 0 || err != nil {
		counts.Identical++
		return err
	}
	if r.Root != "" { // stores from before logs gave projects have the record under none
		if known, err := in.findWithoutProject(ctx, r, counts); known || err != nil {
			return err
		}
	}
	if skipNear {
		if skipped, err := in.skipKnown(ctx, marks, counts); skipped || err != nil {
			return err
		}
	}
	counts.Added++
	if strings.Contains(r.Text, secret.Marker) { // here, or when it was extracted
		counts.Masked++
	}
	_, err = in.put(ctx, r, marks)
	return err
}

// findWithoutProject counts a record that was learned, corrected or removed under no project.
// If the store has the very same from the same source, that one gets the project.
func (in *inserter) findWithoutProject(ctx context.Context, r Record, counts *Counts) (known bool, err error) {
	earlier := r
	earlier.Project = ""
	marks := fingerprintOf(earlier)
	id, err := in.findExact(ctx, earlier, marks)
	if err != nil {
		return false, err
	}
	if id == 0 {
		return in.skipKnown(ctx, marks, counts)
	}
	counts.Identical++
	if earlier, err = recordByID(ctx, in.tx, id); err != nil || earlier.Source != r.Source {
		return true, err
	}
	marks = fingerprintOf(r)
	_, err = in.tx.ExecContext(ctx, `
		UPDATE records SET project = :project, exact = :exact, gist = :gist, head = :head, tail = :tail WHERE id = :id;
		UPDATE terms SET words = :words WHERE rowid = :id`,
		sql.Named("id", id), sql.Named("project", r.Project), sql.Named("exact", marks.exact), sql.Named("gist", marks.gist),
		sql.Named("head", marks.head), sql.Named("tail", marks.tail), sql.Named("words", in.stems.indexText(r)))
	return true, err
}

// skipKnown counts a record that is near-identical to one in the store or that was removed.
func (in *inserter) skipKnown(ctx context.Context, marks fingerprint, counts *Counts) (skipped bool, err error) {
	if skipped, err = in.findNear(ctx, marks); err != nil {
		return false, err
	}
	if skipped { // it must not take the place of its like, if that is removed
		counts.NearIdentical++
		_, err = in.settle.ExecContext(ctx, marks.gist)
	} else if err = in.settled.QueryRowContext(ctx, marks.gist).Scan(&skipped); skipped {
		counts.Removed++
	}
	return skipped, err
}

// findExact returns the id of the record with r's text and scope, or zero.
func (in *inserter) findExact(ctx context.Context, r Record, marks fingerprint) (id int64, err error) {
	if err = in.exact.QueryRowContext(ctx, marks.exact, r.Text).Scan(&id); errors.Is(err, sql.ErrNoRows) {
		return 0, nil
	}
	return id, err
}

func (in *inserter) findNear(ctx context.Context, marks fingerprint) (found bool, err error) {
	rows, err := in.near.QueryContext(ctx, marks.gist, marks.head, marks.tail)
	if err != nil {
		return false, err
	}
	defer rows.Close()
	for !found && rows.Next() {
		var text string
		if err := rows.Scan(&found, &text); err != nil {
			return false, err
		}
		found = found || barelyDiffer(marks.words, gistWords(text))
	}
	return found, rows.Err()
}

func (in *inserter) put(ctx context.Context, r Record, marks fingerprint) (id int64, err error) {
	result, err := in.record.ExecContext(ctx, r.ID, r.Text, string(r.Kind), r.Source, r.Date.Unix(), r.Project, r.User,
		marks.exact, marks.gist, marks.head, marks.tail)
	if err == nil {
		id, err = result.LastInsertId()
	}
	if err == nil {
		_, err = in.terms.ExecContext(ctx, id, in.stems.indexText(r))
	}
	return id, err
}
