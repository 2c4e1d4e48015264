package account

import (
	"cmp"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/digest"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/placeholder"
	"github.com/winnow/winnow/internal/terminal"
	"github.com/winnow/winnow/internal/texts"
	"github.com/winnow/winnow/internal/transcript"
)

// The most that is held of each, in bytes.
const (
	longestName    = 80
	longestLine    = 400
	longestSubject = 1500
	longestOutput  = 1200
	longestChange  = 8000
)

// lineBreak stands for one in a command, which is told on one line.
const lineBreak = " ⏎ "

// Command returns the script of an entry that Ran.
func (e *Entry) Command() string { return strings.ReplaceAll(e.Subject, lineBreak, "\n") }

// call is a use of a tool and what came back.
type call struct {
	block, result int
	tool          string
	arguments     jsonspan.Value
	output        agent.Output
	refused       bool
	reason        string // the user's, for refusing
}

func (c *call) worked() bool { return c.result != transcript.None && !c.output.Failed && !c.refused }

func (c *call) prompt() string { return c.arguments.GetAny("prompt", "message", "task").Str() }

func (r *Reader) readCall(block int) *call {
	b := &r.t.Blocks[block]
	c := &call{block: block, result: b.Pair, tool: b.Tool, arguments: r.t.Arguments(block)}
	if c.result != transcript.None {
		result, text := &r.t.Blocks[c.result], r.resultText(c.result)
		c.output = agent.ReadOutput(text)
		c.output.Failed = c.output.Failed || result.IsError || !r.t.Rules.Client && agent.SaysFailed(c.tool, c.arguments, c.output.Text)
		c.reason, c.refused = agent.Refusal(text, result.IsError || result.KnownByText)
	}
	return c
}

// resultText returns a result, or what an earlier compaction kept of it.
func (r *Reader) resultText(block int) string {
	text := r.Text(block)
	if _, kept, marked := placeholder.Parse(text); marked {
		return kept
	}
	return text
}

func (r *Reader) addCall(block int) {
	c := r.readCall(block)
	command, plan := agent.Command(c.arguments), agent.ChangesPlan(c.tool, c.arguments)
	if plan == agent.WholeTodoList || plan == agent.OneTodo {
		r.addTodos(c, plan)
	}
	changed := c.worked() && r.addChanges(c, r.Number(r.t.Blocks[block].Step))
	switch reply := agent.ReplyText(c.tool, c.arguments); {
	case reply != "":
		r.addWords(block, Replied, reply)
	case command != "" && !agent.IsPatch(command):
		r.addCommand(c)
	case changed, agent.IsTodoTool(c.tool), plan == agent.WholeTodoList:
	case plan == agent.WrittenPlan:
		e := r.entry(block, Planned)
		e.Text, e.Outcome = r.prose(c.arguments.GetAny("plan", "summary").Str()), c.outcome()
		if e.Text == "" && c.worked() { // newer clients take the plan from a file, and repeat it in the result
			e.Text = r.prose(c.output.Text)
		}
		r.add(e)
	case agent.AsksUser(c.tool):
		r.addQuestion(c)
	case r.running[agent.PolledProcess(c.tool, c.arguments)].Kind == Ran && !agent.NeverRan(c.output.Text):
		r.addPoll(c)
	case agent.IsSubagent(c.tool) && c.worked() && (c.prompt() != "" || agent.PolledProcess(c.tool, c.arguments) != "" || strings.HasPrefix(c.tool, "wait")):
		r.addSubagent(c)
	default:
		r.addOtherCall(c)
	}
	if c.result != transcript.None && r.t.Blocks[c.result].Notable {
		r.addRelayed(c.result)
	}
	if c.reason != "" {
		r.add(Entry{Step: r.Number(r.t.Blocks[block].Step), Kind: Reason, Times: 1, Text: r.verbatim(c.reason)})
	}
}

// addRelayed quotes what Claude Code says that the user typed while a call ran. A page could claim the same, so it is not told as the user's.
func (r *Reader) addRelayed(result int) {
	e := r.entry(result, Received)
	if e.Subject, e.Output = relayed, r.prose(texts.Head(agent.Relayed(r.Text(result)), longestChange)); e.Output != "" {
		r.add(e)
	}
}

const relayed = "a note at the end of a result"

// outcome is what the client recorded of any call.
func (c *call) outcome() Outcome {
	switch {
	case c.result == transcript.None:
		return Unknown
	case c.refused:
		return Refused
	case c.output.Failed:
		return Failed
	}
	return ""
}

