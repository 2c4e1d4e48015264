package compact

import (
	"bytes"
	"errors"
	"io"

	"github.com/winnow/winnow/internal/archive"
	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/source"
)

// RestoreOptions say where Restore looks for what was removed.
type RestoreOptions struct {
	Input   Input
	Archive Archive // required
	// Follow also searches the archives that the history's placeholders point into.
	// Only files whose content matches their name are used.
	Follow bool
}

// Restored is a history with its compaction undone. It reads from the input and
// from the archive, so keep the input open until it is written, and then close it.
type Restored struct {
	// Rounds counts the runs of Compact that were undone in full, and Blocks the
	// calls and results that were put back one by one. Both are 0 for an unedited history.
	Rounds, Blocks int
	// Exact says that the history is, byte for byte, the input of one of those runs.
	Exact bool
	// Compression is "gzip" or "zstd" if Write writes a compressed file.
	Compression string
	// Missing describes what could not be put back.
	Missing  []string
	Warnings []string

	text    *source.Source
	packed  *io.SectionReader
	catalog *archive.Catalog
}

// Restore undoes every run of Compact that a history has been through with an
// archive. Whatever was added to the history since stays.
func Restore(r io.Reader, options RestoreOptions) (*Restored, error) {
	if options.Archive == nil {
		return nil, errors.New("restoring needs an archive")
	}
	text, err := source.Open(options.Input.Name, r)
	if err != nil {
		return nil, err
	}
	catalog := archive.NewCatalog(options.Archive, options.Follow)
	found, err := catalog.Restore(text, format.Options(options.Input))
	if err != nil {
		catalog.Close()
		return nil, err
	}
	if found.Text == text && text.Packed != nil {
		found.Packed = io.NewSectionReader(bytes.NewReader(text.Packed), 0, int64(len(text.Packed)))
		found.Compression = text.Compression
	}
	return &Restored{
		Rounds: found.Rounds, Blocks: found.Blocks, Exact: found.Exact, Compression: string(found.Compression),
		Missing: found.Missing, Warnings: found.Warnings,
		text: found.Text, packed: found.Packed, catalog: catalog,
	}, nil
}

// Write writes the history as the file that it once was, which may be a compressed one.
func (r *Restored) Write(w io.Writer) error {
	if r.packed == nil {
		return r.WriteUncompressed(w)
	}
	_, err := io.Copy(w, io.NewSectionReader(r.packed, 0, r.packed.Size()))
	return err
}

// WriteUncompressed writes the history in the encoding that it had.
func (r *Restored) WriteUncompressed(w io.Writer) error { return r.text.Write(w) }

// Close lets go of the archive's files.
func (r *Restored) Close() { r.catalog.Close() }
