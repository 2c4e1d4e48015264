package agent

import (
	"bytes"
	"path"
	"strings"
	"unicode"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/texts"
)

// LoadedSkill returns the name of the skill that a call loads, or "". Codex and others load one by reading its SKILL.md.
func LoadedSkill(tool string, arguments jsonspan.Value) string {
	switch plainName(tool) {
	case "skill", "useskill", "loadskill", "activateskill", "invokeskill", "slashcommand":
		return firstString(arguments, "skill", "name", "skill_name", "command")
	}
	if !bytes.Contains(arguments.Raw(), []byte("SKILL.md")) {
		return ""
	}
	for _, file := range Files(tool, arguments) {
		if folder, name := path.Split(strings.ReplaceAll(file.Path, `\`, "/")); file.Action == Read && name == "SKILL.md" {
			return path.Base(folder)
		}
	}
	return ""
}

// IsSubagent reports whether a tool returns another agent's report.
func IsSubagent(tool string) bool {
	switch name := plainName(tool); name {
	case "task", "agent", "taskoutput", "waitagent", "newtask":
		return true
	default:
		return strings.Contains(name, "subagent") || strings.HasPrefix(name, "delegate") || strings.HasSuffix(name, "agent") && !strings.HasPrefix(name, "transfer")
	}
}

// SubagentReport returns a subagent's findings without the client's notes on them, or "" if the result only says that it was started.
func SubagentReport(output string) string {
	if texts.HasAnyPrefix(output, "Async agent launched", "You are the newly spawned agent", `{"agent_id"`) {
		return ""
	}
	output, _, _ = strings.Cut(output, "\nagentId: ")
	if wrapped, err := jsonspan.ParseString(output); err == nil && wrapped.Get("status").Len() > 0 { // Codex's, whose status holds the words
		return ArgumentText(wrapped.Get("status"))
	}
	return output
}

// ReplyText returns what a call says to the user, for the agents that speak through a tool, or "".
func ReplyText(tool string, arguments jsonspan.Value) string {
	if !texts.WordList("attempt_completion plan_mode_respond ask_followup_question finish").Has(tool) {
		return ""
	}
	return firstString(arguments, "result", "response", "question", "message")
}

// UsersAnswer returns what the user chose, if a result answers a question that the agent put through a tool, or "".
func UsersAnswer(tool, output string) string {
	if !AsksUser(tool) {
		return ""
	}
	if lead, answers, found := strings.Cut(output, `: "`); found && strings.Contains(lead, "answered") {
		output = `"` + answers
	}
	output, _, _ = strings.Cut(output, ". You can now continue")
	return output
}

// IsHousekeeping reports whether a tool is one with which an agent runs its own session: lists, plans, skills, subagents and waiting.
func IsHousekeeping(tool string) bool {
	const names texts.WordList = `think skill toolsearch exitplanmode enterplanmode askuserquestion requestuserinput taskstop bashoutput killshell
		killbash writestdin wait sendinput sendmessage monitor schedulewakeup teamcreate teamdelete submit finish`
	return IsTodoTool(tool) || IsSubagent(tool) || names.Has(plainName(tool))
}

// IsClientTool reports whether a tool's name is one that coding clients give their own tools, as opposed to those of some business.
func IsClientTool(tool string) bool {
	const names texts.WordList = "bash shell shellcommand localshell exec execcommand executebash executecommand runshellcommand viewimage"
	return IsHousekeeping(tool) || IsWeb(tool) || IsFileTool(tool) || IsSearchTool(tool) || names.Has(plainName(tool))
}

// IsSearch reports whether a call searches or lists files.
func IsSearch(tool string, arguments jsonspan.Value) bool {
	return arguments.Get("pattern").Exists() || IsSearchTool(tool) && !IsHousekeeping(tool)
}

// IsWeb reports whether a tool searches the web or shows a page.
func IsWeb(tool string) bool {
	name := plainName(tool)
	return strings.HasPrefix(name, "web") || strings.Contains(name, "browser")
}

// plainName is a tool's name without its server, case or punctuation.
func plainName(tool string) string {
	if i := strings.LastIndex(tool, "__"); i >= 0 {
		tool = tool[i+2:]
	}
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' {
			return -1
		}
		return unicode.ToLower(r)
	}, tool)
}

// IsSearchTool reports whether a tool only finds or lists files, or other tools.
func IsSearchTool(tool string) bool {
	switch plainName(tool) {
	case "grep", "glob", "ls", "find", "listfiles", "listdirectory", "searchfiles", "searchfilecontent", "toolsearch", "tasklist", "taskget":
		return true
	}
	return false
}

// AsksUser reports whether a tool's result is the user's answer to a question.
func AsksUser(tool string) bool {
	switch plainName(tool) {
	case "askuserquestion", "askuser", "askfollowupquestion", "requestuserinput", "question":
		return true
	}
	return false
}

// LoadsTools reports whether a tool's result makes other tools available for as long as it is in the history.
func LoadsTools(tool string) bool { return strings.Contains(plainName(tool), "toolsearch") }
