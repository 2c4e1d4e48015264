package claudecode

import (
	"slices"
	"sort"

	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/transcript"
)

const (
	// The client takes a record written this shortly before for a parent that is missing.
	bridgeMillis  = 5000
	bridgeRecords = 64 // how far back in the file to look for it
)

// recordTree is the parent chain of a Claude Code log.
type recordTree struct {
	records []treeRecord // in file order
	// byID is a hash table of indexes in records, plus one. Ids are hashes already, and a map would take as much memory as the records.
	byID       []int32
	boundaries []compactBoundary

	leafID       uint64
	leafExplicit bool
	leafEntries  []int // the entries that name a leaf
}

// treeRecord is a member of the chain.
type treeRecord struct {
	id, parentID uint64
	millis       int64
	entry        int32 // in the list
	parent       int32 // the record that the client takes for its parent, or None
	message      int32 // None if the model is sent nothing for it
	step         int32 // of a line of a response, otherwise 0
	sidechain    bool  // part of a subagent's thread
	turn         bool  // a user or assistant line
	carried      bool  // a copy of a record from before the last compaction, which a plugin kept
	dangling     bool  // its parent is missing, and the client stops here
}

// compactBoundary is a compaction, which may keep some earlier records under an anchor after it.
type compactBoundary struct {
	record             int32
	anchor, head, tail uint64
	preserved          []uint64
	// undo holds the parents that the boundary changed, as they were before it.
	undo map[int32]int32
}

func newRecordTree() *recordTree { return &recordTree{byID: make([]int32, 64)} }

func (t *recordTree) add(record treeRecord) {
	t.records = append(t.records, record)
	first := len(t.records) - 1
	if 2*len(t.records) > len(t.byID) {
		t.byID, first = make([]int32, 2*len(t.byID)), 0
	}
	for i := first; i < len(t.records); i++ {
		if id := t.records[i].id; id != 0 {
			*t.slotOf(id) = int32(i) + 1
		}
	}
}

// find returns the last record with an id, or None.
func (t *recordTree) find(id uint64) int32 { return *t.slotOf(id) - 1 }

// slotOf returns an id's place in byID, which is empty if no record has that id.
func (t *recordTree) slotOf(id uint64) *int32 {
	for i := id; ; i++ {
		if slot := &t.byID[i&uint64(len(t.byID)-1)]; *slot == 0 || t.records[*slot-1].id == id {
			return slot
		}
	}
}

func (t *recordTree) pointLeaf(entry int, id uint64, explicit bool) {
	if id != 0 {
		t.leafID = id
		t.leafExplicit = explicit
		t.leafEntries = append(t.leafEntries, entry)
	}
}

// addBoundary notes that the record about to be added is a compaction.
func (t *recordTree) addBoundary(metadata jsonspan.Value) {
	list, segment := metadata.Get("preservedMessages"), metadata.Get("preservedSegment")
	boundary := compactBoundary{record: int32(len(t.records)), anchor: reader.IDOf(list.Or(segment).Get("anchorUuid"))}
	for id := range list.Get("uuids").Items() {
		boundary.preserved = append(boundary.preserved, reader.IDOf(id))
	}
	if list.IsNull() {
		boundary.head, boundary.tail = reader.IDOf(segment.Get("headUuid")), reader.IDOf(segment.Get("tailUuid"))
	}
	t.boundaries = append(t.boundaries, boundary)
}

// adoptSidechain makes a subagent's thread the main one if the file has no other, and reports whether it did.
func (t *recordTree) adoptSidechain(steps []transcript.Step) bool {
	if slices.ContainsFunc(t.records, func(r treeRecord) bool { return r.turn && !r.sidechain }) {
		return false
	}
	for i := range t.records {
		t.records[i].sidechain = false
	}
	for i := range steps {
		steps[i].Subagent = false
	}
	return true
}

// link finds each record's parent the way that the client does.
func (t *recordTree) link() {
	for i := range t.records {
		r := &t.records[i]
		if r.parent = t.find(r.parentID); r.parent == transcript.None && r.parentID != 0 {
			r.parent = t.bridge(i)
			r.dangling = r.parent == transcript.None
		}
		// The copy of a result still names the original of its call, and the client does not follow that.
		if r.carried && i > 0 && (r.dangling || r.parent < t.boundaryBefore(int32(i))) {
			r.parent, r.dangling = int32(i-1), false
		}
	}
	for i := range t.boundaries {
		end := int32(len(t.records))
		if i+1 < len(t.boundaries) {
			end = t.boundaries[i+1].record
		}
		t.relink(&t.boundaries[i], end)
	}
}

