package agent

import (
	"path"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/jsonspan"
)

// IsTodoTool reports whether a tool keeps the agent's to-do list, be it to write or to read it.
func IsTodoTool(tool string) bool {
	switch name := plainName(tool); name {
	case "updateplan", "taskcreate", "taskupdate", "tasklist", "taskget", "tasktracker":
		return true
	default:
		return strings.Contains(name, "todo") && !strings.Contains(name, "todoist")
	}
}

// PlanChange says what a call does to the agent's to-do list or plan.
type PlanChange uint8

// The changes.
const (
	NoPlanChange  PlanChange = iota
	WholeTodoList            // it gives the whole list, so earlier calls no longer matter
	OneTodo                  // it adds or changes one entry
	WrittenPlan              // it puts a plan in prose to the user
)

// ChangesPlan says whether a call sets the agent's to-do list or plan.
func ChangesPlan(tool string, arguments jsonspan.Value) PlanChange {
	switch name := plainName(tool); {
	case TodoList(tool, arguments).Exists():
		return WholeTodoList
	case name == "exitplanmode":
		return WrittenPlan
	case IsTodoTool(tool) && arguments.Len() > 0 && !containsAny(name, "read", "get") && name != "tasklist" && !arguments.Get("command").Is("view"):
		return OneTodo
	}
	return NoPlanChange
}

// TodoList returns the array of entries, if a call gives the whole to-do list.
func TodoList(tool string, arguments jsonspan.Value) jsonspan.Value {
	for _, call := range slices.Backward(append(ScriptCalls(arguments), Call{tool, arguments})) {
		for _, key := range [...]string{"todos", "plan", "task_list", "todoList"} {
			if list := call.Arguments.Get(key); list.IsArray() && IsTodoTool(call.Tool) {
				return list
			}
		}
	}
	return jsonspan.Value{}
}

// LoadedSkill returns the name of the skill that a call loads, or "". Codex and others load one by reading its SKILL.md.
func LoadedSkill(tool string, arguments jsonspan.Value) string {
	switch plainName(tool) {
	case "skill", "useskill", "loadskill", "activateskill", "invokeskill", "slashcommand":
		return firstString(arguments, "skill", "name", "skill_name", "command")
	}
	if !strings.Contains(string(arguments.Raw()), "SKILL.md") {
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

// plainName is a tool's name without its server, case or punctuation.
func plainName(tool string) string {
	if i := strings.LastIndex(tool, "__"); i >= 0 {
		tool = tool[i+2:]
	}
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' {
			return -1
		}
		return r
	}, strings.ToLower(tool))
}
