package model

import (
	"bytes"
	"encoding/base64"
)

// Media describes an image or a document. A field is zero where it is unknown.
type Media struct {
	Document      bool
	Width, Height int // of an image, in pixels
	Pages         int // of a document
	Bytes         int // the decoded size
}

// MeasureMedia describes data, which is base64 or a data: URL. Of an image it decodes only the header.
func MeasureMedia(data []byte) Media {
	var info Media
	if rest, ok := bytes.CutPrefix(data, []byte("data:")); ok {
		var header []byte
		header, data, _ = bytes.Cut(rest, []byte(","))
		info.Document = bytes.HasPrefix(header, []byte("application/pdf"))
		if !bytes.HasSuffix(header, []byte(";base64")) {
			info.Bytes = len(data)
			return info
		}
	}
	file := newEncoded(data)
	info.Bytes = file.size()
	if bytes.HasPrefix(file.read(0, 5), []byte("%PDF-")) {
		info.Document, info.Pages = true, countPages(file.read(0, info.Bytes))
		return info
	}
	info.Width, info.Height = imageSize(file)
	return info
}

// encoded is base64 text without breaks or padding, so that any part of it can be decoded alone.
type encoded []byte

// newEncoded also takes wrapped lines and the escapes of a JSON string.
// What is plainly not base64, such as a URL, comes back empty.
func newEncoded(data []byte) encoded {
	if bytes.IndexByte(data[:min(len(data), 16)], ':') >= 0 {
		return nil
	}
	for _, layout := range [...][2]string{{`\/`, "/"}, {`\n`, ""}, {`\r`, ""}, {"\n", ""}, {"\r", ""}, {" ", ""}} {
		if old := []byte(layout[0]); bytes.Contains(data, old) {
			data = bytes.ReplaceAll(data, old, []byte(layout[1]))
		}
	}
	return bytes.TrimRight(data, "=")
}

func (e encoded) size() int { return base64.RawStdEncoding.DecodedLen(len(e)) }

// read decodes n bytes from offset: fewer where the text ends or is corrupt.
func (e encoded) read(offset, n int) []byte {
	from, to := min(offset/3*4, len(e)), min((offset+n+2)/3*4, len(e))
	decoded, err := base64.RawStdEncoding.AppendDecode(nil, e[from:to])
	if err != nil { // it may be in the URL-safe alphabet
		standard := bytes.ReplaceAll(bytes.ReplaceAll(e[from:to], []byte("-"), []byte("+")), []byte("_"), []byte("/"))
		decoded, _ = base64.RawStdEncoding.AppendDecode(nil, standard)
	}
	decoded = decoded[min(offset%3, len(decoded)):]
	return decoded[:min(n, len(decoded))]
}
