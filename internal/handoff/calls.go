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

// safeName makes a tool's name safe to write without quotes.
func safeName(tool string) string {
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

func (h *Handoff) addCall(t *transcript.Transcript, block int) {
	b, arguments := &t.Blocks[block], t.Arguments(block)
	if reply := agent.ReplyText(b.Tool, arguments); reply != "" {
		h.addReply(reply, b.Step)
		return
	}
	h.noteModelStep(b.Step)
	h.concluded = false
	h.countCall(b.Tool, arguments)
	if b.Pair == transcript.None && !b.Server {
		h.noteLast(Call{Step: h.step(b.Step), Tool: safeName(b.Tool), Subject: subjectOf(b.Tool, arguments), Result: resultNone})
		h.noteFiles(b.Tool, arguments, false)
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

// countCall adds a call to its tool's Work.
func (h *Handoff) countCall(tool string, arguments jsonspan.Value) {
	work := h.work(safeName(tool))
	work.Calls++
	subject := ""
	switch command := agent.Command(arguments); {
	case command != "":
		h.codingCalls++
		if main := agent.MainInvocation(agent.Invocations(command)); main.Purpose != agent.Look {
			subject = oneLine(main.Program, longestSubject/3)
		}
	case len(agent.Files(tool, arguments)) > 0 || agent.IsSearch(tool, arguments) || agent.IsFileTool(tool):
		h.codingCalls++
	case !agent.IsTodoTool(tool) && agent.PolledProcess(tool, arguments) == "":
		subject = texts.Clip(subjectOf(tool, arguments), longestSubject/3)
		if !agent.IsClientTool(tool) && !arguments.IsString() {
			h.businessCalls++
			work.shown = true
		}
	}
	if subject != "" && subject != work.Tool && !strings.Contains(subject, "=[") {
		work.Subjects = append(slices.DeleteFunc(work.Subjects, func(old string) bool { return old == subject }), subject)
		work.Subjects = last(work.Subjects, mostSubjects)
	}
}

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

// addResult takes in a call's result.
func (h *Handoff) addResult(tool string, arguments jsonspan.Value, output agent.Output, step int) {
	if agent.ReplyText(tool, arguments) != "" {
		return
	}
	call := Call{Step: h.step(step), Tool: safeName(tool), Subject: subjectOf(tool, arguments), Result: resultDone}
	if reason, refused := output.Refusal(); refused {
		h.addDeclined(call, reason)
		return
	}
	if output.Failed {
		h.work(call.Tool).Failed++
		if agent.NeverRan(output.Text) {
			return
		}
	}
	isMissing := len(output.Text) < longestResult && strings.HasSuffix(strings.TrimSpace(output.Text), ": No such file or directory") // a pipe hides the status
	if !h.noteFiles(tool, arguments, output.Failed || isMissing) {
		for _, file := range agent.FilesInResult(tool, output.Text) {
			h.useFile(file)
		}
	}
	command, isShell := h.commandOf(tool, arguments, output)
	switch {
	case isShell:
		call = h.commandEnded(call, command, output)
		if file := output.SavedAt(); file != "" {
			text := texts.Clip(call.Subject, longestSubject) + " printed more than was shown. All of it is in " + maskedCopy(file)
			h.addOutcome(Outcome{Step: call.Step, From: call.Tool, Text: text, temporary: true})
		}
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

// addDeclined keeps a call that the user refused. Their reason is their own words, so it may hold instructions.
func (h *Handoff) addDeclined(call Call, reason string) {
	call.Result = resultDeclined
	if reason = maskedCopy(reason); reason != "" {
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
	} else if report := agent.SubagentReport(output); agent.IsSubagent(tool) && len(report) > 2*longestResult {
		o.Text, o.temporary = fromFirstHeading(report), true
	}
	if o.Text = maskedCopy(o.Text); o.Text != "" {
		h.addOutcome(o)
	}
}
