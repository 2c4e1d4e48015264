package learn

import (
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/memory"
	"github.com/winnow/winnow/internal/texts"
)

// The sizes of a record's parts, in bytes.
const (
	longestProblem, longestAsked, longestTopic = 600, 240, 140
	longestOutcome, longestFinding             = 700, 300
	longestCall, longestError                  = 120, 200
)

const mostFailures, mostFindings, mostActions, mostFiles = 3, 4, 4, 6

// Extract returns the session's records, found offline. Each can be understood without the others.
func (s *Session) Extract() []memory.Record {
	e := extraction{Session: s}
	e.usesTools = slices.ContainsFunc(s.turns, func(t turn) bool { return len(t.Actions)+len(t.Changed)+len(t.Remarks) > 0 })
	e.changesOtherSystem = !s.coding && slices.ContainsFunc(s.turns, turn.changesOtherSystem)
	for _, t := range s.turns {
		e.addTurn(t)
	}
	if len(s.turns) > 0 {
		e.noteProblem(s.turns[len(s.turns)-1])
	}
	e.noteCommands()
	return e.records
}

// extraction is what Extract remembers between turns.
type extraction struct {
	*Session
	records                       []memory.Record
	usesTools, changesOtherSystem bool // in any turn

	topic    string   // the latest request that stands on its own
	pending  []string // the requests since the agent last did or settled anything
	newTopic bool     // the topic is the first of those
	answer   bool     // the next request answers the agent's question
	stated   bool     // the session has its problem
}

func (e *extraction) add(t turn, kind memory.Kind, lines ...string) {
	lines = slices.DeleteFunc(lines, func(line string) bool { return line == "" })
	e.records = append(e.records, e.record(kind, strings.Join(lines, "\n"), t.date))
}

func (e *extraction) addTurn(t turn) {
	rest := t.Request // a preference has its own record, and would crowd the task out of the others
	for _, words := range t.Words {
		if e.delegated { // a subagent's requests are another agent's, not the user's
			break
		}
		for _, preference := range preferencesIn(words) {
			e.add(t, memory.Preference, preference)
			rest = strings.Replace(rest, preference, "", 1)
		}
	}
	if isProblem(rest) {
		t.Request = strings.TrimSpace(rest)
	}
	done, result := t.describeWork(), t.result()
	if isChore(t.Request) && t.failures() == nil {
		return
	}
	if !isSmallTalk(t.Request) {
		e.addRequest(t.Request)
	} else if len(t.Actions) == 0 {
		result = ""
	}
	e.answer = asksUser(t.Reply)
	findings, failures := t.findings(result), t.failures()
	if result+findings+done == "" && failures == nil || e.topic == "" && done == "" {
		return
	}
	e.noteProblem(t)
	task, asked := labelled("Task", e.topic), labelled("Asked", joinRequests(e.pending, longestAsked))
	for _, failure := range failures {
		e.add(t, memory.Attempt, task, failure)
	}
	if e.newTopic {
		task = ""
	}
	switch {
	case !e.hasLastingResult(t, asked, result+findings):
	case result != "":
		e.add(t, memory.Outcome, task, asked, labelled("Outcome", result), findings, done)
	case findings != "" || e.changesOtherSystem && t.changesOtherSystem():
		e.add(t, memory.Attempt, task, asked, findings, done)
	}
	e.pending, e.newTopic = nil, false
}

func (e *extraction) addRequest(request string) {
	const mostPending = 3 // the first, and the latest
	words := requestText(request)
	if words == "" {
		return
	}
	if e.topic == "" || !e.stated && !isProblem(e.topic) || !e.answer && !isFollowUp(request) {
		if e.stated || !isProblem(e.topic) {
			e.pending = nil
		}
		e.topic, e.newTopic = opening(words, longestTopic), true
	}
	if e.pending = append(e.pending, words); len(e.pending) > mostPending {
		e.pending = slices.Delete(e.pending, 1, 2)
	}
}

// noteProblem records what the user first came for, with the details that the agent asked for. A plain order is not recorded as a problem.
func (e *extraction) noteProblem(t turn) {
	if text := joinRequests(e.pending, longestProblem); !e.stated && isProblem(text) {
		e.stated = true
		if !e.delegated && (e.changesOtherSystem || mentions(text, problemWords)) {
			e.add(t, memory.Problem, text)
		}
	}
}

// joinRequests joins requests in about n bytes, of which each has its share.
func joinRequests(requests []string, n int) string {
	var parts []string
	for _, request := range requests {
		parts = append(parts, opening(request, max(n/len(requests), longestTopic)))
	}
	return strings.Join(slices.Compact(parts), " / ")
}

// opening returns about the first n bytes of a text, on one line.
func opening(text string, n int) string {
	return texts.Opening(texts.SingleSpaced(texts.Head(text, mostScanned)), n)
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
	text := withoutCourtesies(t.Reply)
	if len(t.Changed) == 0 && wordCount(text) < leastWords || !t.acted() && asksUser(t.Reply) && !mentions(text, explanations) {
		return ""
	}
	return opening(text, longestOutcome)
}

// findings are the dead ends and the causes that the agent named on the way, and its result leaves out.
func (t turn) findings(result string) string {
	var found []string
	for _, remark := range t.Remarks {
		found = append(found, findingsIn(remark)...)
	}
	found = last(found, mostFindings)
	if found == nil && result == "" && len(t.Changed) > 0 { // an agent that ends by a call sums up before it
		found = last(t.Remarks, 1)
	}
	var kept []string
	for _, text := range found {
		if text = opening(withoutCourtesies(text), longestFinding); text != "" && !strings.Contains(result+strings.Join(kept, " "), text) {
			kept = append(kept, text)
		}
	}
	return labelled("Found", strings.Join(kept, " "))
}

func (t turn) acted() bool { return len(t.Changed) > 0 || slices.ContainsFunc(t.Actions, isWork) }

func last(items []string, n int) []string { return items[max(0, len(items)-n):] }

// appendLatest moves item to the end of a list of at most n.
func appendLatest(items []string, item string, n int) []string {
	return last(append(slices.DeleteFunc(items, func(old string) bool { return old == item }), item), n)
}
