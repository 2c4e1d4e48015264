package memory

import (
	"context"
	"database/sql"
	"fmt"
)

const (
	applicationID = 0x776e6e77 // "wnnw"
	// schemaVersion also covers how terms and fingerprints are made from text.
	schemaVersion = 1
)

// In records, the columns from exact on are a fingerprint. A row of terms has
// the id of its record, and the words that find it. settled has hashes of what
// must not be learned again although no record holds it: the gists of removed
// records and of near repeats, and the passages that a model has read.
const schema = `
CREATE TABLE records (
	id      INTEGER PRIMARY KEY AUTOINCREMENT,
	text    TEXT NOT NULL,
	kind    TEXT NOT NULL,
	source  TEXT NOT NULL,
	date    INTEGER NOT NULL,
	project TEXT NOT NULL,
	user    TEXT NOT NULL,
	exact   INTEGER NOT NULL,
	gist    INTEGER NOT NULL,
	head    INTEGER,
	tail    INTEGER
) STRICT;
CREATE INDEX by_exact ON records (exact);
CREATE INDEX by_gist ON records (gist);
CREATE INDEX by_head ON records (head) WHERE head IS NOT NULL;
CREATE INDEX by_tail ON records (tail) WHERE tail IS NOT NULL;
CREATE VIRTUAL TABLE terms USING fts5 (words, tokenize = ascii);
CREATE TABLE vectors (id INTEGER PRIMARY KEY, model TEXT NOT NULL, vector BLOB NOT NULL) STRICT;
CREATE TABLE settled (hash INTEGER PRIMARY KEY) STRICT;
`

func createSchema(ctx context.Context, tx *sql.Tx) error {
	_, err := tx.ExecContext(ctx, schema+fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d", applicationID, schemaVersion))
	return err
}

// checkSchema accepts a store of this version, and a database with nothing in it.
func checkSchema(ctx context.Context, tx *sql.Tx) (empty bool, err error) {
	var application, version, objects, ours int
	err = tx.QueryRowContext(ctx, `
		SELECT (SELECT * FROM pragma_application_id), (SELECT * FROM pragma_user_version),
			count(*), count(*) FILTER (WHERE name IN ('records', 'terms', 'vectors', 'settled'))
		FROM sqlite_schema`).Scan(&application, &version, &objects, &ours)
	switch {
	case err != nil:
		return false, err
	case application == 0 && version == 0 && objects == 0:
		return true, nil
	case application == applicationID && version > schemaVersion:
		return false, fmt.Errorf("schema version %d, not %d: %w", version, schemaVersion, ErrNewer)
	case application != applicationID || version != schemaVersion || ours != 4:
		return false, ErrDamaged
	}
	return false, nil
}

// checkPages reads the whole file, and the index against the text it was made from.
func checkPages(ctx context.Context, tx *sql.Tx) error {
	var verdict string
	err := tx.QueryRowContext(ctx, "PRAGMA quick_check(1)").Scan(&verdict)
	if err == nil && verdict != "ok" {
		return ErrDamaged
	}
	return err
}
