package source

import (
	"io"
	"io/fs"
	"os"
	"runtime/debug"
)

// mappedSize is the largest file that is mapped into memory. Its pages count as the process's own once they are read.
const mappedSize = 64 << 20

// Lend is Open for a caller that keeps no part of the text after use returns. That is quicker,
// since only a small file is then copied to fresh memory: the others are mapped, or else streamed.
func Lend(name string, r io.Reader, use func(*Source) error) error {
	s, err := open(name, r, chunkSize)
	if err != nil {
		return err
	}
	if f, isFile := s.stream.(*os.File); isFile && s.size <= mappedSize {
		if before, err := f.Stat(); err == nil {
			if text := mapFile(f, int(s.size)); text != nil {
				s.held, s.stream = text, nil
				return s.useMapped(f, before, use)
			}
		}
	}
	return use(s)
}

// useMapped guards against another program that rewrites the file meanwhile. The text then changes
// after it was validated, and reading what was cut off is a fault. Appending does no harm.
func (s *Source) useMapped(f *os.File, before fs.FileInfo, use func(*Source) error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		cause := recover()
		if cause == nil { // otherwise a helper may still be reading
			unmap(s.held)
		}
		s.held = nil
		switch now, statErr := f.Stat(); {
		case statErr == nil && (now.Size() < s.size || cause != nil && !now.ModTime().Equal(before.ModTime())):
			err = ErrChanged
		case cause != nil:
			panic(cause)
		}
	}()
	return use(s)
}
