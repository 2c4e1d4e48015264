package model

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"image"
	"image/gif"
	"image/jpeg"
	"image/png"
	"slices"
	"strings"
	"testing"
)

const width, height = 301, 77

func images(t testing.TB) map[string][]byte {
	picture := image.NewGray(image.Rect(0, 0, width, height))
	var p, j, g bytes.Buffer
	if png.Encode(&p, picture) != nil || jpeg.Encode(&j, picture, nil) != nil || gif.Encode(&g, picture, nil) != nil {
		t.Fatal("cannot encode")
	}
	// Metadata may hold a thumbnail, whose frame is not the image's.
	metadata := append([]byte("\xff\xff\xe1\x40\x02\xff\xc0\x00\x0b\x08\x00\x10\x00\x10"), make([]byte, 0x4000-9)...)
	const riff = "RIFF\x00\x00\x00\x00WEBP"
	return map[string][]byte{
		"png": p.Bytes(), "jpeg": j.Bytes(), "gif": g.Bytes(),
		"jpeg with metadata": slices.Concat(j.Bytes()[:2], metadata, j.Bytes()[2:]),
		"lossy webp":         []byte(riff + "VP8 \x00\x00\x00\x00\x00\x00\x00\x9d\x01\x2a\x2d\x01\x4d\x00"),
		"lossless webp":      []byte(riff + "VP8L\x00\x00\x00\x00\x2f\x2c\x01\x13\x00\x00"),
		"extended webp":      []byte(riff + "VP8X\x0a\x00\x00\x00\x00\x00\x00\x00\x2c\x01\x00\x4c\x00\x00"),
	}
}

func TestImageSizes(t *testing.T) {
	for format, file := range images(t) {
		plain := base64.StdEncoding.EncodeToString(file)
		for layout, text := range map[string]string{
			"plain":    plain,
			"data URL": "data:image/png;base64," + plain,
			"URL-safe": base64.RawURLEncoding.EncodeToString(file),
			"wrapped":  plain[:10] + "\r\n" + plain[10:] + "\n",
			"escaped":  strings.ReplaceAll(plain[:10]+`\n`+plain[10:], "/", `\/`),
		} {
			if got, want := MeasureMedia([]byte(text)), (Media{Width: width, Height: height, Bytes: len(file)}); got != want {
				t.Errorf("%s, %s: got %+v, want %+v", format, layout, got, want)
			}
		}
	}
}

func TestPages(t *testing.T) {
	const tree, page = "1 0 obj<</Type /Pages /Count 2>>endobj\n", "<</Type/Page/Parent 1 0 R>>"
	var packed bytes.Buffer
	zip := zlib.NewWriter(&packed)
	_, _ = zip.Write([]byte(page + page + page))
	_ = zip.Close()
	for name, c := range map[string]struct {
		body  string
		pages int
	}{
		"plain":         {tree + "2 0 obj" + page + "endobj\n3 0 obj\n<< /Type /Page >>endobj", 2},
		"object stream": {tree + "2 0 obj<</Type/ObjStm/Filter/FlateDecode>>stream\r\n" + packed.String() + "\nendstream", 3},
		"encrypted":     {"2 0 obj<</Type/ObjStm>>stream\n\x01\x02\x03\nendstream", 0},
	} {
		file := "%PDF-1.7\n" + c.body
		got := MeasureMedia(base64.StdEncoding.AppendEncode(nil, []byte(file)))
		if want := (Media{Document: true, Pages: c.pages, Bytes: len(file)}); got != want {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}

func TestOtherDataHasNoSize(t *testing.T) {
	for text, want := range map[string]Media{
		"":                                 {},
		"https://example.com/a.png":        {},
		"data:image/svg+xml,<svg/>":        {Bytes: 6},
		"data:application/pdf;base64,AAAA": {Document: true, Bytes: 3},
		"REDACTED":                         {Bytes: 6},
	} {
		if got := MeasureMedia([]byte(text)); got != want {
			t.Errorf("%q: got %+v, want %+v", text, got, want)
		}
	}
}

func TestCutImagesHaveTheirSizeOrNone(t *testing.T) {
	for format, file := range images(t) {
		text := base64.StdEncoding.AppendEncode(nil, file)
		for n := range min(len(text), 400) {
			if got := MeasureMedia(text[:n]); got.Width+got.Height != 0 && (got.Width != width || got.Height != height) {
				t.Errorf("%s cut to %d: %+v", format, n, got)
			}
		}
	}
}

func BenchmarkMeasure(b *testing.B) {
	text := base64.StdEncoding.AppendEncode(nil, append(images(b)["png"], make([]byte, 1<<20)...))
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		MeasureMedia(text)
	}
}
