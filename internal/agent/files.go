package agent

import (
	"math"
	"path"
	"strconv"
	"strings"

	"github.com/winnow/winnow/internal/jsonspan"
)

// Action is what a call does to a file.
type Action uint8

// The actions.
const (
	Read   Action = iota + 1
	Edit          // changes part of it
	Write         // gives its whole content
	Delete        // removes it
)

// pathKeys are the arguments under which tools take a file's path.
var pathKeys = [...]string{"file_path", "filePath", "path", "absolute_path", "notebook_path", "target_file", "filename", "file"}

// ToEnd is the Last of a read that has no limit.
const ToEnd = math.MaxInt32

// Access is one call's use of one file.
type Access struct {
	Path        string
	Action      Action
	First, Last int // the lines of a Read
	// Alone says that the call does nothing else, so that its result is just this.
	Alone bool
}

// Files returns the files that a call reads or changes, as far as its tool's name and arguments tell.
func Files(tool string, arguments jsonspan.Value) []Access {
	calls := ScriptCalls(arguments)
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

const patchOpening = "*** Begin Patch"

// IsPatch reports whether a shell command is one of Codex's patches.
func IsPatch(command string) bool { return strings.Contains(command, patchOpening) }

// IsFileTool reports whether a tool's name says that it reads or changes a file.
func IsFileTool(tool string) bool {
	name := plainName(tool)
	return actionOf(name, jsonspan.Value{}) != 0 || name == "applypatch" || strings.HasPrefix(name, "strreplace")
}

func ownFiles(tool string, arguments jsonspan.Value) []Access {
	command := ownCommand(arguments)
	for _, text := range []string{command, arguments.Str(), firstString(arguments, "patch", "input")} {
		if strings.Contains(text, patchOpening) {
			return patchFiles(text)
		}
	}
	if command != "" {
		return shellFiles(command, folderOf(arguments))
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

// patchFiles reads the headers of Codex's patch format, which may stand inside a script's string.
func patchFiles(patch string) (files []Access) {
	for section := range strings.SplitSeq(patch, "*** ") {
		header, name, _ := strings.Cut(section, ": ")
		name, _, _ = strings.Cut(name, "\n")
		name, _, _ = strings.Cut(name, `\n`)
		switch name = strings.TrimSpace(name); header {
		case "Add File":
			files = append(files, Access{Path: name, Action: Write})
		case "Update File", "Move to":
			files = append(files, Access{Path: name, Action: Edit})
		case "Delete File":
			files = append(files, Access{Path: name, Action: Delete})
		}
	}
	return files
}

// shellFiles recognises the usual ways to print, write and edit a file from a shell.
func shellFiles(script, folder string) (files []Access) {
	commands := splitScript(script)
	for _, command := range commands {
		words := command.words
		if len(words) == 2 && words[0] == "cd" {
			folder = inFolder(folder, words[1])
			continue
		}
		for _, access := range commandFiles(words) {
			if access.Path != "" && !strings.ContainsAny(access.Path, "$*`(&") && !strings.HasPrefix(access.Path, "/dev/") {
				access.Path, access.Alone = inFolder(folder, access.Path), access.Alone && len(commands) == 1
				files = append(files, access)
			}
		}
	}
	return files
}

func inFolder(folder, name string) string {
	if folder == "" || path.IsAbs(name) || strings.HasPrefix(name, "~") {
		return name
	}
	return path.Join(folder, name)
}

func commandFiles(words []string) (files []Access) {
	var operands []string
	inPlace, piped := false, false
	for i := 1; i < len(words); i++ {
		switch word := words[i]; {
		case (word == ">" || word == ">>") && i+1 < len(words):
			action := Edit
			if word == ">" && (words[0] == "cat" || words[0] == "echo" || words[0] == "printf") {
				action = Write
			}
			i++
			if action == Write || word == ">>" {
				files = append(files, Access{Path: words[i], Action: action})
			}
		case word == "|":
			piped = true
		case strings.HasPrefix(word, "<"):
			i++
		case strings.HasPrefix(word, "-"):
			inPlace = inPlace || !piped && strings.HasPrefix(word, "-i")
		case !piped:
			operands = append(operands, word)
		}
	}
	if len(files) > 0 || len(operands) == 0 {
		return files
	}
	last := operands[len(operands)-1]
	switch words[0] {
	case "cat", "nl":
		for _, name := range operands {
			files = append(files, Access{Path: name, Action: Read, First: 1, Last: ToEnd, Alone: !piped && len(operands) == 1})
		}
	case "rm":
		for _, name := range operands {
			files = append(files, Access{Path: name, Action: Delete})
		}
	case "mv":
		if last == "." || last == ".." || strings.HasSuffix(last, "/") {
			last = path.Join(last, path.Base(operands[0]))
		}
		if len(operands) == 2 {
			files = append(files, Access{Path: operands[0], Action: Delete}, Access{Path: last, Action: Edit})
		}
	case "git":
		if words[1] == "rm" || words[1] == "mv" {
			return commandFiles(words[1:])
		}
	case "head", "tail":
		files = append(files, Access{Path: last, Action: Read})
	case "sed":
		from, to, _ := strings.Cut(strings.TrimSuffix(operands[0], "p"), ",")
		first, _ := strconv.Atoi(from) // anything but a range of lines leaves 0
		end, _ := strconv.Atoi(to)
		if inPlace && len(operands) > 1 {
			files = append(files, Access{Path: last, Action: Edit})
		} else if len(operands) == 2 {
			files = append(files, Access{Path: last, Action: Read, First: first, Last: end, Alone: !piped && first > 0 && end > 0})
		}
	}
	return files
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
