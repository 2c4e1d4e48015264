package memory

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// The reasons for which a file is refused. It is left as it was.
var (
	ErrNewer   = errors.New("a newer winnow wrote this store; upgrade winnow")
	ErrDamaged = errors.New("the file is damaged or is not a memory store; restore a copy of it, or name another")
)

// settings keep SQLite's rollback journal, which is gone after each write: a
// write-ahead log would keep deleted text, and would be a second file to copy.
// Writers lock when they begin, so that they queue and never deadlock.
const settings = "mode=rw&_txlock=immediate&_busy_timeout=120000" +
	"&_pragma=secure_delete(1)&_pragma=temp_store(memory)&_pragma=trusted_schema(0)&_pragma=cache_size(-65536)"

const (
	// smallestDatabase is one page. SQLite takes some shorter files for empty, and overwrites them.
	smallestDatabase = 512
	// A store up to cheapToCheck bytes is checked whole before any use. A larger
	// one is checked before a write, and a read reports only the damage it meets.
	cheapToCheck = 2 << 20
)

// A Store is one memory file. Any number of processes may share the file, but a
// Store is for one goroutine at a time.
type Store struct {
	// Warnings say where the Embedder failed and the store went on without it.
	Warnings []string

	path     string
	db       *sql.DB
	embedder Embedder
	stems    stemmer
	checked  bool
	current  string // the project that searches prefer
}

// Open returns the store at path. The file is created by the first write; until
// then the store reads as empty. embedder may be nil.
func Open(path string, embedder Embedder) (*Store, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/"), RawQuery: settings}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	return &Store{path: path, db: db, embedder: embedder, stems: stemmer{}}, nil
}

// Close releases the file.
func (s *Store) Close() error { return s.db.Close() }

// size is zero for a file that does not exist.
func (s *Store) size() (int64, error) {
	info, err := os.Stat(s.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return 0, nil
	case err != nil:
		return 0, errors.Unwrap(err) // without the path, which explain adds
	case !info.Mode().IsRegular():
		return 0, errors.New("not a regular file; a store is one file")
	case info.Size() > 0 && info.Size() < smallestDatabase:
		return 0, ErrDamaged
	}
	return info.Size(), nil
}

// read calls do on a snapshot, unless nothing was ever written.
func (s *Store) read(ctx context.Context, do func(*sql.Tx) error) error {
	size, err := s.size()
	if err != nil || size == 0 {
		return s.explain(err)
	}
	return s.transact(ctx, &sql.TxOptions{ReadOnly: true}, func(tx *sql.Tx) error {
		if empty, err := s.checkFile(ctx, tx, size <= cheapToCheck); empty || err != nil {
			return err
		}
		return do(tx)
	})
}

// write calls do with the store to itself, and keeps all that it does or nothing.
func (s *Store) write(ctx context.Context, do func(*sql.Tx) error) error {
	if err := s.ensureFile(); err != nil {
		return s.explain(err)
	}
	return s.transact(ctx, nil, func(tx *sql.Tx) error {
		empty, err := s.checkFile(ctx, tx, true)
		if err == nil && empty {
			err = createSchema(ctx, tx)
		}
		if err != nil {
			return err
		}
		return do(tx)
	})
}

// ensureFile makes a new or empty file private before SQLite writes to it. The
// journal takes the file's mode.
func (s *Store) ensureFile() error {
	if size, err := s.size(); size > 0 || err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(s.path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(s.path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(file.Chmod(0o600), file.Close())
}

func (s *Store) transact(ctx context.Context, options *sql.TxOptions, do func(*sql.Tx) error) error {
	tx, err := s.db.BeginTx(ctx, options)
	if err != nil {
		return s.explain(err)
	}
	if err := do(tx); err != nil {
		_ = tx.Rollback() // if this fails, the next use rolls back from the journal
		return s.explain(err)
	}
	return s.explain(tx.Commit())
}

// checkFile refuses a file that this version must not use.
func (s *Store) checkFile(ctx context.Context, tx *sql.Tx, thorough bool) (empty bool, err error) {
	if empty, err = checkSchema(ctx, tx); empty || err != nil || s.checked || !thorough {
		return empty, err
	}
	err = checkPages(ctx, tx)
	s.checked = err == nil
	return false, err
}

// explain names the file, and puts SQLite's failures in the user's terms.
func (s *Store) explain(err error) error {
	if err == nil {
		return nil
	}
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		const primary = 0xff
		switch failure.Code() & primary {
		case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB:
			err = ErrDamaged
		case sqlite3.SQLITE_BUSY:
			err = errors.New("another process has kept the store locked; try again when it is done")
		case sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY:
			err = fmt.Errorf("%w; check the permissions of the file and its folder", err)
		}
	}
	return fmt.Errorf("%s: %w", s.path, err)
}

// eachRow runs a query and calls scan for each row of it.
func eachRow(ctx context.Context, tx *sql.Tx, scan func(*sql.Rows) error, query string, args ...any) error {
	rows, err := tx.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}
