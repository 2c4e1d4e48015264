package learn

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/account"
	"github.com/winnow/winnow/internal/agent"
)

// usualCommands words the commands that every session in a project needs again. For each routine it takes
// the one that worked most often, and a general one if there is any. They would mean nothing without their project.
func (s *Session) usualCommands() (commands []string) {
	runs := map[agent.Purpose]map[string]int{agent.Test: {}, agent.Build: {}, agent.Lint: {}, agent.Format: {}}
	labels := map[agent.Purpose]string{agent.Test: "Run the tests", agent.Build: "Build", agent.Lint: "Lint and check", agent.Format: "Format the code"}
	for _, t := range s.turns {
		for _, action := range t.Actions {
			for _, run := range agent.Invocations(action.Command()) {
				if counts := runs[run.Purpose]; counts != nil && action.Kind == account.Ran && !action.failed() {
					counts[generalized(run)]++
				}
			}
		}
	}
	for _, purpose := range slices.Sorted(maps.Keys(runs)) {
		if counts := runs[purpose]; len(counts) > 0 && s.scope.Project+s.root != "" {
			best := slices.MinFunc(slices.Collect(maps.Keys(counts)), func(a, b string) int {
				return cmp.Or(strings.Count(a, "…")-strings.Count(b, "…"), counts[b]-counts[a], len(a)-len(b), strings.Compare(a, b))
			})
			commands = append(commands, labels[purpose]+" with `"+best+"`")
		}
	}
	return commands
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
