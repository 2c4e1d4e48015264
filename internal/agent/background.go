package agent

import (
	"cmp"
	"strings"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/texts"
)

// Notice says that a subagent or a command in the background has ended.
type Notice struct {
	ID                string
	Completed, Failed bool // neither, if it was stopped
	Summary, Report   string
}

// ReadNotice reads Claude Code's or Codex's notification. It is the zero Notice for any other text.
func ReadNotice(text string) Notice {
	if body := outermost(text, "subagent_notification"); strings.HasPrefix(strings.TrimSpace(text), "<subagent_notification>") {
		notice := jsonspan.Of(body)
		return Notice{ID: notice.GetAny("agent_path", "agent_id").Str(), Summary: "A subagent has ended.", Report: ArgumentText(notice.Get("status"))}
	}
	head, _, _ := strings.Cut(text, "<result>") // the report may hold any tag
	status := tagContent(head, "status")
	return Notice{tagContent(head, "task-id"), status == "completed", status == "failed", tagContent(head, "summary"), outermost(text, "result")}
}

// Objective returns the goal that Codex injects for the agent to work towards, or "".
func Objective(text string) string {
	if tag, _, _ := strings.Cut(strings.TrimSpace(text), ">"); !strings.HasPrefix(tag, "<") || !texts.ContainsAny(tag, `source="goal"`, "<goal_context") {
		return ""
	}
	return outermost(text, "objective")
}

// outermost is tagContent for an element whose text may hold its closing tag.
func outermost(text, tag string) string {
	_, text, _ = strings.Cut(text, "<"+tag+">")
	if end := strings.LastIndex(text, "</"+tag+">"); end >= 0 {
		text = text[:end]
	}
	return strings.TrimSpace(text)
}

// ReadSubagents reads the result of a tool for subagents: the id of one that was started and is still out, or the reports of those that ended.
func ReadSubagents(output string) (started string, ended []Notice) {
	report, trailer, _ := strings.Cut(output, "\nagentId: ")
	if strings.HasPrefix(output, "Async agent launched") {
		id, _, _ := strings.Cut(texts.SingleSpaced(trailer), " ")
		return cmp.Or(id, "unknown"), nil
	}
	codex := jsonspan.Of(output)
	switch statuses := codex.Get("status"); {
	case codex.Get("agent_id").IsString():
		return codex.Get("agent_id").Str(), nil
	case codex.Get("previous_status").Exists():
		return "", []Notice{{Report: ArgumentText(codex.Get("previous_status"))}}
	case statuses.IsObject():
		for id, status := range statuses.Members() {
			if !status.Is("running") && !status.Is("pending_init") {
				ended = append(ended, Notice{ID: string(id), Report: ArgumentText(status)})
			}
		}
		return "", ended
	}
	return "", []Notice{{Report: report}}
}

// PolledProcess returns the Output.Process or the subagent that a call waits for or stops, or "".
func PolledProcess(tool string, arguments jsonspan.Value) string {
	if calls := scriptCalls(arguments); len(calls) == 1 {
		tool, arguments = calls[0].Tool, calls[0].Arguments
	}
	if !StopsProcess(tool) && !texts.WordList("writestdin wait bashoutput taskoutput").Has(plainName(tool)) {
		return ""
	}
	return strings.Trim(string(arguments.GetAny("session_id", "cell_id", "bash_id", "shell_id", "task_id", "target", "id").Raw()), `"`)
}

// StopsProcess reports whether a tool ends work in the background.
func StopsProcess(tool string) bool {
	return texts.WordList("killshell killbash taskstop closeagent").Has(plainName(tool))
}

// Relayed returns the note in which Claude Code added to a result what the user typed while the call ran, or "".
func Relayed(result string) string {
	if !RelaysUser(result) {
		return ""
	}
	return tagContent(result[strings.LastIndex(result, reminderOpener+"\nThe user sent "):], "system-reminder")
}
