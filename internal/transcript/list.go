package transcript

import (
	"strings"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/source"
)

// ListEdit removes and adds entries of a JSON array or object, leaving the commas right.
type ListEdit struct {
	Entries   []jsonspan.Span // all of them, and at least one
	Removed   map[int]bool
	Added     map[int][]string // JSON to go before an entry, or at len(Entries) for the end
	Separator string           // a comma, with the list's own white space
}

// Splices returns the edits, in order.
func (e ListEdit) Splices() []source.Splice {
	var splices []source.Splice
	for first, n := 0, len(e.Entries); first <= n; {
		// Entries first to end go, and added takes their place.
		end, added := first, e.Added[first]
		for end < n && e.Removed[end] {
			end++
			added = append(added, e.Added[end]...)
		}
		text := strings.Join(added, e.Separator)
		var span jsonspan.Span
		switch {
		case end < n:
			span = jsonspan.Span{Start: e.Entries[first].Start, End: e.Entries[end].Start}
			if text != "" {
				text += e.Separator
			}
		case first > 0:
			span = jsonspan.Span{Start: e.Entries[first-1].End, End: e.Entries[n-1].End}
			if text != "" {
				text = e.Separator + text
			}
		default:
			span = jsonspan.Span{Start: e.Entries[0].Start, End: e.Entries[n-1].End}
		}
		if span.Len() > 0 || text != "" {
			splices = append(splices, source.Splice{Span: span, Text: text})
		}
		first = end + 1
	}
	return splices
}

// RemoveWithin takes out the items and members of v, at any depth, that have the given member spans.
func RemoveWithin(v jsonspan.Value, spans ...jsonspan.Span) []source.Splice {
	wanted := make(map[jsonspan.Span]bool, len(spans))
	for _, span := range spans {
		wanted[span] = true
	}
	return removeWithin(v, wanted)
}

func removeWithin(v jsonspan.Value, wanted map[jsonspan.Span]bool) (splices []source.Splice) {
	edit := ListEdit{Removed: map[int]bool{}}
	visit := func(child jsonspan.Value) {
		if wanted[child.MemberSpan()] {
			edit.Removed[len(edit.Entries)] = true
		} else if child.Len() > 0 {
			splices = append(splices, removeWithin(child, wanted)...)
		}
		edit.Entries = append(edit.Entries, child.MemberSpan())
	}
	for item := range v.Items() {
		visit(item)
	}
	for _, member := range v.Members() {
		visit(member)
	}
	if len(edit.Removed) > 0 {
		splices = append(splices, edit.Splices()...)
	}
	return splices
}
