package strategy

import (
	"slices"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/ledger"
	"github.com/winnow/winnow/internal/placeholder"
	"github.com/winnow/winnow/internal/transcript"
)

// smallRun is the size in tokens up to which a run of steps is hardly larger than its ledger would be.
const smallRun = 60

// layout is one way to divide the live blocks from one place up to another into runs to fold, and what stays.
type layout struct {
	*folder
	from, to int
	refolds  bool // earlier ledgers are part of the runs

	runs   []run
	pastes []paste
	drops  []Edit // what goes without a trace: old thinking, and reminders that came again

	// These are in tokens.
	kept     int // the context without the runs, the drops and the pasted text
	tags     int // the ledgers with no entries
	text     int // what can be quoted from the runs and pastes
	original int // the same before any earlier run shortened it
	steps    int // in the runs, outside earlier ledgers
}

// run is the blocks that one ledger stands for.
type run struct {
	blocks []int
	before int           // the message that the ledger goes before
	empty  ledger.Ledger // with its tag filled in
}

// room is what a limit leaves for entries and digests.
func (l *layout) room(limit int) int { return limit - l.kept - l.tags }

func (l *layout) share(share float64) int { return int(share * float64(l.text)) }

func (f *folder) layOut(from, to int, refolds bool) *layout {
	l := &layout{folder: f, from: from, to: max(from, to), refolds: refolds}
	var open []int            // the run so far
	before := transcript.None // where it has to go, if not before the block that ends it
	for _, i := range f.t.Live[l.from:l.to] {
		block := &f.t.Blocks[i]
		switch place := f.placeOf(i); {
		case f.plan.Removed[i], place == beside:
		case place == dropped:
			l.drops = append(l.drops, Edit{Block: i, Name: Reminder, Remove: true})
		case place == folded, refolds && block.IsLedger():
			open = append(open, i)
		case before != transcript.None:
		case f.opener > 0 && block.FromModel() && block.Step == f.opener:
			before = block.Message
		default:
			open = l.closeRun(open, block.Message)
			if block.Kind == transcript.User {
				l.notePaste(i)
			}
		}
	}
	if before == transcript.None && l.to < len(f.t.Live) {
		before = f.t.Blocks[f.t.Live[l.to]].Message
	}
	l.closeRun(open, before)
	if len(l.runs) > 0 {
		l.dropThinkingBefore(f.t.Blocks[f.t.Live[min(l.to, len(f.t.Live)-1)]].Step)
	}
	l.measure()
	return l
}

// closeRun ends a run before a message. Injected text with no step beside it is returned, to go with the next run.
func (l *layout) closeRun(blocks []int, before int) (left []int) {
	var fold placeholder.Fold
	steps, earlier, last := 0, 0, transcript.None
	for _, i := range blocks {
		block := &l.t.Blocks[i]
		span := placeholder.Fold{First: l.numbers[block.Step], Last: l.numbers[block.Step]}
		fold.Tokens += l.weight(i) + block.OriginalTokens() - block.Tokens
		switch {
		case block.IsLedger():
			span, _, _ = placeholder.ParseFold(l.t.Text(i))
			earlier += span.Steps()
		case block.FromModel() && block.Step != last:
			steps, last = steps+1, block.Step
		default:
			continue
		}
		if fold.Last == 0 {
			fold.First = span.First
		}
		fold.Last = max(fold.Last, span.Last)
	}
	if steps+earlier == 0 {
		return blocks
	}
	if earlier == 0 && l.weight(blocks...) <= smallRun {
		return nil
	}
	fold.Kept = max(0, fold.Steps()-steps-earlier)
	first := len(l.runs) == 0 && (l.refolds || l.ledgerTokens() == 0)
	l.runs, l.steps = append(l.runs, run{blocks, before, ledger.Ledger{Fold: fold, HasPreface: first}}), l.steps+steps
	return nil
}

// dropThinkingBefore drops the thinking of the steps that stay among the ledgers, so that what is kept is one unbroken run.
func (l *layout) dropThinkingBefore(step int) {
	if l.opener > 0 {
		step = min(step, l.opener)
	}
	inRun := map[int]bool{}
	for _, r := range l.runs {
		for _, i := range r.blocks {
			inRun[i] = true
		}
	}
	l.drops = append(l.drops, removals(Thinking, slices.DeleteFunc(thinkingBefore(l.t, step), func(i int) bool { return inRun[i] }))...)
}

// dropKeptThinking leaves thinking only in the latest step, which needs it while its calls are answered.
func (l *layout) dropKeptThinking() {
	if len(l.runs) > 0 && !l.t.ManualThinking {
		l.dropThinkingBefore(l.t.FirstOfLast(1))
		l.measure()
	}
}

func (l *layout) measure() {
	var gone []int
	l.tags, l.text, l.original = 0, 0, 0
	for _, r := range l.runs {
		gone = append(gone, r.blocks...)
		l.tags += l.t.Tokenizer().Count(r.empty.String()) + l.t.Model.Framing.Message
		l.original += r.empty.Tokens
		for _, i := range r.blocks {
			l.text += l.quotable(i)
		}
	}
	for _, drop := range l.drops {
		gone = append(gone, drop.Block)
	}
	l.kept = l.without(gone).Context
	for _, p := range l.pastes {
		l.kept, l.text, l.original = l.kept-p.tokens, l.text+p.tokens, l.original+p.tokens
	}
}

