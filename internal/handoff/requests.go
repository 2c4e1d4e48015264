package handoff

import (
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/facts"
)

// turnState says how far the latest request has got.
type turnState struct {
	askedAt   int    // the step before the first of the open requests
	message   int    // 1 + the message that the latest request came from
	command   string // a slash command that the model has not answered yet
	concluded bool   // no call has followed the Reply
	notified  bool   // the client has spoken since the Reply
	answered  bool   // the request has had its answer, and what goes on now was started by the client
}

// startTurn opens a turn. If the one before had no answer, its requests stay open.
func (h *Handoff) startTurn(words string, step int) {
	const mostOpen = 4
	if h.Latest != "" && !h.concluded && !h.answered {
		if !strings.HasPrefix(words, h.Latest) { // otherwise it was sent again, perhaps with more
			h.Earlier = append(h.Earlier, h.Latest)
		} else if h.Goal == h.Latest {
			h.Goal = words
		}
		if len(h.Earlier) > mostOpen { // the first set the task, and the last steer it
			h.addOutcome(Outcome{Step: step, Asked: WithoutPastes(h.Earlier[1])})
			h.Earlier = slices.Delete(h.Earlier, 1, 2)
		}
		h.replaceReply()
		h.Latest = words
		return
	}
	h.GoalFinished = h.GoalFinished || h.Latest != "" && h.Goal != words && !continuesTask(h.Reply.Text, words, h.recentFrom() == 0)
	h.closeTurn()
	h.Latest, h.turnState = words, turnState{askedAt: step, message: h.message}
}

// closeTurn makes an outcome of the answered requests.
func (h *Handoff) closeTurn() {
	h.keepRemarks(0)
	h.Outcomes = slices.DeleteFunc(h.Outcomes, func(o Outcome) bool { return o.temporary })
	for _, request := range h.Earlier {
		if request != h.Goal {
			h.addOutcome(Outcome{Step: h.askedAt, Asked: WithoutPastes(request)})
		}
	}
	o := Outcome{Step: max(h.Reply.Step, h.askedAt), Asked: WithoutPastes(h.Latest), From: facts.FromAgent, Text: h.Reply.Text}
	if !h.concluded && len(o.Text) < longestSentence { // it was cut short, and said only what it would do next
		o.Text, _ = findingsIn(o.Text)
	}
	if h.Latest == h.Goal && h.Latest != "" {
		o.Asked = theGoal
	}
	if o.Text != "" || o.Asked != "" && o.Asked != theGoal {
		h.addOutcome(o)
	}
	h.Earlier, h.Reply, h.LastCalls = nil, Said{}, nil
}

// noteModelStep notes that the model has taken another step. If only the client prompted that, the request stays answered,
// unless the agent has tasks left on its list: then it was only waiting.
func (h *Handoff) noteModelStep(step int) {
	h.answerCommand(step)
	if h.concluded && h.notified && h.step(step) > h.Reply.Step && h.Reply.Text != "" && !h.hasTasksLeft() {
		h.keepRemarks(0)
		h.addOutcome(Outcome{Step: h.Reply.Step, From: facts.FromAgent, Text: h.Reply.Text, temporary: h.answered && len(h.Reply.Text) < longestSentence})
		h.answered, h.Reply, h.LastCalls = true, Said{}, nil
	}
	h.notified = false
}

func (h *Handoff) answerCommand(step int) {
	if h.command != "" {
		h.startTurn(h.command, h.step(step)-1)
		h.command = ""
	}
}

// replaceReply moves the Reply to the outcomes or the remarks, because a later one of the same turn has come.
func (h *Handoff) replaceReply() {
	const mostRemarks = 7
	if h.concluded && len(h.Reply.Text) > longestSentence { // a longer text that ended a response was written for the user
		h.addOutcome(Outcome{Step: h.Reply.Step, From: facts.FromAgent, Text: h.Reply.Text})
	} else if h.Reply.Text != "" {
		h.Remarks = append(h.Remarks, h.Reply)
	}
	h.Reply = Said{}
	h.keepRemarks(mostRemarks)
}

// keepRemarks keeps the last n remarks, and of the others only what they established.
func (h *Handoff) keepRemarks(n int) {
	for ; len(h.Remarks) > n; h.Remarks = h.Remarks[1:] {
		if remark := h.Remarks[0]; h.isCoding() && isAgenda(remark.Text) {
			h.addOutcome(Outcome{Step: remark.Step, From: facts.FromAgent, Text: remark.Text, temporary: !hasDecision(remark.Text), agenda: true})
		} else if text, lasting := findingsIn(remark.Text); text != "" {
			h.addOutcome(Outcome{Step: remark.Step, From: facts.FromAgent, Text: text, temporary: !lasting})
		}
	}
}

func (h *Handoff) addOutcome(o Outcome) {
	const most = 200
	if h.isCoding() {
		o.Text = withTablesAsText(o.Text)
	}
	o.Asked, o.Text = gist(o.Asked, longestAsked), gist(o.Text, longestAnswer)
	if o.temporary && slices.ContainsFunc(h.Outcomes, o.repeats) {
		return
	}
	at := len(h.Outcomes)
	for at > 0 && h.Outcomes[at-1].Step > o.Step {
		at--
	}
	if h.Outcomes = slices.Insert(h.Outcomes, at, o); len(h.Outcomes) > most {
		i := leastNeeded(h.Outcomes)
		h.Outcomes = slices.Delete(h.Outcomes, i, i+1)
	}
}

// repeats reports whether two outcomes give one report, as a call's result and a notification may.
func (o Outcome) repeats(earlier Outcome) bool {
	const enough = 200 // bytes
	if !earlier.temporary || min(len(o.Text), len(earlier.Text)) < enough {
		return false
	}
	return strings.Contains(o.Text, earlier.Text[:enough]) || strings.Contains(earlier.Text, o.Text[:enough])
}

func (o Outcome) isFinding() bool { return o.Asked == "" && (o.From == facts.FromAgent || o.temporary) }

// leastNeeded returns the oldest finding that is not among the last few outcomes or, with none, the oldest of all.
func leastNeeded(outcomes []Outcome) int {
	const recent = 4
	return max(0, slices.IndexFunc(outcomes[:max(0, len(outcomes)-recent)], Outcome.isFinding))
}
