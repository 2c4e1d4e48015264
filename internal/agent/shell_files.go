package agent

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/winnow/winnow/internal/texts"
)

// FilesOf returns the files that a script's runs print, write, edit or remove in the usual ways. Folder is where the script starts, or "".
func FilesOf(runs []Invocation, folder string) (files []Access) {
	pipelines := 0
	for _, run := range runs {
		if !run.filter {
			pipelines++
		}
	}
	for _, run := range runs {
		for _, access := range run.files() {
			if name := inFolder(run.Folder, access.Path); access.Path != "" && !strings.ContainsAny(name, "$*`(&") && !strings.HasPrefix(name, "/dev/") {
				access.Path, access.Alone = inFolder(folder, name), access.Alone && pipelines == 1 && !run.piped
				if access.From != "" {
					access.From = inFolder(folder, inFolder(run.Folder, access.From))
				}
				files = append(files, access)
			}
		}
	}
	return files
}

// ChangedFiles returns the changes to files that a script is known to have made, given whether it failed and what it printed.
// Of one that failed, those are the changes before the first program that may well have been the cause.
func ChangedFiles(runs []Invocation, folder string, failed bool, output string) (files []Access) {
	const mostSteps = 4 // that prepare for a change
	if failed {
		runs = runs[:max(0, slices.IndexFunc(runs, Invocation.mayWellFail))]
	}
	for i, run := range runs {
		if run.optional || run.guarded && run.Hidden {
			continue
		}
		for _, file := range FilesOf(runs[i:i+1], folder) {
			if file.Action != Read && !complains(output, runs[max(0, i-mostSteps):i+1], file.Path) {
				files = append(files, file)
			}
		}
	}
	return files
}

// complains reports whether an output has an error about a file, or one from a program that prepared for it.
func complains(output string, runs []Invocation, file string) bool {
	for line := range strings.Lines(texts.Shorten(output, 8<<10)) {
		speaker, _, _ := strings.Cut(line, ": ")
		prepared := slices.ContainsFunc(runs, func(run Invocation) bool { return run.Words[0] == speaker && !run.mayWellFail() })
		if !prepared && !strings.Contains(line, path.Base(file)) {
			continue
		}
		if _, _, inCode := cutLocation(line); !inCode && MentionsFailure(strings.TrimSpace(line)) {
			return true
		}
	}
	return false
}

func inFolder(folder, name string) string {
	if folder == "" || path.IsAbs(name) || strings.HasPrefix(name, "~") {
		return name
	}
	return path.Join(folder, name)
}

func (run Invocation) files() (files []Access) {
	if len(run.redirected) > 0 || run.filter {
		return run.redirected
	}
	program, operands := run.Words[0], run.Operands()
	if run.Words[0] == "git" && len(operands) > 0 {
		program, operands = operands[0], operands[1:]
	}
	if len(operands) == 0 {
		return nil
	}
	switch last := operands[len(operands)-1]; program {
	case "cat", "nl":
		for _, name := range operands {
			files = append(files, Access{Path: name, Action: Read, First: 1, Last: ToEnd, Alone: len(operands) == 1})
		}
	case "rm":
		for _, name := range operands {
			if !slices.ContainsFunc(run.Words, texts.WordList("--cached --dry-run -n").Has) {
				files = append(files, Access{Path: name, Action: Delete})
			}
		}
	case "checkout", "restore":
		if program == "restore" && run.Option("--staged --source") == "" || len(run.Words) > 2 && run.Words[2] == "--" {
			for _, name := range operands {
				files = append(files, Access{Path: name, Action: Restore})
			}
		}
	case "mv":
		losesExtension := path.Ext(last) == "" && path.Ext(operands[0]) != "" && !strings.HasPrefix(path.Base(operands[0]), path.Base(last))
		if last == "." || last == ".." || strings.HasSuffix(last, "/") || losesExtension { // it is a folder
			last = path.Join(last, path.Base(operands[0]))
		}
		if len(operands) == 2 {
			files = append(files, Access{Path: last, Action: Move, From: operands[0]})
		}
	case "head", "tail":
		files = append(files, Access{Path: last, Action: Read})
	case "sed":
		from, to, _ := strings.Cut(strings.TrimSuffix(operands[0], "p"), ",")
		first, _ := strconv.Atoi(from) // anything but a range of lines leaves 0
		end, _ := strconv.Atoi(to)
		if editsInPlace(run.Words) && len(operands) > 1 {
			files = append(files, Access{Path: last, Action: Edit})
		} else if len(operands) == 2 {
			files = append(files, Access{Path: last, Action: Read, First: first, Last: end, Alone: first > 0 && end > 0})
		}
	}
	return files
}
