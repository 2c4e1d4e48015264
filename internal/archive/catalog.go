package archive

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/transcript"
)

// Catalog is the patches of one or more archives. Close it once what it restored has been written.
type Catalog struct {
	store   Store
	follow  bool
	folders []string
	patches []*patch // the newest first
	// unreadable patches are reported only where they might have mattered: an archive is shared by many histories.
	unreadable []unreadable
}

type unreadable struct {
	name string
	err  error
}

// NewCatalog returns the catalog of a store's folder. With follow, it takes in the archives that placeholders point into.
func NewCatalog(store Store, follow bool) *Catalog { return &Catalog{store: store, follow: follow} }

// Close closes the patches that were used.
func (c *Catalog) Close() {
	for _, p := range c.patches {
		if p.file != nil {
			_ = p.file.Close()
		}
	}
}

// add reads the headers of an archive's patches, unless it has before.
func (c *Catalog) add(folder string) error {
	if folder == "" || slices.Contains(c.folders, folder) {
		return nil
	}
	c.folders = append(c.folders, folder)
	entries, err := c.store.List(filepath.Join(folder, patchFolder))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("reading the archive: %w", err)
	}
	for _, entry := range entries {
		output, content, _ := strings.Cut(strings.TrimSuffix(entry.Name(), patchSuffix), "-")
		if !isDigest(output) || !isDigest(content) {
			continue
		}
		p := &patch{path: filepath.Join(folder, patchFolder, entry.Name())}
		if info, err := entry.Info(); err == nil {
			p.written = info.ModTime()
		}
		if err := p.readHeader(c.store); err != nil {
			c.unreadable = append(c.unreadable, unreadable{entry.Name(), err})
		} else {
			c.patches = append(c.patches, p)
		}
	}
	slices.SortStableFunc(c.patches, func(a, b *patch) int { return b.written.Compare(a.written) })
	return nil
}

// addPointedAt takes in the archives that a file's placeholders point into, and reports whether that gave more patches.
func (c *Catalog) addPointedAt(file *format.File) bool {
	const mostFolders = 16 // a history cannot have had many, and each is searched for every original
	known := len(c.patches) + len(c.unreadable)
	for _, t := range file.Transcripts {
		for block := 0; block < len(t.Blocks) && c.follow && len(c.folders) < mostFolders; block++ {
			_ = c.add(folderOf(placeholderOf(t, block).Original)) // if it cannot be read, its results are named later
		}
	}
	return len(c.patches)+len(c.unreadable) > known
}

// addAllOf takes in the store's archive, and those that a file's placeholders point into.
func (c *Catalog) addAllOf(file *format.File) error {
	err := c.add(c.store.Folder())
	c.addPointedAt(file)
	return err
}

// HasNothingFor reports whether restoring a file is sure to change nothing, which spares reading it again.
func (c *Catalog) HasNothingFor(file *format.File) bool {
	return c.addAllOf(file) == nil && len(c.patches)+len(c.unreadable) == 0 && !slices.ContainsFunc(file.Transcripts, func(t *transcript.Transcript) bool {
		return slices.ContainsFunc(t.Blocks, func(b transcript.Block) bool { return b.Marked })
	})
}

// forOutput returns the patches, not yet undone, that are named for an output.
func (c *Catalog) forOutput(output extent) (found []*patch, err error) {
	prefix := output.SHA256[:nameDigits]
	for _, u := range c.unreadable {
		if strings.HasPrefix(u.name, prefix) {
			return nil, u.err
		}
	}
	for _, p := range c.patches {
		if !p.undone && strings.HasPrefix(filepath.Base(p.path), prefix) {
			found = append(found, p)
		}
	}
	return found, nil
}
