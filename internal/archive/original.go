package archive

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/winnow/winnow/internal/placeholder"
	"github.com/winnow/winnow/internal/transcript"
)

// ByHook follows the tool's name in the placeholder of a result that was cut before it
// entered a history. The history never held that original, so Restore leaves the placeholder.
const ByHook = " (hook)"

// Original is the content of a block before it was edited.
type Original struct {
	Data []byte
	// JSON says that Data is the block's content as the file spells it, because it holds more than text.
	JSON bool
}

// OriginalOf returns a block's content as it is now.
func OriginalOf(t *transcript.Transcript, block int) Original {
	content := t.Content(block)
	if len(content.Media) > 0 {
		return Original{t.Source.Bytes(t.Blocks[block].Body), true}
	}
	return Original{Data: content.Text}
}

func (o Original) name() string {
	if o.JSON {
		return digest(o.Data) + jsonSuffix
	}
	return digest(o.Data) + textSuffix
}

// Path is where the original is once it has been saved.
func (o Original) Path(store Store) string { return filepath.Join(store.Folder(), o.name()) }

// Save stores the original, unless a sound copy is there.
func (o Original) Save(store Store) error {
	path := o.Path(store)
	if verify(store, path) == nil {
		return nil
	}
	return store.Put(path, func(w io.Writer) error {
		_, err := w.Write(o.Data)
		return err
	})
}

// placeholderOf returns the mark that a block holds, or the zero Mark.
func placeholderOf(t *transcript.Transcript, block int) placeholder.Mark {
	if !t.Blocks[block].Marked {
		return placeholder.Mark{}
	}
	if fold, _, isLedger := placeholder.ParseFold(t.Text(block)); isLedger && t.Blocks[block].IsLedger() {
		return placeholder.Mark{Tokens: fold.Tokens, Original: fold.Original}
	}
	m, _, _ := placeholder.Parse(t.Text(block))
	return m
}

// readOriginal reads the original of the given path's name from the first of the folders that has it.
// A path is transcript data, so nothing is returned that does not match its name.
func readOriginal(store Store, folders []string, path string) (Original, error) {
	name := path[strings.LastIndexAny(path, `/\`)+1:] // it may have been written on another system
	if !isOriginalName(name) {
		return Original{}, fmt.Errorf("%s is not a file of an archive", path)
	}
	failure := fmt.Errorf("its original, %s, is not in %s", name, strings.Join(folders, " or "))
	for _, folder := range folders {
		original, err := readVerified(store, filepath.Join(folder, name))
		if err == nil {
			return original, nil
		}
		if !errors.Is(err, fs.ErrNotExist) {
			failure = err
		}
	}
	return Original{}, failure
}

func readVerified(store Store, path string) (o Original, err error) {
	if err := verify(store, path); err != nil { // before any of it is held in memory
		return o, err
	}
	file, err := store.Open(path)
	if err != nil {
		return o, err
	}
	defer file.Close() //nolint:errcheck // it was only read
	o.JSON = filepath.Ext(path) == jsonSuffix
	if o.Data, err = io.ReadAll(file); err == nil && o.name() != filepath.Base(path) {
		return Original{}, fmt.Errorf("%s %w", path, errDamaged)
	}
	return o, err
}

// folderOf returns the archive that a placeholder's path points into, or "".
// It passes over a Windows share, since merely opening one uses the network.
func folderOf(path string) string {
	if !isOriginalName(filepath.Base(path)) || strings.HasPrefix(filepath.ToSlash(path), "//") || len(filepath.VolumeName(path)) > len("C:") {
		return ""
	}
	return filepath.Dir(path)
}

// Mentioned reports whether text, such as a shell command, holds the path of one of the store's originals.
func Mentioned(store Store, text string) bool {
	for _, rest := range strings.Split(text, store.Folder()+string(filepath.Separator))[1:] {
		if isDigest(rest[:min(len(rest), nameDigits)]) {
			return true
		}
	}
	return false
}
