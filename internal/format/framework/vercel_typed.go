package framework

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/winnow/winnow/internal/format/editor"
	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/placeholder"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

// typedOutputShape is the output of a tool in a UI message, where it is an object or array. The tool's own code reads it
// again (toModelOutput, outputSchema), so it keeps every key and every item: a schema may refuse a mark in their
// place, and a list without a mark would pass for complete. Only long strings are cut. The placeholder goes in the first, and beside the output:
//
//	"callProviderMetadata":{"winnow":{"version":1,"placeholder":"[winnow/1 …]","of":"HASH OF THE OUTPUT"}}
type typedOutputShape struct{ placeholder, of string }

func typedOutputOf(part jsonspan.Value) typedOutputShape {
	note := part.Get("callProviderMetadata", editor.UsageNote)
	return typedOutputShape{note.Get("placeholder").Str(), note.Get("of").Str()}
}

// hashOfOutput does not depend on the order of keys, which a database may change.
func hashOfOutput(output []byte) string {
	var value any
	if json.Unmarshal(output, &value) == nil {
		output, _ = json.Marshal(value)
	}
	return hashOfBytes(output)
}

// hashOfBytes is what the notes of the second release hold.
func hashOfBytes(output []byte) string { return strconv.FormatUint(xxhash.Sum64(output), 16) }

func (s typedOutputShape) Decode(body jsonspan.Value, c *transcript.Content) {
	output := body.AppendCompact(nil)
	if mark, _, ok := placeholder.Parse(s.placeholder); ok && (s.of == hashOfOutput(output) || s.of == hashOfBytes(output)) { // or else the original is back
		c.Text, c.Shown = append(c.Text, mark.Within(string(output))...), output
	} else {
		c.Text = append(c.Text, output...)
	}
}

func (s typedOutputShape) Encode(body jsonspan.Value, with transcript.Rewrite) string {
	_, output, _ := s.split(body, with.Text)
	return output
}

// split returns the placeholder and the output that new text stands for. Text of another type than the output is fitted first.
func (s typedOutputShape) split(body jsonspan.Value, text string) (mark placeholder.Mark, output string, marked bool) {
	if mark, output, marked = placeholder.Parse(text); !marked {
		output = text
	}
	if v := reader.AsJSON(output); !v.Exists() || v.IsArray() != body.IsArray() {
		return s.split(body, s.Fit(body, text))
	}
	return mark, output, marked
}

// Fit shortens the strings of the output, and keeps of them what the text keeps.
func (typedOutputShape) Fit(body jsonspan.Value, text string) string {
	mark, kept, marked := placeholder.Parse(text)
	whole := string(body.AppendCompact(nil))
	s := shrinker{kept: kept, notice: text}
	if marked {
		if mark.Excerpt && kept != whole { // it says what the digest cut, which is not what is cut here
			mark.Note = ""
		}
		mark.Excerpt = true
		s.notice = mark.Over("")
	}
	output := whole
	if kept != whole {
		output = string(jsonspan.Of(s.shrink(jsonspan.Of(whole), len(kept), longField)).AppendCompact(nil))
	}
	if !marked {
		return output
	}
	return mark.Within(output)
}

// Strings from these sizes on are shortened: in an object, and in a record of a list.
const (
	longField  = 200
	longRecord = 600
)

// shrinker makes a JSON value smaller without changing its shape.
type shrinker struct {
	kept   string // what should stay, as a digest worded it
	notice string // goes in the first string that is shortened
}

// shrink returns v in about room bytes, or as few as its shape allows.
func (s *shrinker) shrink(v jsonspan.Value, room, longString int) string {
	size := len(v.Raw())
	switch {
	case size <= max(room, longField):
	case v.IsString() && size > longString && !isIndivisible(v.Bytes()):
		return jsonspan.Quote(s.text(v.Str()))
	case v.IsArray() || v.IsObject():
		var splices []source.Splice
		for item := range v.Items() {
			splices = append(splices, source.Splice{Span: item.Span(), Text: s.shrink(item, 0, longRecord)})
		}
		for _, member := range v.Members() {
			splices = append(splices, source.Splice{Span: member.Span(), Text: s.shrink(member, room*len(member.Raw())/size, longString)})
		}
		return editor.Spliced(v, splices...)
	}
	return string(v.Raw())
}

// isIndivisible recognises a URL, or an image or a PDF in base64. The tool's code may hand it to the provider, which refuses a part of one.
func isIndivisible(text []byte) bool {
	if bytes.ContainsAny(text, " \n") {
		return false
	}
	if scheme, _, _ := bytes.Cut(text, []byte(":")); slices.Contains([]string{"data", "http", "https"}, string(scheme)) {
		return true
	}
	media := model.MeasureMedia(text)
	return media.Document || media.Width > 0
}

// keeps reports whether the digest has a text, which is escaped there if the digest is JSON.
func (s *shrinker) keeps(text string) bool {
	quoted := jsonspan.Quote(text)
	return strings.Contains(s.kept, text) || strings.Contains(s.kept, quoted[1:len(quoted)-1])
}

func (s *shrinker) text(text string) string {
	const shortLine, opening = 8, 80
	if _, rest, marked := placeholder.Parse(text); marked {
		text = rest
	}
	var lines []string
	for line := range strings.Lines(text) {
		if line = strings.TrimRight(line, "\r\n"); len(strings.TrimSpace(line)) >= shortLine && s.keeps(line) && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	if len(lines) == 0 { // as much of its opening as the digest has
		end := opening + sort.Search(max(0, min(len(text), len(s.kept))-opening), func(n int) bool { return !s.keeps(strings.ToValidUTF8(text[:opening+n], "")) })
		lines = append(lines, strings.ToValidUTF8(text[:min(end, len(text))], ""))
	}
	if s.notice != "" {
		lines, s.notice = slices.Insert(lines, 0, s.notice), ""
	}
	return strings.Join(lines, "\n") + "…"
}

// typedOutputEditor stores the placeholders of typed outputs.
type typedOutputEditor struct{ *editor.ListEditor }

func (e typedOutputEditor) Edit(t *transcript.Transcript, c *transcript.Change) ([]source.Splice, error) {
	for _, i := range slices.Sorted(maps.Keys(c.Rewrites)) {
		shape, typed := t.Blocks[i].Shape.(typedOutputShape)
		if !typed {
			continue
		}
		part := t.Source.Value(t.Blocks[i].Span)
		mark, output, marked := shape.split(part.Get("output"), c.Rewrites[i].Text)
		if !marked {
			continue
		}
		note := fmt.Sprintf(`{"version":1,"placeholder":%s,"of":"%s"}`, jsonspan.Quote(mark.Over("")), hashOfOutput([]byte(output)))
		if metadata := part.Get("callProviderMetadata"); metadata.IsObject() {
			c.Splices = append(c.Splices, editor.SetMember(metadata, editor.UsageNote, note))
		} else {
			c.Splices = append(c.Splices, editor.SetMember(part, "callProviderMetadata", `{"`+editor.UsageNote+`":`+note+"}"))
		}
	}
	return e.ListEditor.Edit(t, c)
}
