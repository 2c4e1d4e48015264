package digest

import (
	"strings"

	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/jsonspan"
)

// jsonGap stands for what is left out of a long string.
const jsonGap = " " + ellipsis + " "

// jsonWriter writes a value with only its chosen units, which it meets in their order.
type jsonWriter struct {
	text          string
	units         []unit
	out           []byte
	fields, items int // how many went
}

func renderJSON(d *document, text string) (json, note string) {
	w := jsonWriter{text: text, units: d.units}
	w.container(parseJSON(text))
	var went []string
	if w.fields > 0 {
		went = append(went, display.Plural(w.fields, "field"))
	}
	if w.items > 0 {
		went = append(went, display.Plural(w.items, "item"))
	}
	if len(went) > 0 {
		note = strings.Join(went, ", ") + " cut"
	}
	return string(w.out), note
}

func (w *jsonWriter) container(v jsonspan.Value) {
	raw := v.Raw()
	w.out = append(w.out, raw[0])
	opened := len(w.out)
	for item := range v.Items() {
		w.items += oneIf(!w.member(item, opened))
	}
	for _, member := range v.Members() {
		w.fields += oneIf(!w.member(member, opened))
	}
	w.out = append(w.out, raw[len(raw)-1])
}

// member writes a member if it was chosen, and reports whether it was.
func (w *jsonWriter) member(v jsonspan.Value, opened int) bool {
	start, span := v.MemberSpan().Start, v.Span()
	for len(w.units) > 0 && int64(w.units[0].start) < start {
		w.units = w.units[1:]
	}
	if len(w.units) == 0 || !w.units[0].chosen || int64(w.units[0].start) != start {
		return false
	}
	if len(w.out) > opened {
		w.out = append(w.out, ',')
	}
	if key := strings.TrimRight(w.text[start:span.Start], ": \t\r\n"); key != "" {
		w.out = append(append(w.out, key...), ':')
	}
	switch {
	case int64(w.units[0].end) == span.End:
		w.out = append(w.out, v.Raw()...)
	case v.Len() > 0:
		w.container(v)
	default:
		w.pieces(span)
	}
	return true
}

func (w *jsonWriter) pieces(span jsonspan.Span) {
	w.out = append(w.out, '"')
	inGap, end := false, span.End
	for w.units = w.units[1:]; len(w.units) > 0 && int64(w.units[0].start) < span.End; w.units = w.units[1:] {
		u := w.units[0]
		switch piece := w.text[u.start:u.end]; {
		case u.chosen:
			w.out = append(w.out, piece...)
		case inGap:
		case strings.HasSuffix(piece, `\n`):
			w.out = append(w.out, ellipsis+`\n`...)
		default:
			w.out = append(w.out, jsonGap...)
		}
		inGap, end = !u.chosen, int64(u.end)+1
	}
	if end < span.End && !inGap {
		w.out = append(w.out, jsonGap...)
	}
	w.out = append(w.out, '"')
}
