package handoff

import (
	"cmp"
	"slices"

	"github.com/winnow/winnow/internal/account"
	"github.com/winnow/winnow/internal/facts"
	"github.com/winnow/winnow/internal/transcript"
)

// Fold divides a history into what a handoff replaces and what stays.
type Fold struct {
	t        *transcript.Transcript
	Folded   []int // the live blocks that go, in order
	kept     []int // the live blocks that stay after the system prompt, in order
	pictures []int // of the running request, which stay between the handoff and those
	// Notices are the system messages among the folded steps. They can load tools, so they stay.
	Notices []int
	// Unanswered are the kept calls that have no result.
	Unanswered []int
}

// NewFold keeps the last steps, and the prompt that the first of them answers.
func NewFold(t *transcript.Transcript, keep int) *Fold {
	f := &Fold{t: t}
	opening := slices.IndexFunc(t.Live, func(i int) bool { return t.Messages[t.Blocks[i].Message].Role != transcript.System })
	if opening < 0 {
		return f
	}
	history := t.Live[opening:]
	cut := f.cut(history, keep)
	noticed, called := map[uint64]bool{}, map[int]bool{}
	for at, i := range history {
		switch b := &t.Blocks[i]; {
		case at >= cut && (b.Kind != transcript.ToolResult || called[b.Pair]): // a result goes with its call
			f.kept, called[i] = append(f.kept, i), true
			if b.Kind == transcript.ToolUse && !b.Server && !t.Rules.OptionalResults && (b.Pair == transcript.None || !t.Blocks[b.Pair].Live) {
				f.Unanswered = append(f.Unanswered, i)
			}
		case t.Messages[b.Message].Role == transcript.System && !t.Rules.Client && !noticed[b.Hash]:
			f.Notices, noticed[b.Hash] = append(f.Notices, i), true
		default:
			f.Folded = append(f.Folded, i)
		}
	}
	return f
}

// cut returns where the kept part of the history starts. An earlier handoff is never in it.
func (f *Fold) cut(history []int, keep int) int {
	t, floor := f.t, 0
	for at, i := range history {
		b := &t.Blocks[i]
		if b.Kind == transcript.Summary || b.Kind == transcript.User && Opens(t.Text(i)) || b.Kind == transcript.Assistant && t.Text(i) == Acknowledgement {
			floor = at + 1
		}
		if b.FromModel() {
			break
		}
	}
	first := t.FirstTied(t.FirstOfLast(keep))
	cut := floor + slices.IndexFunc(history[floor:], func(i int) bool { return t.Blocks[i].FromModel() && t.Blocks[i].Step >= first })
	if cut < floor {
		return len(history)
	}
	for at := cut - 1; at >= floor && !t.Blocks[history[at]].FromModel(); at-- {
		if b := &t.Blocks[history[at]]; b.Kind == transcript.User || b.Message == t.Blocks[history[cut]].Message && b.Kind != transcript.Injected {
			cut = at
		}
	}
	return cut
}

// Extract reads the folded part.
func (f *Fold) Extract(options facts.Options) (*Handoff, error) { return Read(f.t, f.Folded, options) }

// Fit returns the handoff within a limit in tokens, where 0 is DefaultLimit. Pins and the two ends of the latest request always stay.
func (f *Fold) Fit(h *Handoff, limit int) *Handoff {
	tokenizer := f.t.Tokenizer()
	return h.fit(account.Room{Limit: cmp.Or(limit, DefaultLimit), Count: tokenizer.Count, Notes: h.notes(tokenizer)}, (*Handoff).String)
}

// KeepPictures lets the pictures of the running request stay, after the handoff, unless a later request stays whole.
func (f *Fold) KeepPictures(h *Handoff) {
	if slices.ContainsFunc(f.kept, func(i int) bool { return f.t.Blocks[i].Kind == transcript.User }) {
		return
	}
	request := account.Request(h.Entries)
	for _, e := range h.Entries {
		for _, picture := range e.Pictures {
			if at := slices.Index(f.Folded, picture); at >= 0 && e.Step >= request {
				f.pictures, f.Folded = append(f.pictures, picture), slices.Delete(f.Folded, at, at+1)
			}
		}
	}
}

// Plan puts an opening turn and its reply, if there are any, in place of the folded
// blocks, and next at the end. Short turns between them keep the roles alternating.
func (f *Fold) Plan(opening, reply, next string) (plan transcript.Plan) {
	t := f.t
	for _, i := range f.Folded {
		plan.Remove(i)
	}
	kept := f.answerable(&plan, next != "")
	start := f.messageOf(kept)
	insert := func(before int, role transcript.Kind, text string) {
		plan.Inserts = append(plan.Inserts, transcript.Insert{Before: before, Role: role, Text: text})
	}
	fromModel := func(block int) bool { return t.Messages[t.Blocks[block].Message].Role == transcript.Assistant }
	if opening != "" {
		insert(f.messageOf(slices.Sorted(slices.Values(slices.Concat(f.Notices, f.pictures, kept)))), transcript.User, opening)
		for n, picture := range f.pictures { // a system message may stand only before one of these replies
			if n == 0 || t.Blocks[picture].Message != t.Blocks[f.pictures[n-1]].Message {
				insert(t.Blocks[picture].Message, transcript.Assistant, reply)
				reply = picturesSeen
			}
		}
		insert(start, transcript.Assistant, reply)
	}
	if len(kept) > 0 && fromModel(kept[0]) {
		insert(start, transcript.User, stepsFollow)
	}
	if next != "" {
		if len(kept) > 0 && !fromModel(kept[len(kept)-1]) {
			insert(transcript.None, transcript.Assistant, readyForNext)
		}
		insert(transcript.None, transcript.User, next)
	}
	return plan
}

// answerable returns the kept blocks, less the calls that a provider would refuse
// for lack of a result. The last step's may still be running, unless a turn follows.
func (f *Fold) answerable(plan *transcript.Plan, followed bool) []int {
	t, onlyThinking := f.t, map[int]bool{}
	for _, i := range f.Unanswered {
		if last := &t.Blocks[f.kept[len(f.kept)-1]]; followed || t.Blocks[i].Step < last.Step || !last.FromModel() {
			plan.Remove(i)
			onlyThinking[t.Blocks[i].Step] = true
		}
	}
	if followed && len(f.kept) > 0 {
		onlyThinking[t.Blocks[f.kept[len(f.kept)-1]].Step] = true
	}
	for _, i := range f.kept {
		if b := &t.Blocks[i]; !plan.Removed[i] && (b.Kind == transcript.Assistant || b.Kind == transcript.ToolUse) {
			delete(onlyThinking, b.Step)
		}
	}
	for _, i := range f.kept {
		if b := &t.Blocks[i]; b.Kind == transcript.Thinking && onlyThinking[b.Step] {
			plan.Remove(i)
		}
	}
	return slices.DeleteFunc(slices.Clone(f.kept), func(i int) bool { return plan.Removed[i] })
}

// messageOf returns the message of the first of the blocks, or None.
func (f *Fold) messageOf(blocks []int) int {
	if len(blocks) == 0 {
		return transcript.None
	}
	return f.t.Blocks[blocks[0]].Message
}
