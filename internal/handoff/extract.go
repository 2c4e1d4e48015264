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

// progress is what extraction remembers between blocks.
type progress struct {
	asked      int    // the step before the latest request
	message    int    // 1 + the message that the latest request came from
	command    string // a slash command that the model has not answered yet
	concluded  bool   // no call has followed the Reply
	summarized int    // the step that the Summary reaches
	changed    recency
	read       recency
	tools      map[string]int // into Done
}

// Absorb takes in blocks, which are in the order that they were sent and follow
// any that it took before. The time is linear in their size. A handoff or a
// block of facts in the first user text is merged; a newer version is an error.
func (h *Handoff) Absorb(t *transcript.Transcript, blocks []int) error {
	for _, i := range blocks {
		b := &t.Blocks[i]
		switch b.Kind {
		case transcript.User:
			if err := h.user(t.Text(i), b); err != nil {
				return err
			}
		case transcript.Injected:
			h.noteCommand(t.Text(i))
		case transcript.Summary:
			h.clientSummary(t.Text(i), b.Step)
		case transcript.Assistant:
			h.agent(t.Text(i), b.Step)
		case transcript.ToolUse:
			h.call(t, i)
		case transcript.ToolResult:
			h.result(t, i)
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
	return text == Acknowledgement || text == StepsFollow || text == ReadyForNext || text == NothingCarried
}

func (h *Handoff) user(text string, b *transcript.Block) (err error) {
	if h.Through == 0 && h.Goal == "" {
		if text, err = h.merge(text); err != nil {
			return err
		}
	}
	words := agent.OwnWords(text)
	if words == "" || IsFiller(words) {
		return nil
	}
	h.Facts.Hear(facts.FromUser, words, b.Step)
	words = clean(words)
	h.Intend(words)
	h.addInstructions(words)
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
	const greetings = " hi | hello | hey | hallo | hola | bonjour | good morning | good afternoon |你好|こんにちは"
	if h.Goal == "" || len(h.Goal) < 20 && texts.PhraseOf(h.Goal).Opens(greetings) && len(strings.Fields(h.Goal)) < 3 {
		h.Goal = clean(words)
	}
}

func clean(text string) string {
	return strings.Clone(secret.Mask(texts.Shorten(strings.TrimSpace(text), mostText)))
}

// request closes the turn so far and opens another.
func (h *Handoff) request(words string, step int) {
	if h.concluded {
		h.Outcomes = slices.DeleteFunc(h.Outcomes, func(o Outcome) bool { return o.passing })
	}
	for i := range h.Outcomes {
		h.Outcomes[i].passing = false
	}
	o := Outcome{Step: max(h.Reply.Step, h.asked), Asked: WithoutPastes(h.Latest), From: facts.FromAgent, Text: h.Reply.Text}
	if !h.concluded && len(o.Text) < longestSentence { // it was cut short, and said only what it would do next
		o.Text, _ = findingsIn(o.Text)
	}
	if h.Latest == h.Goal && h.Latest != "" {
		o.Asked = theGoal
	}
	if o.Text != "" || o.Asked != "" && o.Asked != theGoal && h.Latest != words {
		h.addOutcome(o)
	}
	h.Latest, h.asked, h.Reply, h.concluded, h.LastCalls = words, step, Said{}, false, nil
}

// noteCommand remembers a slash command. It is a request only if the model, not the client, answers it.
func (h *Handoff) noteCommand(text string) {
	if _, name, found := strings.Cut(text, "<command-name>"); found {
		name, _, _ = strings.Cut(name, "<")
		_, arguments, _ := strings.Cut(text, "<command-args>")
		arguments, _, _ = strings.Cut(arguments, "<")
		h.command = clean(name + " " + arguments)
	} else if strings.Contains(text, "<local-command-std") {
		h.command = ""
	}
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
	for _, opening := range []string{"Primary Request and Intent", "Summary:"} {
		if i := strings.Index(text, opening); i >= 0 {
			text = text[i:]
			break
		}
	}
	h.Summary, h.summarized = clean(text), h.step(step)
}

func (h *Handoff) agent(text string, step int) {
	if text = strings.TrimSpace(text); text == "" || IsFiller(text) || text == NothingToRecall && step == 1 {
		return
	}
	h.answerCommand(step)
	h.Facts.Hear(facts.FromAgent, text, step)
	text = clean(text)
	if h.Reply.Step == h.step(step) && h.concluded {
		text = texts.Shorten(h.Reply.Text+"\n"+text, mostText)
	} else {
		h.keepFindings()
	}
	h.Reply, h.concluded = Said{h.step(step), text}, true
}

// keepFindings saves what a reply established, before a later one of the same turn takes its place.
func (h *Handoff) keepFindings() {
	const report = 400 // a longer text that ended a response was written for the user
	if h.concluded && len(h.Reply.Text) > report {
		h.addOutcome(Outcome{Step: h.Reply.Step, From: facts.FromAgent, Text: h.Reply.Text})
	} else if text, lasting := findingsIn(h.Reply.Text); text != "" {
		h.addOutcome(Outcome{Step: h.Reply.Step, From: facts.FromAgent, Text: text, passing: !lasting})
	}
}

func (h *Handoff) addOutcome(o Outcome) {
	const most = 200
	o.Asked, o.Text = gist(o.Asked, longestAsked), gist(o.Text, longestOutcome)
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

func (h *Handoff) addInstructions(words string) {
	const most = 60
	for _, instruction := range instructionsIn(words) {
		h.Instructions = append(slices.DeleteFunc(h.Instructions, func(old string) bool { return old == instruction }), instruction)
		if len(h.Instructions) > most { // the earliest set the terms, and the latest are in force
			h.Instructions = slices.Delete(h.Instructions, most/2, most/2+1)
		}
	}
}
