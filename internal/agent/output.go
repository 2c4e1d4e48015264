package agent

import (
	"path"
	"strconv"
	"strings"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/terminal"
	"github.com/winnow/winnow/internal/texts"
)

// Output is a tool's result without what the client put around it.
type Output struct {
	Text      string // without header, wrapper, reminders and colour codes
	Exit      int    // the exit status, or 0 if the client gave none
	HasStatus bool   // it gave one
	Failed    bool   // the wrapper says so; Block.IsError may say so too
	// Process is the client's name for a command that was still running. A later call polls it; see PolledProcess.
	Process string
}

// ReadOutput takes a client's header, wrapper and colour codes off a result's text.
func ReadOutput(result string) Output {
	var o Output
	start := BodyStart(result)
	for line := range strings.Lines(result[:start]) {
		o.readStatus(strings.TrimSpace(line))
	}
	text := result[start:]
	if start > 0 {
		text = o.readScriptResults(strings.TrimPrefix(strings.TrimSpace(text), "Script error:"))
	}
	if first, rest, _ := strings.Cut(text, "\n"); start == 0 && o.readStatus(first) {
		text = strings.TrimPrefix(rest, "Output:\n")
	}
	if strings.Contains(text, "<") {
		text = o.readTags(withoutSpans(text, reminderOpener, reminderCloser))
	}
	if strings.HasSuffix(text, "\nbash-$") { // SWE-agent's prompt
		if end := strings.LastIndex(text, "(Open file: "); end >= 0 {
			text = text[:end]
		}
	}
	text = strings.TrimRight(text, " \r\n")
	if last := strings.LastIndexByte(text, '\n') + 1; o.readStatus(text[last:]) {
		text = text[:last]
	}
	o.Text, o.Failed = strings.TrimSpace(terminal.Plain(text)), o.Failed || o.Exit != 0
	return o
}

// SavedAt returns the file to which Claude Code moved an output that was too long to show, or "".
func (o Output) SavedAt() string {
	const longestHeader = 600
	if !strings.HasPrefix(o.Text, "<persisted-output>") {
		return ""
	}
	_, rest, _ := strings.Cut(texts.Head(o.Text, longestHeader), "saved to: ")
	file, _, _ := strings.Cut(rest, "\n")
	return file
}

// The tags around a note that Claude Code adds to a result.
const (
	reminderOpener = "<system-reminder>"
	reminderCloser = "</system-reminder>"
)

// OpensReminder reports whether a line of a result starts a client's note.
func OpensReminder(line string) bool { return strings.HasPrefix(line, reminderOpener) }

// ClosesReminder reports whether a line of a result ends a client's note.
func ClosesReminder(line string) bool { return strings.HasSuffix(line, reminderCloser) }

// BodyStart returns where a command's own output starts, after the header that Codex puts on it. It is 0 if there is none.
func BodyStart(result string) int {
	const marker = "\nOutput:"
	longestHeader := 400
	if strings.HasPrefix(result, "Command: ") { // this header repeats the command
		longestHeader = 16 << 10
	}
	header, _, found := strings.Cut(result[:min(len(result), longestHeader)], marker)
	if !found || !strings.Contains(header, "Wall time") {
		return 0
	}
	return len(result) - len(strings.TrimPrefix(result[len(header)+len(marker):], "\n"))
}

// readStatus reports whether line is a client's account of how a command ended.
func (o *Output) readStatus(line string) bool {
	for _, opening := range [...]string{
		"Exit code: ", "Exit code ", "Exit Code: ", "Process exited with code ", "Command exited with code ",
		"[Command finished with exit code ", "<exited with exit code ", "Command executed successfully (exit code ", "Command failed with exit code ",
	} {
		if number, found := strings.CutPrefix(line, opening); found {
			status, err := strconv.Atoi(strings.TrimRight(number, ")]>.\r"))
			if err == nil {
				o.Exit, o.HasStatus = status, true
			}
			return err == nil
		}
	}
	for _, opening := range [...]string{"Process running with session ID ", "Script running with cell ID ", "Command running in background with ID: "} {
		if rest, found := strings.CutPrefix(line, opening); found {
			o.Process, _, _ = strings.Cut(rest, ".")
			return true
		}
	}
	o.Failed = o.Failed || line == "Script failed"
	return false
}

