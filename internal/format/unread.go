package format

import (
	"cmp"
	"maps"
	"slices"
	"sort"

	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/transcript"
)

// How many bytes of content make a value worth counting. Below that it is taken for a label.
const (
	leastInEmptyMessage = 24
	leastBesideContent  = 160
	leastInMetadata     = 1000
)

// auditor wraps a reader, and adds the content that the reader passed over as blocks of the kind Other.
// It knows no format, so it also works on a dialect that only looks like the one being read.
type auditor struct {
	reader.Reader
	b    *transcript.Builder
	kind *reader.Format

	covered []jsonspan.Span // the parts of the current value that were read; sorted
	read    copyIndex
	unread  []jsonspan.Value
}

// start begins to read a history, which is missing where its entries are the records of the file.
func (f *File) start(kind *reader.Format, b *transcript.Builder, h history) reader.Reader {
	a := &auditor{Reader: kind.NewReader(b, h.parent), b: b, kind: kind}
	if !h.parent.Exists() {
		return a
	}
	readSurroundings(b, h)
	if !h.picked {
		a.auditRequest(h)
	}
	return a
}

func (a *auditor) Entry(v jsonspan.Value) {
	b := a.b
	first, messages := len(b.Blocks), len(b.Messages)
	steps := len(b.Steps)
	a.Reader.Entry(v)
	if last := len(b.Blocks) - 1; last >= first && b.Blocks[last].Kind == transcript.Assistant && !b.Rules.SavedByClient() {
		if _, isBridge := bridgeIn(v); isBridge {
			b.ReadBridge(last == first && len(b.Steps) > steps)
		}
	}
	if a.kind.Sent != nil {
		v = a.kind.Sent(v)
	}
	bytes := a.cover(first)
	least, empty := leastBesideContent, bytes <= len(`null`) && (len(b.Messages) > messages || v.Get("role").Exists())
	if empty {
		least = leastInEmptyMessage
	}
	if v.Span().Len()-bytes < least {
		return
	}
	a.find(v, v, least, empty)
	for _, value := range a.unread {
		switch {
		case len(b.Messages) > messages:
		case a.kind.OrdersEntries || b.Rules.Client: // the reader alone could say where a new message stands
			b.Unplaced = append(b.Unplaced, transcript.Unplaced{Span: value.MemberSpan(), Line: b.LineOf(value), Tokens: value.Span().Len() / 4})
			continue
		default:
			b.Message(transcript.User, v)
		}
		addUnread(b, value)
	}
}

// cover notes what the blocks from first on, and the reader's Ignore calls, account for. It returns the size of the former.
func (a *auditor) cover(first int) (bytes int) {
	a.covered, a.unread, a.read = a.b.TakeIgnored(a.covered[:0]), a.unread[:0], copyIndex{}
	for i := first; i < len(a.b.Blocks); i++ {
		if body := a.b.Blocks[i].Body; body.Len() > 0 {
			a.covered, bytes = append(a.covered, body), bytes+body.Len()
		} else if span := a.b.Blocks[i].Span; span.Len() > 0 { // its content may be in another of its members
			a.covered = append(a.covered, jsonspan.Span{Start: span.Start + 1, End: span.Start + 1})
		}
	}
	slices.SortFunc(a.covered, func(x, y jsonspan.Span) int { return cmp.Or(cmp.Compare(x.Start, y.Start), cmp.Compare(y.End, x.End)) })
	return bytes
}

// firstCovered returns the first covered span that starts within v, if one does.
func (a *auditor) firstCovered(v jsonspan.Value) (jsonspan.Span, bool) {
	span := v.Span()
	i := sort.Search(len(a.covered), func(i int) bool { return a.covered[i].Start >= span.Start })
	if i == len(a.covered) || a.covered[i].Start >= span.End {
		return jsonspan.Span{}, false
	}
	return a.covered[i], true
}

// find collects the largest pieces of v, a part of entry, that nothing covers and that hold enough new content.
func (a *auditor) find(entry, v jsonspan.Value, least int, empty bool) {
	span, touched := a.firstCovered(v)
	if touched && span == v.Span() {
		return
	}
	if !touched && v.Span() != entry.Span() {
		if newContent(v, nil) >= least && newContent(v, a.copies(entry)) >= least && !a.read.copiesWhatWasCut(v) {
			a.unread = append(a.unread, v)
		}
		return
	}
	for item := range v.Items() {
		if item.Span().Len() >= least {
			a.find(entry, item, least, empty)
		}
	}
	for key, member := range v.Members() {
		switch {
		case member.Span().Len() < least:
		case string(key) == "content": // nearly every large member, which need not be held against the lists
			a.find(entry, member, least, empty)
		case reader.IsLabel(key):
		case !isMetadata(key):
			a.find(entry, member, least, empty)
		case empty:
			a.find(entry, member, leastInMetadata, false)
		}
	}
}

// copies indexes what was read of an entry, the first time that it is needed.
func (a *auditor) copies(entry jsonspan.Value) *copyIndex {
	if a.read.hashes == nil {
		a.read.add(jsonspan.Value{})
		a.indexCovered(entry)
	}
	return &a.read
}

func (a *auditor) indexCovered(v jsonspan.Value) {
	if span, touched := a.firstCovered(v); touched && span == v.Span() {
		a.read.add(v)
	} else if touched {
		for child := range children(v) {
			a.indexCovered(child)
		}
	}
}

// auditRequest looks at what stands beside a history.
func (a *auditor) auditRequest(h history) {
	b := a.b
	a.cover(0)
	for key, member := range h.parent.Members() {
		_, touched := a.firstCovered(member)
		// Under a key that is not usual for a history, the objects and lists beside it may be other histories.
		if touched || member.Span() == h.value.Span() || h.key == "" && !member.IsString() || isAboutTheRun(key) {
			continue
		}
		if newContent(member, nil) < leastBesideContent {
			continue
		}
		if a.read.hashes == nil {
			a.read.add(h.value)
			a.indexCovered(h.parent)
		}
		// A copy of many results is a list or an object. One long string here is more likely a prompt.
		if newContent(member, &a.read) >= leastBesideContent && (member.IsString() || !a.read.copiesWhatWasCut(member)) {
			b.Message(transcript.System, member)
			addUnread(b, member)
		}
	}
}

// unreadShape is a value that no reader asked for.
type unreadShape struct{ reader.FixedShape }

func addUnread(b *transcript.Builder, v jsonspan.Value) {
	b.Add(transcript.Block{Kind: transcript.Other, Shape: unreadShape{reader.DecodeUnknown}}, v, v)
}

// withUnread has the unread parts of a message go with the rest of it, and only with it.
func withUnread(t *transcript.Transcript, plan transcript.Plan) transcript.Plan {
	plan.Removed = maps.Clone(plan.Removed)
	for i := range t.Blocks {
		if _, unread := t.Blocks[i].Shape.(unreadShape); !unread || len(plan.Removed) == 0 {
			continue
		}
		message, gone := t.Messages[t.Blocks[i].Message], true
		if message.First == i {
			gone = plan.Removed[i] && message.Role != transcript.System
		}
		for j := message.First; j < i && gone; j++ {
			gone = plan.Removed[j]
		}
		if plan.Removed[i] = gone; !gone {
			delete(plan.Removed, i)
		}
	}
	return plan
}
