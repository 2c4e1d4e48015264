// Package source gives random access to one input as UTF-8, splits it into
// JSON records, and splices edits into it. It knows no transcript format.
package source

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"sync/atomic"

	"github.com/winnow/winnow/internal/jsonspan"
)

// heldSize is the largest file that is read once and kept. Larger ones are
// streamed, and read again wherever a block's text is needed.
const heldSize = 16 << 20

// ErrChanged means that bytes read a second time were not what they had been.
var ErrChanged = errors.New("the file changed while it was being read; run again when nothing is writing to it")

// Source is the text of one input. It is safe for concurrent use, unless Grafted made it.
type Source struct {
	Name        string
	Encoding    Encoding
	Compression Compression
	Packed      []byte // a compressed input as it came, which compressing the text again would not give

	size   int64
	held   []byte      // all of the text, unless stream is set
	stream io.ReaderAt // the text, when it is too large to hold or is a spliced view
	// sequential says that stream cannot be read by several goroutines at once.
	sequential bool
	err        atomic.Pointer[error]
}

// file is what Open needs to come back to an input in place of holding it.
type file interface {
	io.ReaderAt
	io.Seeker
	Stat() (fs.FileInfo, error)
}

// Open prepares r for reading, undoing any compression and UTF-16. If r is a
// file it must stay open for as long as the Source is used.
func Open(name string, r io.Reader) (*Source, error) { return open(name, r, heldSize) }

func open(name string, r io.Reader, largestHeld int64) (*Source, error) {
	s := &Source{Name: name}
	expected := int64(0)
	if f, ok := r.(file); ok {
		expected = regularSize(f)
		head := make([]byte, sniffSize)
		if expected > largestHeld {
			if _, err := f.ReadAt(head, 0); err == nil && isPlain(head) {
				s.stream, s.size = f, expected
				return s, nil
			}
		}
	}
	if err := s.load(r, expected); err != nil {
		return nil, err
	}
	return s, nil
}

// regularSize is the size of a regular file that is at its start, otherwise 0.
func regularSize(f file) int64 {
	info, err := f.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return 0
	}
	if at, err := f.Seek(0, io.SeekCurrent); err != nil || at != 0 {
		return 0
	}
	return info.Size()
}

// FromText wraps UTF-8 text that is already in memory.
func FromText(name string, text []byte) *Source {
	return &Source{Name: name, held: text, size: int64(len(text))}
}

// Size is the length of the text in bytes.
func (s *Source) Size() int64 { return s.size }

// All is the span of the whole text.
func (s *Source) All() jsonspan.Span { return jsonspan.Span{End: s.size} }

// Err returns the first failure of Bytes or Value. Those return nothing in
// place of an error, so check Err once, before trusting what came of them.
func (s *Source) Err() error {
	if err := s.err.Load(); err != nil {
		return *err
	}
	return nil
}

// Fail records err for Err, unless there is an earlier one.
func (s *Source) Fail(err error) {
	if err != nil {
		s.err.CompareAndSwap(nil, &err)
	}
}

// Bytes returns a span of the text, which the caller must not change.
func (s *Source) Bytes(span jsonspan.Span) []byte { return s.read(span, nil) }

// read is Bytes, using buf if the text is not held and buf is large enough.
func (s *Source) read(span jsonspan.Span, buf []byte) []byte {
	if s.stream == nil {
		return s.held[span.Start:span.End:span.End]
	}
	buf = slices.Grow(buf[:0], span.Len())[:span.Len()]
	if n, err := s.stream.ReadAt(buf, span.Start); n < len(buf) {
		if errors.Is(err, io.EOF) {
			err = ErrChanged
		}
		s.Fail(err)
		return nil
	}
	return buf
}

// Value parses the JSON value that an earlier reading found at span.
func (s *Source) Value(span jsonspan.Span) jsonspan.Value {
	if span.Len() == 0 {
		return jsonspan.Value{}
	}
	v, err := jsonspan.Parse(s.Bytes(span), span.Start)
	if err != nil {
		s.Fail(ErrChanged)
	}
	return v
}

// LendValue is Value for a caller that keeps nothing of the value, and so needs no new memory for it.
func (s *Source) LendValue(span jsonspan.Span, use func(jsonspan.Value)) {
	if span.Len() == 0 || span.Len() > chunkSize {
		use(s.Value(span))
		return
	}
	c := chunks.Get().(*chunk)
	defer c.release()
	text := s.read(span, c.buffer)
	if s.stream != nil {
		c.buffer = text
	}
	v, err := c.parser.Parse(text, span.Start)
	if err != nil {
		s.Fail(ErrChanged)
	}
	use(v)
}

// ReadAt implements io.ReaderAt over the text.
func (s *Source) ReadAt(p []byte, offset int64) (int, error) {
	if s.stream != nil {
		return s.stream.ReadAt(p, offset)
	}
	if n := copy(p, s.held[min(offset, s.size):]); n < len(p) {
		return n, io.EOF
	}
	return len(p), nil
}

// WriteText writes the text as UTF-8.
func (s *Source) WriteText(w io.Writer) error {
	const chunk = 256 << 10
	var buf []byte
	for at := int64(0); at < s.size; at += chunk {
		buf = s.read(jsonspan.Span{Start: at, End: min(at+chunk, s.size)}, buf)
		if err := s.Err(); err != nil {
			return fmt.Errorf("%s: %w", s.Name, err)
		}
		if _, err := w.Write(buf); err != nil {
			return err
		}
	}
	return nil
}

// Newline returns the line end that the text uses.
func (s *Source) Newline() string {
	if end := s.lineEnd(0); end >= 2 && string(s.Bytes(jsonspan.Span{Start: end - 2, End: end})) == "\r\n" {
		return "\r\n"
	}
	return "\n"
}
