package client

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/winnow/winnow/internal/format/editor"
	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

// piEditor adds and removes messages by giving entries new parents. What is removed stays in the file as a dead branch,
// with its usage. A file from before entries had ids is given them, as pi would. A fresh start gets the live path alone.
type piEditor struct {
	*editor.List
	*entryTree
	header int // an entry, or None
}

func (e *piEditor) Edit(t *transcript.Transcript, c *transcript.Change) ([]source.Splice, error) {
	if c.System != nil {
		return nil, errors.New("pi builds its own system prompt; set one in its settings")
	}
	c.Splices = append(c.Splices, withoutItemIDs(t, c)...)
	if err := source.Sort(c.Splices); err != nil || len(c.Gone)+len(c.Inserts) == 0 && c.Fresh == "" {
		return c.Splices, err
	}
	alone := c.Fresh != "" || len(e.nodes) == 0
	chain := e.chain(t, c, alone)
	if alone {
		return e.ReplaceAll(t.Source, e.lines(t, c, chain)), nil
	}
	if last := chain.links[max(0, len(chain.links)-1):]; len(last) == 0 || last[0].entry < e.nodes[len(e.nodes)-1].entry { // pi goes on from the last line
		chain.addNew(len(e.Entries), `"type":"custom","customType":"winnow"`)
	}
	change := &editor.ListChange{List: e.List, Added: map[int][]string{}}
	change.Around = e.missingLinks(t, chain)
	for _, link := range chain.links {
		if link.isNew {
			change.Added[link.entry] = append(change.Added[link.entry], editor.Spliced(link.value, link.splices...))
		} else {
			change.Around = append(change.Around, link.splices...)
		}
	}
	return append(change.Apply(t.Source), c.Splices...), nil
}

// idOf returns a node's id as JSON. One that has none of its own gets one from its place and its text.
func (e *piEditor) idOf(t *transcript.Transcript, node int) string {
	if node == transcript.None {
		return "null"
	}
	entry := t.Source.Value(e.Entries[e.nodes[node].entry])
	if id := entry.Get("id"); e.nodeOf(id) == node {
		return string(id.Raw())
	}
	return piID(node, "", entry)
}

func piID(place int, parent string, entry jsonspan.Value) string {
	return fmt.Sprintf(`"%012x"`, xxhash.Sum64String(fmt.Sprint(place, parent, string(entry.Raw())))>>16)
}

// missingLinks gives ids and parents to the entries that a chain passes over, in a file where some lack them.
func (e *piEditor) missingLinks(t *transcript.Transcript, chain *piChain) (splices []source.Splice) {
	if len(e.byID) == len(e.nodes) {
		return nil
	}
	if e.header != transcript.None {
		splices = append(splices, treeVersion(t.Source.Value(e.Entries[e.header])))
	}
	linked := map[int]bool{} // by entry
	for _, link := range chain.links {
		linked[link.entry] = linked[link.entry] || !link.isNew
	}
	for n, node := range e.nodes {
		entry := t.Source.Value(e.Entries[node.entry])
		if !linked[node.entry] {
			splices = append(splices, editor.SetMember(entry, "id", e.idOf(t, n)), editor.SetMember(entry, "parentId", e.idOf(t, node.parent)))
		}
		if node.compacts && node.keepsFrom != transcript.None && node.entry != chain.compaction {
			splices = append(splices, keepFrom(entry, e.idOf(t, node.keepsFrom))...)
		}
	}
	return splices
}

// treeVersion gives a header a version in which entries have ids.
func treeVersion(header jsonspan.Value) source.Splice {
	return editor.SetMember(header, "version", strconv.Itoa(max(2, header.Get("version").Int())))
}

// keepFrom has a compaction name the first entry that it keeps by its id.
func keepFrom(compaction jsonspan.Value, id string) []source.Splice {
	return append(transcript.RemoveWithin(compaction, compaction.Get("firstKeptEntryIndex").MemberSpan()), editor.SetMember(compaction, "firstKeptEntryId", id))
}

// lines returns a header and a chain's entries.
func (e *piEditor) lines(t *transcript.Transcript, c *transcript.Change, chain *piChain) (lines []string) {
	if e.header != transcript.None {
		header := t.Source.Value(e.Entries[e.header])
		splices := []source.Splice{treeVersion(header)}
		if c.Fresh != "" {
			splices = append(splices, editor.SetMember(header, "id", jsonspan.Quote(c.Fresh)))
		}
		lines = append(lines, editor.Spliced(header, splices...))
	}
	for _, link := range chain.links {
		if usage := link.value.Get("message", "usage"); c.Fresh != "" && usage.Exists() {
			link.splices = append(link.splices, source.Splice{Span: usage.Span(), Text: piNoUsage})
		}
		lines = append(lines, editor.Spliced(link.value, link.splices...))
	}
	return lines
}