// commandOutcome also weighs what the script does with exit statuses, and what its output shows.
func (r *Reader) commandOutcome(c *call, runs []agent.Invocation) Outcome {
	looks := agent.MainInvocation(runs).Purpose == agent.Look
	recorded := c.output.HasStatus || r.t.Rules.FlagsExit || agent.IsClaudeCodeTool(c.tool)
	switch outcome := c.outcome(); {
	case outcome == Failed && looks && c.output.Exit == 1 && slices.ContainsFunc(runs, agent.Invocation.AnswersByStatus) && !agent.ShowsFailure(c.output.Text):
		return ""
	case outcome != "":
		return outcome
	case c.output.Process != "":
		return Running
	case looks:
		return ""
	case recorded && !hidesStatus(runs) && agent.ShowsFailure(c.output.Text): // the two disagree
		return Unknown
	case recorded && !hidesStatus(runs):
		return OK
	case agent.ShowsFailure(c.output.Text):
		return Failed
	}
	return Unknown
}

func hidesStatus(runs []agent.Invocation) bool {
	return slices.ContainsFunc(runs, func(run agent.Invocation) bool { return run.Hidden && run.Purpose != agent.Look })
}

func (r *Reader) addCommand(c *call) {
	e, commands := r.entry(c.block, Ran), agent.Commands(c.arguments)
	script := agent.Command(c.arguments)
	runs := agent.Invocations(script)
	e.Tool, e.Purpose, e.Outcome = c.tool, agent.MainInvocation(runs).Purpose, r.commandOutcome(c, runs)
	e.Looks = e.Purpose == agent.Look
	subject := r.Place.shortCommand(strings.TrimSpace(script), commands[0].Folder)
	e.Subject = r.line(strings.ReplaceAll(WithoutBlankLines(r.Mask(texts.Head(subject, longestChange))), "\n", lineBreak), longestSubject)
	if e.Outcome == Running {
		e.ID = r.line(c.output.Process, longestName)
	}
	if len(subject) > longestLine {
		e.sources = append(e.sources, r.source(c.block, len(subject)/bytesPerToken, func() string { return agent.Command(r.t.Arguments(c.block)) }))
	}
	r.offerSettings(&e, c)
	r.addResult(&e, c, agent.FilesOf(runs, commands[0].Folder))
	r.add(e)
	if c.result == transcript.None || c.refused || c.output.Failed && agent.NeverRan(c.output.Text) {
		return
	}
	// Where the status is a hidden program's, the script itself went on to its end.
	files := agent.ChangedFiles(runs, cmp.Or(commands[0].Folder, r.shellFolder(c.block)), c.output.Failed, c.output.Text)
	if e.Outcome != Failed && c.worked() {
		files = append(files, agent.FilesInResult(c.tool, c.output.Text)...)
		r.Place.follow(runs, r.Mask(texts.Shorten(c.output.Text, longestChange)))
		if !e.Looks && commands[0].Folder != "" {
			r.Place.Folder = r.line(commands[0].Folder, longestLine)
		}
	}
	for _, file := range files {
		if file.Action == agent.Move {
			file.Path = r.Place.relative(file.From) + arrow + r.Place.relative(file.Path)
		}
		if file.Action != agent.Read {
			r.add(r.change(c, e.Step, agent.Change{Path: file.Path, Action: file.Action}))
		}
	}
}

// shellFolder returns where earlier calls had left the shell, or "" if that is the Root or is not known.
func (r *Reader) shellFolder(block int) string {
	if step := r.t.Blocks[block].Step; step > 0 && step <= len(r.t.Steps) && r.t.Steps[step-1].Folder != r.Place.Root {
		return r.t.Steps[step-1].Folder
	}
	return ""
}

// offerSettings offers for quoting what a command was run with, such as its time limit or its permissions.
func (r *Reader) offerSettings(e *Entry, c *call) {
	if settings := strings.Join(agent.CommandSettings(c.arguments), ", "); settings != "" {
		e.sources = append(e.sources, r.source(c.block, len(settings)/bytesPerToken, func() string { return "(with " + settings + ")" }))
	}
}

// addPoll tells how a command went on that was still running.
func (r *Reader) addPoll(c *call) {
	e := r.running[agent.PolledProcess(c.tool, c.arguments)]
	failedBefore := agent.ShowsFailure(e.Output)
	e.Step, e.Times, e.sources = r.Number(r.t.Blocks[c.block].Step), 1, nil
	switch outcome := r.commandOutcome(c, agent.Invocations(e.Command())); {
	case c.result == transcript.None || c.refused:
	case agent.StopsProcess(c.tool), c.output.Failed && !c.output.HasStatus:
		e.Outcome = Unknown
	case outcome == Unknown && failedBefore:
		e.Outcome = Failed
	default:
		e.Outcome = outcome
	}
	c.output.Text = strings.TrimSpace(e.Output + "\n" + c.output.Text)
	r.offerSettings(&e, c)
	r.addResult(&e, c, nil)
	r.add(e)
}

