package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/winnow/winnow/internal/source"
)

// A process that opened the old file just before the rename gets this long to finish its write.
const writerPatience, writerPoll = 2 * time.Second, 2 * time.Millisecond

var errWriterStays = errors.New("it was replaced, but another process opened the old file at that moment and still has it open; " +
	"what that wrote so far was carried over, and what it writes from now on is lost, so end that session")

// lateWrites finds what was written to a file between the last check and the rename that replaced it.
type lateWrites struct {
	file   *os.File // the old one, which no longer has a name
	before fs.FileInfo
	sum    uint64 // of its content at the last check
}

func (l *lateWrites) checksum() (uint64, error) {
	hash := xxhash.New()
	_, err := io.Copy(hash, io.NewSectionReader(l.file, 0, l.before.Size()))
	return hash.Sum64(), err
}

// carryTo appends to the successor, which is now at path, what was appended to the old file.
// If the old file was rewritten instead, the two cannot be joined, and that version goes back in place.
func (l *lateWrites) carryTo(successor *os.File, path string) error {
	var stillOpen error
	for deadline := time.Now().Add(writerPatience); stillOpen == nil && hasWriter(l.file); time.Sleep(writerPoll) {
		if time.Now().After(deadline) {
			stillOpen = errWriterStays
		}
	}
	now, err := l.file.Stat()
	if err != nil || now.Size() == l.before.Size() && now.ModTime().Equal(l.before.ModTime()) {
		return errors.Join(err, stillOpen)
	}
	if sum, err := l.checksum(); err != nil || sum != l.sum {
		return errors.Join(source.ErrChanged, stillOpen, Write(path, WriteOptions{Durable: true}, func(w io.Writer) error { return l.copyFrom(0, w) }))
	}
	if err := errors.Join(l.copyFrom(l.before.Size(), successor), successor.Sync()); err != nil {
		return fmt.Errorf("it was replaced, but the %d bytes that were appended at that moment were lost: %w", now.Size()-l.before.Size(), err)
	}
	return stillOpen
}

func (l *lateWrites) copyFrom(offset int64, w io.Writer) error {
	_, err := io.Copy(w, io.NewSectionReader(l.file, offset, math.MaxInt64-offset))
	return err
}
