package handoff

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/texts"
)

// This file decides whether a command tries again what an earlier one failed at.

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

// triesAgain reports whether one of the runs does again what failed.
func triesAgain(runs []agent.Invocation, failure Call) bool {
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
	if tag := flagValue(failed.Words, tags); tag != "" && tag != flagValue(run.Words, tags) && !isTaskRunner(run) {
		return false
	}
	filter, testsRan := flagValue(run.Words, filters), strings.Contains(evidence, "FAIL") && !strings.Contains(evidence, "build failed")
	hasFailed := func(name string) bool { return strings.Contains(evidence, strings.Trim(name, "^$()*.")) }
	if testsRan && filter != "" && filter != flagValue(failed.Words, filters) && !slices.ContainsFunc(strings.Split(filter, "|"), hasFailed) {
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

func sharesOperand(a, b agent.Invocation) bool {
	return slices.ContainsFunc(operandsOf(a.Words[min(1, len(a.Words)):]), func(word string) bool { return slices.Contains(b.Words, word) })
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
