package source

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxHeld is the most that piped, compressed or UTF-16 input may unpack to,
// since such input is held in memory.
const MaxHeld = 1 << 30

var errTooLarge = errors.New("larger than the limit of 1 GiB for piped, compressed and UTF-16 input; save it as a plain UTF-8 file and name that")

const sniffSize = 4

// Encoding is how a file's characters were stored.
type Encoding string

// The encodings. A byte-order mark stays part of the text in each.
const (
	UTF8    Encoding = ""
	UTF16LE Encoding = "utf-16le"
	UTF16BE Encoding = "utf-16be"
)

// Compression is how a file was packed.
type Compression string

// The kinds of compression.
const (
	Uncompressed Compression = ""
	Gzip         Compression = "gzip"
	Zstd         Compression = "zstd"
)

func isPlain(head []byte) bool {
	return compressionOf(head) == Uncompressed && encodingOf(head) == UTF8
}

func compressionOf(head []byte) Compression {
	switch {
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		return Gzip
	case bytes.HasPrefix(head, []byte("\x28\xb5\x2f\xfd")):
		return Zstd
	}
	return Uncompressed
}

// encodingOf goes by the byte-order mark, or by the zero beside JSON's ASCII opening.
func encodingOf(head []byte) Encoding {
	switch {
	case len(head) < sniffSize:
		return UTF8
	case head[0] == 0xff && head[1] == 0xfe, head[0] != 0 && head[1] == 0 && head[2] != 0 && head[3] == 0:
		return UTF16LE
	case head[0] == 0xfe && head[1] == 0xff, head[0] == 0 && head[1] != 0 && head[2] == 0 && head[3] != 0:
		return UTF16BE
	}
	return UTF8
}

// load reads all of r into memory as UTF-8. Expected is its size, if known.
func (s *Source) load(r io.Reader, expected int64) (err error) {
	buffered := bufio.NewReaderSize(r, 16)
	head, _ := buffered.Peek(sniffSize) // a read error comes back below
	r = buffered
	if s.Compression = compressionOf(head); s.Compression != Uncompressed {
		if s.Packed, err = readAll(r, expected); err != nil {
			return err
		}
		if s.held, err = s.unpack(); err != nil {
			return fmt.Errorf("unpacking %s: %w", s.Compression, err)
		}
	} else {
		s.held, err = readAll(r, expected)
	}
	if s.Encoding = encodingOf(s.held); err == nil && s.Encoding != UTF8 {
		s.held, err = fromUTF16(s.held, s.Encoding)
	}
	s.size = int64(len(s.held))
	return err
}

// unpack measures a large input before it holds any of it, so that one over the limit is refused in little memory.
func (s *Source) unpack() (text []byte, err error) {
	var size int64
	err = s.Compression.Unpack(bytes.NewReader(s.Packed), func(r io.Reader) (err error) {
		if text, err = readAll(io.LimitReader(r, heldSize), int64(len(s.Packed))); err == nil {
			size, err = io.Copy(io.Discard, io.LimitReader(r, MaxHeld))
		}
		if size += int64(len(text)); size > MaxHeld {
			return errTooLarge
		}
		return err
	})
	if err != nil || size == int64(len(text)) {
		return text, err
	}
	err = s.Compression.Unpack(bytes.NewReader(s.Packed), func(r io.Reader) (err error) {
		text, err = readAll(r, size)
		return err
	})
	return text, err
}

// readAll collects chunks and joins them once, because growing one buffer would
// leave several times the input's size as garbage.
func readAll(r io.Reader, expected int64) ([]byte, error) {
	var chunks [][]byte
	total := 0
	for size := int(min(max(expected+1, 4<<10), MaxHeld)); ; size = min(max(total, 64<<10), 8<<20) {
		chunk := make([]byte, size)
		n, err := fill(r, chunk)
		chunks = append(chunks, chunk[:n])
		total += n
		switch {
		case total > MaxHeld:
			return nil, errTooLarge
		case errors.Is(err, io.EOF) && len(chunks) == 1:
			return chunks[0], nil
		case errors.Is(err, io.EOF):
			return bytes.Join(chunks, nil), nil
		case err != nil:
			return nil, err
		}
	}
}

// fill is io.ReadFull without its ErrUnexpectedEOF, which could not be told
// from that of a truncated archive.
func fill(r io.Reader, buf []byte) (n int, err error) {
	for n < len(buf) && err == nil {
		var more int
		more, err = r.Read(buf[n:])
		n += more
	}
	return n, err
}

// fromUTF16 refuses what it could not turn back into the same bytes.
func fromUTF16(data []byte, encoding Encoding) ([]byte, error) {
	order := binary.ByteOrder(binary.LittleEndian)
	if encoding == UTF16BE {
		order = binary.BigEndian
	}
	if len(data)%2 != 0 {
		return nil, fmt.Errorf("offset %d: the UTF-16 text is truncated in the middle of a character", len(data)-1)
	}
	text := make([]byte, 0, len(data)/2+len(data)/16)
	for i := 0; i < len(data); i += 2 {
		r := rune(order.Uint16(data[i:]))
		if utf16.IsSurrogate(r) {
			if i += 2; i < len(data) {
				r = utf16.DecodeRune(r, rune(order.Uint16(data[i:])))
			}
			if r <= 0xffff {
				return nil, fmt.Errorf("offset %d: half a character in UTF-16 text; save the file as UTF-8", i-2)
			}
		}
		text = utf8.AppendRune(text, r)
	}
	return text, nil
}

// Write writes the text in the encoding that it was read in, uncompressed.
func (s *Source) Write(w io.Writer) error {
	if s.Encoding == UTF8 {
		return s.WriteText(w)
	}
	order := unicode.LittleEndian
	if s.Encoding == UTF16BE {
		order = unicode.BigEndian
	}
	encoder := transform.NewWriter(w, unicode.UTF16(order, unicode.IgnoreBOM).NewEncoder())
	if err := s.WriteText(encoder); err != nil {
		return err
	}
	return encoder.Close()
}
