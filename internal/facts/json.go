package facts

import (
	"cmp"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/secret"
	"github.com/winnow/winnow/internal/texts"
)

const (
	mostMembers   = 20_000 // that are read of a result, and of one list
	mostOwned     = 8      // so few things in a record's list, such as its cards, are part of what was asked for
	mostDetails   = 8      // of an object's other members, whose first ones tend to say what it is
	longestDetail = 60
	longestList   = 700
)

// narrativeKeys hold text that is too long to carry, but may have the case's values in it.
const narrativeKeys texts.WordList = "result output response text message note notes comment summary resolution"

// document reads the facts in one JSON result.
type document struct {
	set     *Set
	tool    string
	step    int
	members int            // how many have been read
	named   bool           // the call named a thing
	subject func() *Record // what the call was about, for values with no id of their own
}

// read takes in a value that stands outside any record. Names are the words that lead to it.
func (d *document) read(v jsonspan.Value, names []string) {
	if v.IsArray() {
		d.list(v, "results", names, nil)
	} else if thing, ok := identify(v, names, jsonspan.Value{}); ok {
		r := d.set.record(thing.kind, thing.id, d.step)
		r.Discussed = true // it is what the call asked for or made
		d.fill(r, v, thing.key, names)
	} else {
		d.fill(nil, v, "", names)
	}
}

// text takes in a result that is not JSON, or a long string in one. About is the record that it stands in, if any.
func (d *document) text(text string, names []string, about *Record) {
	records, rest := recordsIn(text)
	if records.Exists() {
		d.read(records, names)
	}
	if about == nil && d.named {
		about = d.subject()
	}
	(&passage{set: d.set, from: d.tool, step: d.step, topic: about}).read(texts.Head(rest, mostResultBytes))
}

// fill adds an object's members to r, or with no r to the call's subject.
func (d *document) fill(r *Record, object jsonspan.Value, idKey string, names []string) {
	details := 0
	for name, member := range object.Members() {
		if d.members++; d.members > mostMembers {
			return
		}
		key := texts.Head(string(name), longestDetail)
		inner := append(wordsOf(key), names...)
		switch _, hasID := identify(member, inner, jsonspan.Value{}); {
		case key == idKey || isNoise(key):
		case member.IsObject() && r == nil && (hasID || texts.WordList("data result response output").Has(key)):
			d.read(member, inner)
		case member.IsString() && narrativeKeys.Has(key) && (r == nil || r.Discussed) && scalar(member, key) == "":
			d.text(member.Str(), names, r)
		case member.IsObject() && !member.Get("id").Exists() && isTable(member) || member.IsArray():
			d.list(member, key, inner, r)
		default:
			value := inline(member, key)
			isDetail := value != "" && kindOf(key, value) == detail
			if isDetail {
				details++
			}
			if !isDetail || details <= mostDetails {
				d.note(r, key, value)
			}
		}
	}
}

// list makes a record of each item that is a thing of its own. The rest are one
// fact, so that a later list replaces the earlier as a whole.
func (d *document) list(v jsonspan.Value, key string, names []string, parent *Record) {
	items := flatten(v, nil)
	var parts []string
	for i, item := range items {
		if d.members > mostMembers {
			break
		}
		if text := item.Get("text"); parent == nil && text.IsString() && item.Get("type").Exists() { // a block of MCP content
			d.text(text.Str(), names, nil)
			continue
		}
		thing, ok := identify(item, names, items[(i+1)%len(items)])
		if ok && (parent == nil || thing.standsAlone(item, key, parent)) {
			r := d.set.record(thing.kind, thing.id, d.step)
			r.Discussed = r.Discussed || parent != nil && parent.Discussed && len(items) <= mostOwned
			d.fill(r, item, thing.key, names)
			if parent != nil {
				parts = append(parts, thing.id)
			}
		} else if len(parts) > longestList/len("; ") {
			break
		} else if text := inline(item, key); text != "" {
			parts = append(parts, text)
		}
	}
	d.note(parent, key, texts.Clip(strings.Join(parts, "; "), longestList))
}

func (d *document) note(r *Record, key, value string) {
	if value == "" || r == nil && kindOf(key, value) == detail && d.subject().Kind == d.tool {
		return
	}
	if r == nil {
		r = d.subject()
	}
	// A figure that somebody claimed stays beside the tool's, since the two may be in dispute.
	// So does another tool's bare amount: what a refund returned is not what its order cost.
	f := Fact{Key: keyOf(key), Value: value, Step: d.step, From: d.tool}
	d.set.put(r, f, func(old *Fact) bool {
		return old.Key == f.Key && (old.kind == status || old.From == d.tool || !isSpeaker(old.From) && key != string(amount))
	})
}