// chain returns the new path. With alone, it leaves out what is not sent, and its values are the entries with the change's edits.
func (e *piEditor) chain(t *transcript.Transcript, c *transcript.Change, alone bool) *piChain {
	chain := &piChain{parent: "null", compaction: transcript.None, model: e.lastResponse(t)}
	inserts, inContext := transcript.InsertsByMessage(c.Inserts), map[int]bool{}
	for _, node := range e.context {
		inContext[node] = true
	}
	hidesOlder, firstKept, started := false, transcript.None, false // firstKept is a link
	var compaction treeNode
	if len(e.context) > 0 && e.nodes[e.context[0]].compacts {
		compaction = e.nodes[e.context[0]]
		hidesOlder = !c.Gone[compaction.end-1]
	}
	for _, index := range e.pathTo(len(e.nodes) - 1) {
		node := e.nodes[index]
		entry, isMessage := t.Source.Value(e.Entries[node.entry]), node.first < node.end
		if chain.time = entry.Get("timestamp"); alone {
			entry = editor.EditedValue(t.Source, e.Entries[node.entry], c.Splices)
		}
		if inContext[index] && !started { // what goes before or with the summary comes first, though the compaction stands later
			started, firstKept = true, len(chain.links)
			if compaction.end-compaction.first > 1 && !hidesOlder {
				chain.addNew(node.entry, `"type":"message","message":`+string(t.Source.Bytes(t.Messages[compaction.first].Span)))
			}
			for message := compaction.first; message < compaction.end; message++ {
				chain.insert(node.entry, inserts[message])
			}
		}
		switch {
		case node.compacts && inContext[index] && hidesOlder:
			chain.addCompaction(piLink{entry: node.entry, id: e.idOf(t, index), value: entry}, firstKept)
		case isMessage && (!inContext[index] || node.compacts) && (alone || !hidesOlder):
		case alone && node.unsent, c.Fresh != "" && entry.Get("type").Is("usage"):
		default:
			if isMessage {
				chain.insert(node.entry, inserts[node.first])
			}
			if !isMessage || !c.Gone[node.first] {
				chain.add(piLink{entry: node.entry, id: e.idOf(t, index), value: entry})
			}
		}
	}
	chain.insert(len(e.Entries), inserts[transcript.None])
	return chain
}

// lastResponse returns the members that name the model of the last response. Pi goes on with the model that its last one names.
func (e *piEditor) lastResponse(t *transcript.Transcript) string {
	for _, message := range slices.Backward(t.Messages) {
		if message.Role != transcript.Assistant {
			continue
		}
		if members := editor.CopyMembers(t.Source.Value(message.Span).Get("message"), "api", "provider", "model"); members != "" {
			return members
		}
	}
	return ""
}

// piChain is a path of entries, each the child of the one before.
type piChain struct {
	links      []piLink
	parent     string // the last one's id, as JSON
	model      string
	compaction int // the entry of the one that hides older entries, or None
	time       jsonspan.Value
}

type piLink struct {
	entry   int // which it is, or for a new one which it goes before
	isNew   bool
	id      string
	value   jsonspan.Value
	splices []source.Splice // to value
}

const piNoUsage = `{"input":0,"output":0,"cacheRead":0,"cacheWrite":0,"totalTokens":0,"cost":{"input":0,"output":0,"cacheRead":0,"cacheWrite":0,"total":0}}`

func (c *piChain) add(link piLink) {
	if link.isNew {
		link.id = piID(link.entry, c.parent, link.value)
	}
	if string(link.value.Get("id").Raw()) != link.id {
		link.splices = append(link.splices, editor.SetMember(link.value, "id", link.id))
	}
	if string(link.value.Get("parentId").Raw()) != c.parent {
		link.splices = append(link.splices, editor.SetMember(link.value, "parentId", c.parent))
	}
	c.links, c.parent = append(c.links, link), link.id
}

// addCompaction adds a compaction that keeps the links from firstKept on.
func (c *piChain) addCompaction(compaction piLink, firstKept int) {
	c.add(compaction)
	link := &c.links[len(c.links)-1]
	link.splices, c.compaction = append(link.splices, keepFrom(link.value, c.links[firstKept].id)...), link.entry
}

func (c *piChain) addNew(before int, members string) {
	at := reader.TimeOf(c.time).UTC().Format(editor.MillisecondTime)
	c.add(piLink{entry: before, isNew: true, value: jsonspan.Of(`{"timestamp":"` + at + `",` + members + "}")})
}

func (c *piChain) insert(before int, inserts []transcript.Insert) {
	for _, insert := range inserts {
		fields := ""
		if insert.Role == transcript.Assistant {
			fields = c.model + `"usage":` + piNoUsage + `,"stopReason":"stop",`
		}
		c.addNew(before, fmt.Sprintf(`"type":"message","message":{"role":"%s","content":[{"type":"text","text":%s}],%s"timestamp":%d}`,
			insert.Role, jsonspan.Quote(insert.Text), fields, max(0, reader.TimeOf(c.time).UnixMilli())))
	}
}

// withoutItemIDs cuts OpenAI's item id off the ids, written as CALL|ITEM, of the calls that stay while their reasoning goes.
func withoutItemIDs(t *transcript.Transcript, c *transcript.Change) (splices []source.Splice) {
	lostReasoning := transcript.None // the message
	for i, b := range t.LiveBlocks() {
		if b.Kind == transcript.Thinking && c.Removed[i] {
			lostReasoning = b.Message
		}
		call, _, hasItem := strings.Cut(b.ID, "|")
		if b.Kind != transcript.ToolUse || b.Message != lostReasoning || c.Removed[i] || !hasItem {
			continue
		}
		splices = append(splices, editor.SetMember(t.Source.Value(b.Span), "id", jsonspan.Quote(call)))
		if b.Pair != transcript.None {
			result := t.Source.Value(t.Messages[t.Blocks[b.Pair].Message].Span).Get("message")
			splices = append(splices, editor.SetMember(result, "toolCallId", jsonspan.Quote(call)))
		}
	}
	return splices
}
