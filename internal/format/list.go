package format

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

// list is where a history's entries stand.
type list struct {
	array   jsonspan.Span // zero where they are the records of the file
	entries []jsonspan.Span
}

func listOf(array jsonspan.Value) *list {
	l := &list{array: array.Span()}
	for entry := range array.Items() {
		l.add(entry)
	}
	return l
}

func (l *list) add(entry jsonspan.Value) { l.entries = append(l.entries, entry.Span()) }

// indexOf returns the entry that holds a span, or None.
func (l *list) indexOf(span jsonspan.Span) int {
	i := sort.Search(len(l.entries), func(i int) bool { return l.entries[i].End > span.Start })
	if i == len(l.entries) || l.entries[i].Start > span.Start {
		return transcript.None
	}
	return i
}

// edit removes entries, and adds JSON before an entry or, at len(l.entries), at the end.
func (l *list) edit(src *source.Source, removed map[int]bool, added map[int][]string) []source.Splice {
	if len(l.entries) == 0 {
		return []source.Splice{source.Insertion(l.array.Start+1, strings.Join(added[0], ","))}
	}
	if l.array.Len() > 0 {
		indent := src.Bytes(jsonspan.Span{Start: l.array.Start + 1, End: l.entries[0].Start})
		return transcript.ListEdit{Entries: l.entries, Removed: removed, Added: added, Separator: "," + string(indent)}.Splices()
	}
	var splices []source.Splice
	newline := src.Newline()
	for i, entry := range l.entries {
		if len(added[i]) > 0 {
			splices = append(splices, source.Insertion(entry.Start, strings.Join(added[i], newline)+newline))
		}
		if removed[i] {
			splices = append(splices, source.Splice{Span: src.WithLineEnd(entry)})
		}
	}
	if last := len(l.entries) - 1; len(added[last+1]) > 0 {
		text, line := strings.Join(added[last+1], newline)+newline, src.WithLineEnd(l.entries[last])
		if line == l.entries[last] && !removed[last] {
			text = newline + text
		}
		splices = append(splices, source.Insertion(line.End, text))
	}
	return splices
}

// setMember gives an object's member a new value, adding the member if need be.
func setMember(object jsonspan.Value, key, json string) source.Splice {
	if member := object.Get(key); member.Exists() {
		return source.Splice{Span: member.Span(), Text: json}
	}
	member := jsonspan.Quote(key) + ":" + json
	if object.Len() > 0 {
		member += ","
	}
	return source.Insertion(object.Span().Start+1, member)
}

// spliced returns a value's JSON with splices applied that lie within it and do not overlap.
func spliced(v jsonspan.Value, splices ...source.Splice) string {
	var out []byte
	raw, start, at := v.Raw(), v.Span().Start, int64(0)
	slices.SortStableFunc(splices, func(a, b source.Splice) int { return cmp.Compare(a.Start, b.Start) })
	for _, splice := range splices {
		out, at = append(append(out, raw[at:splice.Start-start]...), splice.Text...), splice.End-start
	}
	return string(append(out, raw[at:]...))
}

// editedValue returns the value at a span as sorted splices leave it.
func editedValue(src *source.Source, span jsonspan.Span, splices []source.Splice) jsonspan.Value {
	return parsed(src.Excerpt(span, splices))
}

// parsed returns the value that text is, and a missing one if it is not JSON.
func parsed(text string) jsonspan.Value {
	v, _ := jsonspan.Parse([]byte(text), 0)
	return v
}
