package files

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

const tempPrefix, tempSuffix = ".winnow-", ".tmp"

// WriteOptions adjust Write. The zero value suits an output that can be made again.
type WriteOptions struct {
	// Mode is for a new file, before the umask; 0 is 0666. A file that is replaced keeps its own.
	Mode fs.FileMode
	// Deny is permissions that the file must not have, even if the one that it replaces did.
	Deny fs.FileMode
	// Durable has the file on disk, not just in the system's cache, when Write returns.
	Durable bool
	// BeforeReplace runs once the new content is complete in a temporary file, and can still call the write off.
	BeforeReplace func(temporary string) error
}

// pending holds the temporary files that are being written.
var pending struct {
	sync.Mutex
	paths map[string]bool
}

// Abandon removes every unfinished file and lets no write go on. Call it before exiting on a signal.
func Abandon() {
	pending.Lock() // for good
	for path := range pending.paths {
		_ = os.Remove(path)
	}
}

// Unfinished reports whether path is the temporary file of a write, which a killed process leaves behind.
func Unfinished(path string) bool {
	return strings.HasSuffix(path, tempSuffix) && strings.HasPrefix(filepath.Base(path), tempPrefix)
}

// Write has fill write a temporary file, then moves it to path. A link at path
// is followed. Devices and pipes cannot be replaced, and are written directly.
func Write(path string, options WriteOptions, fill func(io.Writer) error) error {
	if err := write(path, options, fill); err != nil {
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok && err == error(pathErr) { //nolint:errorlint // only a bare one names the temporary file
			err = pathErr.Err
		}
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return nil
}

func write(path string, options WriteOptions, fill func(io.Writer) error) error {
	old, err := os.Stat(path)
	if err == nil && !old.Mode().IsRegular() {
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return errors.Join(fill(file), file.Close())
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if options.Mode == 0 {
		options.Mode = 0o666
	}
	if old != nil {
		options.Mode = old.Mode().Perm()
	}
	options.Mode &^= options.Deny
	file, err := create(filepath.Dir(path), options.Mode)
	if err != nil {
		return err
	}
	defer discard(file)
	if old != nil {
		keepOwner(file, old)
		if err := file.Chmod(options.Mode); err != nil { // whatever the umask
			return err
		}
	}
	if err := complete(file, options, fill); err != nil {
		return err
	}
	if err := os.Rename(file.Name(), path); err != nil {
		return err
	}
	if options.Durable {
		SyncFolder(filepath.Dir(path))
	}
	return nil
}

func create(folder string, mode fs.FileMode) (*os.File, error) {
	pending.Lock()
	defer pending.Unlock()
	path := filepath.Join(folder, tempPrefix+rand.Text()[:12]+tempSuffix)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return nil, err
	}
	if pending.paths == nil {
		pending.paths = map[string]bool{}
	}
	pending.paths[path] = true
	return file, nil
}

func complete(file *os.File, options WriteOptions, fill func(io.Writer) error) error {
	buffered := bufio.NewWriterSize(file, 32<<10)
	err := fill(buffered)
	if err == nil {
		err = buffered.Flush()
	}
	if err == nil && options.Durable {
		err = file.Sync()
	}
	if err == nil {
		err = file.Close()
	}
	if err == nil && options.BeforeReplace != nil {
		err = options.BeforeReplace(file.Name())
	}
	return err
}

// discard cleans up after a write. If that succeeded, the file is closed and gone already.
func discard(file *os.File) {
	_ = file.Close()
	pending.Lock()
	defer pending.Unlock()
	_ = os.Remove(file.Name())
	delete(pending.paths, file.Name())
}

// SyncFolder puts a folder's entries on disk, on the systems that allow it.
func SyncFolder(path string) {
	if folder, err := os.Open(path); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
}