// boundaryBefore returns the last compaction before a record, or None.
func (t *recordTree) boundaryBefore(record int32) int32 {
	if n := sort.Search(len(t.boundaries), func(n int) bool { return t.boundaries[n].record >= record }); n > 0 {
		return t.boundaries[n-1].record
	}
	return transcript.None
}

func (t *recordTree) bridge(orphan int) int32 {
	best, nearest, r := int32(transcript.None), int64(bridgeMillis+1), &t.records[orphan]
	for i := orphan - 1; i >= max(0, orphan-bridgeRecords) && r.millis != 0; i-- {
		if gap := r.millis - t.records[i].millis; gap >= 0 && gap < nearest && t.records[i].sidechain == r.sidechain {
			best, nearest = int32(i), gap
		}
	}
	return best
}

// relink hangs a boundary's preserved records under its anchor, and the
// anchor's other children, which stand before end, under the last of them.
func (t *recordTree) relink(boundary *compactBoundary, end int32) {
	anchor, kept := t.find(boundary.anchor), t.preserved(boundary)
	if anchor == transcript.None || len(kept) == 0 {
		return
	}
	boundary.undo = map[int32]int32{}
	for i := boundary.record; i < end; i++ {
		if t.records[i].parent == anchor {
			t.records[i].parent = kept[len(kept)-1]
		}
	}
	for _, i := range kept {
		boundary.undo[i] = t.records[i].parent
		t.records[i].parent, t.records[i].dangling, anchor = anchor, false, i
	}
}

// preserved returns the records that a boundary keeps: none, if any is missing.
func (t *recordTree) preserved(boundary *compactBoundary) (kept []int32) {
	for _, id := range boundary.preserved {
		kept = append(kept, t.find(id))
	}
	if head := t.find(boundary.head); head != transcript.None {
		for i := t.find(boundary.tail); i != head; i = t.records[i].parent {
			if i < head || t.records[i].parent >= i {
				return nil
			}
			kept = append(kept, i)
		}
		kept = append(kept, head)
		slices.Reverse(kept)
	}
	if slices.Contains(kept, transcript.None) {
		return nil
	}
	return kept
}

// leaf returns the record that the client resumes from, or None.
func (t *recordTree) leaf() int32 {
	named := t.find(t.leafID)
	if named != transcript.None && t.leafExplicit {
		return named
	}
	hasChild := make([]bool, len(t.records))
	for _, r := range t.records {
		if r.parent != transcript.None && !r.sidechain {
			hasChild[r.parent] = true
		}
	}
	// A log that has gone on to a compaction since it named its leaf has left that leaf behind.
	if n := len(t.boundaries); n > 0 && t.boundaries[n-1].record > named && int(t.records[t.boundaries[n-1].record].entry) > slices.Max(append(t.leafEntries, 0)) {
		named = transcript.None
	}
	// Walks that fail leave their marks, so that no record is walked twice.
	walked, fallback := make([]bool, len(t.records)), int32(transcript.None)
	for i := int32(len(t.records)) - 1; i >= 0; i-- {
		if r := &t.records[i]; r.sidechain || r.id != 0 && t.find(r.id) != i {
			continue
		} else if fallback == transcript.None && r.turn {
			fallback = i // for a chain that is all cycle
		}
		for at := i; !hasChild[i] && at != transcript.None && !walked[at]; at = t.records[at].parent {
			if at == named || named == transcript.None && t.records[at].turn {
				return i
			}
			walked[at] = true
		}
	}
	return fallback
}

// chain returns the records from the root to a leaf.
func (t *recordTree) chain(leaf int32) []int32 {
	var path []int32
	seen := make([]bool, len(t.records))
	for at := leaf; at != transcript.None && !seen[at]; at = t.records[at].parent {
		path, seen[at] = append(path, at), true
	}
	slices.Reverse(path)
	return path
}
