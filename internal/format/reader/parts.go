package reader

import (
	"strings"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/transcript"
)

// PartsShape is a string, or an array of typed parts as Anthropic and OpenAI write them.
type PartsShape struct {
	TextType string // the type of a new text part
}

// TextParts is the usual shape of a result.
var TextParts transcript.Shape = PartsShape{"text"}

// Decode implements transcript.Shape.
func (s PartsShape) Decode(body jsonspan.Value, c *transcript.Content) {
	if !isPartList(body) {
		StringShape{}.Decode(body, c)
		return
	}
	for part := range body.Items() {
		decodePart(part, c)
	}
}

// Encode keeps the list a list. Parts that it does not know stay, and so does a cache breakpoint.
func (s PartsShape) Encode(body jsonspan.Value, with transcript.Rewrite) string {
	if !isPartList(body) {
		return jsonspan.Quote(with.Text)
	}
	var kept []string
	breakpoint := ""
	for part := range body.Items() {
		_, isMedia := MediaOf(part)
		if isMedia && with.KeepMedia || !isMedia && !IsText(part) {
			kept = append(kept, string(part.Raw()))
		} else if control := part.Get("cache_control"); !control.IsNull() {
			breakpoint = `,"cache_control":` + string(control.Raw())
		}
	}
	text := `{"type":"` + s.TextType + `","text":` + jsonspan.Quote(with.Text) + breakpoint + "}"
	return "[" + strings.Join(append([]string{text}, kept...), ",") + "]"
}

// isPartList tells a list of parts from an array that a tool returned as data.
func isPartList(v jsonspan.Value) bool {
	for part := range v.Items() {
		if len(part.Raw()) < ShortestEntry {
			continue
		}
		if _, isMedia := MediaOf(part); isMedia || IsText(part) || isFixedPart(part) {
			return true
		}
	}
	return v.IsArray() && v.Len() == 0
}

func decodePart(part jsonspan.Value, c *transcript.Content) {
	info, isMedia := MediaOf(part)
	switch {
	case isMedia:
		c.Media = append(c.Media, info)
	case IsText(part):
		c.Break()
		c.Text = TextOf(part).AppendText(c.Text)
	case isFixedPart(part):
		ProseShape.Decode(part, c)
		c.LoadsTools = c.LoadsTools || part.Get("type").Is("tool_reference")
	default: // it outlasts a rewrite, so it is sized apart from the text
		c.Encrypted += len(part.Raw())
	}
}

// IsText reports whether a part holds only text.
func IsText(part jsonspan.Value) bool { return TextOf(part).IsString() }

// TextOf returns the string of a text part or of a plain-text document.
func TextOf(part jsonspan.Value) jsonspan.Value {
	switch string(part.Get("type").Bytes()) {
	case "text", "input_text", "output_text", "summary_text", "reasoning_text":
		return part.Get("text")
	case "refusal":
		return part.Get("refusal")
	case "document":
		if source := part.Get("source"); source.Get("type").Is("text") {
			return source.Get("data")
		}
	}
	return jsonspan.Value{}
}

// isFixedPart reports whether a part loads a tool or backs citations, so that no text may replace or join it.
func isFixedPart(part jsonspan.Value) bool {
	switch string(part.Get("type").Bytes()) {
	case "tool_reference", "search_result", "browser_state":
		return true
	case "document":
		return part.Get("source", "type").Is("content")
	}
	return false
}
