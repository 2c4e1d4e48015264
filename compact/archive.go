package compact

import (
	"io"
	"io/fs"

	"github.com/winnow/winnow/internal/archive"
)

// Archive is where the originals of edited results are kept, with the patches
// that Restore needs. It must be safe for concurrent use.
type Archive interface {
	// Folder is the path that new files go under. Placeholders hold it, so a short one saves tokens.
	Folder() string
	// Put has fill write a file under Folder, whole or not at all. When it returns, the file must be safe from a crash.
	Put(path string, fill func(io.Writer) error) error
	// Open returns a file that is also an io.ReaderAt, or an error that is fs.ErrNotExist if there is none.
	Open(path string) (fs.File, error)
	// List returns the entries of a folder, or such an error.
	List(folder string) ([]fs.DirEntry, error)
}

// ArchiveIn returns an archive of private files in a folder, which is made when
// it is first needed. Give an absolute path, so that an agent can follow it from anywhere.
func ArchiveIn(folder string) Archive { return archive.Disk(folder) }
