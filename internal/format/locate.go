package format

import (
	"bytes"
	"cmp"
	"strconv"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/source"
)

// searchDepth is how many objects and arrays may stand around a history that is found without a path.
const searchDepth = 5

var (
	// historyKeys hold a request's history. Beside one of these, other lists of messages are copies.
	historyKeys = []string{"messages", "input", "contents", "history", "traj"}
	// labelKeys name a conversation in a file of several.
	labelKeys = []string{"custom_id", "task_id", "instance_id", "conversation_id", "session_id", "id", "name"}
)

// history is an array of entries in a document.
type history struct {
	format  *format
	array   jsonspan.Value
	request jsonspan.Value // the object that holds the array, if any
	label   string
}

// locate finds the histories in one record.
func (f *File) locate(record jsonspan.Value) []history {
	return f.search(nil, record, jsonspan.Value{}, "", 0)
}

func (f *File) search(found []history, v, parent jsonspan.Value, label string, depth int) []history {
	if kind := f.detect(v, parent); kind != nil {
		return append(found, history{kind, v, parent, label})
	}
	if depth == searchDepth {
		return found
	}
	label = cmp.Or(labelOf(v), label)
	for _, key := range historyKeys {
		if kind := f.detect(v.Get(key), v); kind != nil {
			return append(found, history{kind, v.Get(key), v, label})
		}
	}
	for item := range v.Items() {
		found = f.search(found, item, jsonspan.Value{}, label, depth+1)
	}
	for _, member := range v.Members() {
		found = f.search(found, member, v, label, depth+1)
	}
	return found
}

// detect returns the format of an array of entries, and nil for any other value.
func (f *File) detect(array, request jsonspan.Value) *format {
	d := detector{candidates: f.candidates}
	for entry := range array.Items() {
		if d.entry(entry); d.claim >= certain {
			break
		}
	}
	if d.claim > notMine {
		d.request(request)
	}
	return d.best
}

func labelOf(record jsonspan.Value) string {
	for _, key := range labelKeys {
		if v := record.Get(key); v.IsString() {
			return v.Str()
		} else if !v.IsNull() && !v.IsObject() && !v.IsArray() {
			return string(v.Raw())
		}
	}
	return ""
}

// nameApart adds to each transcript's name its record's id, or else its position, if there are several.
func (f *File) nameApart(labels []string) {
	if len(labels) < 2 {
		return
	}
	distinct := map[string]bool{}
	for _, label := range labels {
		distinct[label] = true
	}
	for i, t := range f.Transcripts {
		if len(distinct) == len(labels) && !distinct[""] {
			t.Name += "#" + labels[i]
		} else {
			t.Name += "#" + strconv.Itoa(i+1)
		}
	}
}

// mentionsMessages reports whether text that did not parse opens as a history would.
func mentionsMessages(src *source.Source) bool {
	const sample = 64 << 10
	head := src.Bytes(jsonspan.Span{End: min(src.Size(), sample)})
	if head = bytes.TrimLeft(head, "\ufeff \t\r\n"); len(head) == 0 || head[0] != '{' && head[0] != '[' {
		return false
	}
	for _, word := range []string{`"role"`, `'role'`, `"messages"`, `"parentUuid"`, `"sessionId"`, `"session_meta"`, `Message(`} {
		if bytes.Contains(head, []byte(word)) {
			return true
		}
	}
	return false
}