// quotable is the size of the text in a block that a ledger can draw on.
func (v *View) quotable(i int) int {
	if block := &v.t.Blocks[i]; block.Kind != transcript.Thinking {
		return max(0, v.tokens(i)-block.MediaTokens)
	}
	return 0
}

// place is what becomes of an old block.
type place uint8

const (
	folded  place = iota // into a ledger
	dropped              // since a later block says the same
	beside               // it stays, and a run goes on past it
	between              // it stays, and ends a run
)

// folder knows what the agent still works from, and so must stay whole.
type folder struct {
	*View
	numbers []int // by step, its number before any was folded
	request int   // the step after which the running request was made

	wholeSteps map[int]bool
	repeated   map[int]bool // injected and system blocks that a later one stands in for
	// opener is the step that opens a running turn with thinking, where the request's mode
	// asks for one. A ledger starts a turn of its own, so that step stays, behind the ledger.
	opener  int
	ledgers []int // their places among the live blocks
}

func newFolder(v *View) *folder {
	f := &folder{View: v, numbers: ledger.StepNumbers(v.t), request: runningRequest(v.t), wholeSteps: map[int]bool{}, repeated: map[int]bool{}}
	f.findWholeSteps()
	f.findRepeatedText()
	turn, open := openLoop(v.t)
	for at, i := range v.t.Live {
		switch block := &v.t.Blocks[i]; {
		case block.IsLedger():
			f.ledgers = append(f.ledgers, at)
		case block.Kind == transcript.Thinking && f.opener == 0 && v.t.ManualThinking && open && block.Step >= turn:
			f.opener, f.wholeSteps[block.Step] = block.Step, true
		}
	}
	return f
}

// findWholeSteps finds the steps with a protected result, with one that loads tools, with the
// latest to-do list or with something unknown, and those that a system message has to lead to.
func (f *folder) findWholeSteps() {
	t, hasTodoList, next := f.t, false, transcript.None
	for _, i := range slices.Backward(t.Live) {
		block := &t.Blocks[i]
		role := t.Messages[block.Message].Role
		switch {
		case f.protected[i], block.Kind == transcript.Other && role == transcript.Assistant:
			f.wholeSteps[block.Step] = true
		case block.Kind == transcript.ToolResult && block.Fixed && (agent.LoadsTools(block.Tool) || t.Content(i).LoadsTools):
			f.wholeSteps[block.Step] = true
		case block.Kind == transcript.ToolUse && !hasTodoList && (agent.IsTodoTool(block.Tool) || block.Tool == agent.ScriptTool):
			if hasTodoList = agent.TodoList(block.Tool, t.Arguments(i)).Exists(); hasTodoList {
				f.wholeSteps[block.Step] = true
			}
		case role == transcript.System && t.Rules.SystemLeads && block.Step > 0 && next != transcript.None:
			f.wholeSteps[next] = true
		}
		if block.FromModel() {
			next = block.Step
		}
	}
	for _, block := range t.LiveBlocks() { // a server's tool can answer in a later step than it was called in
		if block.Server && block.Pair != transcript.None && t.Blocks[block.Pair].Step != block.Step {
			f.wholeSteps[block.Step] = true
		}
	}
}

// findRepeatedText finds the reminders that came again, and the lists and instructions that came again unchanged.
func (f *folder) findRepeatedText() {
	origins, texts := map[string]bool{}, map[uint64]bool{}
	for _, i := range slices.Backward(f.t.Live) {
		block := &f.t.Blocks[i]
		if block.Kind != transcript.Injected && (block.Kind != transcript.System || !f.t.Rules.Client || block.Step == 0) {
			continue
		}
		f.repeated[i] = texts[block.Hash] || origins[block.Origin] && agent.RoleOf(block.Origin) == agent.Reminder
		origins[block.Origin], texts[block.Hash] = true, true
	}
}

func (f *folder) placeOf(i int) place {
	block := &f.t.Blocks[i]
	role := agent.RoleOf(block.Origin)
	switch {
	case f.repeated[i]:
		return dropped
	case block.FromModel() && f.wholeSteps[block.Step]:
		return between
	case block.FromModel():
		return folded
	case block.Kind == transcript.Injected && (role == agent.OneOff || role == agent.Skill && block.Step < f.request):
		return folded
	case block.Kind == transcript.Injected, block.Kind == transcript.System && !f.t.Rules.SystemLeads:
		return beside
	}
	return between
}

// firstKept returns where, among the live blocks, the steps that stay as they are start. The last one always does.
func (f *folder) firstKept() int { return firstOfStep(f.t, min(f.recent, f.t.FirstOfLast(1))) }

// afterLastLedger returns where, among the live blocks, the part starts that no earlier run has been through.
func (f *folder) afterLastLedger() int {
	if len(f.ledgers) == 0 {
		return 0
	}
	return f.ledgers[len(f.ledgers)-1] + 1
}

func (f *folder) ledgerTokens() (tokens int) {
	for _, at := range f.ledgers {
		tokens += f.weight(f.t.Live[at])
	}
	return tokens
}
