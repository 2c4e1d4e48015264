package format

import (
	"strings"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/texts"
	"github.com/winnow/winnow/internal/transcript"
)

// stringShape is text in a JSON string. Any other value is read as its JSON.
type stringShape struct{}

func (stringShape) Decode(body jsonspan.Value, c *transcript.Content) {
	if body.IsString() {
		c.Text = body.AppendText(c.Text)
	} else if !body.IsNull() {
		c.Text = body.AppendCompact(c.Text)
	}
}

func (stringShape) Encode(_ jsonspan.Value, with transcript.Rewrite) string {
	return jsonspan.Quote(with.Text)
}

// argumentsShape is a call's arguments: an object, or a string that holds one.
type argumentsShape struct{ stringShape }

func (argumentsShape) Encode(body jsonspan.Value, with transcript.Rewrite) string {
	if body.IsString() {
		return jsonspan.Quote(with.Text)
	}
	return with.Text
}

// valueShape is any JSON value. One that is no string stays JSON if its new text is.
type valueShape struct{ stringShape }

func (valueShape) Encode(body jsonspan.Value, with transcript.Rewrite) string {
	if !body.IsString() && asJSON(with.Text).Exists() {
		return with.Text
	}
	return jsonspan.Quote(with.Text)
}

// asJSON returns text as an object or array, if it is one that can stand in a line of JSONL.
func asJSON(text string) jsonspan.Value {
	if !texts.HasAnyPrefix(text, "{", "[") || strings.ContainsAny(text, "\r\n") {
		return jsonspan.Value{}
	}
	return parsed(text)
}

// fixedShape is content that is counted by the given function and never replaced.
type fixedShape func(body jsonspan.Value, c *transcript.Content)

func (decode fixedShape) Decode(body jsonspan.Value, c *transcript.Content) {
	c.Fixed = true
	decode(body, c)
}

func (fixedShape) Encode(body jsonspan.Value, _ transcript.Rewrite) string { return string(body.Raw()) }

var (
	// jsonShape is a value that the model reads as JSON, such as a tool's definition.
	jsonShape transcript.Shape = fixedShape(stringShape{}.Decode)
	// proseShape is a structure whose strings the model reads, in a layout that only the provider knows.
	proseShape transcript.Shape = fixedShape(decodeProse)
)

func decodeProse(v jsonspan.Value, c *transcript.Content) {
	if info, ok := mediaOf(v); ok {
		c.Media = append(c.Media, info)
		return
	}
	if v.IsString() && len(v.Raw()) > len(`""`) {
		c.Break()
		c.Text = v.AppendText(c.Text)
	}
	for item := range v.Items() {
		decodeProse(item, c)
	}
	for key, member := range v.Members() {
		switch string(key) {
		case "type", "cache_control", "id", "call_id", "status", "tool_use_id", "media_type":
		case "signature", "encrypted_content", "encrypted_index", "encrypted_stdout":
			c.Encrypted += len(member.Bytes())
		default:
			decodeProse(member, c)
		}
	}
}
