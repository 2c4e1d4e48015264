package agent

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/texts"
)

// Change is what a call does to one file.
type Change struct {
	Path   string
	Action Action
	// Lines are those that it removes and adds, after - and +, with an empty line
	// between two places in the file. Lines that have only brackets or white space are left out.
	Lines string
}

// Changes returns the files that an editing tool or a patch changes. Those of other shell commands are left to Files.
func Changes(tool string, arguments jsonspan.Value) (changes []Change) {
	calls := scriptCalls(arguments)
	if len(calls) == 0 {
		calls = []Call{{tool, arguments}}
	}
	for _, call := range calls {
		command := Command(call.Arguments)
		if patch := command + call.Arguments.Str() + firstString(call.Arguments, "patch", "patchText", "input"); IsPatch(patch) {
			changes = append(changes, patchChanges(patch)...)
		} else if command != "" {
			continue
		} else if files := Files(call.Tool, call.Arguments); len(files) == 1 && files[0].Action != Read {
			var d diff
			for _, edit := range append(slices.Collect(call.Arguments.Get("edits").Items()), call.Arguments) {
				d.addEdit(edit)
			}
			changes = append(changes, Change{files[0].Path, files[0].Action, d.String()})
		}
	}
	return changes
}

func patchChanges(patch string) (changes []Change) {
	for section := range strings.SplitSeq(patch, "\n*** ") {
		header, lines, _ := strings.Cut(section, "\n")
		var d diff
		for line := range strings.Lines(lines) {
			if line[0] == '+' || line[0] == '-' {
				d.add(line[:1], line[1:])
			} else {
				d.endPlace()
			}
		}
		files := patchFiles(header)
		if last := len(changes) - 1; strings.HasPrefix(header, "Move to") && last >= 0 {
			changes[last].Action = Delete
		}
		for _, file := range files {
			changes = append(changes, Change{file.Path, file.Action, d.String()})
		}
	}
	return changes
}

// diff gathers the Lines of a Change.
type diff []string

func (d *diff) addEdit(edit jsonspan.Value) {
	before := firstString(edit, "old_string", "oldString", "oldText", "old_str")
	after := firstString(edit, "content", "new_string", "newString", "newText", "new_str", "file_text", "new_source", "insert_text", "diff")
	if before == "" {
		d.add("+", after)
		return
	}
	before += "\n"
	for _, e := range udiff.Lines(before, after+"\n") {
		d.add("-", before[e.Start:e.End])
		d.add("+", e.New)
		d.endPlace()
	}
}

func (d *diff) add(sign, text string) {
	for line := range strings.Lines(text) {
		if strings.ContainsFunc(line, texts.InWord) {
			*d = append(*d, sign+strings.TrimRight(line, " \t\r\n"))
		}
	}
}

func (d *diff) endPlace() {
	if n := len(*d); n > 0 && (*d)[n-1] != "" {
		*d = append(*d, "")
	}
}

func (d *diff) String() string { return strings.TrimSuffix(strings.Join(*d, "\n"), "\n") }
