package handoff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/facts"
	"github.com/winnow/winnow/internal/texts"
)

// Opens reports whether text is a handoff that winnow wrote.
func Opens(text string) bool {
	first, _, _ := strings.Cut(text, "\n")
	return strings.HasPrefix(first, opening) && strings.Contains(first, tag)
}

// merge takes in the handoff or the facts in a conversation's first text, and returns the rest of it.
func (h *Handoff) merge(text string) (rest string, err error) {
	set, before, after := facts.Parse(text)
	if len(before) < len(text) {
		set.Rules = h.Facts.Rules
		set.Pin(h.Facts.Pins...)
		h.Facts, text = *set, before+after
	}
	if !Opens(text) {
		if theirs, found := strings.CutPrefix(text, opening); found { // somebody else's handoff
			h.addClientSummary(theirs, 0)
			return "", nil
		}
		return text, nil
	}
	first, text, _ := strings.Cut(text, "\n")
	var version int
	_, figures, _ := strings.Cut(first, tag)
	if _, err := fmt.Sscanf(tag+figures, stamp, &version, &h.Through); version != formatVersion || err != nil {
		return "", fmt.Errorf("the history opens with a handoff of version %d, and this winnow reads version %d; upgrade winnow", version, formatVersion)
	}
	h.Facts.StepsBefore, h.summarizedThrough, h.mergedThrough, h.todoChangedAt = max(h.Facts.StepsBefore, h.Through-1), h.Through, h.Through, h.Through
	if h.Through == 0 {
		h.Facts.StepsBefore = -1
	}
	rest = h.parseSections(text)
	h.index()
	h.restoreTurn()
	return rest, nil
}

// restoreTurn works out what the text does not state: the step at which the latest request came, and what holds only while it runs.
func (h *Handoff) restoreTurn() {
	for _, o := range h.Outcomes {
		if o.Asked != "" {
			h.askedAt = o.Step
		}
	}
	for i, o := range h.Outcomes {
		h.Outcomes[i].temporary = o.Step >= h.askedAt && (o.From == fromNotification || o.From != facts.FromAgent && agent.IsSubagent(o.From)) && !h.concluded
	}
	if h.Place.PullRequest != "" && h.Place.PullBranch == "" {
		h.Place.PullBranch = h.Place.Branch
	}
	h.codingCalls = len(h.Changed.Paths) + len(h.Read.Paths) + len(h.Commands)
	for _, work := range h.Done {
		if !agent.IsClientTool(work.Tool) {
			h.businessCalls += work.Calls
		}
	}
	if h.GoalFinished || len(h.Remarks) > 0 { // only a coding session's handoff has these
		h.codingCalls = max(h.codingCalls, 3, h.businessCalls)
	}
	h.Place.named = h.Place.Folder != ""
}

// parseSections returns what follows the last section.
func (h *Handoff) parseSections(text string) string {
	head, goalLine := "", ""
	for text != "" {
		var line string
		line, text, _ = strings.Cut(text, "\n")
		switch {
		case strings.HasPrefix(line, "## "):
			head = line[len("## "):]
		case head == nextHead:
			h.answered = strings.HasPrefix(line, answered+resumed)
			h.concluded = strings.HasPrefix(line, answered) && !h.answered
			if goalLine == sameGoal {
				h.Goal = h.Latest
			} else if goalLine == firstGoal && len(h.Earlier) > 0 {
				h.Goal = h.Earlier[0]
			}
			return text
		case strings.HasPrefix(line, "```") && head == goalHead:
			h.Goal, text, _ = strings.Cut(text, "\n"+line+"\n")
		case strings.HasPrefix(line, "```") && head == latestHead:
			if h.Latest != "" {
				h.Earlier = append(h.Earlier, h.Latest)
			}
			h.Latest, text, _ = strings.Cut(text, "\n"+line+"\n")
		case strings.HasPrefix(line, "```") && head == comingHead:
			_, text, _ = strings.Cut(text, "\n"+line+"\n")
		case line == sameGoal || line == firstGoal:
			goalLine = line
		case line != "":
			h.parseLine(head, line)
		}
	}
	return ""
}

