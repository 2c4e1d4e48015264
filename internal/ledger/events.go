package ledger

import (
	"cmp"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/digest"
	"github.com/winnow/winnow/internal/transcript"
)

// How much of each is given, in bytes.
const (
	longestCommand   = 400
	longestLook      = 200 // a command that only looks
	longestDiagnosis = 240
	longestEnding    = 160
	longestAnswer    = 1000 // of the user's
	// A result of up to shortResult bytes says little but that the call worked, if the call changed a file or the to-do list.
	shortResult = 400
)

// event is an entry that may go into a ledger.
type event struct {
	Entry
	// fuller is a longer subject, for where there is room. After is the prose that follows each of the two.
	fuller             string
	after, afterFuller string
	// gist is what its result says, where that is a report or something that the user pointed to.
	gist string
	// ending is how a command that worked ended.
	ending string

	sources     []digest.Source // what may be quoted under it
	trivial     bool            // it says nothing of the work, as a call that the client did not accept
	laterWorked bool            // it failed, and the same call later worked
	current     bool            // the agent still works from it
	listed      bool
}

// eventCollector collects the events of one run.
type eventCollector struct {
	*History
	events    []*event
	same      map[eventKey]*event
	firstStep int
	running   map[string]*event // by process, the commands that had not ended
}

// eventKey is equal for events that are told as one.
type eventKey struct {
	verb                 Verb
	tool, subject, cause string
}

func (h *History) eventsOf(blocks []int) []*event {
	a := eventCollector{History: h, same: map[eventKey]*event{}, running: map[string]*event{}}
	calls := map[int]bool{} // the steps that made any
	for _, i := range blocks {
		if block := &h.Transcript.Blocks[i]; block.Kind == transcript.ToolUse {
			calls[block.Step], a.firstStep = true, cmp.Or(a.firstStep, block.Step)
		}
	}
	for _, i := range blocks {
		switch block := &h.Transcript.Blocks[i]; {
		case block.IsLedger():
			a.addLedger(i)
		case block.Kind == transcript.Assistant && calls[block.Step]:
			a.add(a.prose(i, Said, withoutAnnouncements(h.Transcript.Text(i))))
		case block.Kind == transcript.Assistant, block.Origin == agent.OriginEarlierReply:
			a.add(a.prose(i, Replied, h.Transcript.Text(i)))
		case block.Kind == transcript.ToolUse:
			a.addCall(i)
		case block.Kind == transcript.Injected:
			e := a.newEvent(i, Received, cmp.Or(block.Origin, agent.OriginClient))
			e.sources = []digest.Source{a.source(i)}
			if block.Origin == agent.OriginNotification {
				e.sources[0].Report, e.gist = true, gistOf(h.Text(i))
			}
			a.add(e)
		}
	}
	slices.SortStableFunc(a.events, func(x, y *event) int { return cmp.Compare(x.Step, y.Step) })
	return a.events
}

func (a *eventCollector) newEvent(i int, verb Verb, subject string) *event {
	return &event{Entry: Entry{Step: a.Numbers[a.Transcript.Blocks[i].Step], Verb: verb, Times: 1, Subject: subject}}
}

func (a *eventCollector) source(i int) digest.Source {
	block := &a.Transcript.Blocks[i]
	return digest.Source{Text: func() string { return a.Text(i) }, Step: block.Step, Tokens: block.Tokens}
}

// add lists an event, or counts it with an earlier one that is the same, which it then returns.
func (a *eventCollector) add(e *event) *event {
	if e == nil {
		return nil
	}
	key := eventKey{verb: e.Verb, tool: e.Tool, subject: e.Subject}
	if e.Outcome != "" || e.Verb == Asked {
		key.cause = string(e.Outcome) + strings.Join(e.Quotes, "\n")
	}
	earlier := a.same[key]
	if earlier == nil {
		a.same[key], a.events = e, append(a.events, e)
		return e
	}
	earlier.Times, earlier.sources = earlier.Times+e.Times, append(earlier.sources, e.sources...)
	if earlier.gist, earlier.ending = cmp.Or(e.gist, earlier.gist), e.ending; e.Verb != Read {
		earlier.Step = e.Step
	}
	return earlier
}

// addLedger takes the entries of an earlier ledger, whose quotations then compete with all others.
func (a *eventCollector) addLedger(i int) {
	earlier, _ := Parse(a.Transcript.Text(i))
	for _, entry := range earlier.Entries {
		e, kept := &event{Entry: entry}, 0
		if e.Verb == Said || e.Verb == Replied || e.Verb == Planned && !agent.IsTodoTool(e.Tool) {
			e.setProse(entry.Subject)
		}
		if e.Outcome != "" || e.Verb == Asked {
			kept = min(1, len(entry.Quotes))
		}
		if e.Quotes = entry.Quotes[:kept:kept]; kept < len(entry.Quotes) {
			e.sources = []digest.Source{a.heldSource(i, strings.Join(entry.Quotes[kept:], "\n"))}
		}
		a.add(e)
	}
}

// heldSource is a source whose text is a small part of a block's.
func (a *eventCollector) heldSource(i int, text string) digest.Source {
	const bytesPerToken = 3
	return digest.Source{Text: func() string { return text }, Step: a.Transcript.Blocks[i].Step, Tokens: len(text)/bytesPerToken + 1}
}

func (a *eventCollector) prose(i int, verb Verb, text string) *event {
	if text = strings.TrimSpace(text); text == "" {
		return nil
	}
	e := a.newEvent(i, verb, "")
	e.setProse(text)
	return e
}