// readTags takes off the tags in which Claude Code and mini-SWE-agent wrap a whole result.
func (o *Output) readTags(text string) string {
	text = strings.TrimSpace(text)
	switch {
	case strings.HasPrefix(text, "<tool_use_error>"):
		o.Failed = true
		return strings.TrimSuffix(strings.TrimPrefix(text, "<tool_use_error>"), "</tool_use_error>")
	case strings.HasPrefix(text, "<returncode>"):
		o.Exit, _ = strconv.Atoi(tagContent(text, "returncode")) // 0 if it is no number
		o.HasStatus = true
		_, text, _ = strings.Cut(text, "</returncode>")
		return strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(text), "<output>"), "</output>")
	case strings.HasPrefix(text, "<retrieval_status>") || strings.HasPrefix(text, "<status>"): // a poll of a background command
		status, err := strconv.Atoi(tagContent(text, "exit_code"))
		o.Exit, o.HasStatus = status, err == nil
		if tagContent(text, "status") == "running" {
			o.Process = "running"
		}
		return tagContent(text, "output") + tagContent(text, "stdout") + "\n" + tagContent(text, "stderr")
	}
	return text
}

// readScriptResults opens the JSON objects that an exec script prints when it prints a command's whole result.
func (o *Output) readScriptResults(text string) string {
	if !strings.Contains(text, `"output":`) {
		return text
	}
	var opened strings.Builder
	for line := range strings.Lines(text) {
		result, _ := jsonspan.ParseString(line) // no value, for a line that is not JSON
		status, process := result.Get("exit_code"), result.Get("session_id")
		if !result.Get("output").IsString() || !status.Or(process).Exists() {
			opened.WriteString(line)
			continue
		}
		opened.WriteString(result.Get("output").Str() + "\n")
		if status.IsNull() {
			o.Process = strings.Trim(string(process.Raw()), `"`)
		} else if o.Exit == 0 {
			o.Exit, o.HasStatus = status.Int(), true
		}
	}
	return opened.String()
}

// Refusal reports whether a whole result says that the user refused or interrupted the call, and gives their reason if they gave one.
// Marked says that the client marked the result as an error or as its own text. Without that, a file or a page could pass for the user.
func Refusal(result string, marked bool) (reason string, refused bool) {
	if texts.HasAnyPrefix(result, "aborted by user", "exec command rejected by user", "patch rejected by user") { // Codex marks nothing, and gives no reason
		return "", true
	}
	if !marked || !texts.HasAnyPrefix(result, "The user doesn't want to", "[Request interrupted", "The user denied this operation",
		"The user rejected permission") {
		return "", false
	}
	for _, lead := range [...]string{"the user said:", "reason for the rejection:", "the following feedback:"} {
		if _, reason, found := strings.Cut(result, lead); found {
			return OwnWords(reason), true
		}
	}
	return "", true
}

// NeverRan reports whether a failure is the client's own: it did not accept, allow or get to the call. Such a failure says nothing of the work.
func NeverRan(result string) bool {
	const opening = 300
	_, refused := Refusal(result, true)
	return refused || texts.ContainsAny(result[:min(len(result), opening)], "Sibling tool call errored", "Cancelled: parallel tool call", "InputValidationError",
		"requires approval", "requested permissions", "has not been read yet", "failed to parse function arguments")
}

// SaysFailed reads a failure from a result that has no flag for one: from JSON that says so, or from an editing tool's first line.
func SaysFailed(tool string, arguments jsonspan.Value, result string) bool {
	const longest = 2 << 10 // a longer result is data
	if len(result) > longest {
		return false
	}
	if v := jsonspan.Of(result); v.IsObject() {
		return string(v.GetAny("success", "ok").Raw()) == "false" || v.GetAny("returncode", "exit_code", "exitCode").Int() != 0
	}
	if Command(arguments) != "" {
		return false
	}
	files := Files(tool, arguments)
	if len(files) != 1 || files[0].Action == Read {
		return false
	}
	line, _, _ := strings.Cut(result, "\n")
	return strings.Contains(line, "Errno") || MentionsFailure(strings.ReplaceAll(strings.ReplaceAll(line, files[0].Path, ""), path.Base(files[0].Path), ""))
}