func (h *Handoff) parseLine(head, line string) {
	item, quoted := strings.TrimPrefix(line, "- "), strings.TrimPrefix(strings.TrimPrefix(line, ">"), " ")
	switch head {
	case summaryHead:
		h.Summary = strings.TrimPrefix(h.Summary+"\n"+quoted, "\n")
	case replyHead:
		if _, err := fmt.Sscanf(line, replyLine, &h.Reply.Step); err != nil {
			h.Reply.Text = strings.TrimPrefix(h.Reply.Text+"\n"+quoted, "\n")
		}
	case outcomesHead:
		h.Outcomes = append(h.Outcomes, parseOutcome(item))
	case instructionsHead:
		h.Instructions = append(h.Instructions, unquoted(item))
	case doneHead:
		h.Done = append(h.Done, parseWork(item))
	case changedHead:
		h.Changed.parseLine(line)
	case readHead:
		h.Read.parseLine(line)
	case errorsHead:
		h.Errors = append(h.Errors, parseCall(item))
	case lastCallsHead, lastStepsHead:
		if call := parseCall(item); call.Tool == remarkLabel {
			h.Remarks = append(h.Remarks, Said{call.Step, call.Subject})
		} else {
			call.Result = cmp.Or(call.Result, resultDone)
			h.LastCalls = append(h.LastCalls, call)
		}
	case goalHead:
		if goal, finished := strings.CutPrefix(line, finishedGoal); finished {
			h.Goal, h.GoalFinished = unquoted(goal), true
		}
	case placeHead:
		for _, f := range h.Place.fields() {
			if value, found := strings.CutPrefix(item, f.label+": "); found {
				*f.value = unquoted(value)
			}
		}
	case commandsHead:
		call := parseCall(item)
		h.Commands = append(h.Commands, newCommand(call.Step, call.Subject, call.Result, call.Tool == userRanLabel))
	case abandonedHead:
		h.Abandoned = append(h.Abandoned, parseCall(item))
	case todoHead:
		h.Todo = append(h.Todo, parseTask(item))
	}
}

// unquoted also takes a line that somebody added without quotes.
func unquoted(text string) string {
	if value, _, ok := texts.Unquote(text); ok {
		return value
	}
	return text
}

// parseFields reads a step and its labelled texts, as label, text, label, text.
func parseFields(line string) (step int, fields []string) {
	_, _ = fmt.Sscanf(line, "step %d", &step) // 0 if it was damaged
	for {
		_, rest, found := strings.Cut(line, field)
		label, rest, _ := strings.Cut(rest, ": ")
		text, rest, ok := texts.Unquote(rest)
		if !found || !ok {
			return step, fields
		}
		fields, line = append(fields, label, text), rest
	}
}

func parseOutcome(line string) Outcome {
	step, fields := parseFields(line)
	o := Outcome{Step: step}
	if len(fields) == 0 {
		o.From, o.Text = fromSummary, line
	}
	if len(fields) > 0 && fields[0] == facts.FromUser {
		o.Asked, fields = fields[1], fields[2:]
	}
	if len(fields) > 0 {
		o.From, o.Text = fields[0], fields[1]
	}
	return o
}

func parseCall(line string) Call {
	step, fields := parseFields(line)
	fields = append(fields, "", "", "", "")
	return Call{Step: step, Tool: fields[0], Subject: fields[1], Result: fields[3]}
}

func parseWork(line string) (w Work) {
	w.shown = true
	counts, subjects, _ := strings.Cut(line, ": ")
	_, _ = fmt.Sscanf(counts, "%s ×%d, %d failed", &w.Tool, &w.Calls, &w.Failed) // the last is optional
	for {
		subject, rest, ok := texts.Unquote(subjects)
		if !ok {
			return w
		}
		w.Subjects, subjects = append(w.Subjects, subject), strings.TrimPrefix(rest, " ")
	}
}

func parseTask(line string) (t Task) {
	t.Status, line, _ = strings.Cut(strings.TrimPrefix(line, "["), "] ")
	if numbered, found := strings.CutPrefix(line, "#"); found {
		t.ID, line, _ = strings.Cut(numbered, " ")
	}
	t.Text = unquoted(line)
	if _, rest, ok := texts.Unquote(line); ok {
		t.Detail = parseCall(rest).Subject
	}
	return t
}

func (f *Files) parseLine(line string) {
	if root, found := strings.CutPrefix(line, rootLine); found {
		f.root = unquoted(root)
	} else if item, found := strings.CutPrefix(line, "- "); found {
		item, deleted := strings.CutSuffix(item, deletedMark)
		path := unquoted(item)
		if rest, under := strings.CutPrefix(path, "…"); under && f.root != "" {
			path = f.root + rest
		}
		if f.Paths = append(f.Paths, path); deleted {
			f.Deleted = append(f.Deleted, path)
			slices.Sort(f.Deleted)
		}
	} else {
		_, _ = fmt.Sscanf(line, leftOutLine, &f.LeftOut) // any other line says nothing
	}
}

// takePins keeps the pins of a handoff whose history the file still has, so that nothing else of it is needed.
func (h *Handoff) takePins(text string) {
	carried, _, _ := facts.Parse(text)
	h.Facts.Pin(carried.Pins...)
}

// GoalIn returns the original goal that a handoff's text states, or "".
func GoalIn(text string) string {
	var h Handoff
	_, _ = h.merge(text) // a handoff that cannot be read states none
	return h.Goal
}

// index rebuilds the lookup tables of a handoff that was parsed, so that it can absorb more.
func (h *Handoff) index() {
	h.tools = map[string]int{}
	for i, work := range h.Done {
		h.tools[work.Tool] = i
	}
	for _, path := range h.Changed.Paths {
		_, deleted := slices.BinarySearch(h.Changed.Deleted, path)
		h.changed.use(path, deleted)
	}
	for _, path := range h.Read.Paths {
		h.read.use(path, false)
	}
}
