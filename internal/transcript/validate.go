package transcript

import "fmt"

// Rules are what a format's provider asks of a history, beyond calls and results in pairs.
type Rules struct {
	// Client marks a client's log. The client adds to it and puts its messages
	// in order before sending, so their order in the file proves nothing.
	Client        bool
	UniqueIDs     bool // no two calls share an id
	ResultsFirst  bool // results come straight after their calls, ahead of any text
	OneReply      bool // all of a step's results are in one message
	Alternating   bool // user and assistant messages take turns
	OpensWithUser bool
	NoEmptyText   bool // nor an empty message
	// AnyServer says that many servers take the format, and that some of their chat templates want turns to alternate.
	AnyServer bool
	// ToldByCalls says that without its calls the history would be taken for another format.
	ToldByCalls bool
	// ReasoningLeads says that reasoning is sent only with the item that it led to.
	ReasoningLeads bool
	// SystemLeads says that a system message within the history has to be followed by a response.
	SystemLeads bool
	// OptionalResults says that results are plain text, which no provider matches to calls.
	OptionalResults bool
	// Partial says that the history goes on from one kept elsewhere, which may hold the calls to its first results.
	Partial bool
	// Trimmed says that the program which kept the history may have sent more or less than it holds.
	Trimmed bool
	// Resumed says that a client saves the history and resumes it by its id, though it is held to a provider's rules.
	Resumed bool
	// FoldsToBranch says that the steps which a ledger stands for stay in the log as a side branch, and that no compaction copies a ledger.
	FoldsToBranch bool
	// KeepsFolded says that a folded step stays in the file without its content, though the history is no client's log.
	KeepsFolded bool
	// FlagsExit says that a command which exits with a status other than 0 is always marked as an error.
	FlagsExit bool
	// LogsBranch says that every record names the git branch, so that the transcript's is the latest and not the first.
	LogsBranch bool
	Program    Program
}

// Program is the ready-made agent that keeps a history. Its user has that program's commands and hooks, and no code to change.
type Program uint8

// The programs. A client's log that names none is some other program's too.
const (
	NoProgram Program = iota
	ClaudeCode
	Codex
	OtherProgram
)

// SavedByClient reports whether the history is a session of a client, which goes on only when it is asked something.
func (r Rules) SavedByClient() bool { return r.Client || r.Resumed }

// Fault is a reason for which a provider or client would refuse the history.
type Fault struct {
	Rule    string // stable, such as "orphan-result"
	ID      string // of the call, where there is one
	Line    int
	Message string
}

func (f Fault) Error() string { return fmt.Sprintf("line %d: %s", f.Line, f.Message) }

// NewFault returns a fault of t that before lacks. Lines move, so faults match by rule and id.
func (t *Transcript) NewFault(before *Transcript) (Fault, bool) {
	known := map[[2]string]int{}
	for _, f := range before.Faults {
		known[[2]string{f.Rule, f.ID}]++
	}
	for _, f := range t.Faults {
		key := [2]string{f.Rule, f.ID}
		known[key]--
		if known[key] < 0 {
			return f, true
		}
	}
	return Fault{}, false
}

func (t *Transcript) blockFault(rule string, b *Block, format string, args ...any) {
	t.Faults = append(t.Faults, Fault{Rule: rule, ID: b.ID, Line: b.Line, Message: fmt.Sprintf(format, args...)})
}

// Fault notes something that the provider or client would refuse.
func (t *Transcript) Fault(rule string, line int, message string) {
	t.Faults = append(t.Faults, Fault{Rule: rule, Line: line, Message: message})
}

func (t *Transcript) validate() {
	t.validatePairs()
	t.validateOrder()
	t.validateThinking()
	t.validateServerCalls()
	if t.Rules.NoEmptyText {
		for _, m := range t.Messages {
			if m.First == m.End && m.Role != System {
				t.Fault("empty-message", m.Line, "a message has no content")
			}
		}
	}
}

