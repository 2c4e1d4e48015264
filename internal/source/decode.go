package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding"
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

// encodingOf goes by the byte-order mark. It is recorded so that output can be written as the input was.
func encodingOf(head []byte) Encoding {
	switch {
	case bytes.HasPrefix(head, []byte("\xff\xfe")):
		return UTF16LE
	case bytes.HasPrefix(head, []byte("\xfe\xff")):
		return UTF16BE
	}
	return UTF8
}

func (e Encoding) utf16() encoding.Encoding {
	return unicode.UTF16(e == UTF16LE, unicode.IgnoreBOM)
}

// load reads all of r into memory as UTF-8. Expected is its size, if known.
func (s *Source) load(r io.Reader, expected int64) (err error) {
	if s.held, err = readAll(r, expected); err != nil {
		return err
	}
	if s.Compression = compressionOf(s.held); s.Compression != Uncompressed {
		s.Packed = s.held
		if s.held, err = s.unpack(); err != nil {
			return fmt.Errorf("unpacking %s: %w", s.Compression, err)
		}
	}
	if s.Encoding = encodingOf(s.held); s.Encoding != UTF8 {
		s.held, err = fromUTF16(s.held, s.Encoding.utf16())
	}
	s.size = int64(len(s.held))
	return err
}

// unpack measures a large input before it holds any of it, so that one over the limit is refused in little memory.
func (s *Source) unpack() (text []byte, err error) {
	var size int64
	err = s.Compression.Unpack(bytes.NewReader(s.Packed), func(r io.Reader) (err error) {
		if text, err = readAll(io.LimitReader(r, heldSize), 0); err == nil {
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

// readAll is io.ReadAll up to MaxHeld. Where the size is known, it spares the copy.
func readAll(r io.Reader, expected int64) (data []byte, err error) {
	if r = io.LimitReader(r, MaxHeld+1); expected == 0 {
		data, err = io.ReadAll(r)
	} else {
		buffer := bytes.NewBuffer(make([]byte, 0, min(expected, MaxHeld)+bytes.MinRead))
		_, err = buffer.ReadFrom(r)
		data = buffer.Bytes()
	}
	if len(data) > MaxHeld {
		return nil, errTooLarge
	}
	return data, err
}

// fromUTF16 refuses what it could not turn back into the same bytes.
func fromUTF16(data []byte, utf16 encoding.Encoding) ([]byte, error) {
	text, err := utf16.NewDecoder().Bytes(data)
	if err != nil || !bytes.ContainsRune(text, '\ufffd') { // which the decoder puts for half a character
		return text, err
	}
	back, err := utf16.NewEncoder().Bytes(text)
	for i := 0; err == nil && i < len(back); i += 2 {
		if !bytes.HasPrefix(data[i:], back[i:i+2]) {
			return nil, fmt.Errorf("offset %d: half a character in UTF-16 text; the file is truncated or damaged", i)
		}
	}
	return text, err
}

// Write writes the text in the encoding that it was read in, uncompressed.
func (s *Source) Write(w io.Writer) error {
	if s.Encoding == UTF8 {
		return s.WriteText(w)
	}
	encoder := transform.NewWriter(w, s.Encoding.utf16().NewEncoder())
	if err := s.WriteText(encoder); err != nil {
		return err
	}
	return encoder.Close()
}

// ReadText reads a file of prose as UTF-8, without a byte-order mark and with line feeds for line ends.
func ReadText(path string) (string, error) {
	data, err := os.ReadFile(path)
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n"), err
}
