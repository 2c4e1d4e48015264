package sessions

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/winnow/winnow/internal/files"
	"github.com/winnow/winnow/internal/format"
)

// geminiCLI keeps tmp/PROJECT/chats/session-TIME-ID.jsonl, or .json in older releases, and subagents' chats in folders
// beside those. Winnow only reads them, so there is nothing to resume.
func geminiCLI() *client {
	c := &client{name: "gemini-cli", format: "gemini-cli"}
	c.keepLogsIn(folderAt(cmp.Or(os.Getenv("GEMINI_CLI_HOME"), "~")+"/.gemini"), "tmp")
	c.identify = func(relative string) (Log, bool) {
		project, rest, _ := strings.Cut(relative, "/")
		chat, inChats := strings.CutPrefix(rest, "chats/")
		return Log{project: project, subagent: strings.Contains(chat, "/")}, inChats && (path.Ext(chat) == ".jsonl" || path.Ext(chat) == ".json")
	}
	// A chat has only a hash of its folder. Newer releases write the folder down, and otherwise it may be this one or one above it.
	c.folderOf = func(log Log, o format.Overview) string {
		if root, _ := os.ReadFile(filepath.Join(c.folders[0], log.project, ".project_root")); len(root) > 0 {
			return strings.TrimSpace(string(root))
		}
		for _, folder := range ancestorsOf(files.Absolute(".")) {
			if hash := fmt.Sprintf("%x", sha256.Sum256([]byte(folder))); hash == o.FolderHash || hash == log.project {
				return folder
			}
		}
		return ""
	}
	return c
}
