package handoff

import (
	"cmp"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/ledger"
)

// absorbLedger takes in a ledger's entries as the steps that they stand for. Later steps count on from its last.
func (h *Handoff) absorbLedger(text string) {
	folded, _ := ledger.Parse(text)
	for _, entry := range folded.Entries {
		step := entry.Step - h.foldedSteps
		h.absorbEntry(entry, step)
		h.Through = max(h.Through, h.step(step))
	}
	h.Through = max(h.Through, h.step(folded.Last-h.foldedSteps))
	h.foldedSteps += folded.Steps()
	h.Facts.StepsBefore += folded.Steps()
}

func (h *Handoff) absorbEntry(e ledger.Entry, step int) {
	quoted := strings.Join(e.Quotes, "\n")
	switch e.Verb {
	case ledger.Said, ledger.Replied:
		h.addReply(strings.TrimSpace(e.Subject+"\n"+quoted), step)
		h.concluded = e.Verb == ledger.Replied
		return
	case ledger.Received:
		h.notified = true
		return
	}
	h.noteModelStep(step)
	h.concluded = false
	tool, arguments := callOf(e)
	h.countCall(tool, arguments)
	switch {
	case e.Outcome == ledger.Refused:
		h.addDeclined(Call{Step: h.step(step), Tool: safeName(tool), Subject: subjectOf(tool, arguments)}, quoted)
	case e.Verb == ledger.Asked:
		h.addOutcome(Outcome{Step: h.step(step), From: safeName(tool), Text: maskedCopy(quoted)})
	case e.Verb == ledger.Planned && !agent.IsTodoTool(tool):
		h.addOutcome(Outcome{Step: h.step(step), From: safeName(tool), Text: maskedCopy(e.Subject + "\n" + quoted)})
	default:
		if e.Outcome == ledger.Failed && len(e.Quotes) > 0 {
			quoted = e.Quotes[0] // the diagnosis
		} else if e.Verb == ledger.Called && !agent.IsClientTool(tool) {
			h.Facts.AddToolText(tool, e.Subject+"\n"+quoted, step)
		}
		h.addResult(tool, arguments, agent.Output{Text: quoted, Failed: e.Outcome == ledger.Failed}, step)
	}
}

// callOf makes up a call that does what an entry says.
func callOf(e ledger.Entry) (tool string, arguments jsonspan.Value) {
	key := "path"
	switch e.Verb {
	case ledger.Ran:
		tool, key, e.Subject = "shell", "command", strings.ReplaceAll(e.Subject, " ⏎ ", "\n")
	case ledger.Read:
		tool = "read"
	case ledger.Edited:
		tool = "edit"
	case ledger.Wrote:
		tool = "write"
	case ledger.Deleted:
		tool = "delete"
	case ledger.Planned:
		return e.Tool, agent.TodoArguments(e.Subject)
	default:
		tool, key = cmp.Or(e.Tool, "question"), "arguments"
	}
	arguments, _ = jsonspan.ParseString(`{"` + key + `":` + jsonspan.Quote(e.Subject) + "}") // Quote writes valid JSON
	return tool, arguments
}