// flatten lists the first items of nested arrays, or the members of an object.
func flatten(v jsonspan.Value, items []jsonspan.Value) []jsonspan.Value {
	for _, member := range v.Members() {
		items = append(items, member)
	}
	for item := range v.Items() {
		if len(items) >= mostMembers {
			break
		}
		if item.IsArray() {
			items = flatten(item, items)
		} else {
			items = append(items, item)
		}
	}
	return items
}

// isTable reports whether an object is a list of things, stored under their ids.
func isTable(object jsonspan.Value) bool {
	for key, member := range object.Members() {
		thing, ok := identify(member, nil, jsonspan.Value{})
		return ok && thing.id == string(key)
	}
	return false
}

// isNoise reports whether a key is about the response and not about the case.
func isNoise(key string) bool {
	const keys texts.WordList = "etag requestid traceid spanid nodeid schemaversion locale cursor nextcursor links avatarurl"
	return strings.HasPrefix(key, "winnow/") || keys.Has(strings.Join(wordsOf(key), ""))
}

// inline writes a value on one line, without the long texts in it.
func inline(v jsonspan.Value, key string) string {
	line := scalar(v, key)
	for name, member := range v.Members() {
		if len(line) > longestList || isNoise(string(name)) || strings.HasSuffix(string(name), "_url") {
			continue
		}
		if text := inline(member, string(name)); text != "" && member.Len() > 1 {
			line += " " + keyOf(string(name)) + "=(" + text + ")"
		} else if text != "" {
			line += " " + keyOf(string(name)) + "=" + text
		}
	}
	for item := range v.Items() {
		if len(line) <= longestList {
			line = strings.TrimSuffix(line+"; "+inline(item, key), "; ")
		}
	}
	return texts.Clip(strings.TrimPrefix(line, "; "), longestList)
}

// scalar returns a number or a string as it is spelled, or "" for a long text with no value in it.
func scalar(v jsonspan.Value, key string) string {
	if v.IsObject() || v.IsArray() || v.IsNull() {
		return ""
	}
	text := string(v.Raw())
	if v.IsString() {
		text = v.Str()
	}
	if len(text) > longestPromise || len(text) > longestDetail && kindOf(key, text) == detail && !strings.Contains(key, "promis") {
		return ""
	}
	return mask(key, text)
}

// thing is what an object is about.
type thing struct{ key, kind, id string }

// standsAlone reports whether an item of a record's list is a thing of its own, as a customer's
// order is. A line's price, a card's share of a bill or a flight's date holds only within that record.
func (t thing) standsAlone(item jsonspan.Value, list string, parent *Record) bool {
	words := wordsOf(list)
	dated := item.Get("date").Exists() && strings.HasSuffix(strings.ToLower(t.key), "number")
	switch last := singular(words[len(words)-1]); {
	case dated || texts.WordList("order invoice cart").Has(parent.Kind) && (texts.WordList("item product sku").Has(t.kind) || last == "item"):
		return false
	case t.key == "id" || t.kind == last:
		return true
	}
	return (parties + " case ticket").Has(parent.Kind) && t.kind != "payment"
}

// identify picks an object's own id from those of the things that it refers to.
func identify(object jsonspan.Value, names []string, sibling jsonspan.Value) (best thing, ok bool) {
	bestScore := 0
	for name, member := range object.Members() {
		key := texts.Head(string(name), longestDetail)
		words := wordsOf(key)
		last := words[len(words)-1]
		if !texts.WordList("id number ref reference sku uuid").Has(last) && (len(words) > 1 || !things.Has(last)) || isNoise(key) {
			continue
		}
		t := thing{key, keyOf(words[max(0, len(words)-2)]), scalar(member, key)}
		if t.id == "" || secret.IsMasked(t.id) || len(t.id) > longestDetail || strings.Contains(t.id, " ") || things.Has(last) && !texts.IsID(t.id) {
			continue
		}
		score := 1
		if len(words) == 1 && !things.Has(last) {
			t.kind, score = nounAmong(names), 16
		}
		if slices.ContainsFunc(names, func(name string) bool { return singular(name) == t.kind }) {
			score += 4
		}
		if other := sibling.Get(key); other.Exists() && scalar(other, key) != t.id {
			score += 8
		}
		if !parties.Has(t.kind) {
			score += 2
		}
		if score > bestScore {
			best, bestScore = t, score
		}
	}
	return best, bestScore > 0
}

// nounAmong names the kind of a thing whose key is just "id": by a known noun if there is one, and otherwise by the first that is no verb.
func nounAmong(names []string) string {
	const empty texts.WordList = "mcp get list lookup search find fetch read create update open post add set data result results response"
	nouns := slices.DeleteFunc(slices.Clone(names), empty.Has)
	if known := slices.IndexFunc(nouns, func(name string) bool { return things.Has(singular(name)) }); known >= 0 {
		nouns = nouns[known:]
	}
	return cmp.Or(keyOf(singular(cmp.Or(nouns...))), unknownKind)
}

func singular(word string) string { return strings.TrimSuffix(word, "s") }
