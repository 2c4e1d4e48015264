package agent

import (
	"path"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/texts"
)

// Purpose says what a command is for.
type Purpose uint8

// The purposes. Those from Build on check the work.
const (
	Look    Purpose = iota // it only prints something; when it fails, nothing is left to fix
	Chore                  // it moves files, ends processes or works in git
	Publish                // it pushes, or opens or merges a pull request
	Run                    // any other program
	Format
	Build
	Lint
	Test
)

// Invocation is one run of a program in a shell script.
type Invocation struct {
	Text    string   // as it was written, without the pipes that only shorten its output
	Setup   string   // the cd and the variables before it that it depends on, each followed by &&
	Words   []string // the program and its arguments, without variables, wrappers such as timeout or npx, pipes and redirections
	Program string   // with its subcommand: go test, git commit
	Purpose Purpose
}

// Invocations returns the programs that a script runs, in order.
func Invocations(script string) (runs []Invocation) {
	const mostSetups = 8
	if texts.ContainsAny(script, "\nend_of_edit", "\nend_of_insert") { // SWE-agent's editor takes code on the lines after its command
		script, _, _ = strings.Cut(script, "\n")
	}
	var setups []pipeline
	for _, command := range splitScript(script) {
		words := programWords(command.words)
		if len(words) == 0 || texts.WordList("cd export source .").Has(words[0]) {
			setups = append(setups[max(0, len(setups)+1-mostSetups):], command)
			continue
		}
		run := Invocation{Text: withoutFilters(command.text), Words: words, Program: programOf(words)}
		run.Purpose = purposeOf(words, run.Program)
		for _, setup := range setups {
			name, _, assigns := strings.Cut(setup.words[0], "=")
			if assigns && texts.ContainsAny(run.Text, "$"+name, "${"+name) || !assigns && len(programWords(setup.words)) > 0 {
				run.Setup += strings.TrimLeft(setup.text, "({ ") + " && "
			}
		}
		runs = append(runs, run)
	}
	return runs
}

// MainInvocation returns the first of the runs with the highest Purpose: a test before a build, and anything before a Look.
func MainInvocation(runs []Invocation) (main Invocation) {
	for i, run := range runs {
		if i == 0 || run.Purpose > main.Purpose {
			main = run
		}
	}
	return main
}

const shellKeywords texts.WordList = "do then else if elif while until ! { }"

func programWords(words []string) []string {
	if end := slices.IndexFunc(words, func(word string) bool { return word == "&" || strings.Trim(word, "|<>") == "" }); end >= 0 {
		words = words[:end]
	}
	for len(words) > 0 {
		first := strings.TrimLeft(words[0], "(")
		switch {
		case first == "" || strings.Contains(first, "=") || shellKeywords.Has(first) || texts.WordList("sudo time env nice nohup exec npx bunx uvx").Has(first):
			words = words[1:]
		case len(words) > 2 && (first == "timeout" || strings.HasPrefix(first, "python") && words[1] == "-m" ||
			texts.WordList("uv poetry pipenv bundle pnpm").Has(first) && (words[1] == "exec" || words[1] == "run" && first != "pnpm")):
			words = words[2:]
		case first == "mise" && len(words) > 3 && words[2] == "--":
			words = words[3:]
		case first == "git" && len(words) > 3 && (words[1] == "-C" || words[1] == "-c"):
			words = append([]string{first}, words[3:]...)
		case first == "git" && len(words) > 2 && words[1] == "--no-pager":
			words = append([]string{first}, words[2:]...)
		default:
			return append([]string{first}, words[1:]...)
		}
	}
	return nil
}

// withoutFilters takes off a pipeline's end the filters that shorten its output, and a subshell's brackets.
func withoutFilters(text string) string {
	if first, rest, _ := strings.Cut(text, " "); shellKeywords.Has(first) {
		text = rest
	}
	for _, filter := range [...]string{"| tail", "| head", "| grep", "| tee", "| cat", "2>&1 |"} {
		if before, _, found := strings.Cut(text, " "+filter); found && strings.Count(before, `"`)%2 == 0 && strings.Count(before, "'")%2 == 0 {
			text = before
		}
	}
	if text = strings.TrimLeft(text, "( "); strings.Count(text, ")") > strings.Count(text, "(") {
		text = strings.TrimSuffix(text, ")")
	}
	return strings.TrimSuffix(strings.TrimSpace(text), " 2>&1")
}

