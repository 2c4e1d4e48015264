// Package handoff tells a session's account as the text that opens a fresh one, and reads that text back to go on from it.
package handoff

import (
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/account"
	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/facts"
	"github.com/winnow/winnow/internal/secret"
	"github.com/winnow/winnow/internal/transcript"
)

// DefaultLimit is a handoff's size in tokens.
const DefaultLimit = 4500

// The turns that keep the roles alternating around a handoff. Later rounds recognise them, so they never change.
const (
	Acknowledgement = "Understood. I have the prior context and will continue from it."
	picturesSeen    = "I have the pictures of the latest request."
	stepsFollow     = "The last steps of that session follow."
	readyForNext    = "Noted. I am ready for the next request."
	nothingCarried  = "This is a new session. Nothing was carried over."
	NothingToRecall = "Understood."
)

// IsFiller reports whether text is one of the turns that winnow adds around a handoff.
func IsFiller(text string) bool {
	return slices.Contains([]string{Acknowledgement, picturesSeen, stepsFollow, readyForNext}, text) || strings.HasPrefix(text, nothingCarried)
}

// Handoff is what a session leaves to the next. The zero Handoff is empty and ready.
type Handoff struct {
	Through int             // the last step that it stands for
	Entries []account.Entry // the Part of each is its section, once it has been fitted or read back
	Place   account.Place
	Facts   facts.Set

	// These are not carried to the next round.
	Notes      string // a ready block from elsewhere, such as a memory store, which counts towards the limit
	Coming     string // a request that the user will send once the session is resumed
	RecallWith string // how the agent can find what was left out

	recalledWith string // the RecallWith of earlier handoffs
	work         []Work
	leftOut      [sections]int // entries, in this round and earlier ones
}

// Read takes in some live blocks, and all before them that a compaction left in the file. Secrets are masked.
// A handoff or a block of facts that opens the history is merged. The entries hold every repeat, as it happened.
func Read(t *transcript.Transcript, live []int, options facts.Options) (*Handoff, error) {
	r := &reader{Handoff: &Handoff{}, Reader: account.NewReader(t), t: t}
	r.Mask, r.Facts.Rules = secret.Mask, options.Rules
	blocks := t.History(live)
	coding, business := r.countCalls(blocks)
	r.Facts.OnlyRules = coding > 0 && business == 0
	for _, i := range blocks {
		if err := r.add(i); err != nil {
			return nil, err
		}
	}
	r.AddSubagentEdits(r.Through)
	h := r.Handoff
	h.Entries, h.Place = r.Take(), r.Reader.Place
	h.Place.ReadLog(t)
	// Where the work is mostly on files and in a shell, its state is in the files. In a support case the conversation is all there is.
	const few = 3
	if r.Facts.OnlyRules && !r.merged || coding >= few && few*coding > business {
		h.Facts.KeepToolRecords()
	}
	h.Facts.Pin(options.Pins...)
	return h, t.Source.Err()
}

type reader struct {
	*Handoff
	*account.Reader
	t        *transcript.Transcript
	merged   bool         // the history opens with a handoff or with facts
	renumber bool         // no step has followed that handoff yet
	carried  map[int]bool // the pictures that came with it
}

func (r *reader) add(i int) error {
	b := &r.t.Blocks[i]
	text := ""
	if b.Kind == transcript.User || b.Kind == transcript.Assistant {
		text = r.t.Text(i)
	}
	if IsFiller(text) || r.carried[i] || text == NothingToRecall && b.Step == 1 && r.IsEmpty() {
		return nil
	}
	if r.renumber { // the steps go on counting from the handoff's last
		r.StepsBefore = 0
		r.StepsBefore, r.renumber = r.Through-r.Number(b.Step), !b.FromModel() && !b.IsLedger()
		if b.FromModel() {
			r.StepsBefore++
		}
	}
	r.Facts.StepsBefore = r.Number(b.Step) - b.Step
	switch {
	case b.Kind == transcript.User && r.IsEmpty():
		rest, err := r.merge(text, b.Step)
		if err != nil {
			return err
		}
		r.AddUser(i, rest)
		r.Facts.AddText(facts.FromUser, agent.OwnWords(rest), b.Step)
	case b.Kind == transcript.User && Opens(text) && slices.Contains(r.t.Compactions, b.Step): // the file still has what it stands for
		carried, _, _ := facts.Parse(text)
		r.Facts.Pin(carried.Pins...)
	case b.IsLedger():
		r.addLedger(i)
	default:
		r.Add(i)
		r.Facts.Collect(r.t, []int{i})
	}
	if b.FromModel() {
		r.Through = max(r.Through, r.Number(b.Step))
	}
	return nil
}

func (r *reader) addLedger(i int) {
	r.Add(i)
	entries, last := account.OfLedger(r.t.Text(i))
	r.Through, r.Facts.StepsBefore = max(r.Through, r.StepsBefore+last), r.StepsBefore
	for _, e := range entries {
		if e.Kind == account.Said || e.Kind == account.Replied {
			r.Facts.AddText(facts.FromAgent, e.Text, e.Step)
		} else if e.Kind == account.Called && e.Outcome == "" && !agent.IsClientTool(e.Tool) {
			r.Facts.AddToolText(e.Tool, e.Subject+"\n"+e.Output, e.Step)
		}
	}
}

// countCalls tallies the calls by tool, and returns how many work on code and how many are to the tools of some business.
func (r *reader) countCalls(blocks []int) (coding, business int) {
	for _, i := range blocks {
		b := &r.t.Blocks[i]
		if b.Kind != transcript.ToolUse {
			continue
		}
		r.tally(b.Tool, 1, b.Pair != transcript.None && r.t.Blocks[b.Pair].IsError)
		switch {
		case agent.IsHousekeeping(b.Tool) || agent.IsWeb(b.Tool):
		case agent.IsClientTool(b.Tool) || agent.Command(r.t.Arguments(i)) != "":
			coding++
		default:
			business++
		}
	}
	if r.t.Rules.Client && business == 0 {
		coding++
	}
	return coding, business
}

// Summarize adds a summary, and returns it as it is held. Unless it covers the earlier ones too, they stay as part of the story.
func (h *Handoff) Summarize(text string, takesInEarlier bool) string {
	text = account.WithoutBlankLines(text)
	h.Entries = slices.DeleteFunc(h.Entries, func(e account.Entry) bool { return e.Kind == account.Summary && (takesInEarlier || e.Text == text) })
	h.Entries = append(h.Entries, account.Entry{Step: h.Through, Kind: account.Summary, Times: 1, Text: text})
	return text
}

// Summary returns the latest summary of a handoff that was fitted, or "".
func (h *Handoff) Summary() string {
	if summaries := h.in(summarySection); len(summaries) > 0 {
		return summaries[0].Text
	}
	return ""
}
