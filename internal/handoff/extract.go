package handoff

import (
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/facts"
	"github.com/winnow/winnow/internal/secret"
	"github.com/winnow/winnow/internal/texts"
	"github.com/winnow/winnow/internal/transcript"
)

// mostText bounds what is held of one message. No handoff of a useful size could show more.
const mostText = 256 << 10

// theGoal stands for the first request, which has a section of its own.
const theGoal = "(the original goal)"

// fromNotification marks an Outcome that the client announced.
const fromNotification = "notification"

// progress is what extraction remembers between blocks.
type progress struct {
	turnState
	merged         int            // the step that a merged handoff reached
	foldedSteps    int            // in the ledgers so far
	summarized     int            // the step that the Summary reaches
	listed         int            // the step at which the to-do list last changed
	lastCompaction int            // the step after which the client last compacted, or -1
	benchCalls     int            // to a shell or on files
	caseCalls      int            // to the tools of some business, such as a refund
	readAt         map[string]int // the step at which a file of each base name was last read
	changed        fileLog
	read           fileLog
	tools          map[string]int                // into Done
	running        map[string]agent.ShellCommand // by the client's name for the process
}

// turnState says how far the latest request has got.
type turnState struct {
	asked     int    // the step before the first of the open requests
	message   int    // 1 + the message that the latest request came from
	command   string // a slash command that the model has not answered yet
	concluded bool   // no call has followed the Reply
	notified  bool   // the client has spoken since the Reply
	answered  bool   // the request has had its answer, and what goes on now was started by the client
}

// Absorb takes in blocks, which are in the order that they were sent and follow
// any that it took before. The time is linear in their size. A handoff or a
// block of facts in the first user text is merged; a newer version is an error.
func (h *Handoff) Absorb(t *transcript.Transcript, blocks []int) error {
	h.lastCompaction = -1
	for _, step := range t.Compactions {
		h.lastCompaction = step
	}
	for _, i := range blocks {
		b := &t.Blocks[i]
		if h.merged > 0 && h.Through == h.merged && b.FromModel() && t.Text(i) != Acknowledgement {
			h.Facts.StepsBefore = h.merged + 1 - b.Step // a client's log still counts the steps that the merged handoff stands for
		}
		switch b.Kind {
		case transcript.User:
			if err := h.user(t.Text(i), b); err != nil {
				return err
			}
		case transcript.Injected:
			h.injected(t.Text(i), b)
		case transcript.Summary:
			if b.IsLedger() {
				h.absorbLedger(t.Text(i))
				continue
			}
			h.clientSummary(t.Text(i), b.Step)
		case transcript.Assistant:
			h.agent(t.Text(i), b.Step)
		case transcript.ToolUse:
			h.call(t, i)
		case transcript.ToolResult:
			h.finished(b.Tool, t.Arguments(i), outputOf(t, i), b.Step)
			h.Facts.Collect(t, []int{i})
		}
		h.Through = max(h.Through, h.step(b.Step))
	}
	return nil
}

// step counts from the start of the conversation, through every earlier round.
func (h *Handoff) step(n int) int { return h.Facts.StepsBefore + n }

// IsFiller reports whether text is one of the turns that winnow adds around a handoff.
func IsFiller(text string) bool {
	return text == Acknowledgement || text == StepsFollow || text == ReadyForNext || strings.HasPrefix(text, NothingCarried)
}

func (h *Handoff) user(text string, b *transcript.Block) (err error) {
	if h.Through == 0 && h.Goal == "" {
		if text, err = h.merge(text); err != nil {
			return err
		}
		h.Facts.StepsBefore -= b.Step * count(h.merged > 0)
	} else if Opens(text) && b.Step <= h.lastCompaction {
		h.takePins(text)
		return nil
	}
	words := agent.OwnWords(text)
	if words == "" || IsFiller(words) {
		return nil
	}
	h.Facts.Hear(facts.FromUser, words, b.Step)
	words = clean(words)
	h.Intend(words)
	h.addInstructions(words)
	h.Place.hearUser(words)
	h.noteUsersCommand(words, h.step(b.Step))
	h.command = ""
	if h.message == b.Message+1 {
		if h.Goal == h.Latest {
			h.Goal = texts.Shorten(h.Goal+"\n\n"+words, mostText)
		}
		h.Latest = texts.Shorten(h.Latest+"\n\n"+words, mostText)
		return nil
	}
	h.request(words, h.step(b.Step))
	h.message = b.Message + 1
	return nil
}

// Intend makes a request the goal, if there is none but a greeting.
func (h *Handoff) Intend(words string) {
	greetings := texts.Cues{"hi", "hello", "hey", "hallo", "hola", "bonjour", "good morning", "good afternoon", "你好", "こんにちは"}
	if h.Goal == "" || len(h.Goal) < 20 && texts.PhraseOf(h.Goal).StartsWith(greetings) && len(strings.Fields(h.Goal)) < 3 {
		h.Goal, h.GoalFinished = clean(words), false
	}
}

func clean(text string) string {
	return strings.Clone(secret.Mask(agent.WithoutColours(texts.Shorten(strings.TrimSpace(text), mostText))))
}

