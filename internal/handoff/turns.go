package handoff

import (
	"slices"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/secret"
	"github.com/winnow/winnow/internal/texts"
	"github.com/winnow/winnow/internal/transcript"
)

// A Turn is one request and what came of it. Secrets in it are masked.
type Turn struct {
	Step         int // its last, as the transcript counts
	Request      string
	Instructions []string
	Actions      []Action // without the calls that only look at files
	Changed      []string
	Remarks      []string // what the agent said on the way
	Reply        string   // empty if the turn was cut short
}

// An Action is a call and how it ended.
type Action struct {
	Tool, Subject string
	Program       string        // of a shell command, such as "go test"
	Purpose       agent.Purpose // of a shell command
	Housekeeping  bool          // a tool with which the agent runs its own session
	OnFile        bool          // a tool that reads or edits a file
	Failed        bool
	Error         string // the diagnosis
}

// Turns divides a session's own history, what a compaction hid included, at the
// user's requests. A handoff that opens it gives only the request that it left open.
func Turns(t *transcript.Transcript) (turns []Turn, err error) {
	var h Handoff
	var turn Turn
	finish := func() {
		if turn.Step > 0 || turn.Request != "" {
			turn.Changed = h.changed.paths()
			turns = append(turns, turn)
		}
		turn, h.changed = Turn{}, fileLog{}
	}
	for _, i := range withOriginals(t, t.Live) {
		b := &t.Blocks[i]
		if b.IsLedger() {
			continue
		}
		if b.Kind == transcript.ToolResult {
			turn.noteResult(&h, t, i)
			continue
		}
		message, latest, reply, opening := h.message, h.Latest, h.Reply, h.Through == 0 && h.Goal == ""
		if err := h.absorb(t, []int{i}); err != nil {
			return nil, err
		}
		if h.message != message || b.FromModel() && h.Latest != latest { // the second is a slash command
			finish()
		}
		if opening && h.concluded && b.Kind == transcript.User {
			continue
		}
		switch {
		case b.Kind == transcript.User && h.Latest != latest || h.message != message:
			turn.Request, turn.Instructions = h.Latest, instructionsIn(h.Latest)
		case b.Kind == transcript.ToolUse:
			turn.continueAt(&h, b.Step)
		case b.Kind == transcript.Assistant && h.Reply != reply:
			if h.Reply.Step == reply.Step { // the reply grew
				turn.Reply = ""
			}
			turn.continueAt(&h, b.Step)
			turn.Reply = h.Reply.Text
		}
	}
	finish()
	return turns, t.Source.Err()
}

// continueAt notes that what the agent said last was not the end of the turn.
func (turn *Turn) continueAt(h *Handoff, step int) {
	if turn.Reply != "" {
		turn.Remarks = append(turn.Remarks, turn.Reply)
	}
	turn.Step, turn.Request, turn.Reply = step, h.Latest, ""
}

func (turn *Turn) noteResult(h *Handoff, t *transcript.Transcript, block int) {
	b, arguments := &t.Blocks[block], t.Arguments(block)
	if b.Pair == transcript.None || agent.IsTodoTool(b.Tool) || agent.IsSearch(b.Tool, arguments) {
		return
	}
	output := outputOf(t, block)
	if output.Failed && agent.NeverRan(output.Text) {
		return
	}
	h.noteFiles(b.Tool, arguments, output.Failed)
	action := Action{Tool: safeName(b.Tool), Subject: subjectOf(b.Tool, arguments), Failed: output.Failed}
	if command, isShell := h.commandOf(b.Tool, arguments, output); isShell {
		runs := agent.Invocations(command.Text)
		main := agent.MainInvocation(runs)
		if main.Purpose == agent.Look || output.Process != "" {
			return
		}
		action.Subject, action.Program, action.Purpose = texts.Clip(scriptLine(runs), longestSubject), oneLine(main.Program, longestSubject), main.Purpose
	} else {
		action.OnFile, action.Housekeeping = len(agent.Files(b.Tool, arguments)) > 0, agent.IsHousekeeping(b.Tool) || arguments.IsString()
	}
	if output.Failed {
		action.Error = agent.Diagnosis(secret.Mask(texts.Shorten(output.Text, mostScanned)), longestResult)
	}
	turn.Actions = append(turn.Actions, action)
}

// Findings returns the sentences of the remarks that name a cause or a decision, or if all is set any result.
func (turn *Turn) Findings(all bool) (findings []string) {
	for _, remark := range turn.Remarks {
		if text, lasting := findingsIn(remark); text != "" && (lasting || all) {
			findings = append(findings, text)
		}
	}
	return slices.Compact(findings)
}
