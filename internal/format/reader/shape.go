package reader

import (
	"strings"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/texts"
	"github.com/winnow/winnow/internal/transcript"
)

// StringShape is text in a JSON string. Any other value is read as its JSON.
type StringShape struct{}

// Decode implements transcript.Shape.
func (StringShape) Decode(body jsonspan.Value, c *transcript.Content) {
	if body.IsString() {
		c.Text = body.AppendText(c.Text)
	} else if !body.IsNull() {
		c.Text = body.AppendCompact(c.Text)
	}
}

// Encode implements transcript.Shape.
func (StringShape) Encode(_ jsonspan.Value, with transcript.Rewrite) string {
	return jsonspan.Quote(with.Text)
}

// ArgumentsShape is a call's arguments: an object, or a string that holds one.
type ArgumentsShape struct{ StringShape }

// Encode implements transcript.Shape.
func (ArgumentsShape) Encode(body jsonspan.Value, with transcript.Rewrite) string {
	if body.IsString() {
		return jsonspan.Quote(with.Text)
	}
	return with.Text
}

// ValueShape is any JSON value. One that is no string stays JSON if its new text is.
type ValueShape struct{ StringShape }

// Encode implements transcript.Shape.
func (ValueShape) Encode(body jsonspan.Value, with transcript.Rewrite) string {
	if !body.IsString() && AsJSON(with.Text).Exists() {
		return with.Text
	}
	return jsonspan.Quote(with.Text)
}

// AsJSON returns text as an object or array, if it is one that can stand in a line of JSONL.
func AsJSON(text string) jsonspan.Value {
	if !texts.HasAnyPrefix(text, "{", "[") || strings.ContainsAny(text, "\r\n") {
		return jsonspan.Value{}
	}
	return jsonspan.Of(text)
}

// FixedShape is content that is counted by the given function and never replaced.
type FixedShape func(body jsonspan.Value, c *transcript.Content)

// Decode implements transcript.Shape.
func (decode FixedShape) Decode(body jsonspan.Value, c *transcript.Content) {
	c.Fixed = true
	decode(body, c)
}

// Encode implements transcript.Shape.
func (FixedShape) Encode(body jsonspan.Value, _ transcript.Rewrite) string { return string(body.Raw()) }

var (
	// JSONShape is a value that the model reads as JSON, such as a tool's definition.
	JSONShape transcript.Shape = FixedShape(StringShape{}.Decode)
	// ProseShape is a structure whose strings the model reads, in a layout that only the provider knows.
	ProseShape transcript.Shape = FixedShape(DecodeProse)
)

// DecodeProse reads a structure's strings and media, without its labels.
func DecodeProse(v jsonspan.Value, c *transcript.Content) {
	if info, ok := MediaOf(v); ok {
		c.Media = append(c.Media, info)
		return
	}
	if v.IsString() && len(v.Raw()) > len(`""`) {
		c.Break()
		c.Text = v.AppendText(c.Text)
	}
	for item := range v.Items() {
		DecodeProse(item, c)
	}
	for key, member := range v.Members() {
		switch string(key) {
		case "type", "cache_control", "id", "call_id", "status", "tool_use_id", "media_type":
		case "signature", "encrypted_content", "encrypted_index", "encrypted_stdout":
			c.Encrypted += len(member.Bytes())
		default:
			DecodeProse(member, c)
		}
	}
}

// UnknownShape is a part or item of a type that its reader does not know.
var UnknownShape transcript.Shape = FixedShape(DecodeUnknown)

// DecodeUnknown reads a value's strings, or all of its JSON if it is mostly numbers and keys.
func DecodeUnknown(v jsonspan.Value, c *transcript.Content) {
	const large = 1000
	DecodeProse(v, c)
	if len(v.Raw()) > large && len(c.Media) == 0 {
		if json := v.AppendCompact(nil); len(json) > large && len(c.Text)+c.Encrypted < len(json)/2 {
			c.Text, c.Encrypted = json, 0
		}
	}
}
