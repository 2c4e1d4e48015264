package ledger

import (
	"cmp"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/digest"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/texts"
	"github.com/winnow/winnow/internal/transcript"
)

// How much of each is given, in bytes.
const (
	longestCommand   = 400
	longestLook      = 200 // a command that only looks
	longestDiagnosis = 240
	longestAnswer    = 1000 // of the user's
	// A result of up to shortResult bytes says little but that the call worked, if the call changed a file or the to-do list.
	shortResult = 400
)

// event is an entry that may go into a ledger.
type event struct {
	Entry
	// fuller is a longer subject, for where there is room. After is the prose that follows each of the two.
	fuller             string
	after, afterFuller string

	sources   []digest.Source // what may be quoted under it
	trivial   bool            // it says nothing of the work, as a call that the client did not accept
	overtaken bool            // it failed, and the same call later worked
	listed    bool
}

// account collects the events of one run.
type account struct {
	*History
	events  []*event
	same    map[eventKey]*event
	running map[string]*event // by process, the commands that had not ended
}

// eventKey is equal for events that are told as one.
type eventKey struct {
	verb                 Verb
	tool, subject, cause string
}

func (h *History) eventsOf(blocks []int) []*event {
	a := account{History: h, same: map[eventKey]*event{}, running: map[string]*event{}}
	calls := map[int]bool{} // the steps that made any
	for _, i := range blocks {
		if block := &h.Transcript.Blocks[i]; block.Kind == transcript.ToolUse {
			calls[block.Step] = true
		}
	}
	for _, i := range blocks {
		switch block := &h.Transcript.Blocks[i]; {
		case block.IsLedger():
			a.addLedger(i)
		case block.Kind == transcript.Assistant && calls[block.Step]:
			a.add(a.prose(i, Said, h.Transcript.Text(i)))
		case block.Kind == transcript.Assistant:
			a.add(a.prose(i, Replied, h.Transcript.Text(i)))
		case block.Kind == transcript.ToolUse:
			a.addCall(i)
		case block.Kind == transcript.Injected:
			e := a.newEvent(i, Received, cmp.Or(block.Origin, agent.OriginClient))
			e.sources = []digest.Source{a.source(i)}
			e.sources[0].Report = block.Origin == agent.OriginNotification
			a.add(e)
		}
	}
	slices.SortStableFunc(a.events, func(x, y *event) int { return cmp.Compare(x.Step, y.Step) })
	return a.events
}

func (a *account) newEvent(i int, verb Verb, subject string) *event {
	return &event{Entry: Entry{Step: a.Numbers[a.Transcript.Blocks[i].Step], Verb: verb, Times: 1, Subject: subject}}
}

func (a *account) source(i int) digest.Source {
	block := &a.Transcript.Blocks[i]
	return digest.Source{Text: func() string { return a.Text(i) }, Step: block.Step, Tokens: block.Tokens}
}

// add lists an event, or counts it with an earlier one that is the same, which it then returns.
func (a *account) add(e *event) *event {
	if e == nil {
		return nil
	}
	key := eventKey{verb: e.Verb, tool: e.Tool, subject: e.Subject}
	if e.Outcome != "" || e.Verb == Asked {
		key.cause = string(e.Outcome) + strings.Join(e.Quotes, "\n")
	}
	earlier := a.same[key]
	if earlier == nil {
		a.same[key], a.events = e, append(a.events, e)
		return e
	}
	earlier.Times, earlier.sources = earlier.Times+e.Times, append(earlier.sources, e.sources...)
	if e.Verb != Read {
		earlier.Step = e.Step
	}
	return earlier
}

// addLedger takes the entries of an earlier ledger, whose quotations then compete with all others.
func (a *account) addLedger(i int) {
	earlier, _ := Parse(a.Transcript.Text(i))
	for _, entry := range earlier.Entries {
		e, kept := &event{Entry: entry}, 0
		if e.Verb == Said || e.Verb == Replied {
			e.setProse(entry.Subject)
		}
		if e.Outcome != "" || e.Verb == Asked {
			kept = min(1, len(entry.Quotes))
		}
		if e.Quotes = entry.Quotes[:kept:kept]; kept < len(entry.Quotes) {
			e.sources = []digest.Source{a.heldSource(i, strings.Join(entry.Quotes[kept:], "\n"))}
		}
		a.add(e)
	}
}

// heldSource is a source whose text is a small part of a block's.
func (a *account) heldSource(i int, text string) digest.Source {
	const bytesPerToken = 3
	return digest.Source{Text: func() string { return text }, Step: a.Transcript.Blocks[i].Step, Tokens: len(text)/bytesPerToken + 1}
}

func (a *account) prose(i int, verb Verb, text string) *event {
	if text = strings.TrimSpace(text); text == "" {
		return nil
	}
	e := a.newEvent(i, verb, "")
	e.setProse(text)
	return e
}

func (a *account) addCall(call int) {
	block, arguments := &a.Transcript.Blocks[call], a.Transcript.Arguments(call)
	result := ""
	if block.Pair != transcript.None {
		result = a.Text(block.Pair)
	}
	output := agent.ReadOutput(result)
	output.Failed = output.Failed || block.Pair != transcript.None && a.Transcript.Blocks[block.Pair].IsError

	process := agent.PolledProcess(block.Tool, arguments)
	if e := a.running[process]; e != nil { // more output of an earlier command
		a.conclude(e, call, result, output)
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
	a.conclude(e, call, result, output)
	if e = a.add(e); output.Process != "" {
		a.running[output.Process] = e
	}
}

// describe starts the event for a call that is no successful change of files.
func (a *account) describe(call int, arguments jsonspan.Value) *event {
	tool := a.Transcript.Blocks[call].Tool
	if command := agent.Command(arguments); command != "" && !strings.Contains(command, "*** Begin Patch") {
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
		e.Verb = Planned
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

// conclude gives a call's event what came of it.
func (a *account) conclude(e *event, call int, result string, output agent.Output) {
	block := &a.Transcript.Blocks[call]
	looks := e.Verb == Read || e.Verb == Ran && agent.OnlyLooks(e.Subject)
	failed := output.Failed || e.Verb == Ran && !looks && agent.ShowsFailure(output.Text)
	switch reason, refused := agent.Refusal(result); {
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
	source := a.source(block.Pair)
	source.Text = func() string { return agent.ReadOutput(a.Text(block.Pair)).Text }
	source.Failed, source.Report = failed && !looks, agent.IsSubagent(block.Tool)
	if files := agent.Files(block.Tool, a.Transcript.Arguments(call)); looks && len(files) == 1 && files[0].Alone && !failed {
		source.FirstLine = files[0].First
	}
	e.sources = append(e.sources, source)
}

func (e *event) quote(text string) {
	if text != "" {
		e.Quotes = append(e.Quotes, text)
	}
}
