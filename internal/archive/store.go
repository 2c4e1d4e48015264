// Package archive keeps what compaction removes, and puts it back.
//
//	ARCHIVE/3f2a9c0d1b7e4a65.txt                   an original, named by its content
//	ARCHIVE/winnow-patches/OUTPUT-CONTENT.patch    turns an output back into its input
//
// Nothing in an archive is ever changed or expires.
package archive

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/winnow/winnow/internal/files"
)

const (
	patchFolder = "winnow-patches"
	patchSuffix = ".patch"
	textSuffix  = ".txt"
	jsonSuffix  = ".json"
	// nameDigits of a SHA-256 name a file. Each placeholder pays for them in tokens.
	nameDigits = 16
)

// Store is the I/O of an archive. The public compact.Archive describes its methods.
type Store interface {
	Folder() string
	Put(path string, fill func(io.Writer) error) error
	Open(path string) (fs.File, error)
	List(folder string) ([]fs.DirEntry, error)
}

// Disk is a Store in the folder that it names.
type Disk string

// Folder returns the folder.
func (d Disk) Folder() string { return string(d) }

// Put writes a private file durably.
func (d Disk) Put(path string, fill func(io.Writer) error) error {
	if err := d.create(); err != nil {
		return err
	}
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is in the archive's way: it is not a plain file", path)
	}
	return files.Write(path, files.WriteOptions{Mode: 0o600, Deny: 0o077, Durable: true}, fill)
}

// create makes the folder of patches, which is also what tells an archive from a folder of histories.
func (d Disk) create() error {
	if err := makeFolder(filepath.Join(d.Folder(), patchFolder)); err != nil {
		return fmt.Errorf("making the archive: %w", err)
	}
	return nil
}

// Exists reports whether the folder has been made an archive.
func (d Disk) Exists() bool {
	_, err := os.Stat(filepath.Join(d.Folder(), patchFolder))
	return err == nil
}

// makeFolder is os.MkdirAll with each new entry on disk.
func makeFolder(path string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil
	}
	parent := filepath.Dir(path)
	if parent != path {
		if err := makeFolder(parent); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(path, 0o700); err != nil {
		return err
	}
	files.SyncFolder(parent)
	return nil
}

// Open opens only a regular file: a path may come from a transcript, and a pipe or device could block for good.
func (Disk) Open(path string) (fs.File, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a plain file", path)
	}
	return os.Open(path)
}

// List returns a folder's entries.
func (Disk) List(folder string) ([]fs.DirEntry, error) { return os.ReadDir(folder) }

// Owns reports whether path is a part of an archive on disk.
func Owns(path string) bool {
	folder, name := filepath.Split(path)
	if name == patchFolder || filepath.Base(folder) == patchFolder {
		return true
	}
	return isOriginalName(name) && Disk(folder).Exists()
}

func isOriginalName(name string) bool {
	suffix := filepath.Ext(name)
	return (suffix == textSuffix || suffix == jsonSuffix) && isDigest(strings.TrimSuffix(name, suffix))
}

func isDigest(text string) bool {
	return len(text) == nameDigits && strings.Trim(text, "0123456789abcdef") == ""
}

// sum returns the SHA-256, in hex, of what fill writes.
func sum(fill func(io.Writer) error) (string, error) {
	hash := sha256.New()
	err := fill(hash)
	return hex.EncodeToString(hash.Sum(nil)), err
}

func digest(data []byte) string {
	hash := sha256.Sum256(data)
	return hex.EncodeToString(hash[:nameDigits/2])
}

var errDamaged = errors.New("is damaged: its content does not match its name")

// verify checks that a file's content has the digest that its name ends in.
func verify(store Store, path string) error {
	file, err := store.Open(path)
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // it was only read
	hash, err := sum(func(w io.Writer) error {
		_, err := io.Copy(w, file)
		return err
	})
	if err == nil && !strings.HasSuffix(path, hash[:nameDigits]+filepath.Ext(path)) {
		return fmt.Errorf("%s %w", path, errDamaged)
	}
	return err
}
