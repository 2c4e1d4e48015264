package memory

import (
	"context"
	"database/sql"
)

const isSettled = "SELECT EXISTS (SELECT 1 FROM settled WHERE hash = ?)"

// A Passage stands for a text that records were drawn from. A model words its
// records anew each time, so only this can tell that they would be repeats.
type Passage int64

// PassageOf returns the Passage for text as it is learned into scope.
func PassageOf(scope Scope, text string) Passage {
	return Passage(hash("passage", scope.Project, scope.User, text))
}

// HasRead reports whether Learn was given the passage.
func (s *Store) HasRead(ctx context.Context, p Passage) (read bool, err error) {
	err = s.read(ctx, func(tx *sql.Tx) error { return tx.QueryRowContext(ctx, isSettled, p).Scan(&read) })
	return read, err
}
