package handoff

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/secret"
	"github.com/winnow/winnow/internal/texts"
)

// This file keeps the failures that are still open, and closes each when a later call puts it right.

const (
	mostErrors, mostAbandoned = 6, 6
	longestDiagnosis          = 480
)

func (h *Handoff) addError(call Call, output string) {
	output = secret.Mask(texts.Shorten(output, 4*mostScanned))
	call.Result = cmp.Or(agent.Diagnosis(output, longestDiagnosis), resultFailed)
	call.evidence = call.Result
	for line := range strings.Lines(output) {
		if len(call.evidence) < mostScanned/4 && strings.Contains(line, "FAIL") {
			call.evidence += "\n" + line
		}
	}
	h.Errors = last(append(h.Errors, call), mostErrors)
}

// abandon keeps something that was tried and given up.
func (h *Handoff) abandon(attempt Call) {
	h.Abandoned = slices.DeleteFunc(h.Abandoned, func(old Call) bool { return old.Subject == attempt.Subject && old.Result == attempt.Result })
	h.Abandoned = last(append(h.Abandoned, attempt), mostAbandoned)
}

func (h *Handoff) toolFailed(call Call, output string) {
	h.Errors = slices.DeleteFunc(h.Errors, func(old Call) bool { return old.Tool == call.Tool && old.Subject == call.Subject })
	h.addError(call, output)
}

// toolWorked closes the failures of a tool other than the shell that a call tried again with success.
func (h *Handoff) toolWorked(call Call, files []agent.Access) {
	first := func(subject string) string { word, _, _ := strings.Cut(subject, " "); return word }
	h.Errors = slices.DeleteFunc(h.Errors, func(old Call) bool {
		switch {
		case len(files) > 0:
			changes := func(file agent.Access) bool {
				return file.Action != agent.Read && path.Base(file.Path) == path.Base(old.Subject)
			}
			return slices.ContainsFunc(files, changes) || old.Tool == call.Tool && files[0].Action == agent.Read
		case old.Tool != call.Tool:
			return false
		}
		return first(old.Subject) == first(call.Subject) || !strings.Contains(first(old.Subject), "id=") // another order's failure stands
	})
}

// commandFailed opens an error, in place of the earlier ones that the same command would have closed.
func (h *Handoff) commandFailed(call Call, runs []agent.Invocation, output string) {
	h.Errors = slices.DeleteFunc(h.Errors, func(old Call) bool {
		if old.Subject == call.Subject {
			return true
		}
		return !isUsageError(old.Result) && !isUsageError(output) && triesAgain(suspects(runs, output), old)
	})
	h.Commands = slices.DeleteFunc(h.Commands, func(c Command) bool { return c.Text == call.Subject && !c.ByUser })
	h.addError(call, output)
}

// commandWorked closes the errors that a command put right. A command that was itself wrong is listed as abandoned.
func (h *Handoff) commandWorked(call Call, runs []agent.Invocation) {
	main := agent.MainInvocation(runs)
	h.Errors = slices.DeleteFunc(h.Errors, func(old Call) bool {
		if old.Subject == call.Subject {
			return true
		}
		if !isUsageError(old.Result) {
			return triesAgain(runs, old)
		}
		failed := agent.MainInvocation(agent.Invocations(old.Subject))
		replaced := triesAgain(runs, old) || main.Purpose == failed.Purpose && (main.Purpose >= agent.Build || sharesOperand(main, failed))
		if replaced {
			old.Result = texts.Clip(old.Result, longestSubject)
			h.abandon(old)
		}
		return replaced
	})
	if slices.ContainsFunc(runs, undoes) {
		h.abandon(Call{Step: call.Step, Tool: call.Tool, Subject: texts.Clip(call.Subject, longestSubject), Result: gist(h.Reply.Text, longestResult)})
	}
}

// undoes reports whether a command throws work away.
func undoes(run agent.Invocation) bool {
	has := func(word string) bool { return slices.Contains(run.Words, word) }
	return run.Program == "git revert" || run.Program == "git restore" && !has("--staged") || run.Program == "git checkout" && has("--") ||
		run.Program == "git reset" && has("--hard") || run.Words[0] == "git" && has("--abort")
}

// wasNotFound reports whether the shell could not start a program. A pipe hides that exit status too.
func wasNotFound(output string) bool {
	first, _, _ := strings.Cut(output, "\n")
	return strings.Contains(first, "command not found")
}

// isUsageError reports whether a failure lies in how a command was called, and not in the code that it ran.
func isUsageError(diagnosis string) bool {
	cues := texts.Cues{
		"command not found", "unknown flag", "unknown option", "unknown command", "unrecognized arguments", "unrecognized option", "invalid option",
		"flag provided but not defined", "unexpected argument", "missing script", "no rule to make", "file or directory not found", "no main module",
		"does not contain main module", "operation not permitted", "externally managed", "is not recognized as", "0 selected", "no tests ran",
	}
	return texts.PhraseOf(texts.Head(diagnosis, longestDiagnosis)).Contains(cues)
}

func isFailedTest(failure Call) bool {
	return agent.MainInvocation(agent.Invocations(failure.Subject)).Purpose == agent.Test && !isUsageError(failure.Result)
}

// dropOldErrors drops the errors that are many steps old. A failing test stays until it is run again, and so does the latest failure of a command.
func (h *Handoff) dropOldErrors() {
	const afterEdit, afterOther = 10, 40 // steps
	latest := true
	for i, failure := range slices.Backward(h.Errors) {
		age, lapsed := h.Through-failure.Step, false
		if agent.IsFileTool(failure.Tool) || h.changed.used[failure.Subject]+h.read.used[failure.Subject] > 0 {
			lapsed = age > afterEdit
		} else {
			lapsed = !latest && age > afterOther && !isFailedTest(failure)
			latest = false
		}
		if lapsed {
			h.Errors = slices.Delete(h.Errors, i, i+1)
		}
	}
}
