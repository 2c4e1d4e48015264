// Package transcript is the one model that every format is read into. A block
// keeps its place and its measurements; its text is read again when needed.
package transcript

import (
	"iter"
	"time"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/source"
)

// Kind says what a block is. A message's role is System, User, Assistant or ToolResult.
type Kind uint8

// The kinds of block.
const (
	System    Kind = iota
	Tools          // one tool's definition
	User           // the person's own words and images
	Injected       // what a client added in the user's name: reminders, environment, files
	Summary        // what a client or provider put in place of earlier history
	Assistant      // the model's prose
	Thinking
	ToolUse
	ToolResult
	Other // a block that no reader knows; it is counted and left alone

	// Kinds is how many kinds there are.
	Kinds = int(Other) + 1
)

func (k Kind) String() string {
	return [Kinds]string{"system", "tools", "user", "injected", "summary", "assistant", "thinking", "tool_use", "tool_result", "other"}[k]
}

// None stands where there is no index.
const None = -1

// Transcript is one conversation. Several goroutines may read it at once.
type Transcript struct {
	Name    string // the source's name, and its place there if the file holds several
	Format  string
	Model   model.Model
	Session string // the client's id for the session, if it has one
	Parent  string // for a subagent's log, the id of the session that started it
	Folder  string // the client's working folder, as last recorded; "" if the file has none
	Project string // the folder that the session started in
	Branch  string // the git branch, as last recorded
	Title   string // the name that the user or else the client gave the session; "" if neither did
	Source  *source.Source
	Request jsonspan.Span // the object around the history, if there is one

	Messages []Message // in file order
	Blocks   []Block   // in file order
	Live     []int     // the blocks that the next request would hold, in its order
	// Steps holds the session's own steps in order and then those of subagents.
	// Step number n is Steps[n-1].
	Steps       []Step
	Compactions []int // the steps after which the client or provider compacted the history

	// Doubt says why the figures cannot be trusted, and is "" where the history was understood.
	Doubt    string
	Unplaced []Unplaced
	Usages

	// ManualThinking says that the request sets a thinking budget, as only older Claude models take.
	ManualThinking bool
	Rules          Rules

	Faults []Fault
	Editor Editor // nil where the format is read only

	counter   counter
	arguments parsedArguments
	fitted    bool // by FitToUsage
	ties      []tie
	callers   map[string]string // by call id, the id of the server's call whose program made it
	numbers   []int             // StepNumbers, where there is a ledger
	copies    map[int][]Copy    // by block, the second copies that a client might replay
}

// Message is one entry of the history that holds blocks.
type Message struct {
	Role       Kind
	Line       int
	Span       jsonspan.Span
	First, End int // its blocks are Blocks[First:End]
}

// Block is the smallest piece of a history that is counted or edited.
type Block struct {
	Span  jsonspan.Span // the array item or object member that goes if the block is removed
	Body  jsonspan.Span // the JSON value that holds its content
	Shape Shape         // how Body holds it

	ID   string // of a call and of its result
	Tool string // of a call, a result or a definition
	// Origin names the source of an injected block, or of a system block that is one of a client's
	// lists or instructions. Package agent gives the names and says what they mean.
	Origin string
	Hash   uint64 // of the content; equal for equal content

	Message int
	Line    int
	Pair    int // a call's result and a result's call, or None
	// The block was sent with requests Step+1 to Until. For a response and its
	// results Step is their own step, and for the rest the step before them.
	Step, Until int

	Tokens      int // of the content
	MediaTokens int // the part of Tokens that is images and documents
	Framing     int // what the provider adds around the content
	Bytes       int // of the text and the decoded media

	// Reasoning is the part of Framing that is thinking in a signature, which stays and goes with the block.
	Reasoning int32

	Kind    Kind
	Live    bool
	IsError bool
	Server  bool // a call or result that the provider ran and that may stand anywhere
	Fixed   bool // its content must not be replaced
	Signed  bool // thinking with a signature or encrypted content
	Lapsed  bool // still in the history but no longer read: an earlier turn's thinking, or a result that the client cleared
	Marked  bool // a result that holds a placeholder
	// KnownByText says that only its text tells a result from the user's words, so a replacement needs a placeholder.
	KnownByText bool
	// Notable says that Builder.IsNotable held for a result as it was read, which spares reading all others again.
	Notable bool
	// Undecoded says that the body is not in the form that Shape knows, so it was counted as JSON.
	Undecoded bool

	original   int32 // the tokens that a placeholder stands for
	parameters uint16
	frame      uint16 // the tokens of Content.Frame
	countedBy  countedBy
}