// request opens a turn. If the one before had no answer, its requests stay open.
func (h *Handoff) request(words string, step int) {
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
		h.retireReply()
		h.Latest = words
		return
	}
	h.GoalFinished = h.GoalFinished || h.Latest != "" && h.Goal != words && !goesOn(h.Reply.Text, words, h.recentFrom() == 0)
	h.closeTurn()
	h.Latest, h.turnState = words, turnState{asked: step, message: h.message}
}

// closeTurn makes an outcome of the answered requests.
func (h *Handoff) closeTurn() {
	h.keepRemarks(0)
	h.Outcomes = slices.DeleteFunc(h.Outcomes, func(o Outcome) bool { return o.passing })
	for _, request := range h.Earlier {
		if request != h.Goal {
			h.addOutcome(Outcome{Step: h.asked, Asked: WithoutPastes(request)})
		}
	}
	o := Outcome{Step: max(h.Reply.Step, h.asked), Asked: WithoutPastes(h.Latest), From: facts.FromAgent, Text: h.Reply.Text}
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

// injected takes in what the client said. A slash command is a request only if the model, not the client, answers it.
func (h *Handoff) injected(text string, b *transcript.Block) {
	h.notified = true
	if command := agent.SlashCommand(text); command != "" {
		h.command = clean(command)
	} else if b.Origin == agent.OriginCommandOutput || agent.TextOrigin(text) == agent.OriginCommandOutput {
		h.command = ""
	} else if summary, result := agent.Notification(text); summary != "" && agent.TextOrigin(text) == agent.OriginNotification {
		h.addOutcome(Outcome{Step: h.step(b.Step), From: fromNotification, Text: clean(summary + ". " + fromFirstHeading(result)), passing: true})
	}
}

// resume notes that the model has taken another step. If only the client prompted that, the request stays answered.
// An agent with tasks left on its list had not answered: it was waiting.
func (h *Handoff) resume(step int) {
	h.answerCommand(step)
	if h.concluded && h.notified && h.step(step) > h.Reply.Step && h.Reply.Text != "" && !h.hasTasksLeft() {
		h.keepRemarks(0)
		h.addOutcome(Outcome{Step: h.Reply.Step, From: facts.FromAgent, Text: h.Reply.Text, passing: h.answered && len(h.Reply.Text) < longestSentence})
		h.answered, h.Reply, h.LastCalls = true, Said{}, nil
	}
	h.notified = false
}

func (h *Handoff) answerCommand(step int) {
	if h.command != "" {
		h.request(h.command, h.step(step)-1)
		h.command = ""
	}
}

// clientSummary stands in for the history before a compaction, where the file no longer has that.
func (h *Handoff) clientSummary(text string, step int) {
	if h.Goal != "" {
		return
	}
	h.Facts.Hear(facts.FromAgent, text, step)
	h.Summary, h.summarized = clean(agent.SummaryBody(text)), h.step(step)
}

func (h *Handoff) agent(text string, step int) {
	if text = strings.TrimSpace(text); text == "" || IsFiller(text) || text == NothingToRecall && step == 1 {
		return
	}
	h.resume(step)
	h.Facts.Hear(facts.FromAgent, text, step)
	text = clean(text)
	h.Place.hear(text)
	if reason := abandonmentIn(text); reason != "" && h.isCoding() {
		h.abandon(Call{Step: h.step(step), Tool: facts.FromAgent, Subject: reason})
	}
	if h.Reply.Step == h.step(step) && h.concluded {
		text = texts.Shorten(h.Reply.Text+"\n"+text, mostText)
	} else {
		h.retireReply()
	}
	h.Reply, h.concluded = Said{h.step(step), text}, true
}

// retireReply makes room for a later reply of the same turn.
func (h *Handoff) retireReply() {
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
			h.addOutcome(Outcome{Step: remark.Step, From: facts.FromAgent, Text: remark.Text, passing: !hasDecision(remark.Text), agenda: true})
		} else if text, lasting := findingsIn(remark.Text); text != "" {
			h.addOutcome(Outcome{Step: remark.Step, From: facts.FromAgent, Text: text, passing: !lasting})
		}
	}
}

func (h *Handoff) addOutcome(o Outcome) {
	const most = 200
	if h.isCoding() {
		o.Text = withTablesAsText(o.Text)
	}
	o.Asked, o.Text = gist(o.Asked, longestAsked), gist(o.Text, longestAnswer)
	at := len(h.Outcomes)
	for at > 0 && h.Outcomes[at-1].Step > o.Step {
		at--
	}
	if h.Outcomes = slices.Insert(h.Outcomes, at, o); len(h.Outcomes) > most {
		i := least(h.Outcomes)
		h.Outcomes = slices.Delete(h.Outcomes, i, i+1)
	}
}

func (o Outcome) isFinding() bool { return o.Asked == "" && (o.From == facts.FromAgent || o.passing) }

// least returns the oldest finding that is not among the last few outcomes or, with none, the oldest of all.
func least(outcomes []Outcome) int {
	const recent = 4
	return max(0, slices.IndexFunc(outcomes[:max(0, len(outcomes)-recent)], Outcome.isFinding))
}
