package format

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

// piEditor edits content in place. To add or remove entries it writes the live path alone, as one new chain.
type piEditor struct {
	*list
	piReader *piReader
}

func (e *piEditor) Edit(t *transcript.Transcript, c *transcript.Change) ([]source.Splice, error) {
	if c.System != nil {
		return nil, errors.New("pi builds its own system prompt; set one in its settings")
	}
	c.Splices = append(c.Splices, withoutItemIDs(t, c)...)
	if err := source.Sort(c.Splices); err != nil || len(c.Gone)+len(c.Inserts) == 0 && c.Fresh == "" {
		return c.Splices, err
	}
	r, chain := e.piReader, piChain{parent: "null", fresh: c.Fresh != ""}
	if r.header != transcript.None {
		header := t.Source.Value(e.entries[r.header])
		splices := []source.Splice{setMember(header, "version", strconv.Itoa(max(2, header.Get("version").Int())))}
		if chain.fresh {
			splices = append(splices, setMember(header, "id", jsonspan.Quote(c.Fresh)))
		}
		chain.lines = append(chain.lines, spliced(header, splices...))
	}
	inserts := map[int][]transcript.Insert{}
	for _, insert := range c.Inserts {
		inserts[insert.Before] = append(inserts[insert.Before], insert)
	}
	chain.model = e.lastResponse(t)
	for _, index := range e.order() {
		node := r.nodes[index]
		entry := editedValue(t.Source, e.entries[node.entry], c.Splices)
		if chain.time = entry.Get("timestamp"); node.unsent {
			continue
		}
		gone := node.first < node.end && c.Gone[node.end-1]
		if node.compacts && node.end-node.first > 1 && (gone || len(inserts[node.end-1]) > 0) {
			chain.add(parsed(`{"type":"message",` + copyMembers(entry, "timestamp") + `"message":` + string(entry.Get("systemMessage").Raw()) + "}"))
		}
		for message := node.first; message < node.end; message++ {
			if !node.compacts || gone {
				chain.insert(inserts[message])
			}
		}
		if !gone {
			chain.add(entry)
		}
		for message := node.first; message < node.end && node.compacts && !gone; message++ { // a compaction hides all that stands before it
			chain.insert(inserts[message])
		}
	}
	chain.insert(inserts[transcript.None])
	return e.replaceAll(t.Source, chain.lines), nil
}

// order returns the nodes to write: the settings and extension state from before the last compaction, and then the context.
func (e *piEditor) order() (order []int) {
	r, inContext := e.piReader, map[int]bool{}
	for _, node := range r.context {
		inContext[node] = true
	}
	for _, node := range r.pathTo(len(r.nodes) - 1) {
		if !inContext[node] && r.nodes[node].first == r.nodes[node].end {
			order = append(order, node)
		}
	}
	return append(order, r.context...)
}

// lastResponse returns the members that name the model of the last response. Pi goes on with the model that its last one names.
func (e *piEditor) lastResponse(t *transcript.Transcript) string {
	for _, message := range slices.Backward(t.Messages) {
		if message.Role != transcript.Assistant {
			continue
		}
		if members := copyMembers(t.Source.Value(message.Span).Get("message"), "api", "provider", "model"); members != "" {
			return members
		}
	}
	return ""
}

// piChain writes entries so that each is the child of the one before.
type piChain struct {
	lines  []string
	parent string // as JSON
	model  string
	time   jsonspan.Value
	fresh  bool
}

const piNoUsage = `{"input":0,"output":0,"cacheRead":0,"cacheWrite":0,"totalTokens":0,"cost":{"input":0,"output":0,"cacheRead":0,"cacheWrite":0,"total":0}}`

func (c *piChain) add(entry jsonspan.Value) {
	if c.fresh && entry.Get("type").Is("usage") {
		return
	}
	id := string(entry.Get("id").Raw())
	if id == "" {
		id = fmt.Sprintf(`"%012x"`, xxhash.Sum64String(c.parent+string(entry.Raw()))>>16)
	}
	splices := []source.Splice{setMember(entry, "id", id), setMember(entry, "parentId", c.parent)}
	if entry.Get("type").Is("compaction") { // what it kept now follows it
		splices = append(splices, setMember(entry, "firstKeptEntryId", id))
		splices = append(splices, transcript.RemoveWithin(entry, entry.Get("firstKeptEntryIndex").MemberSpan())...)
	}
	if usage := entry.Get("message", "usage"); c.fresh && usage.Exists() {
		splices = append(splices, source.Splice{Span: usage.Span(), Text: piNoUsage})
	}
	c.lines, c.parent = append(c.lines, spliced(entry, splices...)), id
}

func (c *piChain) insert(inserts []transcript.Insert) {
	for _, insert := range inserts {
		fields := ""
		if insert.Role == transcript.Assistant {
			fields = c.model + `"usage":` + piNoUsage + `,"stopReason":"stop",`
		}
		at := timeOf(c.time)
		c.add(parsed(fmt.Sprintf(`{"type":"message","timestamp":"%s","message":{"role":"%s","content":[{"type":"text","text":%s}],%s"timestamp":%d}}`,
			at.UTC().Format(millisecondTime), insert.Role, jsonspan.Quote(insert.Text), fields, max(0, at.UnixMilli()))))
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
		splices = append(splices, setMember(t.Source.Value(b.Span), "id", jsonspan.Quote(call)))
		if b.Pair != transcript.None {
			result := t.Source.Value(t.Messages[t.Blocks[b.Pair].Message].Span).Get("message")
			splices = append(splices, setMember(result, "toolCallId", jsonspan.Quote(call)))
		}
	}
	return splices
}
