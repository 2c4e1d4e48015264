package transcript

import (
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/winnow/winnow/internal/jsonspan"
)

// Growing is a history in memory, as an agent's loop would hold it: the blocks
// of a transcript join it one by one, and plans edit it on the way.
type Growing struct {
	t       *Transcript
	Entries []Entry // in the order that they are sent
	nextID  int
	view    Transcript // reused by Transcript
	place   []int      // by block of t, its index in the view
}

// Entry is one block of a Growing history. Its Message, Step and Pair are those of the whole transcript.
type Entry struct {
	Block
	// ID is the block's index in the whole transcript. An edit gives it a new one, beyond those.
	ID int
	// Leaves is the step after which the session itself drops the block, or what the block stands for.
	Leaves int

	origin int // the block that it came from, or None
	role   Kind
}

// IsInsert reports whether a plan added the entry, which then has no Step.
func (e *Entry) IsInsert() bool { return e.origin == None }

// Grow starts an empty history for t's blocks.
func (t *Transcript) Grow() *Growing {
	return &Growing{t: t, nextID: len(t.Blocks), place: make([]int, len(t.Blocks))}
}

// Add appends a block of the whole transcript.
func (g *Growing) Add(block, leaves int) *Entry {
	b := g.t.Blocks[block]
	b.Live, b.Lapsed = true, false
	g.Entries = append(g.Entries, Entry{Block: b, ID: block, Leaves: leaves, origin: block, role: g.t.Messages[b.Message].Role})
	return &g.Entries[len(g.Entries)-1]
}

// Transcript returns the history as it would be read from a file, with no recorded usage.
// Its blocks are the Entries, in order. It cannot be written, and is valid until the next call.
func (g *Growing) Transcript() *Transcript {
	t, v := g.t, &g.view
	*v = Transcript{
		Name: t.Name, Format: t.Format, Model: t.Model, Folder: t.Folder, Branch: t.Branch, Source: t.Source,
		ManualThinking: t.ManualThinking, Rules: t.Rules, counter: counter{Counting: t.counter.Counting, tokenizer: t.counter.tokenizer},
		Messages: v.Messages[:0], Blocks: v.Blocks[:0], Live: v.Live[:0], Steps: v.Steps[:0],
	}
	if v.counter.Method == API { // a replay would ask for thousands of counts
		v.counter.Method = Estimate
	}
	message, step := None, None
	for at := range g.Entries {
		e := &g.Entries[at]
		if at == 0 || e.Message != message {
			v.Messages, message = append(v.Messages, Message{Role: e.role, First: at}), e.Message
		}
		if e.FromModel() && e.Kind != ToolResult && (e.origin == None || e.Step != step) {
			v.Steps, step = append(v.Steps, g.stepOf(e)), e.Step
		}
		v.Blocks, v.Live, v.Messages[len(v.Messages)-1].End = append(v.Blocks, e.Block), append(v.Live, at), at+1
		v.Blocks[at].Message, v.Blocks[at].Step = len(v.Messages)-1, len(v.Steps)
		if e.origin != None {
			g.place[e.origin] = at
		}
	}
	for at := range v.Blocks {
		b := &v.Blocks[at]
		if b.Until = len(v.Steps); b.Pair == None {
			continue
		}
		if pair := g.place[b.Pair]; pair < len(g.Entries) && g.Entries[pair].origin == b.Pair {
			b.Pair = pair
		} else {
			b.Pair = None
		}
	}
	return v
}

// stepOf keeps of a step what tells when its cache expires.
func (g *Growing) stepOf(e *Entry) Step {
	step := Step{Live: true}
	if e.origin != None && e.Step > 0 {
		recorded := &g.t.Steps[e.Step-1]
		step.Time, step.Model, step.Usage.CacheWriteHour = recorded.Time, recorded.Model, recorded.Usage.CacheWriteHour
	}
	return step
}

// After returns the entries as a plan for the latest Transcript leaves them. It does not change g.Entries.
func (g *Growing) After(p Plan) []Entry {
	v, inserts, leaves := &g.view, InsertsByMessage(p.Inserts), 0
	removed := v.withStrandedReasoning(p.Removed)
	for i := range removed {
		leaves = max(leaves, g.Entries[i].Leaves)
	}
	after := make([]Entry, 0, len(g.Entries)+len(p.Inserts)+1)
	if p.System != nil {
		after = append(after, g.newMessage(System, *p.System, len(g.t.Steps)+1))
	}
	for index, message := range append(slices.Clip(v.Messages), Message{}) {
		if index == len(v.Messages) {
			index = None
		}
		for _, insert := range inserts[index] {
			after = append(after, g.newMessage(insert.Role, insert.Text, leaves))
		}
		opening := len(after)
		for i := message.First; i < message.End; i++ {
			if removed[i] {
				continue
			}
			e := g.Entries[i]
			if rewrite, rewritten := p.Rewrites[i]; rewritten {
				g.fill(&e, rewrite)
			}
			if len(after) == opening && i > message.First && !e.FromModel() { // it now opens its message
				e.Framing = g.messageFraming() + int(e.frame)
			}
			after = append(after, e)
		}
	}
	return after
}

func (g *Growing) newMessage(role Kind, text string, leaves int) Entry {
	e := Entry{Block: Block{Kind: role, Live: true, Pair: None, Framing: g.messageFraming()}, Leaves: leaves, origin: None, role: role}
	g.fill(&e, Rewrite{Text: text})
	e.Message = -e.ID - 2 // like no other message, and not None
	return e
}

func (g *Growing) messageFraming() int {
	if g.t.counter.Method == Chars4 {
		return 0
	}
	return g.t.Model.Framing.Message
}

// fill gives an entry new content, which is held in memory.
func (g *Growing) fill(e *Entry, with Rewrite) {
	media, frame := e.MediaTokens, e.frame
	e.ID, g.nextID = g.nextID, g.nextID+1
	e.Body, e.Shape, e.Hash, e.Bytes = jsonspan.Span{}, heldText(with.Text), xxhash.Sum64String(with.Text), len(with.Text)
	e.readMarks(with.Text)
	g.view.measure(None, &e.Block, jsonspan.Value{}, &Content{Text: []byte(with.Text)})
	if e.frame = frame; with.KeepMedia {
		e.MediaTokens, e.Tokens = media, e.Tokens+media
	}
}

// Text returns the text of an entry that an edit made, and "" for any other.
func (e *Entry) Text() string {
	text, _ := e.Shape.(heldText)
	return string(text)
}

// heldText is the shape of a block that stands in no file.
type heldText string

func (h heldText) Decode(_ jsonspan.Value, c *Content) { c.Text = append(c.Text, h...) }

func (heldText) Encode(_ jsonspan.Value, with Rewrite) string { return jsonspan.Quote(with.Text) }

// OfResults returns a history that is nothing but the given results of one tool, for shortening them before they enter another.
func OfResults(tool string, results []string, tokenizer countedBy) *Transcript {
	t := &Transcript{counter: counter{tokenizer: tokenizer}, Steps: []Step{{Live: true}}, Messages: []Message{{Role: ToolResult, End: len(results)}}}
	for i, text := range results {
		b := Block{Kind: ToolResult, Tool: tool, Live: true, Step: 1, Pair: None, Shape: heldText(text), Bytes: len(text), Tokens: tokenizer.Count(text)}
		t.Blocks, t.Live = append(t.Blocks, b), append(t.Live, i)
	}
	return t
}