const (
	readOnlyPrograms texts.WordList = `cat ls grep egrep rg ag find fd sed head tail nl wc echo pwd which type test [ [[ diff cmp sleep awk
		tree stat printf file du df sort uniq cut tr jq od xxd less ps pgrep lsof date whoami uname true false set command readlink realpath basename
		dirname strings for done fi case esac exit return wait read break continue disown printenv open man goto scroll_up scroll_down
		search_dir search_file find_file`
	chorePrograms texts.WordList = `git mkdir rmdir rm cp mv ln touch chmod chown kill pkill killall tee xargs
		trap unset perl apply_patch tar unzip mktemp edit insert create submit`
)

func programOf(words []string) string {
	n := 1
	for n < len(words) && !readOnlyPrograms.Has(words[0]) && (words[0] == "git" || !chorePrograms.Has(words[0])) &&
		(n == 1 || n < 4 && texts.WordList("run pr mr issue compose").Has(words[n-1])) &&
		words[n] != "" && words[n][0] != '-' && strings.Trim(words[n], "abcdefghijklmnopqrstuvwxyz0123456789:-_") == "" && !texts.IsDigit(words[n][0]) {
		n++
	}
	return texts.Head(strings.Join(words[:n], " "), 60)
}

func purposeOf(words []string, program string) Purpose {
	const (
		readOnlyGit texts.WordList = `status diff log show branch rev-parse rev-list ls-files ls-tree ls-remote grep blame remote merge-base config cat-file
			describe shortlog reflog for-each-ref show-ref check-ignore`
		formatters texts.WordList = "fmt format gofmt gofumpt goimports prettier black rustfmt isort"
		linters    texts.WordList = "lint vet check typecheck clippy eslint tsc mypy pyright ruff flake8 pylint rubocop shellcheck staticcheck biome"
		testers    texts.WordList = "test tests pytest unittest jest vitest mocha rspec phpunit tox ctest nextest e2e spec runtests"
		builders   texts.WordList = "build compile xcodebuild cmake ninja gcc clang javac rustc"
	)
	name, subcommand, _ := strings.Cut(program, " ")
	names := strings.FieldsFunc(path.Base(name)+" "+subcommand, func(r rune) bool { return strings.ContainsRune(" :-_.", r) })
	switch {
	case readOnlyPrograms.Has(name), name == "git" && readOnlyGit.Has(subcommand), texts.WordList("--help --version -h -V version").Has(words[len(words)-1]),
		slices.Contains(words, "--collect-only"), name == "go" && texts.WordList("env list doc").Has(subcommand):
		return Look
	case program == "git push" || (name == "gh" || name == "glab") && texts.ContainsAny(subcommand, "create", "merge"):
		return Publish
	case chorePrograms.Has(name):
		return Chore
	case name == "gh" || name == "glab":
		return Run
	case slices.ContainsFunc(names, testers.Has):
		return Test
	case slices.ContainsFunc(names, formatters.Has):
		return Format
	case slices.ContainsFunc(names, linters.Has):
		return Lint
	case slices.ContainsFunc(names, builders.Has) || program == "make":
		return Build
	}
	return Run
}

// OnlyLooks reports whether a shell script does nothing but print.
func OnlyLooks(script string) bool {
	return !editsInPlace(script) && !slices.ContainsFunc(Invocations(script), func(run Invocation) bool { return run.Purpose != Look }) &&
		!slices.ContainsFunc(shellFiles(script, ""), func(file Access) bool { return file.Action != Read })
}

// editsInPlace also knows the edits whose files a search supplies, as in grep -l old | xargs sed -i.
func editsInPlace(script string) bool {
	return texts.ContainsAny(script, "sed -i", "perl -pi", "perl -i", "xargs rm", "-exec rm ", " -delete")
}

// ChangesProject reports whether a shell script edits files in place, moves them, or makes or publishes commits.
func ChangesProject(script string) bool {
	return editsInPlace(script) || slices.ContainsFunc(Invocations(script), func(run Invocation) bool {
		return run.Purpose == Publish || texts.WordList("mv commit merge rebase revert reset cherry-pick").Has(strings.TrimPrefix(run.Program, "git "))
	})
}

// Program names what a shell script is for by its main program, such as "go test" or "git diff". It is "" if the script runs none.
func Program(script string) string { return MainInvocation(Invocations(script)).Program }
