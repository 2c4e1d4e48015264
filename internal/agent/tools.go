package agent

import (
	"bytes"
	"cmp"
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

// ReplyText returns what a call says to the user, for the agents that speak through a tool, or "".
func ReplyText(tool string, arguments jsonspan.Value) string {
	if !texts.WordList("attempt_completion plan_mode_respond ask_followup_question finish").Has(tool) {
		return ""
	}
	return firstString(arguments, "result", "response", "question", "message")
}

// Questions returns what a call asks the user, with the choices that it offers.
func Questions(arguments jsonspan.Value) string {
	var parts []string
	for question := range arguments.Get("questions").Items() {
		var choices []string
		for option := range question.Get("options").Items() {
			choices = append(choices, strings.ReplaceAll(ArgumentText(option), "\n", ": "))
		}
		if parts = append(parts, question.Get("question").Or(question).Str()); choices != nil {
			parts = append(parts, "("+strings.Join(choices, " | ")+")")
		}
	}
	return cmp.Or(strings.Join(parts, " "), ArgumentText(arguments))
}

// UsersAnswer returns what the user chose, from the result of a tool that AsksUser.
func UsersAnswer(output string) string {
	if lead, answers, found := strings.Cut(output, `: "`); found && strings.Contains(lead, "answered") {
		output = `"` + answers
	}
	output, _, _ = strings.Cut(output, ". You can now continue")
	return output
}

// OnlyLooks reports whether a tool's name says that calling it again does no harm: it looks something up, or runs the agent's own session.
func OnlyLooks(tool string) bool {
	const lookups texts.WordList = "get list search read find view fetch query lookup describe show retrieve screenshot snapshot calculate"
	parts := texts.NameParts(tool[strings.LastIndex(tool, "__")+1:])
	return len(parts) > 0 && (lookups.Has(parts[0]) || parts[len(parts)-1] == "search") || IsWeb(tool) || MCPServer(tool) == "" && IsClientTool(tool)
}

// IsHousekeeping reports whether a tool is one with which an agent runs its own session: lists, plans, skills, subagents and waiting.
func IsHousekeeping(tool string) bool {
	const names texts.WordList = `think reportintent skill toolsearch exitplanmode enterplanmode askuserquestion requestuserinput taskstop bashoutput killshell
		killbash writestdin wait monitor schedulewakeup teamcreate teamdelete submit finish`
	return IsTodoTool(tool) || IsSubagent(tool) || names.Has(plainName(tool))
}

// IsClientTool reports whether a tool's name is one that coding clients give their own tools, as opposed to those of some business.
func IsClientTool(tool string) bool {
	return IsHousekeeping(tool) || IsWeb(tool) || IsFileTool(tool) || IsSearchTool(tool) || IsShell(tool) || plainName(tool) == "viewimage"
}

// IsShell reports whether a tool's name is one that coding clients give their shell.
func IsShell(tool string) bool {
	return texts.WordList("bash shell shellcommand localshell exec execcommand executebash executecommand runshellcommand").Has(plainName(tool))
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
	case "grep", "rg", "glob", "ls", "find", "listfiles", "listdirectory", "searchfiles", "searchfilecontent", "toolsearch", "tasklist", "taskget":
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
