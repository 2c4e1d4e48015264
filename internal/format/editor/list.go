// Package editor holds what the editors of several formats share: adding entries to a list, and taking them out.
package editor

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

// List is where a history's entries stand.
type List struct {
	Array   jsonspan.Span // zero where they are the records of the file
	Entries []jsonspan.Span
}

// ListOf returns where the items of an array stand.
func ListOf(array jsonspan.Value) *List {
	l := &List{Array: array.Span()}
	for entry := range array.Items() {
		l.Add(entry)
	}
	return l
}

// Add notes the next entry.
func (l *List) Add(entry jsonspan.Value) { l.Entries = append(l.Entries, entry.Span()) }

// IndexOf returns the entry that holds a span, or None.
func (l *List) IndexOf(span jsonspan.Span) int {
	i := sort.Search(len(l.Entries), func(i int) bool { return l.Entries[i].End > span.Start })
	if i == len(l.Entries) || l.Entries[i].Start > span.Start {
		return transcript.None
	}
	return i
}

// Splices removes entries, and adds JSON before an entry or, at len(l.Entries), at the end.
func (l *List) Splices(src *source.Source, removed map[int]bool, added map[int][]string) []source.Splice {
	if len(l.Entries) == 0 {
		return []source.Splice{source.Insertion(l.Array.Start+1, strings.Join(added[0], ","))}
	}
	if l.Array.Len() > 0 {
		indent := src.Bytes(jsonspan.Span{Start: l.Array.Start + 1, End: l.Entries[0].Start})
		return transcript.ListEdit{Entries: l.Entries, Removed: removed, Added: added, Separator: "," + string(indent)}.Splices()
	}
	var splices []source.Splice
	newline := src.Newline()
	for i, entry := range l.Entries {
		if len(added[i]) > 0 {
			splices = append(splices, source.Insertion(entry.Start, strings.Join(added[i], newline)+newline))
		}
		if removed[i] {
			splices = append(splices, source.Splice{Span: src.WithLineEnd(entry)})
		}
	}
	if last := len(l.Entries) - 1; len(added[last+1]) > 0 {
		text, line := strings.Join(added[last+1], newline)+newline, src.WithLineEnd(l.Entries[last])
		if line == l.Entries[last] && !removed[last] {
			text = newline + text
		}
		splices = append(splices, source.Insertion(line.End, text))
	}
	return splices
}

// SetMember gives an object's member a new value, adding the member if need be.
func SetMember(object jsonspan.Value, key, json string) source.Splice {
	if member := object.Get(key); member.Exists() {
		return source.Splice{Span: member.Span(), Text: json}
	}
	member := jsonspan.Quote(key) + ":" + json
	if object.Len() > 0 {
		member += ","
	}
	return source.Insertion(object.Span().Start+1, member)
}

// Spliced returns a value's JSON with splices applied that lie within it and do not overlap.
func Spliced(v jsonspan.Value, splices ...source.Splice) string {
	var out []byte
	raw, start, at := v.Raw(), v.Span().Start, int64(0)
	slices.SortStableFunc(splices, func(a, b source.Splice) int { return cmp.Compare(a.Start, b.Start) })
	for _, splice := range splices {
		out, at = append(append(out, raw[at:splice.Start-start]...), splice.Text...), splice.End-start
	}
	return string(append(out, raw[at:]...))
}

// EditedValue returns the value at a span as sorted splices leave it.
func EditedValue(src *source.Source, span jsonspan.Span, splices []source.Splice) jsonspan.Value {
	return jsonspan.Of(src.Excerpt(span, splices))
}

// ReplaceAll puts new entries in place of the whole list.
func (l *List) ReplaceAll(src *source.Source, entries []string) []source.Splice {
	newline := src.Newline()
	if l.Array.Len() > 0 {
		return []source.Splice{{Span: l.Array, Text: "[" + strings.Join(entries, ","+newline) + "]"}}
	}
	return []source.Splice{{Span: jsonspan.Span{Start: l.Entries[0].Start, End: src.Size()}, Text: strings.Join(entries, newline) + newline}}
}

// EntriesOf returns the list that a transcript was read from, or nil if none can be added to it or taken out.
func EntriesOf(t *transcript.Transcript) *List {
	if e, ok := t.Editor.(interface{ list() *List }); ok {
		return e.list()
	}
	return nil
}

// list is a method of every editor that embeds a List.
func (l *List) list() *List { return l }