// Weight is what the block adds to the next request, if it is live.
func (b *Block) Weight() int {
	if b.Lapsed {
		return 0
	}
	return b.Tokens + b.Framing
}

// Resent is the number of requests that held the block.
func (b *Block) Resent() int { return max(0, b.Until-b.Step) }

// FromModel reports whether the block is part of a response or of its results.
func (b *Block) FromModel() bool { return b.Kind >= Assistant && b.Kind <= ToolResult }

// Copy is a second place where a block's content is stored.
type Copy struct {
	Body  jsonspan.Span
	Shape Shape
}

// Bodies returns every place in the file where a block's content stands, its own first.
func (t *Transcript) Bodies(block int) []Copy {
	b := &t.Blocks[block]
	return append([]Copy{{b.Body, b.Shape}}, t.copies[block]...)
}

// Step is one response of the model, and the request that asked for it.
type Step struct {
	Line     int
	Time     time.Time // zero if the file has none
	Model    string    // "" if the file does not name one for this step
	Folder   string    // where the client's shell stood, if the log says so for each step
	Live     bool
	Subagent bool

	Usage model.Usage // as the provider recorded it; zero if it did not
	// Context is the size of the request, where Usage adds up several passes of the model. Otherwise it may be 0.
	Context int
	// Rewritten is the size that the request would have had after winnow's
	// edits, where winnow has noted one in the file. Folded is the last step that they folded, or 0.
	Rewritten, Folded int
	// Stale says that the history before this step is no longer what the
	// provider saw, so Usage gives its cost but not the size of the context.
	Stale bool
	// Shared says that Usage is this step's part of a total, and was not recorded for it alone.
	Shared bool

	// RequestID is the same in every file that holds a copy of this response. It is 0 if the format gives none.
	RequestID uint64
	// Inherited says that the session which this one was forked from made the request.
	Inherited bool
	// Unbilled says that no request was made: the response is a copy, such as one that a fresh start kept.
	Unbilled bool
	// Extra holds what was billed beside Usage.
	Extra []ExtraCall

	Estimate int // the request's size from the blocks alone
	Input    int // the request's size: recorded if it was, or else Estimate and what the file leaves out
}

// ExtraCall is a call to a model that left no response in the history, such as a compaction or an advisor's turn.
type ExtraCall struct {
	Model     string    // "" for the step's own
	Time      time.Time // zero for the step's own
	Usage     model.Usage
	RequestID uint64 // 0 if it was part of the step's request
	Inherited bool   // with a RequestID, as in a Step
}

// Recorded reports whether the provider's own figures are there.
func (s *Step) Recorded() bool { return s.Usage.Prompt() > 0 }

// Size is the size of the context at this step's request.
func (s *Step) Size() int {
	if s.Context > 0 && s.Input == s.Usage.Prompt() {
		return s.Context
	}
	return s.Input
}

// LiveBlocks iterates over the live blocks, with their indexes, in the order that they are sent.
func (t *Transcript) LiveBlocks() iter.Seq2[int, *Block] {
	return func(yield func(int, *Block) bool) {
		for _, i := range t.Live {
			if !yield(i, &t.Blocks[i]) {
				return
			}
		}
	}
}

// OwnSteps returns the steps of the session itself, without those of subagents.
func (t *Transcript) OwnSteps() []Step {
	n := len(t.Steps)
	for n > 0 && t.Steps[n-1].Subagent {
		n--
	}
	return t.Steps[:n]
}

// FirstOfLast returns the number of the first of the last n live steps. It is
// past the last step for n of 0, and 0 if there are fewer than n.
func (t *Transcript) FirstOfLast(n int) int {
	step := len(t.Steps) + 1
	for ; n > 0; n-- {
		for step--; step > 0 && !t.Steps[step-1].Live; {
			step--
		}
		if step == 0 {
			break
		}
	}
	return step
}
