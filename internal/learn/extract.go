package learn

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/handoff"
	"github.com/winnow/winnow/internal/memory"
	"github.com/winnow/winnow/internal/prose"
)

// The sizes of a record's parts, in bytes.
const (
	longestProblem, longestAsked, longestTopic = 600, 240, 140
	longestOutcome, longestFinding             = 800, 300
	longestCall, longestError                  = 120, 200
)

const mostFailures, mostFindings, mostActions, mostFiles = 3, 2, 4, 6

// Extract returns the session's records, found offline. Each can be understood without the others.
func (s *Session) Extract() (records []memory.Record) {
	topic := "" // the latest request that stands on its own
	first := true
	for _, t := range s.turns {
		add := func(kind memory.Kind, lines ...string) {
			records = append(records, s.record(kind, strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n"), t.date))
		}
		for _, instruction := range t.Instructions {
			if isStanding(instruction, t.Request) {
				add(memory.Preference, instruction)
			}
		}
		done, failures, result := t.done(), t.failures(), t.result()
		if done == "" && asksForReading(t.Request) {
			continue
		}
		asked := labelled("Asked", handoff.Gist(t.Request, longestAsked))
		switch {
		case isSmallTalk(t.Request):
			if asked = labelled("Task", topic); done == "" && len(t.Actions) == 0 {
				result = ""
			}
		case topic != "" && leans(t.Request):
			asked = labelled("Task", topic) + "\n" + asked
		default:
			topic = handoff.Gist(t.Request, longestTopic)
			if first && isProblem(t.Request) {
				add(memory.Problem, handoff.Gist(t.Request, longestProblem))
			}
			first = false
		}
		if topic == "" && done == "" {
			continue
		}
		for _, failure := range failures {
			add(memory.Attempt, labelled("Task", topic), failure)
		}
		findings := t.findings(result)
		switch {
		case isChore(t.Request):
		case result != "":
			add(memory.Outcome, asked, findings, done, labelled("Outcome", result))
		case findings != "" || done != "":
			add(memory.Attempt, asked, findings, done)
		}
	}
	return records
}

func labelled(label, text string) string {
	if text == "" {
		return ""
	}
	return label + ": " + text
}

// result is what the reply says, or "" if it only asks or acknowledges.
func (t turn) result() string {
	const leastWords = 3
	text := substance(t.Reply)
	if len(t.Changed) == 0 && wordCount(text) < leastWords || !t.acted() && awaitsUser(t.Reply, text) {
		return ""
	}
	return handoff.Gist(text, longestOutcome)
}

// findings are the dead ends and the causes that the agent named on the way, and its result leaves out.
func (t turn) findings(result string) string {
	var found []string
	for _, remark := range t.Remarks {
		found = append(found, deadEnds(remark)...)
	}
	found = slices.Concat(last(found, mostFindings), last(t.Findings(result == ""), mostFindings))
	var kept []string
	for _, text := range found {
		if text = handoff.Gist(substance(text), longestFinding); text != "" && !strings.Contains(result+strings.Join(kept, " "), text) {
			kept = append(kept, text)
		}
	}
	return labelled("Found", strings.Join(kept, " "))
}

func (t turn) acted() bool { return len(t.Changed) > 0 || slices.ContainsFunc(t.Actions, isDeed) }

// done lists the files that the turn changed and its last deeds that worked.
func (t turn) done() string {
	var files, deeds []string
	for _, file := range t.Changed {
		files = appendLatest(files, path.Base(strings.ReplaceAll(file, `\`, "/")), mostFiles)
	}
	for _, action := range t.Actions {
		if !action.Failed && isDeed(action) {
			deeds = appendLatest(deeds, describe(action), mostActions)
		}
	}
	if len(files) > 0 {
		deeds = slices.Insert(last(deeds, mostActions/2), 0, "changed "+strings.Join(files, ", "))
	}
	return labelled("Did", strings.Join(deeds, "; "))
}

// failures words the last failed calls of a turn, each with what became of it. Of several with one error, the last stands for all.
func (t turn) failures() (texts []string) {
	worked := map[string]handoff.Action{} // the next success of each program or tool
	var errors []string
	for _, action := range slices.Backward(t.Actions) {
		name := cmp.Or(action.Program, action.Tool)
		if !action.Failed {
			worked[name] = action
			continue
		}
		cause := prose.Clip(causeIn(action.Error), longestError)
		if len(texts) == mostFailures || !isInstructive(action) || cause == "" || slices.Contains(errors, cause) {
			continue
		}
		text := fmt.Sprintf("Tried: %s\nFailed: %s", describe(action), cause)
		if next, ok := worked[name]; ok && describe(next) == describe(action) {
			text += "\nIt worked later."
		} else if ok {
			text += "\nThen worked: " + describe(next)
		}
		texts, errors = append(texts, text), append(errors, cause)
	}
	slices.Reverse(texts)
	return texts
}

func describe(action handoff.Action) string {
	if action.Program == "" {
		return prose.Clip(action.Tool+" "+action.Subject, longestCall)
	}
	command := action.Subject
	if name, _, _ := strings.Cut(action.Program, " "); strings.HasPrefix(command, "cd ") {
		command = command[strings.Index(command, " "+name+" ")+1:]
	}
	for _, plumbing := range []string{" 2>&1", " | tail", " | head", " <<"} {
		command, _, _ = strings.Cut(command, plumbing)
	}
	return "`" + prose.Clip(command, longestCall) + "`"
}

func last(items []string, n int) []string { return items[max(0, len(items)-n):] }

// appendLatest moves item to the end of a list of at most n.
func appendLatest(items []string, item string, n int) []string {
	return last(append(slices.DeleteFunc(items, func(old string) bool { return old == item }), item), n)
}
