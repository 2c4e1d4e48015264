package sessions

import (
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/format/claudecode"
	"github.com/winnow/winnow/internal/texts"
)

// Claude Code cuts the name of a project's folder at the first length, or on some file systems at the second, and adds a hash.
const claudeLongestName, claudeShortCut = 200, 120

// claudeCode keeps projects/PROJECT/ID.jsonl, and subagents' logs below PROJECT/ID or, in early releases, beside it.
func claudeCode() *client {
	c := &client{
		name:    "claude-code",
		format:  agent.ClaudeCodeFormat,
		running: os.Getenv("CLAUDE_CODE_SESSION_ID"),
	}
	c.keepLogsIn(folderAt(os.Getenv("CLAUDE_CONFIG_DIR"), "~/.claude"), "projects")
	c.identify = func(relative string) (Log, bool) {
		project, rest, _ := strings.Cut(relative, "/")
		id, isLog := strings.CutSuffix(path.Base(rest), ".jsonl")
		return Log{ID: id, project: project, subagent: strings.Contains(rest, "/") || strings.HasPrefix(id, "agent-")}, isLog
	}
	c.titleOf = func(log Log) string {
		if !log.hasFolder {
			return ""
		}
		side, _ := os.ReadFile(filepath.Join(strings.TrimSuffix(log.Path, ".jsonl"), "custom-title.json"))
		return claudecode.SideTitle(side)
	}
	c.projectFolder = func(name, project string) bool {
		dashed := claudeDashed(project)
		return name == dashed || len(dashed) > claudeShortCut && len(name) > claudeShortCut && isClaudeCut(name, dashed)
	}
	c.resume = func(id, path string, inFolder bool) string {
		if inFolder {
			return "claude --resume " + display.ShellWord(id)
		}
		return "claude --resume " + display.ShellWord(path)
	}
	c.newPath = func(id, project string) string {
		return filepath.Join(c.folders[0], claudeFolderName(project), id+".jsonl")
	}
	return c
}

// claudeNamedFolder returns the folder that the user has told Claude Code to use for any project, or "".
func claudeNamedFolder() string {
	const longest = 64
	name := os.Getenv("CLAUDE_CODE_PROJECT_DIR_NAME")
	if plain := strings.ReplaceAll(name, "_", "-"); os.Getenv("CLAUDE_CONFIG_DIR") == "" || len(name) > longest || claudeDashed(plain) != plain {
		return ""
	}
	return name
}

// claudeDashed turns each UTF-16 unit that is no ASCII letter or digit into a dash.
func claudeDashed(project string) string {
	name := make([]byte, 0, len(project))
	for _, r := range project {
		if r < 0x80 && texts.IsAlnum(byte(r)) {
			name = append(name, byte(r))
		} else {
			name = append(name, "--"[:utf16.RuneLen(r)]...)
		}
	}
	return string(name)
}

// isClaudeCut reports whether name is the start of dashed and then a hash. Releases differ in the hash.
func isClaudeCut(name, dashed string) bool {
	cut := strings.LastIndexByte(name, '-')
	return cut >= claudeShortCut && cut < len(dashed) && strings.HasPrefix(dashed, name[:cut]) && !strings.HasPrefix(dashed, name)
}

func claudeFolderName(project string) string {
	if name := claudeNamedFolder(); name != "" {
		return name
	}
	name := claudeDashed(project)
	if len(name) <= claudeLongestName {
		return name
	}
	var hash int32 // Java's hash of a string
	for _, unit := range utf16.Encode([]rune(project)) {
		hash = 31*hash + int32(unit)
	}
	return name[:claudeLongestName] + "-" + strconv.FormatInt(max(int64(hash), -int64(hash)), 36)
}