func (t *Transcript) validatePairs() {
	// A history may end on calls that are still running.
	lastStep, lastPrompt := 0, None
	for _, b := range t.LiveBlocks() {
		lastStep = max(lastStep, b.Step)
		if b.Kind == User {
			lastPrompt = b.Step
		}
	}
	seen := map[string]bool{}
	for _, b := range t.LiveBlocks() {
		paired := b.Pair != None && t.Blocks[b.Pair].Live
		switch {
		case b.Kind == ToolResult && !paired && (!t.Rules.Partial || b.Step > 0):
			t.blockFault("orphan-result", b, "result %s answers no call", b.ID)
		case b.Kind == ToolUse && !paired && !b.Server && !t.Rules.OptionalResults && (b.Step < lastStep || lastPrompt == b.Step):
			t.blockFault("unanswered-call", b, "call %s to %s has no result", b.ID, b.Tool)
		}
		if b.Kind == ToolUse && t.Rules.UniqueIDs {
			if seen[b.ID] {
				t.blockFault("duplicate-id", b, "call id %s is used twice", b.ID)
			}
			seen[b.ID] = true
		}
	}
}

func (t *Transcript) validateOrder() {
	var previous *Block
	for _, b := range t.LiveBlocks() {
		role := t.Messages[b.Message].Role
		if role == System {
			continue
		}
		switch {
		case previous == nil:
			if t.Rules.OpensWithUser && role == Assistant {
				t.Fault("opens-with-assistant", b.Line, "the history does not open with a user message")
			}
		case b.Kind == ToolResult && !b.Server && b.Pair != None && t.Rules.ResultsFirst &&
			(!previous.FromModel() && previous.Kind != Other || previous.Step != b.Step):
			t.blockFault("late-result", b, "result %s does not come straight after its call", b.ID)
		case b.Message == previous.Message:
		case t.Rules.OneReply && b.Kind == ToolResult && previous.Kind == ToolResult && b.Step == previous.Step:
			t.blockFault("split-results", b, "result %s is not in one message with the others of its step", b.ID)
		case t.Rules.Alternating && (role == Assistant || b.IsBridge()) == (t.Messages[previous.Message].Role == Assistant || previous.IsBridge()):
			t.Fault("repeated-role", b.Line, "two messages in a row have the same role")
		}
		previous = b
	}
}

func (t *Transcript) validateThinking() {
	if t.Rules.Client {
		return
	}
	if t.Rules.ReasoningLeads {
		t.validateFollowers()
		return
	}
	answered := make([]bool, len(t.Steps)+1)
	for _, b := range t.LiveBlocks() {
		if b.Kind != Thinking && t.Messages[b.Message].Role == Assistant {
			answered[b.Step] = true
		}
	}
	last := t.FirstOfLast(1)
	for _, b := range t.LiveBlocks() {
		if b.Kind == Thinking && !answered[b.Step] && b.Step < last {
			answered[b.Step] = true
			t.blockFault("only-thinking", b, "a response holds reasoning and nothing else")
		}
	}
}

func (t *Transcript) validateFollowers() {
	for i := 1; i < len(t.Live); i++ {
		if b, next := &t.Blocks[t.Live[i-1]], &t.Blocks[t.Live[i]]; b.Kind == Thinking && t.Messages[next.Message].Role != Assistant {
			t.blockFault("only-thinking", b, "reasoning is not followed by the item that it led to")
		}
	}
}

// validateServerCalls checks that a call made by a server's program has that program's call before it, and that no user's turn interrupts the program.
func (t *Transcript) validateServerCalls() {
	if t.Rules.Client {
		return
	}
	running, servers := t.ServerRuns(), map[string]bool{}
	for _, b := range t.LiveBlocks() {
		for len(running) > 0 && running[0].Last <= b.Step {
			running = running[1:]
		}
		switch caller := t.callers[b.ID]; {
		case b.Kind == ToolUse && b.Server:
			servers[b.ID] = true
		case b.Kind == ToolUse && caller != "" && !servers[caller] && !t.Rules.Partial:
			t.blockFault("orphan-call", b, "call %s was made by the server's call %s, which is missing", b.ID, caller)
		case (b.Kind == User || b.Kind == Summary) && len(running) > 0 && running[0].First <= b.Step:
			t.blockFault("interrupted-server-call", b, "text stands between a server's call and its result")
		}
	}
}
