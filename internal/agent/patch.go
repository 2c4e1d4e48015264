package agent

import (
	"strings"
)

const patchOpening = "*** Begin Patch"

// IsPatch reports whether a command or an argument holds one of Codex's patches.
func IsPatch(command string) bool { return strings.Contains(command, patchOpening) }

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

// PatchHeaders returns a patch with only the lines that name its files, or "" if text holds no patch.
func PatchHeaders(text string) string {
	if !IsPatch(text) {
		return ""
	}
	headers := patchOpening
	for _, file := range patchFiles(text) {
		headers += "\n*** " + [...]string{Write: "Add", Edit: "Update", Delete: "Delete"}[file.Action] + " File: " + file.Path
	}
	return headers
}
