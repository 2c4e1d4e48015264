package model

import (
	"bytes"
	"compress/zlib"
	"io"
)

// maxInflated bounds the work that a PDF's compressed objects can cause.
const maxInflated = 32 << 20

// countPages counts a PDF's page objects, including those packed into object streams.
func countPages(pdf []byte) int {
	pages := countPageObjects(pdf)
	for budget := int64(maxInflated); budget > 0; {
		var found bool
		if _, pdf, found = bytes.Cut(pdf, []byte("/ObjStm")); !found {
			break
		}
		var stream []byte
		_, pdf, _ = bytes.Cut(pdf, []byte("stream"))
		stream, pdf, _ = bytes.Cut(pdf, []byte("endstream"))
		inflater, err := zlib.NewReader(bytes.NewReader(bytes.TrimLeft(stream, "\r\n")))
		if err != nil {
			continue
		}
		objects, _ := io.ReadAll(io.LimitReader(inflater, budget)) // a cut stream still shows some pages
		budget -= int64(len(objects))
		pages += countPageObjects(objects)
	}
	return pages
}

func countPageObjects(objects []byte) int {
	pages := 0
	for {
		var found bool
		if _, objects, found = bytes.Cut(objects, []byte("/Type")); !found {
			return pages
		}
		rest, ok := bytes.CutPrefix(bytes.TrimLeft(objects, " \t\r\n"), []byte("/Page"))
		if ok && len(rest) > 0 && bytes.ContainsAny(rest[:1], " \t\r\n/>") {
			pages++
		}
	}
}
