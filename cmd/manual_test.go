package cmd_test

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// standIns are the files that examples may take for the reader's own, and the samples that play them.
var standIns = map[string]string{
	"history.json":       "incident.json",
	"request.json":       "support.json",
	"case.json":          "support.json",
	"session.jsonl":      "claude-code.jsonl",
	"runs/main.jsonl":    "../runs/main.jsonl",
	"runs/branch.jsonl":  "../runs/branch.jsonl",
	"logs/incident.json": "incident.json",
	"logs/support.json":  "support.json",
	"logs/session.jsonl": "claude-code.jsonl",
}

// ownSession is the id of the sample that plays the reader's latest Claude Code session.
const ownSession = "4a37fa2d-f2d7-440f-8785-9faeecc3f80c"

// dashed is a folder's path as Claude Code names a project after it.
func dashed(folder string) string {
	return regexp.MustCompile(`[^A-Za-z0-9]`).ReplaceAllString(folder, "-")
}

// prelude makes "go run ." the binary under test, and keeps a pipe from hiding that winnow failed.
const prelude = `
winnow() { command winnow "$@" || { set -- $?; [ "$1" != 2 ] || : >"$TROUBLE"; return "$1"; }; }
go() { [ "$1 $2" = "run ." ] || { echo "mark this example with skip"; exit 2; }; shift 2; winnow "$@"; }
`

// outreach matches commands that would reach beyond the temporary folder.
var outreach = regexp.MustCompile(`(?m)://|--count[ =]api|--summarizer[ =](anthropic|openai)|--embed|(^|[|;&] *)(sudo|claude|codex) `)

// TestManual runs the shell examples in README.md and docs/, as docs/development.md describes.
//
// An sh block runs with sh -e, so nothing after a command that fails is run. In a console block, each line that starts
// with $ runs in its own shell, and goes on after a final \ or |. The lines under it, if any, are its standard output and
// standard error, in which ... stands for any text. With -update, that stays if only figures have changed.
// A block with no language fails if it looks like a command.
//
// The environment is empty, and the home folder is a temporary one that is shown as /home/dev.
func TestManual(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("needs sh")
	}
	pages, _ := filepath.Glob("../docs/*.md") // the pattern is valid
	if len(pages) == 0 {
		t.Fatal("docs/ has no pages")
	}
	readme, _ := filepath.Glob("../README.md")
	for _, page := range append(readme, pages...) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			testPage(t, page)
		})
	}
}

func testPage(t *testing.T, page string) {
	content, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	lines := slices.Collect(strings.Lines(string(content)))
	examples, err := examplesIn(lines)
	if err != nil {
		t.Errorf("%s:%v", page, err)
	}
	desk, moved := newDesk(t), 0
	for _, e := range examples {
		t.Run(fmt.Sprint("line ", e.line), func(t *testing.T) {
			output := desk.run(t, e)
			switch {
			case e.shown == "" || fits(e.shown, output):
			case *update:
				revised := slices.Collect(strings.Lines(revise(e.shown, output)))
				start, count := e.shownAt+moved, strings.Count(e.shown, "\n")
				lines, moved = slices.Replace(lines, start, start+count, revised...), moved+len(revised)-count
			default:
				t.Errorf("%s:%d: %s\nshows:\n%s\nbut prints:\n%s\nIf that is right: go test ./cmd -run Manual -update", page, e.line, e.script, e.shown, output)
			}
		})
	}
	if revised := strings.Join(lines, ""); revised != string(content) {
		if err := os.WriteFile(page, []byte(revised), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// desk is where one page's examples run, one after another.
type desk struct{ root, work string }

func newDesk(t *testing.T) desk {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	d, samples := desk{root, filepath.Join(root, "project")}, filepath.Join("testdata", "transcripts")
	err = os.CopyFS(filepath.Join(d.work, samples), os.DirFS(filepath.Join("..", samples)))
	copies := maps.Clone(standIns)
	copies[filepath.Join("..", ".claude", "projects", dashed(d.work), ownSession+".jsonl")] = "claude-code.jsonl"
	for name, sample := range copies {
		content, readErr := os.ReadFile(filepath.Join("..", samples, sample))
		file := filepath.Join(d.work, name)
		err = cmp.Or(err, readErr, os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, content, 0o644))
	}
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// run returns both streams of an example, as a terminal would show them.
func (d desk) run(t *testing.T, e example) string {
	if e.skip {
		t.Skip("marked with skip")
	}
	for _, tool := range e.needs {
		if _, err := exec.LookPath(tool); err != nil {
			t.Skip("needs", tool)
		}
	}
	if found := outreach.FindString(e.script); found != "" {
		t.Fatalf("an example with %q must be marked with skip:\n%s", found, e.script)
	}
	trouble := filepath.Join(t.TempDir(), "trouble")
	shell := exec.CommandContext(t.Context(), "sh", "-ec", prelude+e.script)
	shell.Dir, shell.Env = d.work, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + d.root, "TMPDIR=" + d.root, "TROUBLE=" + trouble}
	output, err := shell.CombinedOutput()
	status := shell.ProcessState.ExitCode()
	if _, err := os.Stat(trouble); err == nil {
		status = 2
	}
	if status != 0 && status != e.exit {
		t.Fatalf("exit status %d (%v) from:\n%s\n%s", status, err, e.script, output)
	}
	return strings.NewReplacer(d.root, "/home/dev", dashed(d.root), "-home-dev").Replace(string(output))
}
