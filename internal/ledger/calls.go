package ledger

import (
	"cmp"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/digest"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/texts"
	"github.com/winnow/winnow/internal/transcript"
)

func (a *eventCollector) addCall(call int) {
	block, arguments := &a.Transcript.Blocks[call], a.Transcript.Arguments(call)
	result := ""
	if block.Pair != transcript.None {
		result = a.Text(block.Pair)
	}
	output := agent.ReadOutput(result)
	output.Failed = output.Failed || block.Pair != transcript.None && a.Transcript.Blocks[block.Pair].IsError

	process := agent.PolledProcess(block.Tool, arguments)
	if e := a.running[process]; e != nil { // more output of an earlier command
		a.addSettings(e, call, arguments)
		a.addResult(e, call, result, output)
		return
	}
	if changes := agent.Changes(block.Tool, arguments); len(changes) > 0 && !output.Failed {
		for n, change := range changes {
			e := a.newEvent(call, [...]Verb{agent.Edit: Edited, agent.Write: Wrote, agent.Delete: Deleted}[change.Action], change.Path)
			written := func() string { return agent.Changes(block.Tool, a.Transcript.Arguments(call))[n].Text }
			e.sources = []digest.Source{{Text: written, Step: block.Step, Tokens: block.Tokens / len(changes), FirstLine: 1}}
			if e = a.add(e); n == len(changes)-1 && len(result) > shortResult && agent.Command(arguments) == "" {
				e.sources = append(e.sources, a.source(block.Pair))
			}
		}
		if agent.Command(arguments) == "" || !arguments.IsString() { // only a script can run commands beside a patch
			return
		}
	}
	e := a.describe(call, arguments)
	a.addResult(e, call, result, output)
	if e = a.add(e); output.Process != "" {
		a.running[output.Process] = e
	}
}

// describe starts the event for a call that is no successful change of files.
func (a *eventCollector) describe(call int, arguments jsonspan.Value) *event {
	tool := a.Transcript.Blocks[call].Tool
	if command := agent.Command(arguments); command != "" && !agent.IsPatch(command) {
		command = strings.TrimPrefix(strings.TrimSpace(command), "cd "+a.Transcript.Folder+" && ")
		longest := longestCommand
		if agent.OnlyLooks(command) {
			longest = longestLook
		}
		subject, rest := commandLine(command, longest)
		e := a.newEvent(call, Ran, subject)
		if rest != "" {
			e.sources = []digest.Source{a.heldSource(call, rest)}
		}
		a.addSettings(e, call, arguments)
		return e
	}
	files := agent.Files(tool, arguments)
	if len(files) == 1 && files[0].Action == agent.Read {
		return a.newEvent(call, Read, files[0].Path)
	}
	e := a.newEvent(call, Called, agent.Describe(arguments))
	switch change := agent.ChangesPlan(tool, arguments); {
	case len(files) > 0: // a change that failed
		e.Tool, e.Subject, e.trivial = tool, files[0].Path, true
		return e
	case agent.AsksUser(tool):
		e.Verb, e.Subject = Asked, texts.Clip(agent.ArgumentText(arguments), longestLook)
		return e
	case change == agent.WrittenPlan:
		e.Verb, e.Tool = Planned, tool
		e.setProse(agent.ArgumentText(arguments))
		return e
	case change == agent.OneTodo:
		e.Verb, e.Tool, e.Subject = Planned, tool, agent.DescribeTodo(arguments)
		return e
	case change == agent.WholeTodoList: // the latest list stays whole, outside the ledger
		e.Subject, e.trivial = "an earlier to-do list", true
	}
	e.Tool = tool
	if block := &a.Transcript.Blocks[call]; block.Bytes > longestLook && !e.trivial {
		text := func() string { return agent.ArgumentText(a.Transcript.Arguments(call)) }
		e.sources = []digest.Source{{Text: text, Step: block.Step, Tokens: block.Tokens}}
	}
	return e
}

// addSettings offers for quoting what a command was run with, such as its folder or its time limit.
func (a *eventCollector) addSettings(e *event, call int, arguments jsonspan.Value) {
	if settings := agent.CommandSettings(arguments); len(settings) > 0 {
		e.sources = append(e.sources, a.heldSource(call, "(with "+strings.Join(settings, ", ")+")"))
	}
}

// commandLine puts a command on one line, and returns the rest of a long one apart.
func commandLine(command string, longest int) (line, rest string) {
	if len(command) > longest {
		head := texts.Head(command, longest)
		if cut := strings.LastIndexByte(head, '\n'); cut > 0 {
			head = head[:cut]
		} else if cut := strings.LastIndexByte(head, ' '); cut > 0 {
			head = head[:cut]
		}
		command, rest = head+" …", command[len(head):]
	}
	return strings.ReplaceAll(command, "\n", " ⏎ "), rest
}

// addResult gives a call's event what came of it.
func (a *eventCollector) addResult(e *event, call int, result string, output agent.Output) {
	block := &a.Transcript.Blocks[call]
	looks := e.Verb == Read || e.Verb == Ran && agent.OnlyLooks(e.Subject)
	failed := output.Failed || e.Verb == Ran && !looks && agent.ShowsFailure(output.Text)
	switch reason, refused := output.Refusal(); {
	case block.Pair == transcript.None:
		return
	case refused:
		e.Outcome, e.trivial = Refused, false
		e.quote(texts.Clip(reason, longestAnswer))
		return
	case e.Verb == Asked:
		e.quote(texts.Clip(output.Text, longestAnswer))
		return
	case e.Verb == Planned && !failed:
		if len(result) <= shortResult && e.fuller == "" {
			e.quote(texts.Clip(output.Text, longestLook))
		}
		return
	case failed && e.Outcome == "" && (!looks || len(result) <= shortResult): // a search that printed much did its work, whatever its status
		e.Outcome, e.trivial = Failed, e.trivial || agent.NeverRan(result)
		e.quote(agent.Diagnosis(output.Text, longestDiagnosis))
	}
	if e.trivial || a.Needless[block.Pair] {
		return
	}
	switch {
	case failed:
		e.ending = ""
	case agent.IsSubagent(block.Tool) || a.fetchesRequest(e, block.Step):
		e.gist = gistOf(output.Text)
	case e.Verb == Ran && !looks || e.Verb == Called && len(output.Text) <= longestEnding:
		e.ending = cmp.Or(endingOf(output.Text), e.ending)
	}
	source := a.source(block.Pair)
	source.Text = func() string { return agent.ReadOutput(a.Text(block.Pair)).Text }
	source.Failed, source.Report = failed && !looks, agent.IsSubagent(block.Tool)
	if files := agent.Files(block.Tool, a.Transcript.Arguments(call)); looks && len(files) == 1 && files[0].Alone && !failed {
		source.FirstLine = files[0].First
	}
	e.sources = append(e.sources, source)
}

// fetchesRequest reports whether a call may have fetched what the user only named, such as an
// issue or a specification: it comes early in a turn, and is no look at code.
func (a *eventCollector) fetchesRequest(e *event, step int) bool {
	const early = 3 // steps
	isDocument := strings.Contains(e.Subject, ".md") || strings.Contains(e.Subject, ".txt")
	fetches := e.Verb == Called && !agent.IsSearchTool(e.Tool) || e.Verb == Read && isDocument ||
		e.Verb == Ran && (isDocument && agent.OnlyLooks(e.Subject) || agent.ViewsTicket(e.Subject))
	return fetches && step < a.firstStep+early
}

func (e *event) quote(text string) {
	if text != "" {
		e.Quotes = append(e.Quotes, text)
	}
}
