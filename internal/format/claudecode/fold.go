package claudecode

import (
	"slices"
	"strconv"

	"github.com/google/uuid"

	"github.com/winnow/winnow/internal/format/editor"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/placeholder"
	"github.com/winnow/winnow/internal/transcript"
)

// fold leads a log's chain past the records that are folded, and through new ones that
// stand for them. The folded records stay in the file as a side branch, like a rewound turn,
// so that the session's bill stays whole, and what the client appends hangs off the same leaf.
type fold struct {
	bypassed map[int32]bool
	parents  map[int32]string // by record, its new parent's uuid as JSON
	added    map[int][]string // by entry, the lines to go before it
	chain    []chainLink      // the new one
}

// chainLink is a record, or with None a new line.
type chainLink struct {
	record int32
	uuid   string // as JSON
}

// planFold expects each insert to stand before a message that stays.
func (m *removal) planFold(t *transcript.Transcript, c *transcript.Change, folded map[int]bool) *fold {
	f := &fold{bypassed: map[int32]bool{}, parents: map[int32]string{}, added: map[int][]string{}}
	chain, place, inserts := m.tree.chain(m.tree.leaf()), editor.LivePlaces(t), c.Inserts
	m.findBypassed(f, chain, folded)
	previous := chainLink{transcript.None, "null"}
	for n, i := range chain {
		r := m.tree.records[i]
		if f.bypassed[i] || m.removes(i) {
			continue
		}
		for ; len(inserts) > 0 && r.message != transcript.None && place[inserts[0].Before] <= place[int(r.message)]; inserts = inserts[1:] {
			id, line := foldRecord(inserts[0].Text, previous.uuid, m.src.Value(m.Entries[r.entry]))
			f.added[int(r.entry)], previous = append(f.added[int(r.entry)], line), chainLink{transcript.None, id}
			f.chain = append(f.chain, previous)
		}
		if previous.record != r.parent || previous.record == transcript.None && (n > 0 || len(f.chain) > 0) {
			f.parents[i] = previous.uuid
		}
		previous = chainLink{i, m.uuid(i)}
		f.chain = append(f.chain, previous)
	}
	return f
}

// findBypassed takes out of the chain the folded records, and those after them that hold no
// message. The client keeps its modes in attachments, so the last of each type stays.
func (m *removal) findBypassed(f *fold, chain []int32, folded map[int]bool) {
	afterFolded := false
	for _, i := range chain {
		r := m.tree.records[i]
		if r.message != transcript.None {
			afterFolded = folded[int(r.message)]
		}
		f.bypassed[i] = afterFolded
	}
	types := map[string]bool{}
	for _, i := range slices.Backward(chain) {
		if r := m.tree.records[i]; r.message == transcript.None {
			if kind := m.src.Value(m.Entries[r.entry]).Get("attachment", "type").Str(); kind != "" && !types[kind] {
				types[kind], f.bypassed[i] = true, false
			}
		}
	}
}

// foldRecord returns a user's record, with the time and surroundings of an old one. The same input gives the same uuid.
func foldRecord(text, parent string, beside jsonspan.Value) (id, line string) {
	id = `"` + uuid.NewSHA1(uuid.Nil, []byte(parent+text)).String() + `"`
	line = `{"parentUuid":` + parent + `,"isSidechain":` + strconv.FormatBool(beside.Get("isSidechain").Bool()) +
		`,"type":"user","message":` + editor.PlainMessage(transcript.User, text)
	if _, _, isLedger := placeholder.ParseFold(text); isLedger { // sent to the model, but not shown as a prompt
		line += `,"isMeta":true`
	}
	return id, line + `,"uuid":` + id + stringMembers(beside, "timestamp", "userType", "cwd", "version", "gitBranch", "agentId", "sessionId") + "}"
}

// stringMembers returns those of an object's members that are strings, each after a comma.
func stringMembers(object jsonspan.Value, keys ...string) (members string) {
	for _, key := range keys {
		if v := object.Get(key); v.IsString() {
			members += `,"` + key + `":` + string(v.Raw())
		}
	}
	return members
}

// between returns the uuids of the new chain from the first to the last of some records that stay in it.
func (f *fold) between(records []int32) (uuids []string) {
	isOne := func(link chainLink) bool { return slices.Contains(records, link.record) }
	first, end := slices.IndexFunc(f.chain, isOne), len(f.chain)
	if first < 0 {
		return nil
	}
	for !isOne(f.chain[end-1]) {
		end--
	}
	for first > 0 && f.chain[first-1].record == transcript.None {
		first--
	}
	for _, link := range f.chain[first:end] {
		uuids = append(uuids, link.uuid)
	}
	return uuids
}
