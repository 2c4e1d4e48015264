package compact

import (
	"cmp"
	"slices"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/facts"
	"github.com/winnow/winnow/internal/handoff"
	"github.com/winnow/winnow/internal/transcript"
)

// fold divides a history into what a handoff replaces and what stays.
type fold struct {
	t      *transcript.Transcript
	folded []int // the live blocks that go, in order
	kept   []int // the live blocks that stay after the system prompt, in order
	// notices are the system messages among the folded steps. They can load tools, so they stay.
	notices []int
	// unanswered are the kept calls that have no result.
	unanswered []int
}

// foldPlan plans to replace all but the last keep steps with an offline handoff
// of at most options.Limit tokens (0 is handoff.DefaultLimit). The plan has no
// Fresh id, and the caller drops stale thinking.
func foldPlan(t *transcript.Transcript, keep int, options facts.Options) (transcript.Plan, error) {
	f := newFold(t, keep)
	h, err := f.extract(options)
	if err != nil {
		return transcript.Plan{}, err
	}
	return f.plan(f.fit(h, options.Limit).String(), handoff.Acknowledgement, ""), nil
}

// newFold keeps the last steps, and the prompt that the first of them answers.
func newFold(t *transcript.Transcript, keep int) *fold {
	f := &fold{t: t}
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
				f.unanswered = append(f.unanswered, i)
			}
		case t.Messages[b.Message].Role == transcript.System && !t.Rules.Client && !noticed[b.Hash]:
			f.notices, noticed[b.Hash] = append(f.notices, i), true
		default:
			f.folded = append(f.folded, i)
		}
	}
	return f
}

// cut returns where the kept part of the history starts. An earlier handoff is never in it.
func (f *fold) cut(history []int, keep int) int {
	t, floor := f.t, 0
	for at, i := range history {
		b := &t.Blocks[i]
		if b.Kind == transcript.Summary || b.Kind == transcript.User && handoff.Opens(t.Text(i)) || b.Kind == transcript.Assistant && t.Text(i) == handoff.Acknowledgement {
			floor = at + 1
		}
		if b.FromModel() {
			break
		}
	}
	first := t.FirstOfLast(keep)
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

// extract reads the folded part, after whatever a client's own compaction hid but left in the file.
func (f *fold) extract(options facts.Options) (*handoff.Handoff, error) {
	t, h := f.t, &handoff.Handoff{}
	h.Facts.Rules = options.Rules
	var blocks []int
	hidden := map[uint64]bool{}
	for i := range t.Blocks {
		b := &t.Blocks[i]
		if t.CompactedAway(b) {
			blocks, hidden[b.Hash] = append(blocks, i), true
		} else if !b.Live && b.Kind == transcript.ToolUse { // a subagent's or an abandoned branch's edits are still on disk
			h.Touch(t, i)
		}
	}
	for _, i := range f.folded { // a compaction may repeat the user's messages
		if b := &t.Blocks[i]; b.Kind != transcript.User || !hidden[b.Hash] || b.Step > t.Compactions[len(t.Compactions)-1] {
			blocks = append(blocks, i)
		}
	}
	if err := h.Absorb(t, blocks); err != nil {
		return nil, err
	}
	h.Facts.Pin(options.Pins...)
	if len(f.kept) > 0 && t.Blocks[f.kept[0]].Kind == transcript.User {
		if words := agent.OwnWords(t.Text(f.kept[0])); !handoff.IsFiller(words) {
			h.Intend(words)
		}
	}
	return h, t.Source.Err()
}

func (f *fold) fit(h *handoff.Handoff, limit int) *handoff.Handoff {
	return h.Fit(cmp.Or(limit, handoff.DefaultLimit), f.t.Tokenizer().Count)
}

// plan puts an opening turn and its reply, if there are any, in place of the folded
// blocks, and next at the end. Short turns between them keep the roles alternating.
func (f *fold) plan(opening, reply, next string) (plan transcript.Plan) {
	t := f.t
	for _, i := range f.folded {
		plan.Remove(i)
	}
	kept := f.answerable(&plan, next != "")
	start := f.messageOf(kept)
	insert := func(before int, role transcript.Kind, text string) {
		plan.Inserts = append(plan.Inserts, transcript.Insert{Before: before, Role: role, Text: text})
	}
	fromModel := func(block int) bool { return t.Messages[t.Blocks[block].Message].Role == transcript.Assistant }
	if opening != "" {
		insert(f.messageOf(slices.Concat(f.notices, kept)), transcript.User, opening) // a system message may stand only between these two
		insert(start, transcript.Assistant, reply)
	}
	if len(kept) > 0 && fromModel(kept[0]) {
		insert(start, transcript.User, handoff.StepsFollow)
	}
	if next != "" {
		if len(kept) > 0 && !fromModel(kept[len(kept)-1]) {
			insert(transcript.None, transcript.Assistant, handoff.ReadyForNext)
		}
		insert(transcript.None, transcript.User, next)
	}
	return plan
}

// answerable returns the kept blocks, less the calls that a provider would refuse
// for lack of a result. The last step's may still be running, unless a turn follows.
func (f *fold) answerable(plan *transcript.Plan, followed bool) []int {
	t, hollow := f.t, map[int]bool{}
	for _, i := range f.unanswered {
		if last := &t.Blocks[f.kept[len(f.kept)-1]]; followed || t.Blocks[i].Step < last.Step || !last.FromModel() {
			plan.Remove(i)
			hollow[t.Blocks[i].Step] = true
		}
	}
	if followed && len(f.kept) > 0 {
		hollow[t.Blocks[f.kept[len(f.kept)-1]].Step] = true
	}
	for _, i := range f.kept {
		if b := &t.Blocks[i]; !plan.Removed[i] && (b.Kind == transcript.Assistant || b.Kind == transcript.ToolUse) {
			delete(hollow, b.Step)
		}
	}
	for _, i := range f.kept {
		if b := &t.Blocks[i]; b.Kind == transcript.Thinking && hollow[b.Step] {
			plan.Remove(i)
		}
	}
	return slices.DeleteFunc(slices.Clone(f.kept), func(i int) bool { return plan.Removed[i] })
}

// messageOf returns the message of the first of the blocks, or None.
func (f *fold) messageOf(blocks []int) int {
	if len(blocks) == 0 {
		return transcript.None
	}
	return f.t.Blocks[blocks[0]].Message
}
