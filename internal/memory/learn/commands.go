package learn

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/memory"
	"github.com/winnow/winnow/internal/texts"
)

// A purpose is what a project's routine command is for.
type purpose struct {
	label string
	words texts.WordList // one of them names the program or its task
}

var purposes = []purpose{
	{"Run the tests with", "test tests pytest jest vitest rspec phpunit tox unittest"},
	{"Build with", "build compile"},
	{"Lint with", "lint eslint clippy vet flake8 pylint rubocop"},
	{"Format the code with", "fmt format gofmt prettier black"},
	{"Check types with", "typecheck tsc mypy pyright"},
}

// noteCommands keeps, for each purpose, the command that worked most often, and a general one if there is any.
// It means nothing without its project.
func (e *extraction) noteCommands() {
	if e.scope.Project == "" {
		return
	}
	for _, p := range purposes {
		runs := map[string]int{}
		var latest turn
		for _, t := range e.turns {
			for _, action := range t.Actions {
				for command := range strings.SplitSeq(action.Subject, "&&") {
					if command = withoutPlumbing(command); action.Program != "" && !action.Failed && p.isServedBy(command) {
						runs[generalized(command)]++
						latest = t
					}
				}
			}
		}
		if len(runs) > 0 {
			best := slices.MinFunc(slices.Collect(maps.Keys(runs)), func(a, b string) int {
				return cmp.Or(strings.Count(a, "…")-strings.Count(b, "…"), runs[b]-runs[a], len(a)-len(b), strings.Compare(a, b))
			})
			e.add(latest, memory.Outcome, p.label+" `"+best+"`")
		}
	}
}

// isServedBy goes by the words before a command's first option or path.
func (p purpose) isServedBy(command string) bool {
	const mostWords = 3
	const others texts.WordList = "git gh echo cd ls cat rm mv cp mkdir touch grep rg find which test"
	words := strings.Fields(command)
	if len(words) == 0 || strings.ContainsAny(command, ";`\n") || others.Has(words[0]) {
		return false
	}
	for i, word := range words[:min(len(words), mostWords)] {
		if i > 0 && word != "-m" && strings.ContainsAny(word, `-./"'`) {
			break
		}
		if slices.ContainsFunc(texts.Words(word), p.words.Has) {
			return true
		}
	}
	return false
}

// generalized cuts a command at the first argument that picks a file or a test for one occasion.
func generalized(command string) string {
	words := strings.Fields(command)
	for i, word := range words[1:] {
		if word != "./..." && word != "." && strings.ContainsAny(word, `./"'…`) || word == "-run" || word == "-k" {
			return strings.Join(words[:i+1], " ") + " …"
		}
	}
	return command
}

// withoutPlumbing returns a command without what is done with its output.
func withoutPlumbing(command string) string {
	for _, plumbing := range []string{" 2>", " | tail", " | head", " | grep", " <<"} {
		command, _, _ = strings.Cut(command, plumbing)
	}
	return strings.TrimSpace(command)
}
