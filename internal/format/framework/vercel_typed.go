package framework

import (
	"bytes"
	"cmp"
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
// again (toModelOutput, outputSchema), so it keeps its keys and whole records, and its placeholder is stored beside it:
//
//	"callProviderMetadata":{"winnow":{"version":1,"placeholder":"[winnow/1 …]","of":"HASH OF THE OUTPUT"}}
type typedOutputShape struct{ placeholder, of string }

func typedOutputOf(part jsonspan.Value) typedOutputShape {
	note := part.Get("callProviderMetadata", editor.UsageNote)
	return typedOutputShape{note.Get("placeholder").Str(), note.Get("of").Str()}
}

func hashOfOutput(compact []byte) string { return strconv.FormatUint(xxhash.Sum64(compact), 16) }

func (s typedOutputShape) Decode(body jsonspan.Value, c *transcript.Content) {
	output := body.AppendCompact(nil)
	if mark, _, ok := placeholder.Parse(s.placeholder); ok && s.of == hashOfOutput(output) { // or else the original is back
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

// Fit shrinks the output to about the size of the text, and keeps of it what the text keeps.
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
	case v.IsArray():
		return s.list(v, room)
	case v.IsObject():
		var splices []source.Splice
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

// list keeps, in their order, the records of which the digest has most. One always stays, since code may count on that.
func (s *shrinker) list(v jsonspan.Value, room int) string {
	records := slices.Collect(v.Items())
	order, scores := make([]int, len(records)), s.scores(records)
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	kept, size := map[int]string{}, 0
	for _, i := range order {
		record := s.shrink(records[i], 0, longRecord)
		if size += len(record); size > room && len(kept) > 0 {
			break
		}
		kept[i] = record
	}
	var items []string
	for _, i := range slices.Sorted(maps.Keys(kept)) {
		items = append(items, kept[i])
	}
	return "[" + strings.Join(items, ",") + "]"
}

// scores rates records by those of their values that the digest has. A value counts less the more records share it.
// A rare value in a field that takes few counts in any case, so that the one failed record among many good ones comes first.
func (s *shrinker) scores(records []jsonspan.Value) []float64 {
	const shortest, longest, outlier = 3, 40, 4
	counts, kinds := map[leaf]float64{}, map[string]float64{}
	for _, record := range records {
		eachLeaf("", record, func(l leaf) {
			if counts[l]++; counts[l] == 1 {
				kinds[l.key]++
			}
		})
	}
	scores := make([]float64, len(records))
	for i, record := range records {
		eachLeaf("", record, func(l leaf) {
			if scores[i] += outlier / kinds[l.key] / counts[l]; len(l.text) >= shortest && s.keeps(strings.ToValidUTF8(l.text[:min(len(l.text), longest)], "")) {
				scores[i] += 1 / counts[l]
			}
		})
	}
	return scores
}

type leaf struct{ key, text string }

func eachLeaf(key string, v jsonspan.Value, visit func(leaf)) {
	if !v.IsArray() && !v.IsObject() {
		visit(leaf{key, string(reader.LeafText(v))})
	}
	for item := range v.Items() {
		eachLeaf(key, item, visit)
	}
	for key, member := range v.Members() {
		eachLeaf(string(key), member, visit)
	}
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
		note := fmt.Sprintf(`{"version":1,"placeholder":%s,"of":"%s"}`, jsonspan.Quote(mark.Over("")), hashOfOutput(jsonspan.Of(output).AppendCompact(nil)))
		if metadata := part.Get("callProviderMetadata"); metadata.IsObject() {
			c.Splices = append(c.Splices, editor.SetMember(metadata, editor.UsageNote, note))
		} else {
			c.Splices = append(c.Splices, editor.SetMember(part, "callProviderMetadata", `{"`+editor.UsageNote+`":`+note+"}"))
		}
	}
	if err := source.Sort(c.Splices); err != nil {
		return nil, err
	}
	return e.ListEditor.Edit(t, c)
}
