package handoff

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/secret"
	"github.com/winnow/winnow/internal/texts"
)

// The states of a Task.
const (
	pending    = "pending"
	inProgress = "in_progress"
	completed  = "completed"
)

const mostTasks = 100

func isTodo(tool string) bool {
	return strings.Contains(strings.ToLower(tool), "todo") || texts.Among(tool, " update_plan TaskCreate TaskUpdate task_tracker ")
}

// updateTodo follows the tools that write the whole list, and those that add or change one entry.
func (h *Handoff) updateTodo(tool string, arguments jsonspan.Value, result string) {
	if !isTodo(tool) {
		return
	}
	if list := arguments.Get("todos").Or(arguments.Get("plan")).Or(arguments.Get("task_list")); list.IsArray() {
		h.Todo = nil
		for item := range list.Items() {
			h.addTask(taskOf(item))
		}
		return
	}
	task, id := taskOf(arguments), arguments.Get("taskId")
	if !id.Exists() {
		_, number, _ := strings.Cut(result, "#")
		task.ID = number[:len(number)-len(strings.TrimLeft(number, "0123456789"))]
		h.addTask(task)
		return
	}
	switch i := slices.IndexFunc(h.Todo, func(t Task) bool { return t.ID == cmp.Or(id.Str(), strconv.Itoa(id.Int())) }); {
	case i < 0:
	case arguments.Get("status").Is("deleted"):
		h.Todo = slices.Delete(h.Todo, i, i+1)
	case arguments.Get("status").Exists():
		h.Todo[i].Status = task.Status
	}
}

func (h *Handoff) addTask(task Task) {
	if task.Text != "" {
		h.Todo = append(h.Todo[max(0, len(h.Todo)+1-mostTasks):], task)
	}
}

func taskOf(item jsonspan.Value) Task {
	text := item.Get("content").Or(item.Get("step")).Or(item.Get("subject")).Or(item.Get("title")).Or(item.Get("description")).Or(item).Str()
	task := Task{Text: texts.Clip(secret.Mask(text), longestSubject), Status: pending}
	switch item.Get("status").Str() {
	case completed, "done", "cancelled":
		task.Status = completed
	case inProgress, "in-progress":
		task.Status = inProgress
	}
	return task
}
