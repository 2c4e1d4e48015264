package fields

import (
	"bytes"
	"iter"
	"slices"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/placeholder"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

// Apply trims each JSON object or array in text that the rule matches, and
// leaves the rest as it is. Applying it again changes nothing. It does not look at rule.Tool.
func Apply(text string, rule Rule) (out string, matched bool) {
	if paths := compileAll(rule.Drop); len(paths) > 0 {
		text, matched = editText(text, func(e *editor, v jsonspan.Value) bool { return e.drop(v, nil, paths) })
	}
	if paths := compileAll(rule.Keep); len(paths) > 0 {
		var kept bool
		text, kept = editText(text, func(e *editor, v jsonspan.Value) bool { return e.keep(v, nil, paths, paths) })
		matched = matched || kept
	}
	return text, matched
}

// editor collects the edits of one text.
type editor struct{ splices []source.Splice }

// edit adds its edits of v to e, or reports that nothing matched and adds none.
type edit func(e *editor, v jsonspan.Value) (matched bool)

func editText(text string, edit edit) (out string, matched bool) {
	var e editor
	src := []byte(text)
	for v := range valuesIn(src) {
		matched = edit(&e, v) || matched
	}
	if len(e.splices) == 0 {
		return text, matched
	}
	_ = source.Sort(e.splices) // nothing is edited inside what goes, so none overlap
	return source.Apply(src, e.splices...), matched
}

// valuesIn iterates over the JSON objects and arrays in a text. Each lasts until the next.
func valuesIn(src []byte) iter.Seq[jsonspan.Value] {
	return func(yield func(jsonspan.Value) bool) {
		var parser jsonspan.Parser
		for at := 0; at < len(src); {
			skip := bytes.IndexAny(src[at:], "{[")
			if skip < 0 {
				return
			}
			at += skip
			if v, err := parser.ParseFirst(src[at:], int64(at)); err != nil {
				at = max(at+1, int(err.Offset)) // trying again inside what was read would take quadratic time
			} else if at = int(v.Span().End); !yield(v) {
				return
			}
		}
	}
}

// inString edits the JSON that a string holds, if it holds any.
func (e *editor) inString(v jsonspan.Value, edit edit) bool {
	if !embedded(v).Exists() {
		return false
	}
	before := v.Str()
	after, matched := editText(before, edit)
	if after != before {
		e.replace(v, jsonspan.Quote(after))
	}
	return matched
}

func (e *editor) replace(v jsonspan.Value, json string) {
	e.splices = append(e.splices, source.Splice{Span: v.Span(), Text: json})
}

// remove takes out the children of v that stand at the given positions.
func (e *editor) remove(v jsonspan.Value, positions map[int]bool) {
	if len(positions) == 0 {
		return
	}
	list := transcript.ListEdit{Removed: positions}
	for item := range v.Items() {
		list.Entries = append(list.Entries, item.Span())
	}
	for _, member := range v.Members() {
		list.Entries = append(list.Entries, member.MemberSpan())
	}
	e.splices = append(e.splices, list.Splices()...)
}

// keep removes from v what no path leads to. Active are the paths that have
// led to v, and sought those of all that have matched nothing around it. Where
// one of those matches, v is a record inside an envelope, and all of them apply.
func (e *editor) keep(v jsonspan.Value, active, sought, all []path) (matched bool) {
	if len(active)+len(sought) == 0 {
		return false
	}
	if v.Len() == 0 {
		return e.inString(v, func(e *editor, v jsonspan.Value) bool { return e.keep(v, active, sought, all) })
	}
	if found := startingAt(v, sought); len(found) > 0 {
		active, sought = slices.Concat(active, startingAt(v, all)), without(sought, found)
	}
	removed := map[int]bool{}
	var unmatched []child // of an array
	byIndex := len(active) > 0
	for c := range children(v) {
		rest, arrived := follow(active, c)
		switch {
		case arrived || e.keep(c.Value, rest, sought, all):
			matched = true
		case c.index == noIndex:
			removed[c.position] = true
		default:
			unmatched = append(unmatched, c)
		}
	}
	if !matched {
		return false
	}
	for _, p := range active {
		byIndex = byIndex && p[0].index != noIndex
	}
	// Items keep their places, so that counts and indexes stay true. Only an index cuts a list short.
	for end := v.Len() - 1; byIndex && len(unmatched) > 0 && unmatched[len(unmatched)-1].position == end; end-- {
		removed[end], unmatched = true, unmatched[:len(unmatched)-1]
	}
	for _, c := range unmatched {
		if raw := c.Raw(); c.Len() > 0 {
			e.replace(c.Value, string([]byte{raw[0], raw[len(raw)-1]}))
		}
	}
	e.remove(v, removed)
	return true
}

// drop removes what the paths lead to, from v and from every value inside it.
func (e *editor) drop(v jsonspan.Value, active, all []path) (matched bool) {
	if v.Len() == 0 {
		return e.inString(v, func(e *editor, v jsonspan.Value) bool { return e.drop(v, active, all) })
	}
	for _, p := range all {
		if p.startsAt(v) {
			active = append(slices.Clip(active), p)
		}
	}
	removed := map[int]bool{}
	for c := range children(v) {
		rest, arrived := follow(active, c)
		switch {
		case !arrived:
			matched = e.drop(c.Value, rest, all) || matched
		case c.index == noIndex:
			removed[c.position], matched = true, true
		default: // later items keep their indexes
			e.replace(c.Value, "null")
			matched = true
		}
	}
	e.remove(v, removed)
	return matched
}

// child is a member of an object or an item of an array.
type child struct {
	jsonspan.Value
	key      string
	index    int // noIndex for a member
	position int // among all the entries, a mark included
}

// children iterates over the entries of v, apart from a placeholder's mark.
func children(v jsonspan.Value) iter.Seq[child] {
	return func(yield func(child) bool) {
		position, index := 0, 0
		for key, member := range v.Members() {
			if string(key) != placeholder.Tag && !yield(child{member, string(key), noIndex, position}) {
				return
			}
			position++
		}
		for item := range v.Items() {
			if position > 0 || !bytes.HasPrefix(item.Raw(), []byte(`"`+placeholder.Tag+" ")) {
				if !yield(child{item, "", index, position}) {
					return
				}
				index++
			}
			position++
		}
	}
}

// embedded returns the object or array that a string holds, as the body of an HTTP response often does.
func embedded(v jsonspan.Value) jsonspan.Value {
	if raw := v.Raw(); !v.IsString() || raw[1] != '{' && raw[1] != '[' {
		return jsonspan.Value{}
	}
	inner, _ := jsonspan.Parse(v.Bytes(), 0) // missing if it is not JSON
	return inner
}
