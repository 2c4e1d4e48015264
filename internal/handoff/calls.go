package handoff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/placeholder"
	"github.com/winnow/winnow/internal/secret"
	"github.com/winnow/winnow/internal/texts"
	"github.com/winnow/winnow/internal/transcript"
)

const (
	mostSubjects, mostLastCalls   = 8, 6
	longestSubject, longestResult = 160, 300
)

// The results of a call that has no output worth showing.
const (
	resultDone     = "done"
	resultFailed   = "failed"
	resultDeclined = "declined by the user"
	resultRunning  = "still running"
	resultNone     = "no result: the call was cut short or is still running"
)

// nameOf makes a tool's name safe to write without quotes.
func nameOf(tool string) string {
	return cmp.Or(strings.Join(strings.FieldsFunc(texts.Head(tool, longestSubject), func(r rune) bool {
		return r <= ' ' || r > '~' || strings.ContainsRune(`|:"<>`, r)
	}), "_"), "tool")
}

// oneLine masks a text from the session and cuts it to about n bytes.
func oneLine(text string, n int) string {
	return texts.Clip(secret.Mask(texts.Head(text, mostScanned)), n)
}

// subjectOf says what a call is about: its files, or its command or other arguments.
func subjectOf(tool string, arguments jsonspan.Value) string {
	files, command := agent.Files(tool, arguments), agent.Command(arguments)
	if len(files) > 0 && (command == "" || agent.IsPatch(command)) {
		return oneLine(files[0].Path, longestResult)
	}
	return oneLine(cmp.Or(command, agent.Describe(arguments)), longestSubject)
}

func (h *Handoff) call(t *transcript.Transcript, block int) {
	b, arguments := &t.Blocks[block], t.Arguments(block)
	if reply := agent.ReplyText(b.Tool, arguments); reply != "" {
		h.agent(reply, b.Step)
		return
	}
	h.resume(b.Step)
	h.concluded = false
	h.count(b.Tool, arguments)
	if b.Pair == transcript.None && !b.Server {
		h.noteLast(Call{Step: h.step(b.Step), Tool: nameOf(b.Tool), Subject: subjectOf(b.Tool, arguments), Result: resultNone})
		h.touch(b.Tool, arguments, false)
		h.updateTodo(b.Tool, arguments, "")
	}
}

func (h *Handoff) work(tool string) *Work {
	if h.tools == nil {
		h.tools = map[string]int{}
	}
	i, known := h.tools[tool]
	if !known {
		i = len(h.Done)
		h.tools[tool] = len(h.Done)
		h.Done = append(h.Done, Work{Tool: tool})
	}
	return &h.Done[i]
}

// count adds a call to its tool's Work.
func (h *Handoff) count(tool string, arguments jsonspan.Value) {
	work := h.work(nameOf(tool))
	work.Calls++
	subject := ""
	switch command := agent.Command(arguments); {
	case command != "":
		h.benchCalls++
		if main := agent.MainInvocation(agent.Invocations(command)); main.Purpose != agent.Look {
			subject = oneLine(main.Program, longestSubject/3)
		}
	case len(agent.Files(tool, arguments)) > 0 || agent.IsSearch(tool, arguments) || agent.IsFileTool(tool):
		h.benchCalls++
	case !agent.IsTodoTool(tool) && agent.PolledProcess(tool, arguments) == "":
		subject = texts.Clip(subjectOf(tool, arguments), longestSubject/3)
		if !agent.IsClientTool(tool) && !arguments.IsString() {
			h.caseCalls++
			work.shown = true
		}
	}
	if subject != "" && subject != work.Tool && !strings.Contains(subject, "=[") {
		work.Subjects = append(slices.DeleteFunc(work.Subjects, func(old string) bool { return old == subject }), subject)
		work.Subjects = last(work.Subjects, mostSubjects)
	}
}

func last[T any](items []T, n int) []T { return items[max(0, len(items)-n):] }

// outputOf reads a result, or what an earlier compaction kept of it.
func outputOf(t *transcript.Transcript, block int) agent.Output {
	text := t.Text(block)
	if _, kept, marked := placeholder.Parse(text); marked {
		text = kept
	}
	output := agent.ReadOutput(text)
	output.Failed = output.Failed || t.Blocks[block].IsError
	return output
}

// finished takes in a call's result.
func (h *Handoff) finished(tool string, arguments jsonspan.Value, output agent.Output, step int) {
	if agent.ReplyText(tool, arguments) != "" {
		return
	}
	call := Call{Step: h.step(step), Tool: nameOf(tool), Subject: subjectOf(tool, arguments), Result: resultDone}
	if reason, refused := agent.Refusal(output.Text); refused {
		h.declined(call, reason)
		return
	}
	if output.Failed {
		h.work(call.Tool).Failed++
		if agent.NeverRan(output.Text) {
			return
		}
	}
	if !h.touch(tool, arguments, output.Failed) {
		for _, file := range agent.FilesInResult(tool, output.Text) {
			h.useFile(file)
		}
	}
	command, isShell := h.commandOf(tool, arguments, output)
	switch {
	case isShell:
		call = h.ran(call, command, output)
		if len(agent.Files(tool, arguments)) == 0 && call.looks && call.Result == resultDone {
			call.excerpt = oneLine(output.Text, longestResult)
		}
	case output.Failed:
		call.Result = resultFailed
		if !agent.IsSearch(tool, arguments) && (!h.isCoding() || !agent.IsHousekeeping(tool)) {
			h.toolFailed(call, output.Text)
		}
	default:
		files := agent.Files(tool, arguments)
		call.looks = agent.IsSearch(tool, arguments) || len(files) > 0 && files[0].Action == agent.Read
		h.toolWorked(call, files)
		h.updateTodo(tool, arguments, output.Text)
		h.keepReport(call, tool, arguments, output.Text)
	}
	if !agent.IsTodoTool(tool) && agent.ChangesPlan(tool, arguments) == agent.NoPlanChange {
		h.noteLast(call)
	}
}

// noteLast adds to the last calls. Of calls that do the same, the last is enough.
func (h *Handoff) noteLast(call Call) {
	h.LastCalls = slices.DeleteFunc(h.LastCalls, func(old Call) bool {
		return old.Subject == call.Subject && (old.Tool == call.Tool && old.Result == call.Result || old.Result == resultRunning)
	})
	h.LastCalls = last(append(h.LastCalls, call), mostLastCalls)
}

// declined keeps a call that the user refused. Their reason is their own words, so it may hold instructions.
func (h *Handoff) declined(call Call, reason string) {
	call.Result = resultDeclined
	if reason = clean(reason); reason != "" {
		call.Result += ": " + gist(reason, longestAsked)
		h.addInstructions(reason)
	}
	h.abandon(call)
}

// keepReport keeps the user's answer to a question, an accepted plan, and a subagent's findings until the agent has summed them up.
func (h *Handoff) keepReport(call Call, tool string, arguments jsonspan.Value, output string) {
	o := Outcome{Step: call.Step, From: call.Tool}
	if answer := agent.UsersAnswer(tool, output); answer != "" {
		o.Text = answer
	} else if plan := arguments.Get("plan").Str(); plan != "" {
		o.Text = plan
	} else if report := agent.Report(output); agent.IsSubagent(tool) && len(report) > 2*longestResult {
		o.Text, o.passing = fromFirstHeading(report), true
	}
	if o.Text = clean(o.Text); o.Text != "" {
		h.addOutcome(o)
	}
}
