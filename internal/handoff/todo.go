package handoff

import (
	"cmp"
	"slices"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/jsonspan"
)

const mostTasks = 100

func (t Task) isClosed() bool { return t.Status == agent.Completed || t.Status == agent.Cancelled }

// hasTasksLeft reports whether the list that the agent kept during this turn has open entries.
func (h *Handoff) hasTasksLeft() bool {
	return h.todoChangedAt >= h.askedAt && slices.ContainsFunc(h.Todo, func(t Task) bool { return !t.isClosed() })
}

// updateTodo follows the tools that write the whole list, and those that add or change one entry.
func (h *Handoff) updateTodo(tool string, arguments jsonspan.Value, result string) {
	switch agent.ChangesPlan(tool, arguments) {
	case agent.WholeTodoList:
		if !agent.MergesTodos(arguments) {
			h.Todo = nil
		}
		for item := range agent.TodoList(tool, arguments).Items() {
			h.setTask(agent.TodoOf(item, ""))
		}
	case agent.OneTodo:
		h.setTask(agent.TodoOf(arguments, result))
	default:
		return
	}
	h.todoChangedAt = h.Through
}

func (h *Handoff) setTask(todo agent.Todo) {
	task := Task{ID: todo.ID, Text: oneLine(todo.Text, longestSubject), Status: todo.Status, Detail: oneLine(todo.Detail, longestResult)}
	if task.ID != "" {
		task.ID = safeName(task.ID)
	}
	switch i := slices.IndexFunc(h.Todo, func(old Task) bool { return old.ID == task.ID && task.ID != "" }); {
	case i >= 0 && task.Status == agent.Deleted:
		h.Todo = slices.Delete(h.Todo, i, i+1)
	case i >= 0:
		old := h.Todo[i]
		h.Todo[i] = Task{old.ID, cmp.Or(task.Text, old.Text), cmp.Or(task.Status, old.Status), cmp.Or(task.Detail, old.Detail)}
	case task.Text != "" && task.Status != agent.Deleted:
		task.Status = cmp.Or(task.Status, agent.Pending)
		h.Todo = last(append(h.Todo, task), mostTasks)
	}
}
