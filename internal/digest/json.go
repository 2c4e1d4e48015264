package digest

import (
	"bytes"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/texts"
)

// leadingItems is how many items of an array count in full; the later ones count for less and less.
const leadingItems = 3

// jsonReader makes a unit of each scalar, of each container's opening, and of each piece of a long string.
type jsonReader struct {
	*Notes
	d    *document
	text string
	seen map[uint32]int // how often each informative field has had each value
}

func (n *Notes) readJSON(d *document, text string, root jsonspan.Value) {
	r := jsonReader{n, d, text, map[uint32]int{}}
	r.children(root, noParent, 1)
}

// children reads a container's members. Prominence falls with depth and far down an array.
func (r *jsonReader) children(v jsonspan.Value, parent int32, prominence float32) {
	index := 0
	for item := range v.Items() {
		index++
		if len(r.d.units) >= mostUnits {
			return
		}
		r.member(nil, item, parent, prominence*min(1, leadingItems/float32(index)))
	}
	if !v.IsObject() {
		return
	}
	// A record's fields say little without the one that tells it from the others.
	var fields []int32
	identity, title := int32(noParent), int32(noParent)
	for key, member := range v.Members() {
		if len(r.d.units) >= mostUnits {
			break
		}
		i := r.member(key, member, parent, prominence)
		switch isShort := member.Len() == 0 && !member.IsNull() && len(member.Raw()) < longLine; {
		case title == noParent && isShort && isTitle(key):
			title = i
		case identity == noParent && isShort && isIdentity(key):
			identity = i
		default:
			fields = append(fields, i)
		}
	}
	if identity == noParent {
		identity = title
	} else if title != noParent { // an id says nothing of what the record is about
		r.d.units[identity].parent = title
	}
	for _, i := range fields {
		if identity != noParent {
			r.d.units[i].parent = identity
		}
	}
}

func (r *jsonReader) member(key []byte, v jsonspan.Value, parent int32, prominence float32) int32 {
	start, span := int(v.MemberSpan().Start), v.Span()
	if v.Len() > 0 && !isShortList(v) || span.Len() > longLine && v.IsString() {
		i := r.add(r.d, r.text, start, int(span.Start)+1, parent, 0)
		r.d.units[i].traits = opener
		r.d.units[i].cost++
		if v.IsString() {
			r.pieces(key, int(span.Start)+1, int(span.End)-1, i)
		} else {
			r.children(v, i, prominence*0.8)
		}
		return i
	}
	i := r.add(r.d, r.text, start, int(span.End), parent, 0)
	u, raw := &r.d.units[i], r.text[start:span.End]
	switch isEmpty := v.IsNull() || len(v.Raw()) == 2 && !texts.IsDigit(v.Raw()[1]); {
	case isEmpty:
	case isErrorKey(key) && v.IsString(), v.IsString() && isInformative(key) && agent.MentionsFailure(v.Str()):
		shape := shapeOf(raw)
		r.seen[shape]++
		if r.seen[shape] == 1 {
			u.worth, u.traits = worthFailure, u.traits|failure
			if len(r.seen) <= essentialErrors || parent == noParent {
				u.traits |= essential
			}
		}
	case isState(key):
		// A status that differs from those before it matters, however far down it stands.
		shape := shapeOf(raw)
		r.seen[shape]++
		if r.seen[shape] == 1 {
			prominence = max(prominence, 1)
		}
		u.worth = worthField * prominence
	case isTitle(key):
		u.worth = worthHeader * prominence
	case r.d.bare && isTimestamp(v.Raw()):
		u.traits |= boilerplate
	case isInformative(key):
		u.worth = worthField * prominence
	case isIdentity(key), key != nil && parent == noParent:
		u.worth = worthField * prominence / 2
	default:
		u.worth = worthField * prominence / 8
	}
	return i
}

// isShortList reports whether a value is a few scalars, to be kept whole, since a part of it would pass for all.
func isShortList(v jsonspan.Value) bool {
	return v.IsArray() && v.Span().Len() <= longLine/2 && !bytes.ContainsAny(v.Raw()[1:], "{[\n")
}

// pieces cuts the inside of a long string at its line feeds, and never within an escape.
func (r *jsonReader) pieces(key []byte, start, end int, parent int32) {
	first, longest := len(r.d.units), longLine
	if r.d.Report {
		longest = longClaim
	}
	for start < end && (len(r.d.units) < mostUnits || first == len(r.d.units)) {
		cut := start + pieceEnd(r.text[start:end], longest, r.d.Report)
		for at := start; at < cut; at++ {
			if r.text[at] != '\\' {
				continue
			}
			size := escapeSize(r.text[at:end])
			if r.text[at+1] == 'n' || at+size > cut {
				cut = at + size
			}
			at += size - 1
		}
		piece := r.text[start:cut]
		u := &r.d.units[r.add(r.d, r.text, start, cut, parent, joined)]
		if r.d.Report {
			u.worth = r.d.claimWorth(piece)
		} else if body := strings.TrimLeft(piece, " "); body != "" && isDeclaration(body, len(piece)-len(body)) {
			u.worth = worthDeclaration
		} else if shape := shapeOf(piece); r.seen[shape] == 0 && agent.MentionsFailure(piece) && !isCodeLike(strings.TrimSuffix(piece, `\n`)) {
			u.worth, r.seen[shape] = worthFailure/2, 1
		}
		start = cut
	}
	r.d.units[first].worth += worthOpening
	if isErrorKey(key) {
		r.d.units[first].worth += worthFailure
	}
	if last := &r.d.units[len(r.d.units)-1]; agent.IsStatus(r.text[last.start:last.end]) {
		last.worth += worthStatus
	}
}

// escapeSize is the length of the escape that text starts with, taking a surrogate pair as one.
func escapeSize(text string) int {
	switch {
	case text[1] != 'u':
		return len(`\n`)
	case text[2]|0x20 == 'd' && strings.IndexByte("89abAB", text[3]) >= 0 && strings.HasPrefix(text[6:], `\u`):
		return len(`\ud83c\udf3e`)
	}
	return len(`\u0000`)
}

func isIdentity(key []byte) bool {
	return endsWithWord(key, "id", "number", "name", "key", "sku", "path", "url")
}

func isTitle(key []byte) bool { return endsWithWord(key, "title", "subject") }

// isTimestamp recognises a JSON string with a date and a time of day.
func isTimestamp(raw []byte) bool {
	const form = `"2026-01-02T15:04`
	return len(raw) > len(form) && raw[5] == form[5] && raw[11] == form[11] && raw[14] == form[14]
}

func isErrorKey(key []byte) bool { return endsWithWord(key, "error", "exception", "stderr") }

func isState(key []byte) bool {
	return endsWithWord(key, "status", "state", "level", "severity", "conclusion")
}

func isInformative(key []byte) bool {
	return isState(key) || endsWithWord(key, "message", "msg", "reason", "summary", "amount", "total", "price", "currency", "count", "date", "code")
}

// endsWithWord reports whether a key's last word, in snake or camel case, is one of the given.
func endsWithWord(key []byte, words ...string) bool {
	for _, word := range words {
		if at := len(key) - len(word); at >= 0 && bytes.EqualFold(key[at:], []byte(word)) && (at == 0 || !texts.IsLetter(key[at-1]) || key[at] < 'a') {
			return true
		}
	}
	return false
}
