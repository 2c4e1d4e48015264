package memory

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/files"
	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/secret"
	"github.com/winnow/winnow/internal/transcript"
)

// A project is named after its root folder. The first root to be learned under a name keeps it, and any other goes by
// its whole path, so that two repositories called api share nothing. A store gets this table with its first such record.
const projectsTable = "CREATE TABLE IF NOT EXISTS projects (name TEXT PRIMARY KEY, root TEXT NOT NULL) STRICT"

func claimProject(ctx context.Context, tx *sql.Tx, root string) (project string, err error) {
	root = secret.Mask(tidy(root))
	if _, err := tx.ExecContext(ctx, projectsTable+"; INSERT OR IGNORE INTO projects VALUES (?, ?)", path.Base(root), root); err != nil {
		return "", err
	}
	if owner, err := ownerOfName(ctx, tx, root); owner != root {
		return root, err
	}
	return path.Base(root), nil
}

// ownerOfName returns the root that has the name of the given one, which is that one itself if no other has.
func ownerOfName(ctx context.Context, tx *sql.Tx, root string) (owner string, err error) {
	var exists bool
	if err := tx.QueryRowContext(ctx, "SELECT EXISTS (SELECT 1 FROM sqlite_schema WHERE name = 'projects')").Scan(&exists); !exists {
		return root, err
	}
	err = tx.QueryRowContext(ctx, "SELECT coalesce((SELECT root FROM projects WHERE name = ?), ?)", path.Base(root), root).Scan(&owner)
	return owner, err
}

// ProjectAt names the project of a log's folder, or with "" that of the working folder. It is "" for a folder in no project.
// The working folder takes the place of a root of its name that is not on this machine, as when logs come from a container.
func (s *Store) ProjectAt(ctx context.Context, folder string) (project string, err error) {
	working, _ := os.Getwd() // without one there is no project
	root := secret.Mask(tidy(RootOf(cmp.Or(folder, working))))
	if root == "" {
		return "", nil
	}
	owner := root
	err = s.read(ctx, func(tx *sql.Tx) (err error) {
		owner, err = ownerOfName(ctx, tx, root)
		return err
	})
	if owner != root && (folder != "" || files.IsFolder(owner)) {
		return root, err
	}
	return path.Base(root), err
}

// FolderOfSession returns the folder that a session was started in, if it records one, and a reader of the session from its start.
func FolderOfSession(r io.Reader, options format.Options) (folder string, again io.Reader, err error) {
	session, ok := r.(io.ReadSeeker)
	if ok {
		_, err = session.Seek(0, io.SeekCurrent)
	}
	if !ok || err != nil { // a pipe
		data, err := io.ReadAll(r)
		if err != nil {
			return "", nil, err
		}
		session = bytes.NewReader(data)
	}
	options.Count, options.Counter = transcript.Chars4, nil // the quickest, since no count is used
	file, err := format.Open(session, options)
	if err != nil {
		return "", nil, err
	}
	_, err = session.Seek(0, io.SeekStart)
	return cmp.Or(file.Transcripts[0].Project, file.Transcripts[0].Folder), session, err
}

// RootOf returns, with forward slashes, the project that a working folder belongs to: its repository if that is on this machine, or else the folder.
// A worktree belongs to its repository. A home folder and the like give "". The folder may be another system's.
func RootOf(folder string) string {
	if root := repositoryOf(folder); root != "" {
		folder = root
	}
	names := strings.FieldsFunc(folder, func(r rune) bool { return r == '/' || r == '\\' })
	drive := ""
	if len(names) > 0 && strings.HasSuffix(names[0], ":") {
		drive, names = strings.ToUpper(names[0]), names[1:]
	}
	for i := 1; i < len(names); i++ {
		if names[i] == ".worktrees" || slices.Equal(names[i:min(i+2, len(names))], []string{".claude", "worktrees"}) {
			names = names[:i]
		}
	}
	switch {
	case len(names) == 0,
		len(names) == 1 && (names[0] == "root" || names[0] == "tmp"),
		len(names) <= 2 && (names[0] == "home" || names[0] == "Users"):
		return ""
	}
	return drive + "/" + strings.Join(names, "/")
}

// repositoryOf returns the main working tree of the git repository around a folder, or "".
func repositoryOf(folder string) string {
	home, _ := os.UserHomeDir() // a repository of dotfiles does not make one project of everything
	// A path that opens with two separators is another machine's, and looking at it would use the network.
	if !filepath.IsAbs(folder) || len(folder) > 1 && os.IsPathSeparator(folder[0]) && os.IsPathSeparator(folder[1]) {
		return ""
	}
	for ; folder != home && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		marker := filepath.Join(folder, ".git")
		info, err := os.Stat(marker)
		if err != nil {
			continue
		}
		if info.Mode().IsRegular() {
			link, _ := os.ReadFile(marker) // if it cannot be read, the worktree's own name will do
			if main, _, found := strings.Cut(filepath.ToSlash(strings.TrimPrefix(string(link), "gitdir: ")), "/.git/worktrees/"); found {
				return main
			}
		}
		return folder
	}
	return ""
}
