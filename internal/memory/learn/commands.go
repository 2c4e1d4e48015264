package learn

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/account"
	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/memory"
)

// usualCommands are the commands that every session in a project needs again.
var usualCommands = []struct {
	purpose agent.Purpose
	label   string
}{
	{agent.Test, "Run the tests with"}, {agent.Build, "Build with"}, {agent.Lint, "Lint and check with"}, {agent.Format, "Format the code with"},
}

// noteCommands keeps, for each routine, the command that worked most often, and a general one if there is any.
// It would mean nothing without its project.
func (e *extraction) noteCommands() {
	if e.scope.Project == "" {
		return
	}
	runs := map[agent.Purpose]map[string]int{}
	for _, usual := range usualCommands {
		runs[usual.purpose] = map[string]int{}
	}
	for _, t := range e.turns {
		for _, action := range t.Actions {
			if action.Kind != account.Ran || action.failed() {
				continue
			}
			for _, run := range agent.Invocations(action.Command()) {
				if counts := runs[run.Purpose]; counts != nil {
					counts[generalized(run)]++
				}
			}
		}
	}
	for _, usual := range usualCommands {
		if counts := runs[usual.purpose]; len(counts) > 0 {
			best := slices.MinFunc(slices.Collect(maps.Keys(counts)), func(a, b string) int {
				return cmp.Or(strings.Count(a, "…")-strings.Count(b, "…"), counts[b]-counts[a], len(a)-len(b), strings.Compare(a, b))
			})
			e.add(e.turns[len(e.turns)-1], memory.Outcome, usual.label+" `"+best+"`")
		}
	}
}

// generalized cuts a command at the first argument that may be for one occasion: a file, a test's name or a long option.
func generalized(run agent.Invocation) string {
	words := strings.Fields(run.Text)
	for i := slices.Index(words, run.Words[0]) + 1; i > 0 && i < len(words); i++ {
		word := words[i]
		isPath := word != "./..." && word != "." && strings.ContainsAny(word, `./"'…`)
		if isPath || word == "-run" || word == "-k" || word != "--" && strings.HasPrefix(word, "--") {
			return strings.Join(words[:i], " ") + " …"
		}
	}
	return strings.Join(words, " ")
}