func (r *Reader) addQuestion(c *call) {
	e := r.entry(c.block, Asked)
	e.Tool, e.Subject, e.Outcome = c.tool, r.line(agent.Questions(c.arguments), longestSubject), c.outcome()
	if r.add(e); c.worked() && c.output.Text != "" {
		r.add(Entry{Step: e.Step, Kind: Answer, Times: 1, Text: r.verbatim(agent.UsersAnswer(c.output.Text))})
	}
}

// addSubagent tells of a call that starts subagents, waits for them or ends them.
func (r *Reader) addSubagent(c *call) {
	started, reports := agent.ReadSubagents(c.output.Text)
	if prompt := c.prompt(); prompt != "" || started != "" {
		e := r.entry(c.block, Delegated)
		e.Tool, e.ID, e.Text = c.tool, r.line(started, longestName), r.prose(texts.Shorten(prompt, longestChange))
		if e.Subject = r.line(c.arguments.Get("description").Str(), longestLine); e.Subject == "" {
			e.Subject, e.Text = r.line(e.Text, longestSubject), ""
		}
		if started != "" {
			e.Outcome = Running
		}
		r.add(e)
	}
	for _, report := range reports {
		if id := cmp.Or(report.ID, agent.PolledProcess(c.tool, c.arguments)); c.output.Process == "" {
			r.addReport(c.block, r.line(id, longestName), report.Report)
		}
	}
}

func (r *Reader) addOtherCall(c *call) {
	e, files := r.entry(c.block, Called), agent.Files(c.tool, c.arguments)
	e.Tool, e.Outcome = r.line(c.tool, longestName), c.outcome()
	e.Looks = agent.OnlyLooks(c.tool) || len(files) > 0 || c.arguments.Get("pattern").Exists()
	if len(files) > 0 { // a read, or a change that was not made
		if e.Subject = r.line(r.Place.relative(files[0].Path), longestLine); files[0].Action == agent.Read {
			e.Kind = Read
		}
	} else {
		e.Subject = r.line(r.Place.relative(agent.ListArguments(c.arguments, 2*longestSubject)), longestSubject)
	}
	if b := &r.t.Blocks[c.block]; b.Bytes > longestLine && len(files) == 0 {
		e.sources = append(e.sources, r.source(c.block, b.Tokens, func() string { return agent.ArgumentText(r.t.Arguments(c.block)) }))
	}
	if id := agent.PolledProcess(c.tool, c.arguments); id != "" && c.worked() && c.output.Process == "" {
		e.ID = r.line(id, longestName) // which ends what an earlier ledger tells as running
	}
	r.addResult(&e, c, files)
	r.add(e)
}

// addResult gives a call's entry the end of its output, and offers all of it for quoting.
func (r *Reader) addResult(e *Entry, c *call, files []agent.Access) {
	if c.result == transcript.None || c.refused {
		return
	}
	showsFiles := e.Looks && (len(files) > 0 || agent.IsSearchTool(c.tool))
	if e.Looks && e.Outcome == "" && (agent.IsWeb(c.tool) || agent.MCPServer(c.tool) != "" || texts.HasAnyPrefix(e.Subject, "gh ", "glab ")) {
		e.Output = r.sentences(c.output.Text)
		e.fetched = e.Output != ""
	}
	if !e.fetched && (e.Outcome == Failed || !showsFiles) {
		e.Output = r.ending(c.output, e.Outcome == Failed || e.Outcome == Unknown && agent.ShowsFailure(c.output.Text))
	}
	if r.Needless[c.result] || agent.NeverRan(c.output.Text) && c.output.Failed {
		return
	}
	result := c.result
	source := r.source(result, r.t.Blocks[result].Tokens, func() string { return r.Place.relative(agent.ReadOutput(r.resultText(result)).Text) })
	if source.Failed = e.Outcome == Failed && !e.Looks; showsFiles && len(files) == 1 && files[0].Alone && e.Outcome == "" {
		source.FirstLine = files[0].First
	}
	e.sources = append(e.sources, source)
}

