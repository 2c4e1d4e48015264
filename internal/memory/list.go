package memory

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"
)

// ErrNotFound is the error for an id that no record has.
var ErrNotFound = errors.New("no such record; winnow memory list shows the ids")

// List returns the records in scope, in the order in which they were added.
func (s *Store) List(ctx context.Context, scope Scope) (records []Record, err error) {
	err = s.read(ctx, func(tx *sql.Tx) (err error) {
		records, err = selectRecords(ctx, tx, "records WHERE "+inView+" ORDER BY id", view{Scope: scope.masked()}.arguments()...)
		return err
	})
	return records, err
}

func recordByID(ctx context.Context, tx *sql.Tx, id int64) (Record, error) {
	records, err := selectRecords(ctx, tx, "records WHERE id = ?", id)
	if err != nil {
		return Record{}, err
	}
	if len(records) == 0 {
		return Record{}, notFound(id)
	}
	return records[0], nil
}

func notFound(id int64) error { return fmt.Errorf("id %d: %w", id, ErrNotFound) }

func selectRecords(ctx context.Context, tx *sql.Tx, from string, args ...any) (records []Record, err error) {
	err = eachRow(ctx, tx, func(rows *sql.Rows) error {
		var r Record
		var seconds int64
		err := rows.Scan(&r.ID, &r.Text, &r.Kind, &r.Source, &seconds, &r.Project, &r.User)
		r.Date = time.Unix(seconds, 0).UTC()
		records = append(records, r)
		return err
	}, "SELECT records.id, text, kind, source, date, project, user FROM "+from, args...)
	return records, err
}
