package source

import (
	"compress/gzip"
	"io"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/zstd"
)

// CompressionNamed returns the compression that a file's name asks for.
func CompressionNamed(path string) Compression {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".gz":
		return Gzip
	case ".zst":
		return Zstd
	}
	return Uncompressed
}

// WithoutCompressionSuffix returns a file's name without its .gz or .zst.
func WithoutCompressionSuffix(name string) string {
	return strings.TrimSuffix(strings.TrimSuffix(name, ".gz"), ".zst")
}

// CompressionAt returns the compression that a file's content has.
func CompressionAt(file io.ReaderAt) Compression {
	head := make([]byte, sniffSize)
	n, _ := file.ReadAt(head, 0) // what cannot be read is not compressed
	return compressionOf(head[:n])
}

// Pack compresses what fill writes into w.
func (c Compression) Pack(w io.Writer, fill func(io.Writer) error) (err error) {
	var packer io.WriteCloser
	switch c {
	case Gzip:
		packer = gzip.NewWriter(w)
	case Zstd:
		if packer, err = zstd.NewWriter(w, zstd.WithEncoderConcurrency(1)); err != nil {
			return err
		}
	default:
		return fill(w)
	}
	if err := fill(packer); err != nil {
		return err
	}
	return packer.Close()
}

// maxWindow is the most memory that a zstd frame may ask for, as in the zstd command.
const maxWindow = 128 << 20

// Unpack calls read with the content of r, decompressed.
func (c Compression) Unpack(r io.Reader, read func(io.Reader) error) error {
	switch c {
	case Gzip:
		unpacker, err := gzip.NewReader(r)
		if err != nil {
			return err
		}
		return read(unpacker)
	case Zstd:
		unpacker, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
		if err != nil {
			return err
		}
		defer unpacker.Close()
		return read(unpacker)
	}
	return read(r)
}
