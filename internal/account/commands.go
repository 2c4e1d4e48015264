package account

import (
	"cmp"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/texts"
	"github.com/winnow/winnow/internal/transcript"
)

// This file reads shell commands, and how they ended.

// lineBreak stands for one in a command, which is told on one line.
const lineBreak = " ⏎ "

// Command returns the script of an entry that Ran.
func (e *Entry) Command() string { return strings.ReplaceAll(e.Subject, lineBreak, "\n") }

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
