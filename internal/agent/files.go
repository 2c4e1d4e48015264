package agent

import (
	"math"
	"strings"

	"github.com/winnow/winnow/internal/jsonspan"
)

// Action is what a call does to a file.
type Action uint8

// The actions.
const (
	Read    Action = iota + 1
	Edit           // changes part of it
	Write          // gives its whole content
	Delete         // removes it
	Move           // gives it another path
	Restore        // has git undo the changes to it
)

// pathKeys are the arguments under which tools take a file's path.
var pathKeys = [...]string{"file_path", "filePath", "path", "absolute_path", "notebook_path", "target_file", "filename", "file"}

// ToEnd is the Last of a read that has no limit.
const ToEnd = math.MaxInt32

// Access is one call's use of one file.
type Access struct {
	Path        string
	Action      Action
	From        string // the path before a Move
	First, Last int    // the lines of a Read
	// Alone says that the call does nothing else, so that its result is just this.
	Alone bool
}

// Files returns the files that a call reads or changes, as far as its tool's name and arguments tell.
func Files(tool string, arguments jsonspan.Value) []Access {
	calls := scriptCalls(arguments)
	var files []Access
	for _, call := range calls {
		for _, file := range ownFiles(call.Tool, call.Arguments) {
			file.Alone = file.Alone && len(calls) == 1
			files = append(files, file)
		}
	}
	if len(files) > 0 {
		return files
	}
	return ownFiles(tool, arguments)
}

// IsFileTool reports whether a tool's name says that it reads or changes a file.
func IsFileTool(tool string) bool {
	name := plainName(tool)
	return actionOf(name, jsonspan.Value{}) != 0 || name == "applypatch" || strings.HasPrefix(name, "strreplace")
}

func ownFiles(tool string, arguments jsonspan.Value) []Access {
	command := ownCommand(arguments)
	for _, text := range []string{command, arguments.Str(), firstString(arguments, "patch", "input")} {
		if IsPatch(text) {
			return patchFiles(text)
		}
	}
	if command != "" {
		return FilesOf(Invocations(command), folderOf(arguments))
	}
	access := Access{Action: actionOf(plainName(tool), arguments), Alone: true}
	if access.Action == 0 {
		return nil
	}
	if access.Path = firstString(arguments, pathKeys[:]...); access.Path == "" {
		return nil
	}
	if access.Action == Read {
		access.First, access.Last = linesOf(arguments)
	}
	return []Access{access}
}

func actionOf(name string, arguments jsonspan.Value) Action {
	if subcommand := arguments.Get("command").Str(); subcommand != "" {
		name = plainName(subcommand)
	}
	switch name {
	case "read", "readfile", "readtextfile", "view", "viewfile", "open", "openfile", "cat", "getfile", "getfilecontents", "notebookread":
		return Read
	case "write", "writefile", "writetofile", "create", "createfile", "savefile":
		return Write
	case "edit", "multiedit", "editfile", "notebookedit", "replace", "strreplace", "replaceinfile", "searchreplace", "insert", "applydiff", "undoedit":
		return Edit
	case "delete", "deletefile", "removefile":
		return Delete
	}
	return 0
}

func linesOf(arguments jsonspan.Value) (first, last int) {
	first, last = arguments.Get("offset").Or(arguments.Get("start_line")).Int(), arguments.Get("end_line").Int()
	if limit := arguments.Get("limit").Int(); limit > 0 {
		last = max(first, 1) + limit - 1
	}
	for bound := range arguments.Get("view_range").Items() {
		first, last = arguments.Get("view_range").First().Int(), bound.Int()
	}
	if pages := arguments.Get("pages"); pages.Exists() || first < 0 { // not lines from the top: it covers nothing else
		return 0, 0
	}
	if last <= 0 {
		last = ToEnd
	}
	return max(first, 1), last
}

// FilesInResult returns the files that a result says were changed. SWE-agent's editor names its file only
// there, and a patch's result still names its files after the patch itself was cleared.
func FilesInResult(tool, output string) (files []Access) {
	if _, shown, found := strings.Cut(output, "[File: "); found && (tool == "create" || tool == "edit" || tool == "insert") {
		name, _, _ := strings.Cut(shown, " (")
		return []Access{{Path: name, Action: Edit}}
	}
	listed, found := strings.CutPrefix(output, "Success. Updated the following files:\n")
	if !found {
		return nil
	}
	for line := range strings.Lines(listed) {
		switch change, name, _ := strings.Cut(strings.TrimSpace(line), " "); change {
		case "A", "M":
			files = append(files, Access{Path: name, Action: Edit})
		case "D":
			files = append(files, Access{Path: name, Action: Delete})
		}
	}
	return files
}
