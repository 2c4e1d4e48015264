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
		return !isMisuse(old.Result) && !isMisuse(output) && repeats(suspects(runs, output), old)
	})
	h.Commands = slices.DeleteFunc(h.Commands, func(c Command) bool { return c.Text == call.Subject && !c.ByUser })
	h.addError(call, output)
}

// commandWorked closes the errors that a command put right. A command that was itself wrong is kept as a way not to go.
func (h *Handoff) commandWorked(call Call, runs []agent.Invocation) {
	main := agent.MainInvocation(runs)
	h.Errors = slices.DeleteFunc(h.Errors, func(old Call) bool {
		if old.Subject == call.Subject {
			return true
		}
		if !isMisuse(old.Result) {
			return repeats(runs, old)
		}
		failed := agent.MainInvocation(agent.Invocations(old.Subject))
		replaced := repeats(runs, old) || main.Purpose == failed.Purpose && (main.Purpose >= agent.Build || sharesOperand(main, failed))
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

func sharesOperand(a, b agent.Invocation) bool {
	return slices.ContainsFunc(operandsOf(a.Words[min(1, len(a.Words)):]), func(word string) bool { return slices.Contains(b.Words, word) })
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

// isMisuse reports whether a failure lies in how a command was called, and not in the code that it ran.
func isMisuse(diagnosis string) bool {
	cues := texts.Cues{
		"command not found", "unknown flag", "unknown option", "unknown command", "unrecognized arguments", "unrecognized option", "invalid option",
		"flag provided but not defined", "unexpected argument", "missing script", "no rule to make", "file or directory not found", "no main module",
		"does not contain main module", "operation not permitted", "externally managed", "is not recognized as",
	}
	return texts.PhraseOf(texts.Head(diagnosis, longestDiagnosis)).Contains(cues)
}

// suspects returns those of a failed script's programs that may have caused the failure.
func suspects(runs []agent.Invocation, evidence string) []agent.Invocation {
	among := func(purposes ...agent.Purpose) []agent.Invocation {
		return slices.DeleteFunc(slices.Clone(runs), func(run agent.Invocation) bool { return !slices.Contains(purposes, run.Purpose) })
	}
	tests, checks := among(agent.Test), among(agent.Build, agent.Lint)
	switch {
	case len(tests) > 0 && (len(checks) == 0 || strings.Contains(evidence, "FAIL") || strings.Contains(evidence, "Assertion")):
		return tests
	case len(checks) > 0:
		return checks
	}
	if others := among(agent.Publish, agent.Run, agent.Format); len(others) > 0 {
		return others
	}
	return last(among(agent.Chore), 1)
}

// repeats reports whether one of the runs does again what failed.
func repeats(runs []agent.Invocation, failure Call) bool {
	evidence := cmp.Or(failure.evidence, failure.Result)
	for _, failed := range suspects(agent.Invocations(failure.Subject), evidence) {
		if slices.ContainsFunc(runs, func(run agent.Invocation) bool { return covers(run, failed, evidence) }) {
			return true
		}
	}
	return false
}

// covers reports whether run would meet the fault that failed met. A narrower test does only if it takes in what failed.
func covers(run, failed agent.Invocation, evidence string) bool {
	const filters, tags texts.WordList = "-run -k -t --filter --grep --testNamePattern", "-tags --features -m"
	if failed.Purpose < agent.Build {
		finishes := run.Program == "git commit" || run.Words[0] == "git" && (slices.Contains(run.Words, "--continue") || slices.Contains(run.Words, "--abort"))
		isScript := failed.Purpose == agent.Run && failed.Program == failed.Words[0] && len(pathsOf(failed)) > 0 // python a.py is not python b.py
		return run.Program == failed.Program && (!isScript || sharesOperand(run, failed)) || finishes && failed.Words[0] == "git" && failed.Purpose == agent.Chore
	}
	provesBuild := (failed.Purpose == agent.Build || failed.Program == "go vet") && (run.Purpose == agent.Test || run.Program == "go vet")
	if run.Purpose != failed.Purpose && !provesBuild || !sameToolchain(run, failed) {
		return false
	}
	if tag := valueOf(failed.Words, tags); tag != "" && tag != valueOf(run.Words, tags) && !isTaskRunner(run) {
		return false
	}
	filter, testsRan := valueOf(run.Words, filters), strings.Contains(evidence, "FAIL") && !strings.Contains(evidence, "build failed")
	hasFailed := func(name string) bool { return strings.Contains(evidence, strings.Trim(name, "^$()*.")) }
	if testsRan && filter != "" && filter != valueOf(failed.Words, filters) && !slices.ContainsFunc(strings.Split(filter, "|"), hasFailed) {
		return false
	}
	paths := pathsOf(run)
	return len(paths) == 0 || slices.ContainsFunc(paths, func(target string) bool {
		return target == "" || strings.Contains(evidence, target) ||
			slices.ContainsFunc(pathsOf(failed), func(other string) bool {
				return other != "" && (strings.HasPrefix(other, target) || strings.HasSuffix(target, other))
			})
	})
}

// pathsOf returns the files and packages that a command is limited to. The whole tree is "".
func pathsOf(run agent.Invocation) (paths []string) {
	for i, word := range run.Words[1:] {
		if word != "" && word[0] != '-' && strings.ContainsAny(word, "/.") && !texts.WordList("-o -run -k -t -c --config").Has(run.Words[i]) {
			paths = append(paths, strings.Trim(word, "./"))
		}
	}
	return paths
}

func isTaskRunner(run agent.Invocation) bool {
	return texts.WordList("make just mise task").Has(run.Words[0]) || strings.HasSuffix(run.Words[0], ".sh")
}

// sameToolchain reports whether two commands may check the same code: npm test may run jest, but it does not run go test.
func sameToolchain(a, b agent.Invocation) bool {
	const node texts.WordList = "npm pnpm yarn bun"
	const underNode texts.WordList = "npm pnpm yarn bun jest vitest mocha eslint tsc biome playwright vite next"
	x, y := path.Base(a.Words[0]), path.Base(b.Words[0])
	return x == y || isTaskRunner(a) || isTaskRunner(b) || node.Has(x) && underNode.Has(y) || node.Has(y) && underNode.Has(x)
}

func isFailedTest(failure Call) bool {
	return agent.MainInvocation(agent.Invocations(failure.Subject)).Purpose == agent.Test && !isMisuse(failure.Result)
}

// lapseErrors drops the errors that the work has left behind. A failing test stays until it is run again, and so does the latest failure of a command.
func (h *Handoff) lapseErrors() {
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
