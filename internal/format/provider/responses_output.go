package provider

import (
	"bytes"
	"strings"

	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/transcript"
)

var reasoningShape transcript.Shape = reader.FixedShape(func(item jsonspan.Value, c *transcript.Content) {
	for _, key := range []string{"summary", "content", "rawContent"} {
		for part := range item.Get(key).Items() {
			c.Break()
			c.Text = part.Get("text").AppendText(c.Text)
		}
	}
	c.Encrypted += len(item.Get("encrypted_content").Or(item.Get("providerData").GetAny("encrypted_content", "encryptedContent")).Bytes())
})

// outputShape is a function's output: a string or parts. Codex wraps a command's
// output in JSON within the string; that is opened, so that its lines are lines.
type outputShape struct{ reader.PartsShape }

var functionOutput transcript.Shape = outputShape{reader.PartsShape{TextType: "input_text"}}

func (s outputShape) Decode(body jsonspan.Value, c *transcript.Content) {
	if wrapper := commandWrapper(body); wrapper.Exists() {
		c.Text, c.Shown = wrapper.Get("output").AppendText(c.Text), wrapper.Raw()
	} else {
		s.PartsShape.Decode(body, c)
	}
}

// commandWrapper parses a string of the form {"output":"…","metadata":{"exit_code":0}}.
func commandWrapper(output jsonspan.Value) jsonspan.Value {
	if !bytes.HasPrefix(output.Raw(), []byte(`"{\"output\":`)) {
		return jsonspan.Value{}
	}
	wrapper, _ := jsonspan.Parse(output.Bytes(), 0)
	if wrapper.Len() != 2 || !wrapper.Get("output").IsString() || !wrapper.Get("metadata", "exit_code").Exists() {
		return jsonspan.Value{}
	}
	return wrapper
}

// OutputFailed reads the exit status that the shell tool and Codex's tools report in their output.
func OutputFailed(output jsonspan.Value) bool {
	for run := range output.Items() {
		if outcome := run.Get("outcome"); outcome.GetAny("exit_code", "exitCode").Int() != 0 || outcome.Get("type").Is("timeout") {
			return true
		}
	}
	if wrapper := commandWrapper(output); wrapper.Exists() {
		return wrapper.Get("metadata", "exit_code").Int() != 0
	}
	raw := output.First().Get("text").Or(output).Raw()
	for _, opening := range []string{`"Script failed`, `"apply_patch verification failed`, `"exec_command failed`, `"failed to parse function arguments`} {
		if bytes.HasPrefix(raw, []byte(opening)) {
			return true
		}
	}
	return reader.ReportsFailure(output)
}

// shellOutputShape is the shell tool's list of {stdout, stderr, outcome}, one for each command.
type shellOutputShape struct{}

func (shellOutputShape) Decode(body jsonspan.Value, c *transcript.Content) {
	for run := range body.Items() {
		for _, stream := range []jsonspan.Value{run.Get("stdout"), run.Get("stderr")} {
			if len(stream.Raw()) > len(`""`) && stream.IsString() {
				c.Break()
				c.Text = stream.AppendText(c.Text)
			}
		}
	}
}

// Encode puts the text in the first command's output, and keeps every outcome.
func (shellOutputShape) Encode(body jsonspan.Value, with transcript.Rewrite) string {
	var runs []string
	text := with.Text
	for run := range body.Items() {
		outcome := ""
		if v := run.Get("outcome"); v.Exists() {
			outcome = `,"outcome":` + string(v.AppendCompact(nil))
		}
		runs = append(runs, `{"stdout":`+jsonspan.Quote(text)+`,"stderr":""`+outcome+"}")
		text = ""
	}
	return "[" + strings.Join(runs, ",") + "]"
}

// base64Shape is an image in a bare string.
var base64Shape transcript.Shape = reader.FixedShape(func(body jsonspan.Value, c *transcript.Content) {
	c.Media = append(c.Media, model.MeasureMedia(body.Bytes()))
})
