package memory

import (
	"context"
	"database/sql"
	"fmt"
	"time"
)

// Edit replaces a record's text and dates it now. The old text is gone from the
// file, and Learn does not bring it back. Text with a
// secret is refused with ErrSecret.
func (s *Store) Edit(ctx context.Context, id int64, text string) (edited Record, err error) {
	if text, err = checkedText(text); err != nil {
		return Record{}, err
	}
	err = s.erase(ctx, []int64{id}, func(tx *sql.Tx, r Record) error {
		r.Text, r.Date = text, time.Now().UTC().Truncate(time.Second)
		edited = r
		// The gist, a hash, stays that of the old text: it is what Learn looks for.
		_, err := tx.ExecContext(ctx, `
			UPDATE records SET text = :text, date = :date, exact = :exact WHERE id = :id;
			UPDATE terms SET words = :words WHERE rowid = :id`,
			sql.Named("id", id), sql.Named("text", text), sql.Named("date", r.Date.Unix()),
			sql.Named("exact", fingerprintOf(r).exact), sql.Named("words", s.stems.indexText(r)))
		return err
	})
	return edited, err
}

// Remove deletes one or more different records, all of them or none. Their text is gone from the
// file, and Learn does not bring it back. It rewrites the file, so remove many in one call.
func (s *Store) Remove(ctx context.Context, ids ...int64) error {
	return s.erase(ctx, ids, func(tx *sql.Tx, r Record) error {
		_, err := tx.ExecContext(ctx, `
			INSERT OR IGNORE INTO settled SELECT gist FROM records WHERE id = :id;
			DELETE FROM records WHERE id = :id;
			DELETE FROM terms WHERE rowid = :id`, sql.Named("id", r.ID))
		return err
	})
}

// erase applies change to each record, and then clears the places where SQLite
// keeps old text. secure_delete zeroes only the row itself and pages that fall free.
func (s *Store) erase(ctx context.Context, ids []int64, change func(*sql.Tx, Record) error) error {
	if size, err := s.size(); size == 0 && err == nil {
		return s.explain(notFound(ids[0]))
	}
	err := s.write(ctx, func(tx *sql.Tx) error {
		for _, id := range ids {
			r, err := recordByID(ctx, tx, id)
			if err == nil {
				err = change(tx, r)
			}
			if err == nil {
				_, err = tx.ExecContext(ctx, "DELETE FROM vectors WHERE id = ?", id)
			}
			if err != nil {
				return err
			}
		}
		// FTS5 only marks a term deleted until its segments are merged.
		_, err := tx.ExecContext(ctx, "INSERT INTO terms (terms) VALUES ('optimize')")
		return err
	})
	if err != nil {
		return err
	}
	// A page that was once split can keep copies of the rows that left it.
	if _, err := s.db.ExecContext(ctx, "VACUUM"); err != nil {
		return fmt.Errorf("the change is made, but traces of the old text may stay until the next one: %w", s.explain(err))
	}
	return nil
}
