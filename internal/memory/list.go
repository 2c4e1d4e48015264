package memory

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"
)

// ErrNotFound is the error for an id that no record has.
var ErrNotFound = errors.New("no such record")

const recordColumns = "records.id, text, kind, source, date, project, user"

// A view is the part of the store that a listing or a search sees.
type view struct {
	Scope
	// private makes an empty User see no user's records, not every user's.
	private bool
}

func (v view) limitsUser() bool { return v.User != "" || v.private }

// inView is the condition on records that arguments fills in.
const inView = "(:project = '' OR project IN ('', :project)) AND (NOT :limitsUser OR user IN ('', :user))"

func (v view) arguments(more ...any) []any {
	return append(more, sql.Named("project", v.Project), sql.Named("user", v.User), sql.Named("limitsUser", v.limitsUser()))
}

// narrow limits a full-text expression to the view, through the scope's terms.
func (v view) narrow(expression string) string {
	var b strings.Builder
	b.WriteString(expression)
	own, all := scopeTerms(v.Scope), scopeTerms(Scope{})
	for i, limited := range [...]bool{v.Project != "", v.limitsUser()} {
		if limited {
			fmt.Fprintf(&b, " AND (%s OR %s)", own[i], all[i])
		}
	}
	return b.String()
}

// scopeTerms are indexed with a record's words. No word has a section sign.
func scopeTerms(s Scope) [2]string {
	return [2]string{fmt.Sprintf("§p%x", uint64(hash(s.Project))), fmt.Sprintf("§u%x", uint64(hash(s.User)))}
}

// List returns the records in scope, in the order in which they were added. It is never nil.
func (s *Store) List(ctx context.Context, scope Scope) ([]Record, error) {
	records := []Record{}
	err := s.read(ctx, func(tx *sql.Tx) (err error) {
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

func selectRecords(ctx context.Context, tx *sql.Tx, from string, args ...any) ([]Record, error) {
	records := []Record{}
	err := eachRow(ctx, tx, func(rows *sql.Rows) error {
		var r Record
		var seconds int64
		err := rows.Scan(&r.ID, &r.Text, &r.Kind, &r.Source, &seconds, &r.Project, &r.User)
		r.Date = time.Unix(seconds, 0).UTC()
		records = append(records, r)
		return err
	}, "SELECT "+recordColumns+" FROM "+from, args...)
	return records, err
}
