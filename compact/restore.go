package compact

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/winnow/winnow/internal/archive"
	"github.com/winnow/winnow/internal/display"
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
	// AllThinking keeps the thinking that was added after a compaction, although a model
	// that binds thinking to what precedes it refuses the restored history with it.
	AllThinking bool
	// InPlace says that the result is to replace the input. Thinking that is dropped is then archived,
	// and it is an error if the result is only a part or may be another history.
	InPlace bool
}

// Restored is a history with its compaction undone. It reads from the input and
// from the archive, so keep the input open until it is written, and then close it.
type Restored struct {
	// Rounds counts the runs of Compact that were undone in full, and Blocks the
	// calls, results and runs of messages that were put back one by one. Both are 0 for an unedited history.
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
	if err == nil {
		err = options.finish(found)
	}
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

// finish makes what the archive gave back fit to be sent, and says where it came from if that is in doubt.
func (o RestoreOptions) finish(found *archive.Restored) error {
	switch {
	case o.InPlace && found.Blocks > 0 && len(found.Missing) > 0: // the missing patch would not fit the result
		return fmt.Errorf("it was left as it is, since only a part can be restored (missing: %s); -o FILE writes that part", found.Missing[0])
	case o.InPlace && found.Foreign != "" && found.Foreign != filepath.Base(o.Input.Name):
		return fmt.Errorf("it was left as it is, since the patch that fits was made from another file, %s; -o FILE writes what that file held", found.Foreign)
	case found.Foreign != "":
		found.Warnings = append(found.Warnings, fmt.Sprintf("the patch that fits was made from %s at another path, so this is what that file held", found.Foreign))
	}
	if o.AllThinking {
		return nil
	}
	dropped, err := found.DropSpoiledThinking(format.Options(o.Input))
	if len(dropped) == 0 {
		return err
	}
	note := fmt.Sprintf("dropped %s from after the compaction, which the model would refuse in the restored history",
		display.Plural(len(dropped), "thinking block"))
	if o.InPlace {
		original := archive.Original{Data: append(bytes.Join(dropped, []byte("\n")), '\n')}
		note, err = note+"; see "+original.Path(o.Archive), errors.Join(err, original.Save(o.Archive))
	}
	found.Warnings = append(found.Warnings, note)
	return err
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
