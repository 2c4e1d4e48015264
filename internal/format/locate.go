package format

import (
	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/source"
)

// searchDepth is how many objects and arrays may stand around a history that is found without a path.
const searchDepth = 5

// searchedItems is how many of an array's first items are looked at for a message or a history.
const searchedItems = 100_000

// historyKeys hold a request's history. Beside one of these, other lists of messages are copies.
var historyKeys = []string{"messages", "input", "contents", "history", "traj"}

// history is an array of entries in a document.
type history struct {
	place
	format *reader.Format
	claim  reader.Claim
	key    string // of the array in the request
	// doubtful marks an empty list deep in a record, which is a history only beside others.
	doubtful bool
	picked   bool // by the path or by its format, so what stands beside it is known not to be part of it
}

// locate finds the histories in one record.
func (f *File) locate(record jsonspan.Value) (found []history) {
	for _, target := range f.path.follow(record) {
		found = f.search(found, target, 0)
	}
	return found
}

func (f *File) search(found []history, at place, depth int) []history {
	if h, ok := f.detect(at); ok && (at.value.Len() > 0 || depth == 0 && (f.options.Path != "" || f.options.Format != "")) {
		h.picked = depth == 0 && len(f.path) > 0
		return append(found, h)
	}
	if depth == searchDepth || at.value.Len() == 0 {
		return found
	}
	at.describe()
	if own := f.ownDocument(at); own.format != nil {
		return f.search(append(found, own), at.child(at.value.Get("subagent_trajectories"), ""), depth+1) // ATIF's
	}
	var empty []history
	for _, key := range historyKeys {
		h, ok := f.detect(at.child(at.value.Get(key), ""))
		h.key = key
		if ok && h.value.Len() > 0 {
			return append(found, h)
		} else if ok && (key == "messages" || at.model != "") && empty == nil {
			h.doubtful = depth > 0
			empty = append(empty, h)
		}
	}
	before, isExchange := len(found), at.value.Get("request").Exists()
	searched := 0
	for item := range at.value.Items() {
		if searched++; searched > searchedItems && len(found) == before {
			break
		}
		if len(item.Raw()) >= reader.ShortestEntry {
			found = f.search(found, at.child(item, ""), depth+1)
		}
	}
	for key, member := range at.value.Members() {
		if (member.IsArray() || member.IsObject()) && (!isExchange || string(key) != "response") {
			found = f.search(found, at.child(member, string(key)), depth+1)
		}
	}
	if len(found) == before {
		return append(found, empty...)
	}
	return found
}

// ownDocument returns the history of a document that a format recognises as a whole. Failing that, its format is nil.
func (f *File) ownDocument(at place) history {
	for _, kind := range f.candidates {
		if kind.Holds == nil || !at.value.IsObject() {
			continue
		}
		if entries := kind.Holds(at.value); entries.IsArray() {
			return history{place: at.child(entries, ""), format: kind, claim: reader.Certain, key: "entries", picked: true}
		}
	}
	return history{}
}

// detect reports whether a place holds an array of entries, or an empty one, and in which format.
func (f *File) detect(at place) (history, bool) {
	d := detector{candidates: f.candidates}
	if at.value.IsArray() && !at.value.First().Exists() && f.candidates[0].NewReader != nil {
		d.weigh(f.candidates[0], reader.Possible)
	}
	searched := 0
	for entry := range at.value.Items() {
		if len(entry.Raw()) >= reader.ShortestEntry {
			f.weigh(&d, entry)
		}
		if searched++; d.claim >= reader.Certain || searched > searchedItems && d.claim == reader.NotMine || searched > f.Source.MaxParts() {
			break
		}
	}
	if d.claim > reader.NotMine {
		d.request(at.parent)
	}
	return history{place: at, format: d.best, claim: d.claim}, d.claim > reader.NotMine
}

// weigh asks the formats about an entry, unless it has too many parts to be read, which each of them would go through.
func (f *File) weigh(d *detector, entry jsonspan.Value) {
	if limit := f.Source.MaxParts(); len(entry.Raw()) > limit && entry.Get("role").Exists() && entry.GetAny("content", "parts").Len() > limit {
		f.Source.Fail(source.TooMany(0, limit, "blocks"))
		return
	}
	d.entry(entry)
}

// usualFormat returns the first format that a history of the file tells, for those that tell none.
func (f *File) usualFormat() *reader.Format {
	for scanner := f.Source.Scan(); scanner.Next(); {
		for _, h := range f.locate(scanner.Record()) {
			if h.claim > reader.Possible {
				return h.format
			}
		}
	}
	return nil
}
