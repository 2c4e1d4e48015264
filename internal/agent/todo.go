package agent

import (
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/texts"
)

// The states of a Todo.
const (
	Pending    = "pending"
	InProgress = "in_progress"
	Completed  = "completed"
	Cancelled  = "cancelled"
	Deleted    = "deleted"
)

// Todo is an entry of an agent's to-do list, or a change to one. A change leaves empty what it does not set.
type Todo struct{ ID, Text, Detail, Status string }

// TodoOf reads an item of a TodoList, or the arguments of a call that adds or changes one entry.
// A new entry's number stands in the call's result.
func TodoOf(item jsonspan.Value, result string) Todo {
	todo := Todo{
		ID:   strings.Trim(string(item.Get("taskId").Or(item.Get("id")).Raw()), `"`),
		Text: item.Get("content").Or(item.Get("step")).Or(item.Get("subject")).Or(item.Get("title")).Or(item).Str(),
	}
	if todo.Detail = item.Get("description").Str(); todo.Text == "" && todo.ID == "" {
		todo.Text, todo.Detail = todo.Detail, ""
	}
	if _, number, found := strings.Cut(result, "#"); found && todo.ID == "" {
		todo.ID = number[:len(number)-len(strings.TrimLeft(number, texts.Digits))]
	}
	switch status := plainName(item.Get("status").Str()); status {
	case "":
	case Completed, "complete", "done":
		todo.Status = Completed
	case Cancelled, "canceled", "skipped", "abandoned":
		todo.Status = Cancelled
	case "inprogress":
		todo.Status = InProgress
	case Deleted:
		todo.Status = Deleted
	default:
		todo.Status = Pending
	}
	return todo
}

// MergesTodos reports whether a call's TodoList only changes some entries of the list before it.
func MergesTodos(arguments jsonspan.Value) bool {
	return string(arguments.Get("merge").Raw()) == "true"
}

// TodoArguments turns a call as version 1 of ledgers told it, in words such as subject=Port it, back into its arguments.
func TodoArguments(description string) jsonspan.Value {
	const keys texts.WordList = "taskId subject description activeForm status owner"
	var members []string
	key, value := "", ""
	for word := range strings.FieldsSeq(description + " owner=") { // which ends the last value
		if name, start, found := strings.Cut(word, "="); found && keys.Has(name) {
			if key != "" {
				members = append(members, jsonspan.Quote(key)+":"+jsonspan.Quote(value))
			}
			key, value = name, start
		} else {
			value += " " + word
		}
	}
	arguments, _ := jsonspan.ParseString("{" + strings.Join(members, ",") + "}") // Quote writes valid JSON
	return arguments
}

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
	case IsTodoTool(tool) && arguments.Len() > 0 && !texts.ContainsAny(name, "read", "get") && name != "tasklist" && !arguments.Get("command").Is("view"):
		return OneTodo
	}
	return NoPlanChange
}

// TodoList returns the array of entries, if a call gives the whole to-do list.
func TodoList(tool string, arguments jsonspan.Value) jsonspan.Value {
	for _, call := range slices.Backward(append(scriptCalls(arguments), Call{tool, arguments})) {
		for _, key := range [...]string{"todos", "plan", "task_list", "todoList"} {
			if list := call.Arguments.Get(key); list.IsArray() && IsTodoTool(call.Tool) {
				return list
			}
		}
	}
	return jsonspan.Value{}
}
