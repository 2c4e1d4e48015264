package analyze

import (
	"bytes"
	"strings"
	"unicode"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/secret"
	"github.com/winnow/winnow/internal/texts"
)

// Past these bounds an object is data, not a schema, and is weighed whole.
const (
	deepestField = 4
	mostFields   = 200
	longestKey   = 48
)

// field is what one path holds across a tool's results. Paths go through arrays.
type field struct {
	key      string
	bytes    int
	used     bool // it, or a field under it
	whole    bool // it holds something that no path names, so it stays or goes as one
	children []*field
	byKey    map[string]*field
}

type weighedPath struct {
	path  string
	bytes int
}

// add weighs one more of the field's values, and notes whether the model used it.
func (f *field) add(v jsonspan.Value, u laterWords, depth int) {
	f.bytes += v.MemberSpan().Len()
	f.visit(v, u, depth)
}

func (f *field) visit(v jsonspan.Value, u laterWords, depth int) {
	for item := range v.Items() {
		f.visit(item, u, depth)
	}
	for key, member := range v.Members() {
		if child := f.child(key, depth); child != nil {
			child.add(member, u, depth+1)
			f.used = f.used || child.used
		} else {
			f.whole = true
			f.visit(member, u, deepestField)
		}
	}
	if !f.used && !v.IsObject() && !v.IsArray() {
		f.used = u.uses(f.key, v)
	}
}

// child returns the field for a key, or nil if the key is no plain name.
func (f *field) child(key []byte, depth int) *field {
	if depth >= deepestField {
		return nil
	}
	child, known := f.byKey[string(key)]
	if known || len(f.children) == mostFields || !isFieldName(key) {
		return child
	}
	if f.byKey == nil {
		f.byKey = map[string]*field{}
	}
	child = &field{key: string(key)}
	f.children, f.byKey[child.key] = append(f.children, child), child
	return child
}

// isFieldName tells a name that a path can hold as it is from an id that is used as a key.
func isFieldName(key []byte) bool {
	if len(key) == 0 || len(key) > longestKey || texts.IsDigit(key[0]) || digitsIn(string(key)) > 3 {
		return false
	}
	_, isSecret := secret.Find(string(key))
	return !isSecret && !bytes.ContainsFunc(key, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-' })
}

// keepEssentials marks as used the fields that a model relies on without quoting them: ids, names, statuses and errors.
func (f *field) keepEssentials() {
	wasUsed := f.used
	for _, child := range f.children {
		if child.used || !wasUsed {
			child.keepEssentials()
		}
		key := strings.ToLower(child.key)
		essential := key == "id" || key == "status" || key == "state" || key == "error"
		if !child.used && (essential || !f.used && (key == "name" || strings.HasSuffix(key, "_id"))) {
			child.used, child.whole = true, true
		}
		f.used = f.used || child.used
	}
}

// divide returns the shortest paths that keep all that was used, and those of the rest.
func (f *field) divide(path string) (kept []string, unused []weighedPath) {
	if !f.used {
		return nil, []weighedPath{{path, f.bytes}}
	}
	for _, child := range f.children {
		if f.whole {
			break
		}
		k, u := child.divide(strings.TrimPrefix(path+"."+child.key, "."))
		kept = append(kept, k...)
		unused = append(unused, u...)
	}
	if len(unused) == 0 || len(kept) == 0 {
		return []string{path}, nil
	}
	return kept, unused
}
