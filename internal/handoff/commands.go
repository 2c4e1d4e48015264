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
)

const longestCommand = 420

// Command is a shell command that worked, or one that the user showed they had run.
type Command struct {
	Step   int    `json:"step"`
	Text   string `json:"command"`
	Folder string `json:"folder,omitempty"` // where it ran, if its call said
	ByUser bool   `json:"by_user,omitempty"`

	program  string
	purpose  agent.Purpose
	repeated bool // the same command has worked before
}

func newCommand(step int, text, folder string, byUser bool) Command {
	main := agent.MainInvocation(agent.Invocations(text))
	return Command{step, text, folder, byUser, main.Program, main.Purpose, false}
}

// commandOf returns the command that a result belongs to: its call's, or that of the process which its call polls.
func (h *Handoff) commandOf(tool string, arguments jsonspan.Value, output agent.Output) (command agent.ShellCommand, found bool) {
	if commands := agent.Commands(arguments); len(commands) > 0 {
		command = agent.ShellCommand{Text: agent.Command(arguments), Folder: commands[len(commands)-1].Folder}
		if output.Process != "" {
			if h.running == nil {
				h.running = map[string]agent.ShellCommand{}
			}
			h.running[output.Process] = command
		}
		return command, !agent.IsPatch(command.Text)
	}
	command, found = h.running[agent.PolledProcess(tool, arguments)]
	return command, found
}

// commandEnded takes in how a shell command ended, and returns its call as the last steps show it.
func (h *Handoff) commandEnded(call Call, command agent.ShellCommand, output agent.Output) Call {
	runs := agent.Invocations(command.Text)
	for i := range runs { // the Place says that already
		runs[i].Setup = strings.TrimPrefix(runs[i].Setup, "cd "+h.Place.Folder+" && ")
	}
	main := agent.MainInvocation(runs)
	call.Subject, call.looks = scriptLine(runs), main.Purpose == agent.Look
	failed := output.Failed || main.Purpose >= agent.Build && agent.ShowsFailure(output.Text) || main.Purpose > agent.Look && wasNotFound(output.Text)
	if slices.ContainsFunc(runs, func(run agent.Invocation) bool { return run.Program == "gh pr create" }) && main.Purpose == agent.Publish {
		failed = failed && pullRequestIn(output.Text) == "" // it is there, whatever else went wrong
	}
	h.Place.readCommand(command, runs, output.Text, failed)
	switch {
	case failed && main.Purpose == agent.Look:
		call.Result = cmp.Or(agent.Diagnosis(secret.Mask(texts.Shorten(output.Text, mostScanned)), longestSubject), resultFailed)
	case failed:
		h.commandFailed(call, runs, output.Text)
		call.Result = resultFailed
	case output.Process != "":
		call.Result = resultRunning
		if main.Purpose == agent.Run && len(runs) == 1 { // a server never ends; a later failure takes it off the list again
			h.noteCommand(main, call.Step, command.Folder)
		}
	default:
		h.commandWorked(call, runs)
		for _, run := range runs {
			h.noteCommand(run, call.Step, command.Folder)
			for _, pattern := range operandsOf(run.Words) {
				if run.Program == "rm" && run.Setup == "" && strings.Contains(pattern, "*") {
					h.markDeleted(pattern)
				}
			}
		}
		if readsScript(main) { // the script is not shown, so what it printed is all that it leaves
			call.Result = cmp.Or(oneLine(output.Text, longestSubject), resultDone)
		} else if main.Purpose != agent.Look || len(output.Text) <= longestSubject {
			call.Result = cmp.Or(oneLine(lastLines(output.Text, longestSubject), longestResult), resultDone)
		}
	}
	return call
}

