package claudecode

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/format/editor"
	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

// logEditor edits a Claude Code log so that the client still resumes it.
type logEditor struct {
	*editor.List
	tree *recordTree
}

func (e *logEditor) Edit(t *transcript.Transcript, c *transcript.Change) ([]source.Splice, error) {
	c.Splices = append(c.Splices, e.promoteQueued(t, c)...)
	if err := source.Sort(c.Splices); err != nil {
		return nil, err
	}
	switch {
	case c.System != nil:
		return nil, errors.New("a Claude Code log holds no system prompt; pass one to the client with --append-system-prompt")
	case c.Fresh != "":
		return e.freshSession(t, c), nil
	case len(c.Inserts) > 0 && !c.Folds:
		return nil, errors.New("messages can be added to a Claude Code log only in a fresh start")
	}
	splices := slices.Concat(e.rewriteUsage(t, c), c.Splices, e.removeFromCopies(t, c))
	if len(c.Gone) > 0 {
		m, folded := &removal{logEditor: e, src: t.Source, gone: maps.Clone(c.Gone), fold: &fold{}}, editor.FoldedMessages(t, c)
		if c.Folds {
			maps.DeleteFunc(m.gone, func(message int, _ bool) bool { return folded[message] })
			m.fold = m.planFold(t, c, folded)
		}
		splices = append(splices, m.splices()...)
	}
	return splices, nil
}

// removal takes lines out and mends whatever pointed at them, since a
// resumed session silently loses everything behind a missing parent.
type removal struct {
	*logEditor
	src       *source.Source
	gone      map[int]bool // by message
	fold      *fold
	survivors map[int32]int32 // for a removed record, its nearest ancestor that stays
}

func (m *removal) value(record int32) jsonspan.Value {
	return m.src.Value(m.Entries[m.tree.records[record].entry])
}

func (m *removal) removes(record int32) bool {
	return record != transcript.None && m.gone[int(m.tree.records[record].message)]
}

func (m *removal) splices() (splices []source.Splice) {
	m.survivors = map[int32]int32{}
	removed := map[int]bool{}
	for i, r := range m.tree.records {
		parent := m.tree.find(r.parentID)
		if parent == transcript.None || r.carried {
			parent = r.parent
		}
		if m.removes(int32(i)) {
			removed[int(r.entry)] = true
		} else if uuid, moved := m.fold.parents[int32(i)]; moved {
			splices = append(splices, editor.SetMember(m.src.Value(m.Entries[r.entry]), "parentUuid", uuid))
		} else if m.removes(parent) {
			splices = append(splices, editor.SetMember(m.src.Value(m.Entries[r.entry]), "parentUuid", m.uuid(m.survivor(parent))))
		}
	}
	for n, entry := range m.tree.leafEntries {
		leaf := m.src.Value(m.Entries[entry]).Get("leafUuid")
		if chain := m.fold.chain; len(chain) > 0 && n == len(m.tree.leafEntries)-1 { // an earlier record might lead into a folded branch
			splices = append(splices, source.Splice{Span: leaf.Span(), Text: chain[len(chain)-1].uuid})
		} else {
			splices = append(splices, m.repoint(leaf)...)
		}
	}
	for i := range m.tree.boundaries {
		splices = append(splices, m.mendBoundary(&m.tree.boundaries[i])...)
	}
	return append(splices, m.Splices(m.src, removed, m.fold.added)...)
}

// survivor returns the record itself if it stays, or else its nearest ancestor that does.
func (m *removal) survivor(record int32) int32 {
	var path []int32
	for m.removes(record) {
		if survivor, known := m.survivors[record]; known {
			record = survivor
			break
		}
		path, m.survivors[record] = append(path, record), transcript.None // ends a cycle
		record = m.tree.records[record].parent
	}
	for _, removed := range path {
		m.survivors[removed] = record
	}
	return record
}

// uuid returns a record's id as JSON.
func (m *removal) uuid(record int32) string {
	if record == transcript.None {
		return "null"
	}
	return cmp.Or(string(m.value(record).Get("uuid").Raw()), "null")
}

// repoint moves a reference to a removed record on to its survivor.
func (m *removal) repoint(reference jsonspan.Value) []source.Splice {
	if record := m.tree.find(reader.IDOf(reference)); m.removes(record) {
		return []source.Splice{{Span: reference.Span(), Text: m.uuid(m.survivor(record))}}
	}
	return nil
}

// mendBoundary drops removed records from those that a compaction preserves: with one missing, the client keeps none.
func (m *removal) mendBoundary(boundary *compactBoundary) []source.Splice {
	record := m.value(boundary.record)
	list, segment := record.Get("compactMetadata", "preservedMessages"), record.Get("compactMetadata", "preservedSegment")
	splices := m.repoint(record.Get("logicalParentUuid"))
	for _, anchor := range []jsonspan.Value{list.Get("anchorUuid"), segment.Get("anchorUuid")} {
		if m.fold.bypassed[m.tree.find(reader.IDOf(anchor))] {
			splices = append(splices, source.Splice{Span: anchor.Span(), Text: m.uuid(boundary.record)})
		}
		splices = append(splices, m.repoint(anchor)...)
	}

	preserved := m.tree.preserved(boundary)
	var kept []string
	for _, i := range preserved {
		if !m.removes(i) {
			kept = append(kept, m.uuid(i))
		}
	}
	if len(m.fold.chain) > 0 && m.fold.chain[0].record == boundary.record && len(preserved) > 0 {
		kept = m.fold.between(preserved)
	} else if len(kept) == len(preserved) {
		return splices
	}
	if uuids := list.Get("uuids"); uuids.Exists() {
		splices = append(splices, source.Splice{Span: uuids.Span(), Text: "[" + strings.Join(kept, ",") + "]"})
	}
	if len(kept) == 0 {
		kept = []string{"null"}
	}
	if segment.IsObject() {
		splices = append(splices, editor.SetMember(segment, "headUuid", kept[0]), editor.SetMember(segment, "tailUuid", kept[len(kept)-1]))
	}
	return splices
}