// sentences returns the prose of a page, an issue or a review, which may be the task itself. It is "" for mere data.
func (r *Reader) sentences(output string) string {
	const leastWords = 6
	if json := jsonspan.Of(output); json.Exists() {
		output = agent.ArgumentText(json)
	}
	var prose []string
	for line := range texts.Lines(r.prose(texts.Head(output, 4*longestChange))) {
		if strings.Count(line, " ") >= leastWords && !strings.ContainsAny(line[:1], "+{<@") && !strings.Contains(line, "\t") {
			prose = append(prose, line)
		}
	}
	return texts.ShortenProse(strings.Join(prose, "\n"), longestChange/2)
}

// ending returns a short output whole. Of a longer one it returns the two ends, or the lines that say what went wrong.
func (r *Reader) ending(output agent.Output, failed bool) string {
	if file := output.SavedAt(); file != "" {
		return r.line("The whole output is in "+file, longestLine)
	}
	text := output.Text
	if failed && len(text) > longestLine {
		text = texts.Head(strings.Join(agent.DiagnosisLines(text), "\n"), mostWords)
	}
	text = r.Place.relative(r.Mask(terminal.Clean(texts.Shorten(text, longestChange))))
	var lines []string
	for line := range strings.Lines(texts.Shorten(text, 4*longestOutput)) {
		if line = texts.Clip(line, longestOutput); strings.ContainsFunc(line, texts.InWord) {
			lines = append(lines, line)
		}
	}
	return texts.ShortenLines(strings.Join(lines, "\n"), longestOutput, failed)
}

// addChanges reports whether an editing tool or a patch changed any file.
func (r *Reader) addChanges(c *call, step int) bool {
	changes := agent.Changes(c.tool, c.arguments)
	if len(changes) == 0 && agent.Command(c.arguments) == "" {
		for _, file := range agent.FilesInResult(c.tool, c.output.Text) {
			changes = append(changes, agent.Change{Path: file.Path, Action: file.Action})
		}
	}
	for n, change := range changes {
		e, block := r.change(c, step, change), c.block
		added := func() string { return addedLines(agent.Changes(r.t.Blocks[block].Tool, r.t.Arguments(block))[n].Lines) }
		if change.Lines != "" {
			e.sources = []digest.Source{r.source(block, r.t.Blocks[block].Tokens/len(changes), added)}
			e.sources[0].FirstLine = 1
		}
		r.add(e)
	}
	return len(changes) > 0
}

func (r *Reader) change(c *call, step int, change agent.Change) Entry {
	kinds := [...]Kind{agent.Edit: Edited, agent.Write: Wrote, agent.Delete: Deleted, agent.Move: Moved, agent.Restore: Restored}
	lines := r.Mask(texts.Head(change.Lines, mostWords))
	return Entry{
		Step: step, Kind: kinds[change.Action], Tool: c.tool, Times: 1,
		Subject: r.line(r.Place.relative(change.Path), longestLine), Text: strings.Clone(cutChanges(lines, longestChange)),
	}
}

// AddSubagentEdits reads the changes that subagents made to files, which are on disk as the agent's own are.
// They go under the session's step that came before them in the log, up to the given one.
func (r *Reader) AddSubagentEdits(through int) {
	step, own, known := 0, len(r.t.OwnSteps()), len(r.entries)
	for i := range r.t.Blocks {
		switch b := &r.t.Blocks[i]; {
		case b.Step <= own:
			step = r.Number(b.Step)
		case b.Kind == transcript.ToolUse && agent.IsFileTool(b.Tool) && step <= through:
			if c := r.readCall(i); c.worked() {
				r.addChanges(c, step)
			}
		}
	}
	if len(r.entries) > known {
		slices.SortStableFunc(r.entries, func(a, b Entry) int { return a.Step - b.Step })
	}
}

func (r *Reader) addTodos(c *call, change agent.PlanChange) {
	if c.result != transcript.None && !c.worked() && c.tool != agent.ScriptTool { // a script may fail after it has done part of its work
		return
	}
	add := func(todo agent.Todo) {
		e := r.entry(c.block, Todo)
		e.Tool, e.ID, e.Status, e.inList = c.tool, r.line(todo.ID, longestName), todo.Status, change == agent.WholeTodoList
		e.Subject, e.Text = r.line(todo.Text, longestSubject), r.prose(todo.Detail)
		r.add(e)
	}
	if change == agent.OneTodo {
		add(agent.TodoOf(c.arguments, c.output.Text))
		return
	}
	if !agent.MergesTodos(c.arguments) {
		r.entries = append(r.entries, Entry{Step: r.Number(r.t.Blocks[c.block].Step), Kind: Todo, Status: newList, inList: true})
	}
	for item := range agent.TodoList(c.tool, c.arguments).Items() {
		add(agent.TodoOf(item, ""))
	}
}
