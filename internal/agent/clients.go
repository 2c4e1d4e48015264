package agent

import (
	"strings"
	"unicode"

	"github.com/winnow/winnow/internal/texts"
)

// The names of the formats in which Claude Code and Codex keep their logs.
const (
	ClaudeCodeFormat = "claude-code"
	CodexFormat      = "codex-rollout"
)

// ReadTool is Claude Code's tool for reading a file.
const ReadTool = "Read"

// HookCanCap reports whether winnow hook can shorten a Claude Code tool's output.
func HookCanCap(tool string) bool {
	return texts.WordList("Bash Grep WebFetch").Has(tool) || MCPServer(tool) != ""
}

// IsClaudeCodeTool reports whether a tool is named as Claude Code names its own, such as Glob or TodoWrite.
func IsClaudeCodeTool(tool string) bool {
	return tool != "" && unicode.IsUpper(rune(tool[0])) && !strings.Contains(tool, "_")
}
