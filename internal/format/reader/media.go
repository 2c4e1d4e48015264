package reader

import (
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/transcript"
)

// MediaShape is one image or document.
var MediaShape transcript.Shape = FixedShape(decodePart)

// MediaOf measures an image or document part. One that is only linked has no size.
func MediaOf(part jsonspan.Value) (info model.Media, ok bool) {
	var data jsonspan.Value
	document := false
	switch string(part.Get("type").Bytes()) {
	case "image", "image-data", "image-url", "image-file-id":
		data = part.Get("source", "data").Or(part.GetAny("data", "image", "base64", "url"))
	case "image_url", "input_image", "computer_screenshot":
		data = part.Get("image_url", "url").Or(part.GetAny("image_url", "image"))
	case "document":
		if kind := part.Get("source", "type"); kind.Is("text") || kind.Is("content") {
			return info, false
		}
		data, document = part.Get("source", "data"), true
	case "file", "input_file", "file-data", "file-url", "file-id", "media":
		kind := part.GetAny("mediaType", "mimeType", "mime_type")
		file := part.Get("file").Or(part)
		if !kind.Exists() && !file.GetAny("file_data", "file_id", "file_url", "fileId").Exists() {
			return info, false // an entry of a folder listing, say
		}
		data, document = file.GetAny("file_data", "data", "base64", "url"), !TextOpens(kind, "image")
	case "input_audio":
		data = part.Get("input_audio", "data")
	case "":
		return bareMediaOf(part)
	default:
		return info, false
	}
	return Measure(data.GetAny("data", "url").Or(data), document), true
}

// bareMediaOf is MediaOf for Gemini's and Bedrock's parts.
func bareMediaOf(part jsonspan.Value) (info model.Media, ok bool) {
	file := part.GetAny("inlineData", "inline_data", "fileData", "file_data")
	if kind := file.GetAny("mimeType", "mime_type"); kind.IsString() {
		return Measure(file.Get("data"), !TextOpens(kind, "image")), true
	}
	if file = part.GetAny("image", "document", "video", "audio"); file.Get("format").IsString() && file.Get("source").IsObject() {
		return Measure(file.Get("source", "bytes"), !part.Get("image").Exists()), true
	}
	return info, false
}

// Measure sizes an image or a document in base64 or in a data URL.
func Measure(data jsonspan.Value, document bool) model.Media {
	info := model.MeasureMedia(data.Bytes())
	info.Document = info.Document || document
	return info
}
