package transcript

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
)

// Builder is how a format's reader fills in a Transcript: a Message, then its
// blocks, and so on in file order. Steps follow from that order, and every
// block is live, unless the reader says otherwise.
type Builder struct {
	*Transcript
	// IsNotable, if set, is asked about each result's text.
	IsNotable func(text string) bool

	vendor   model.Vendor
	lineAt   func(offset int64) int
	content  *Content // reused from block to block
	names    map[string]string
	ignored  []jsonspan.Span
	stepOpen bool
	arranged bool
	cleared  map[string]int // by a call's id, the last step whose request held its result

	loggedModel  string // the last model that the history itself named
	loggedWindow int
}

// NewBuilder starts on t, whose name, format, source and rules are set. Vendor
// is whose model to assume where none is named.
func NewBuilder(t *Transcript, vendor model.Vendor, counting Counting, lineAt func(offset int64) int) *Builder {
	t.counter.Counting, t.copies, t.callers = counting, map[int][]Copy{}, map[string]string{}
	b := &Builder{Transcript: t, vendor: vendor, lineAt: lineAt, content: spareContent.Get().(*Content), names: map[string]string{}, cleared: map[string]int{}}
	t.takeSpareLists()
	b.useModel(counting.Model, vendor)
	return b
}

// SetModel names the model that the history is for. The last name holds, and
// the user's choice holds over all. Naming it early saves reading blocks twice.
func (b *Builder) SetModel(name string) {
	b.loggedModel = cmp.Or(name, b.loggedModel)
	if name = cmp.Or(b.counter.Model, name); name != "" && name != b.Model.Name {
		b.useModel(name, b.vendor)
	}
}

// SetWindow notes the context window that the log records. The last one holds, and 0 changes nothing.
func (b *Builder) SetWindow(tokens int) {
	if tokens > 0 {
		b.loggedWindow = tokens
	}
}

// AssumeVendor says whose model to assume, where a history shows that without naming one.
func (b *Builder) AssumeVendor(vendor model.Vendor) {
	if b.Model.Name == "" && vendor != b.vendor {
		b.vendor = vendor
		b.useModel("", vendor)
	}
}

// SetFolder notes the client's working folder. The first is the session's project, and an empty or missing one changes nothing.
func (b *Builder) SetFolder(folder jsonspan.Value) {
	b.Folder = cmp.Or(b.Intern(folder), b.Folder)
	b.Project = cmp.Or(b.Project, b.Folder)
}

// Expect makes room for some more messages, since growing a long list takes over twice its memory.
func (b *Builder) Expect(messages int) {
	b.checkLimit(messages, 0, "messages")
	b.Messages, b.Blocks, b.Steps = slices.Grow(b.Messages, messages), slices.Grow(b.Blocks, messages), slices.Grow(b.Steps, messages/2)
}

// Intern returns a string's text, sharing memory with every equal one before it.
func (b *Builder) Intern(v jsonspan.Value) string {
	name, ok := b.names[string(v.Bytes())]
	if !ok {
		name = v.Str()
		b.names[name] = name
	}
	return name
}

// LineOf returns the line where a value of the current record starts.
func (b *Builder) LineOf(v jsonspan.Value) int { return b.lineAt(v.Span().Start) }

// Message opens a message and returns its index. An assistant's message opens
// a step as well, unless it follows another of the same step.
func (b *Builder) Message(role Kind, entry jsonspan.Value) int {
	line := b.LineOf(entry)
	b.checkLimit(len(b.Messages)+1, line, "messages")
	if role != Assistant {
		b.EndStep()
	} else if !b.stepOpen {
		b.OpenStep(line)
	}
	b.Messages = append(b.Messages, Message{Role: role, Line: line, Span: entry.Span(), First: len(b.Blocks), End: len(b.Blocks)})
	return len(b.Messages) - 1
}

// OpenStep starts a step at once, for a format with several in one message.
func (b *Builder) OpenStep(line int) {
	b.checkLimit(len(b.Steps)+1, line, "steps")
	b.Steps, b.stepOpen = append(b.Steps, Step{Line: line}), true
}

// EndStep makes the next assistant message a new step.
func (b *Builder) EndStep() { b.stepOpen = false }

// ResumeStep makes the next assistant message part of a step that is already there.
func (b *Builder) ResumeStep() { b.stepOpen = len(b.Steps) > 0 }

// LastStep returns the newest step, for its usage, time and model, or nil.
func (b *Builder) LastStep() *Step {
	if len(b.Steps) == 0 {
		return nil
	}
	return &b.Steps[len(b.Steps)-1]
}

