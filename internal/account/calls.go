package account

import (
	"cmp"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/jsonspan"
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