// scriptLine writes a script on one line, without its headings and filters. If it does more than look, the looks go too.
func scriptLine(runs []agent.Invocation) string {
	var parts []string
	looks := agent.MainInvocation(runs).Purpose == agent.Look
	for _, run := range runs {
		if run.Purpose != agent.Look || looks && (run.Program != "echo" || len(runs) == 1) {
			if len(parts) == 0 {
				run.Text = run.Setup + run.Text
			}
			parts = append(parts, texts.Clip(run.Text, longestCommand))
		}
	}
	return oneLine(strings.Join(parts, "; "), longestCommand)
}

func lastLines(text string, n int) string {
	tail := texts.Tail(text, n)
	if _, whole, _ := strings.Cut(tail, "\n"); len(tail) < len(text) {
		return whole
	}
	return tail
}

// readsScript reports whether a program is run on a here-document, which is not in the invocation's text.
func readsScript(run agent.Invocation) bool {
	return run.Purpose == agent.Run && strings.Contains(run.Text, " <<")
}

// noteCommand keeps a command that the next agent may want to run again.
func (h *Handoff) noteCommand(run agent.Invocation, step int, folder string) {
	if run.Purpose < agent.Publish || readsScript(run) || strings.Contains(run.Text, placeholder.Tag) {
		return
	}
	longest := longestCommand
	// A command that holds a script or a message is not run twice, so its start is enough.
	if run.Purpose == agent.Publish || strings.Contains(strings.ReplaceAll(run.Text, "\\\n", ""), "\n") {
		longest = longestSubject * 2 / 3
	}
	text := oneLine(run.Setup+strings.ReplaceAll(run.Text, "\\\n", " "), len(run.Setup)+longest)
	h.addCommand(newCommand(step, text, oneLine(folder, longestResult), false))
}

// noteUsersCommand keeps the last command that stands behind a prompt in what the user pasted.
func (h *Handoff) noteUsersCommand(words string, step int) {
	found := ""
	for line := range strings.Lines(strings.ReplaceAll(texts.Shorten(words, mostScanned), "\\\n", " ")) {
		for _, prompt := range [...]string{"❯ ", "$ "} {
			command, prompted := strings.CutPrefix(strings.TrimSpace(line), prompt)
			if prompted && command != "" && !texts.IsDigit(command[0]) && agent.MainInvocation(agent.Invocations(command)).Purpose >= agent.Run {
				found = command
			}
		}
	}
	if found != "" {
		h.addCommand(newCommand(step, texts.Clip(found, longestCommand), "", true))
	}
}

func beforePipe(command string) string {
	command, _, _ = strings.Cut(command, " | ")
	return command
}

// addCommand keeps the newest few commands of each program, and of each purpose. Of the user's it keeps one.
func (h *Handoff) addCommand(command Command) {
	const mostOfPurpose = 6
	mostOfProgram := 1
	if command.purpose == agent.Test || command.purpose == agent.Run || command.purpose == agent.Build {
		mostOfProgram = 4
	}
	ofProgram, ofPurpose := 1, 1
	for i, old := range slices.Backward(h.Commands) {
		command.repeated = command.repeated || old.Text == command.Text
		switch {
		case old.ByUser != command.ByUser || !old.ByUser && old.purpose != command.purpose:
		case old.ByUser || beforePipe(old.Text) == beforePipe(command.Text) || old.program == command.program && ofProgram == mostOfProgram ||
			ofPurpose == mostOfPurpose:
			h.Commands = slices.Delete(h.Commands, i, i+1)
		case old.program == command.program:
			ofProgram, ofPurpose = ofProgram+1, ofPurpose+1
		default:
			ofPurpose++
		}
	}
	h.Commands = append(h.Commands, command)
}

func operandsOf(words []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return word == "" || word[0] == '-' })
}

// flagValue returns the word after the first of the flags, or after its equals sign.
func flagValue(words []string, flags texts.WordList) string {
	for i, word := range words {
		if flag, value, joined := strings.Cut(word, "="); flags.Has(flag) && joined {
			return value
		} else if flags.Has(word) && i+1 < len(words) {
			return words[i+1]
		}
	}
	return ""
}
