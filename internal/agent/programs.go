package agent

import (
	"path"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/texts"
)

// Purpose says what a command is for.
type Purpose uint8

// The purposes. Those from Format on check the work.
const (
	Look    Purpose = iota // it only prints something; when it fails, nothing is left to fix
	Chore                  // it moves files, ends processes or works in git
	Run                    // any other program
	Rewrite                // it writes or edits files
	Publish                // it commits or pushes, or writes to a pull request or an issue
	Format
	Build
	Lint
	Test
)

// Program names what printed most of a shell script's output, such as "go test" or "git diff". It is "" if the script runs nothing.
// That is the main program, unless that is a chore, which prints less than a look beside it.
func Program(script string) string {
	runs := Invocations(script)
	main := MainInvocation(runs)
	isLook := func(run Invocation) bool { return run.Purpose == Look && !run.filter && !incidental.Has(run.Program) }
	if look := slices.IndexFunc(runs, isLook); main.Purpose == Chore && look >= 0 {
		return runs[look].Program
	}
	return main.Program
}

const incidental texts.WordList = "cd pushd popd pwd source . echo printf sleep set true"

// MainInvocation returns the first of the runs with the highest Purpose: a test before a build, and anything before a Look.
func MainInvocation(runs []Invocation) (main Invocation) {
	for i, run := range runs {
		if i == 0 || run.Purpose > main.Purpose || run.Purpose == main.Purpose && incidental.Has(main.Program) && !incidental.Has(run.Program) {
			main = run
		}
	}
	return main
}

const (
	readOnlyPrograms texts.WordList = `cat ls grep egrep rg ag find fd sed head tail nl wc echo pwd which type test [ diff cmp sleep awk
		tree stat printf file du df sort uniq cut tr jq od xxd less ps pgrep lsof date whoami uname true false set command readlink realpath basename
		dirname strings exit return wait read break continue disown printenv open man tee cd pushd popd source .
		goto scroll_up scroll_down search_dir search_file find_file`
	chorePrograms texts.WordList = `git mkdir rmdir rm cp mv ln touch chmod chown kill pkill killall xargs
		trap unset perl apply_patch tar unzip mktemp edit insert create submit`
)

func programOf(words []string) string {
	n := 1
	if len(words) > 1 && isSubcommand(words[1]) && (words[0] == "git" || !readOnlyPrograms.Has(words[0]) && !chorePrograms.Has(words[0])) {
		n++
		for n < min(len(words), 4) && texts.WordList("run pr mr issue compose").Has(words[n-1]) && isSubcommand(words[n]) {
			n++
		}
	}
	return texts.Head(strings.Join(words[:n], " "), 60)
}

func isSubcommand(word string) bool {
	return word != "" && word[0] != '-' && !texts.IsDigit(word[0]) && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz0123456789:-_") == ""
}

func purposeOf(run Invocation) Purpose {
	const (
		readOnlyGit texts.WordList = `status diff log show rev-parse rev-list ls-files ls-tree ls-remote grep blame merge-base cat-file
			describe shortlog reflog for-each-ref show-ref check-ignore`
		listingGit  texts.WordList = "branch remote config tag"
		readOnlyHub texts.WordList = "view list diff checks status search watch"
		writingAPI  texts.WordList = "-X --method -f -F --field --raw-field --input"
		formatters  texts.WordList = "fmt format gofmt gofumpt goimports prettier black rustfmt isort"
		linters     texts.WordList = "lint vet check typecheck clippy eslint tsc mypy pyright ruff flake8 pylint rubocop shellcheck staticcheck biome"
		testers     texts.WordList = "test tests pytest unittest jest vitest mocha rspec phpunit tox ctest nextest e2e spec runtests"
		builders    texts.WordList = "build compile xcodebuild cmake ninja gcc clang javac rustc"
	)
	name, subcommand, _ := strings.Cut(run.Program, " ")
	isHub, words := name == "gh" || name == "glab", run.Words
	switch {
	case len(run.redirected) > 0 || editsInPlace(words):
		return Rewrite
	case name == "xargs" && slices.ContainsFunc(words, readOnlyPrograms.Has), readOnlyPrograms.Has(name),
		name == "git" && (readOnlyGit.Has(subcommand) || listingGit.Has(subcommand) && len(run.Operands()) == 1),
		isHub && (slices.ContainsFunc(words, readOnlyHub.Has) || subcommand == "api" && !slices.ContainsFunc(words, writingAPI.Has)),
		texts.WordList("--help --version -h -V version").Has(words[len(words)-1]),
		slices.Contains(words, "--collect-only"), name == "go" && texts.WordList("env list doc").Has(subcommand):
		return Look
	case isHub, name == "git" && texts.WordList("push commit merge rebase revert cherry-pick").Has(subcommand):
		return Publish
	case chorePrograms.Has(name):
		return Chore
	}
	names := strings.FieldsFunc(path.Base(name)+" "+subcommand, func(r rune) bool { return strings.ContainsRune(" :-_.", r) })
	switch {
	case slices.ContainsFunc(names, testers.Has):
		return Test
	case slices.ContainsFunc(names, formatters.Has):
		return Format
	case slices.ContainsFunc(names, linters.Has):
		return Lint
	case slices.ContainsFunc(names, builders.Has) || run.Program == "make":
		return Build
	}
	return Run
}

// editsInPlace also knows the edits whose files a search supplies, as in grep -l old | xargs sed -i.
func editsInPlace(words []string) bool {
	switch words[0] {
	case "sed":
		return slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, "-i") })
	case "find", "xargs":
		return slices.ContainsFunc(words, texts.WordList("-delete rm mv sed perl").Has)
	}
	return false
}
