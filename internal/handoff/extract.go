package handoff

import (
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/facts"
	"github.com/winnow/winnow/internal/secret"
	"github.com/winnow/winnow/internal/terminal"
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
	mergedThrough     int            // the step that a merged handoff reached
	foldedSteps       int            // in the ledgers so far
	summarizedThrough int            // the step that the Summary reaches
	todoChangedAt     int            // the step at which the to-do list last changed
	lastCompaction    int            // the step after which the client last compacted, or -1
	codingCalls       int            // to a shell or on files
	businessCalls     int            // to the tools of some business, such as a refund
	readAt            map[string]int // the step at which a file of each base name was last read
	changed           fileLog
	read              fileLog
	tools             map[string]int                // into Done
	running           map[string]agent.ShellCommand // by the client's name for the process
}

// absorb takes in blocks, which are in the order that they were sent and follow
// any that it took before. The time is linear in their size. A handoff or a
// block of facts in the first user text is merged; a newer version is an error.
func (h *Handoff) absorb(t *transcript.Transcript, blocks []int) error {
	h.lastCompaction = -1
	for _, step := range t.Compactions {
		h.lastCompaction = step
	}
	for _, i := range blocks {
		b := &t.Blocks[i]
		if h.mergedThrough > 0 && h.Through == h.mergedThrough && b.FromModel() && t.Text(i) != Acknowledgement {
			h.Facts.StepsBefore = h.mergedThrough + 1 - b.Step // a client's log still counts the steps that the merged handoff stands for
		}
		switch b.Kind {
		case transcript.User:
			if err := h.addUserText(t.Text(i), b); err != nil {
				return err
			}
		case transcript.Injected:
			h.addInjected(t.Text(i), b)
		case transcript.Summary:
			if b.IsLedger() {
				h.absorbLedger(t.Text(i))
				continue
			}
			h.addClientSummary(t.Text(i), b.Step)
		case transcript.Assistant:
			h.addReply(t.Text(i), b.Step)
		case transcript.ToolUse:
			h.addCall(t, i)
		case transcript.ToolResult:
			h.addResult(b.Tool, t.Arguments(i), outputOf(t, i), b.Step)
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
	return text == Acknowledgement || text == stepsFollow || text == readyForNext || strings.HasPrefix(text, nothingCarried)
}

func (h *Handoff) addUserText(text string, b *transcript.Block) (err error) {
	if h.Through == 0 && h.Goal == "" {
		if text, err = h.merge(text); err != nil {
			return err
		}
		h.Facts.StepsBefore -= b.Step * oneIf(h.mergedThrough > 0)
	} else if Opens(text) && b.Step <= h.lastCompaction {
		h.takePins(text)
		return nil
	}
	words := agent.OwnWords(text)
	if words == "" || IsFiller(words) {
		return nil
	}
	h.Facts.AddText(facts.FromUser, words, b.Step)
	words = maskedCopy(words)
	h.setGoalIfNone(words)
	h.addInstructions(words)
	h.Place.readRequest(words)
	h.noteUsersCommand(words, h.step(b.Step))
	h.command = ""
	if h.message == b.Message+1 {
		if h.Goal == h.Latest {
			h.Goal = texts.Shorten(h.Goal+"\n\n"+words, mostText)
		}
		h.Latest = texts.Shorten(h.Latest+"\n\n"+words, mostText)
		return nil
	}
	h.startTurn(words, h.step(b.Step))
	h.message = b.Message + 1
	return nil
}

// setGoalIfNone makes a request the goal, if there is none but a greeting.
func (h *Handoff) setGoalIfNone(words string) {
	greetings := texts.Cues{"hi", "hello", "hey", "hallo", "hola", "bonjour", "good morning", "good afternoon", "你好", "こんにちは"}
	if h.Goal == "" || len(h.Goal) < 20 && texts.PhraseOf(h.Goal).StartsWith(greetings) && len(strings.Fields(h.Goal)) < 3 {
		h.Goal, h.GoalFinished = maskedCopy(words), false
	}
}

// maskedCopy returns text without secrets and colour codes, in memory of its own and no longer than mostText.
func maskedCopy(text string) string {
	return strings.Clone(secret.Mask(terminal.Plain(texts.Shorten(strings.TrimSpace(text), mostText))))
}

// addInjected takes in what the client said. A slash command is a request only if the model, not the client, answers it.
func (h *Handoff) addInjected(text string, b *transcript.Block) {
	h.notified = true
	if command := agent.SlashCommand(text); command != "" {
		h.command = maskedCopy(command)
	} else if b.Origin == agent.OriginCommandOutput || agent.TextOrigin(text) == agent.OriginCommandOutput {
		h.command = ""
	} else if summary, result := agent.Notification(text); summary != "" && agent.TextOrigin(text) == agent.OriginNotification {
		h.addOutcome(Outcome{Step: h.step(b.Step), From: fromNotification, Text: maskedCopy(summary + ". " + fromFirstHeading(result)), temporary: true})
	}
}

// addClientSummary stands in for the history before a compaction, where the file no longer has that.
func (h *Handoff) addClientSummary(text string, step int) {
	if h.Goal != "" {
		return
	}
	h.Facts.AddText(facts.FromAgent, text, step)
	h.Summary, h.summarizedThrough = maskedCopy(agent.SummaryBody(text)), h.step(step)
}

func (h *Handoff) addReply(text string, step int) {
	if text = strings.TrimSpace(text); text == "" || IsFiller(text) || text == NothingToRecall && step == 1 {
		return
	}
	h.noteModelStep(step)
	h.Facts.AddText(facts.FromAgent, text, step)
	text = maskedCopy(text)
	h.Place.readReply(text)
	if reason := abandonmentIn(text); reason != "" && h.isCoding() {
		h.abandon(Call{Step: h.step(step), Tool: facts.FromAgent, Subject: reason})
	}
	if h.Reply.Step == h.step(step) && h.concluded {
		text = texts.Shorten(h.Reply.Text+"\n"+text, mostText)
	} else {
		h.replaceReply()
	}
	h.Reply, h.concluded = Said{h.step(step), text}, true
}
