package strategy

import (
	"slices"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/transcript"
)

// treatment is what becomes of an old block.
type treatment uint8

const (
	folded          treatment = iota // into a ledger
	dropped                          // since a later block says the same
	keptInRun                        // it stays, and a run goes on past it
	keptBetweenRuns                  // it stays, and ends a run
)

// foldPlanner knows what the agent still works from, and so must stay whole.
type foldPlanner struct {
	*View
	numbers []int // by step, its number before any was folded
	request int   // the step after which the running request was made

	wholeSteps map[int]bool
	repeated   map[int]bool // injected and system blocks that a later one stands in for
	// turnOpener is the step that opens a running turn with thinking, where the request's mode
	// asks for one. A ledger starts a turn of its own, so that step stays, behind the ledger.
	turnOpener   int
	bridgeTokens int   // what a ledger may need on either side
	ledgerPlaces []int // among the live blocks
}

func newFoldPlanner(v *View) *foldPlanner {
	f := &foldPlanner{View: v, numbers: v.t.StepNumbers(), request: runningRequest(v.t), wholeSteps: map[int]bool{}, repeated: map[int]bool{}}
	f.bridgeTokens = v.t.BridgeTokens()
	f.findWholeSteps()
	f.findRepeatedText()
	turn, open := openLoop(v.t)
	for at, i := range v.t.Live {
		switch block := &v.t.Blocks[i]; {
		case block.IsLedger():
			f.ledgerPlaces = append(f.ledgerPlaces, at)
		case block.Kind == transcript.Thinking && f.turnOpener == 0 && v.t.ManualThinking && open && block.Step >= turn:
			f.turnOpener, f.wholeSteps[block.Step] = block.Step, true
		}
	}
	f.keepServerRunsWhole()
	return f
}

// findWholeSteps finds the steps with a protected result, with one that loads tools or relays the user,
// with the latest to-do list or with something unknown, and those that a system message has to lead to.
func (f *foldPlanner) findWholeSteps() {
	t, hasTodoList, next := f.t, false, transcript.None
	for _, i := range slices.Backward(t.Live) {
		block := &t.Blocks[i]
		role := t.Messages[block.Message].Role
		switch {
		case f.protected[i], block.Kind == transcript.Other && (role == transcript.Assistant || role == transcript.ToolResult):
			f.wholeSteps[block.Step] = true
		case block.Kind == transcript.ToolResult && block.Fixed && (agent.LoadsTools(block.Tool) || t.Content(i).LoadsTools):
			f.wholeSteps[block.Step] = true
		case block.Kind == transcript.ToolUse && !hasTodoList && (agent.IsTodoTool(block.Tool) || block.Tool == agent.ScriptTool):
			if arguments := t.Arguments(i); agent.TodoList(block.Tool, arguments).Exists() && !f.wasRejected(block) {
				f.wholeSteps[block.Step], hasTodoList = true, !agent.MergesTodos(arguments)
			}
		case block.Notable && agent.RelaysUser(t.Text(i)):
			f.wholeSteps[block.Step] = true
		case block.Kind == transcript.Other && t.Rules.ReasoningLeads && next != transcript.None: // an unknown item may open the response after it
			f.wholeSteps[next] = true
		case role == transcript.System && t.Rules.SystemLeads && block.Step > 0 && next != transcript.None:
			f.wholeSteps[next] = true
		}
		if block.FromModel() {
			next = block.Step
		}
	}
}

// keepServerRunsWhole keeps all the steps over which a server's call is open if one of them stays, since no ledger may stand among them.
func (f *foldPlanner) keepServerRunsWhole() {
	for _, run := range f.t.ServerRuns() {
		stays := false
		for step := run.First; step <= run.Last; step++ {
			stays = stays || f.wholeSteps[step]
		}
		for step := run.First; step <= run.Last && stays; step++ {
			f.wholeSteps[step] = true
		}
	}
}

// wasRejected reports whether a call had no effect. A script may fail after it has done part of its work.
func (f *foldPlanner) wasRejected(call *transcript.Block) bool {
	return call.Pair != transcript.None && call.Tool != agent.ScriptTool && (f.t.Blocks[call.Pair].IsError || agent.NeverRan(f.t.Text(call.Pair)))
}

// findRepeatedText finds the reminders that came again, and the lists and instructions that came again unchanged.
func (f *foldPlanner) findRepeatedText() {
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

func (f *foldPlanner) treatmentOf(i int) treatment {
	block := &f.t.Blocks[i]
	role := agent.RoleOf(block.Origin)
	switch {
	case block.IsBridge():
		return keptInRun
	case f.repeated[i]:
		return dropped
	case block.FromModel() && f.wholeSteps[block.Step]:
		return keptBetweenRuns
	case block.FromModel(), block.Origin == agent.OriginEarlierReply:
		return folded
	case block.Kind == transcript.Injected && (role == agent.OneOff || role == agent.Skill && block.Step < f.request):
		return folded
	case block.Kind == transcript.Injected, block.Kind == transcript.System && !f.t.Rules.SystemLeads:
		return keptInRun
	}
	return keptBetweenRuns
}

// firstOfLast returns where, among the live blocks, the steps from the given one on start. The last step is always among them.
func (f *foldPlanner) firstOfLast(step int) int {
	return firstOfStep(f.t, min(step, f.t.FirstOfLast(1)))
}

// afterLastLedger returns where, among the live blocks, the part starts that no earlier run has been through.
func (f *foldPlanner) afterLastLedger() int {
	if len(f.ledgerPlaces) == 0 {
		return 0
	}
	return f.ledgerPlaces[len(f.ledgerPlaces)-1] + 1
}

func (f *foldPlanner) ledgerTokens() (tokens int) {
	for _, at := range f.ledgerPlaces {
		tokens += f.weight(f.t.Live[at])
	}
	return tokens
}