// Add measures a block and appends it to the open message. The reader sets
// Kind and Shape, and whichever of ID, Tool, IsError, Server and Fixed apply.
// Entry is the item or member that is the block, and body its content.
func (b *Builder) Add(block Block, entry, body jsonspan.Value) int {
	message := &b.Messages[len(b.Messages)-1]
	block.Span, block.Line = entry.MemberSpan(), message.Line
	if entry.Exists() {
		block.Line = b.LineOf(entry)
	}
	block.Message, block.Pair, block.Step, block.Live = len(b.Messages)-1, None, len(b.Steps), true

	b.checkLimit(len(b.Blocks)+1, block.Line, "blocks")
	c := b.fill(len(b.Blocks), &block, body)
	if b.Rules.NoEmptyText && block.Kind != ToolResult && block.Kind != Thinking && body.IsString() && strings.TrimSpace(view(c.Text)) == "" {
		b.Fault("empty-text", block.Line, "a text block is empty")
	}
	if body.HasLoneSurrogate() {
		b.Fault("lone-surrogate", block.Line, "a string holds half a character (a lone surrogate escape)")
	}
	b.Blocks = append(b.Blocks, block)
	message.End = len(b.Blocks)
	return len(b.Blocks) - 1
}

// Replace gives a block other content, where a log says that the client sends that instead.
func (b *Builder) Replace(block int, body jsonspan.Value, shape Shape) {
	b.Blocks[block].Shape = shape
	b.fill(None, &b.Blocks[block], body)
}

// fill sets what follows from a block's content, and returns that until the next call. Index is as for measure.
func (b *Builder) fill(index int, block *Block, body jsonspan.Value) *Content {
	block.Body = body.Span()
	c := b.content
	c.reset()
	block.Shape.Decode(body, c)
	block.Fixed = block.Fixed || c.Fixed || !body.Exists() || block.Kind == ToolUse && block.Server
	block.Signed = block.Kind == Thinking && c.Encrypted > 0
	block.Hash, block.Bytes = xxhash.Sum64(c.Text), len(c.shown())
	if len(c.Media) > 0 {
		block.Hash = xxhash.Sum64(body.Raw())
	}
	for _, m := range c.Media {
		block.Bytes += m.Bytes
	}
	block.readMarks(view(c.Text))
	block.Notable = block.Kind == ToolResult && b.IsNotable != nil && b.IsNotable(view(c.Text))
	b.measure(index, block, body, c)
	return c
}

// AddCopy notes a second place where a block's content is stored, to be edited with it.
func (b *Builder) AddCopy(block int, body jsonspan.Value, shape Shape) {
	if body.Exists() {
		b.copies[block] = append(b.copies[block], Copy{body.Span(), shape})
	}
}

// Retire takes messages first to end out of the context from now on, as a
// rewind or a compaction does.
func (b *Builder) Retire(first, end int) {
	for message := first; message < end; message++ {
		b.RetireAfter(message, len(b.Steps))
	}
}

// RetireAfter is Retire for one message, whose last request was that of an earlier step.
func (b *Builder) RetireAfter(message, step int) {
	for i := b.Messages[message].First; i < b.Messages[message].End; i++ {
		if block := &b.Blocks[i]; block.Live {
			block.Live, block.Until = false, step
		}
	}
}

// Clear says that the client sends no later request the result of a call, though the history still holds it.
func (b *Builder) Clear(id string) {
	if _, known := b.cleared[id]; !known {
		b.cleared[id] = len(b.Steps)
	}
}

// Compacted notes that the history was compacted after the steps so far.
func (b *Builder) Compacted() { b.Compactions = append(b.Compactions, len(b.Steps)) }

// Place overrules file order for one message: it was sent with requests step+1 to until.
func (b *Builder) Place(message, step, until int) {
	for i := b.Messages[message].First; i < b.Messages[message].End; i++ {
		b.Blocks[i].Step, b.Blocks[i].Until = step, until
	}
}

// Arrange overrules file order for the context: these messages are live, in this order.
func (b *Builder) Arrange(live []int) {
	b.arranged = true
	for i := range b.Blocks {
		b.Blocks[i].Live = false
	}
	for _, message := range live {
		for i := b.Messages[message].First; i < b.Messages[message].End; i++ {
			b.Blocks[i].Live, b.Live = true, append(b.Live, i)
		}
	}
}

// Finish pairs, counts and validates what was added.
func (b *Builder) Finish() (*Transcript, error) {
	t := b.Transcript
	b.content.release()
	b.content = new(Content)
	own := len(t.OwnSteps())
	for i := range t.Blocks {
		block := &t.Blocks[i]
		if block.Live {
			block.Until = own
			if !b.arranged {
				t.Live = append(t.Live, i)
			}
		}
		if until, cleared := b.cleared[block.ID]; cleared && block.Kind == ToolResult && block.Step <= until {
			if block.Lapsed = true; block.Live || until < own { // a fold may have cut its branch short since
				block.Until = min(until, own)
			}
		}
	}
	t.pair()
	for _, block := range t.LiveBlocks() {
		if block.FromModel() && block.Kind != ToolResult && block.Step > 0 {
			t.Steps[block.Step-1].Live = true
		}
	}
	if t.HasLedger() {
		t.numbers = t.StepNumbers()
	}
	t.Model.UseLoggedWindow(b.loggedWindow, b.loggedModel)
	t.count()
	t.sizeUndecoded()
	t.sizeRequests()
	t.validate()
	return t, t.Source.Err()
}
