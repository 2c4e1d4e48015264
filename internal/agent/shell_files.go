package agent

import (
	"path"
	"strconv"
	"strings"
)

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
