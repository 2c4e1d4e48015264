package agent

import (
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"github.com/winnow/winnow/internal/texts"
)

// Invocation is one run of a program in a shell script.
type Invocation struct {
	Text    string   // as it was written, without its pipes and redirections
	Words   []string // the program and its arguments, without quotes, variables and wrappers such as timeout or npx
	Program string   // with its subcommand: go test, git commit
	Purpose Purpose
	Folder  string // where the script's own cd commands have led
	// Hidden says that the script can succeed although this run failed, as when a pipe or another command follows it.
	Hidden bool

	filter, piped bool     // it reads from a pipe, and it writes to one
	optional      bool     // it may not have run even if the script succeeded
	guarded       bool     // it runs only if something succeeded that may well fail
	redirected    []Access // the files that its output goes to
}

var shellParsers = sync.Pool{New: func() any { return syntax.NewParser() }}

// mostParsed bounds the script that is parsed, in bytes, and so the depth of the parser's recursion.
const mostParsed = 128 << 10

// Invocations returns the programs that a script runs, in order. A script that is no valid shell is one run, of which nothing is known.
func Invocations(script string) []Invocation {
	if texts.ContainsAny(script, "\nend_of_edit", "\nend_of_insert") { // SWE-agent's editor takes code on the lines after its command
		script, _, _ = strings.Cut(script, "\n")
	}
	parser := shellParsers.Get().(*syntax.Parser)
	defer shellParsers.Put(parser)
	file, err := parser.Parse(strings.NewReader(texts.Head(script, mostParsed)), "")
	if err != nil {
		line, _, _ := strings.Cut(strings.TrimSpace(script), "\n")
		words := strings.Fields(line)
		if len(words) == 0 {
			return nil
		}
		return []Invocation{{Text: line, Words: words[:1], Program: programOf(words), Purpose: Run, Hidden: true}}
	}
	w := scriptWalker{script: script}
	w.statements(file.Stmts, Invocation{})
	return w.runs
}

type scriptWalker struct {
	script string
	folder string
	runs   []Invocation
}

// statements walks a list. Around says what the pipes and commands around the list do to the runs in it.
func (w *scriptWalker) statements(list []*syntax.Stmt, around Invocation) {
	for i, statement := range list {
		inner := around
		inner.Hidden = around.Hidden || i < len(list)-1
		w.statement(statement, inner)
	}
}

func (w *scriptWalker) statement(s *syntax.Stmt, around Invocation) {
	around.Hidden = around.Hidden || s.Background || s.Negated
	switch c := s.Cmd.(type) {
	case *syntax.CallExpr:
		w.call(c, s.Redirs, around)
	case *syntax.BinaryCmd:
		left, right := around, around
		left.Hidden = around.Hidden || c.Op != syntax.AndStmt
		if c.Op == syntax.Pipe || c.Op == syntax.PipeAll {
			left.piped, right.filter = true, true
		}
		w.statement(c.X, left)
		right.optional = around.optional || c.Op == syntax.OrStmt
		if last := len(w.runs) - 1; c.Op == syntax.AndStmt && last >= 0 {
			right.guarded = around.guarded || w.runs[last].guarded || w.runs[last].mayWellFail()
		}
		w.statement(c.Y, right)
	case *syntax.Block:
		w.statements(c.Stmts, around)
	case *syntax.Subshell:
		folder := w.folder
		w.statements(c.Stmts, around)
		w.folder = folder
	case *syntax.TimeClause:
		if c.Stmt != nil {
			w.statement(c.Stmt, around)
		}
	case *syntax.IfClause, *syntax.ForClause, *syntax.WhileClause, *syntax.CaseClause:
		around.Hidden, around.optional = true, true
		syntax.Walk(c, func(node syntax.Node) bool {
			inner, isStatement := node.(*syntax.Stmt)
			if isStatement {
				w.statement(inner, around)
			}
			return !isStatement
		})
	}
}

func (w *scriptWalker) call(c *syntax.CallExpr, redirections []*syntax.Redirect, run Invocation) {
	for _, argument := range c.Args {
		run.Words = append(run.Words, w.unquoted(argument.Parts))
	}
	if run.Words = withoutWrappers(run.Words); len(run.Words) == 0 {
		return
	}
	for _, r := range redirections {
		if r.N != nil && r.N.Value != "1" {
			continue
		}
		if r.Op == syntax.AppOut {
			run.redirected = append(run.redirected, Access{Path: w.unquoted(r.Word.Parts), Action: Edit})
		} else if r.Op == syntax.RdrOut && texts.WordList("cat echo printf").Has(run.Words[0]) { // what other programs print is a log
			run.redirected = append(run.redirected, Access{Path: w.unquoted(r.Word.Parts), Action: Write})
		}
	}
	run.redirected = slices.DeleteFunc(run.redirected, func(a Access) bool { return strings.HasPrefix(a.Path, "/dev/") })
	if run.Words[0] == "cd" && len(run.Words) == 2 {
		w.folder = inFolder(w.folder, run.Words[1])
	}
	run.Text, run.Program, run.Folder = w.source(c), programOf(run.Words), w.folder
	run.Purpose = purposeOf(run)
	if texts.WordList("bash sh zsh ssh su docker kubectl").Has(run.Words[0]) { // the script that it is given may hide a status too
		run.Hidden = run.Hidden || strings.ContainsAny(run.Words[len(run.Words)-1], "|;\n")
	}
	w.runs = append(w.runs, run)
}

// unquoted returns a word without its quotes. What the shell would expand stays as it was written.
func (w *scriptWalker) unquoted(parts []syntax.WordPart) (word string) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			word += strings.ReplaceAll(part.Value, `\ `, " ")
		case *syntax.SglQuoted:
			word += part.Value
		case *syntax.DblQuoted:
			word += w.unquoted(part.Parts)
		default:
			word += w.source(part)
		}
	}
	return word
}

func (w *scriptWalker) source(node syntax.Node) string {
	end := min(int(node.End().Offset()), len(w.script))
	return w.script[min(int(node.Pos().Offset()), end):end]
}

// withoutWrappers takes off the programs that only start another, and git's options before its subcommand.
func withoutWrappers(words []string) []string {
	for len(words) > 0 {
		switch first := words[0]; {
		case first == "" || strings.Contains(first, "=") || texts.WordList("sudo env nice nohup exec npx bunx uvx").Has(first):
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
			return words
		}
	}
	return nil
}

// Operands returns the words after the program that are no options.
func (run Invocation) Operands() []string {
	return slices.DeleteFunc(slices.Clone(run.Words[1:]), func(word string) bool { return strings.HasPrefix(word, "-") })
}

// Option returns the word after the first of some options that the run has, or "".
func (run Invocation) Option(names texts.WordList) string {
	if at := slices.IndexFunc(run.Words, names.Has); at >= 0 && at+1 < len(run.Words) {
		return run.Words[at+1]
	}
	return ""
}

// AnswersByStatus reports whether a program exits with 1 to say no, as grep does when it finds nothing.
func (run Invocation) AnswersByStatus() bool {
	return texts.WordList("grep egrep rg ag diff cmp test [ pgrep which command lsof").Has(run.Program) || run.Program == "git grep"
}

// mayWellFail is false of the programs that move and write files, which say so if they do fail.
func (run Invocation) mayWellFail() bool {
	return run.Purpose == Run || run.Purpose >= Publish || run.AnswersByStatus()
}
