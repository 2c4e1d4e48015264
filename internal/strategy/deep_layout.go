package strategy

import (
	"slices"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/ledger"
	"github.com/winnow/winnow/internal/placeholder"
	"github.com/winnow/winnow/internal/transcript"
)

// smallRun is the size in tokens up to which a run of steps is hardly larger than its ledger would be.
const smallRun = 60

// A ledger points to the archived text of its steps where that is worth the path's tokens, and while all of it can be held in memory.
const leastArchived, mostArchived = 300, 5_000_000 // tokens

// foldScope says how far folding goes.
type foldScope struct {
	from, to int  // places among the live blocks
	ledgers  bool // earlier ledgers are part of the runs
	thinking bool // the kept steps lose theirs, but for the latest, which needs it while its calls are answered
	summary  bool // a client's summary of an earlier compaction gets a digest, and so does a pasted document
}

// layout divides the blocks in a foldScope into runs to fold, and what stays.
type layout struct {
	*foldPlanner
	foldScope

	runs   []run
	pastes []paste
	drops  []Edit // what goes without a trace: old thinking, and reminders that came again

	// These are in tokens.
	kept     int // the context without the runs, the drops, the pasted text and the growth that the file lacks
	tags     int // the ledgers with no entries
	text     int // what can be quoted from the runs and pastes
	original int // the same before any earlier run shortened it
	fresh    int // what no earlier run has shortened

	steps int // in the runs, outside earlier ledgers
}

// run is the blocks that one ledger stands for.
type run struct {
	blocks []int
	before int           // the message that the ledger goes before
	empty  ledger.Ledger // with its tag filled in
}

// room is what a limit leaves for entries and digests.
func (l *layout) room(limit int) int { return limit - l.kept - l.tags }

func (l *layout) share(share float64) int { return int(share * float64(l.text)) }

func (f *foldPlanner) layOut(r foldScope) *layout {
	l := &layout{foldPlanner: f, foldScope: r}
	l.to = max(l.from, l.to)
	var open []int            // the run so far
	before := transcript.None // where it has to go, if not before the block that ends it
	for _, i := range f.t.Live[l.from:l.to] {
		block := &f.t.Blocks[i]
		switch treatment := f.treatmentOf(i); {
		case f.plan.Removed[i], treatment == keptInRun:
		case treatment == dropped:
			l.drops = append(l.drops, Edit{Block: i, Name: Reminder, Remove: true})
		case treatment == folded, r.ledgers && block.IsLedger():
			open = append(open, i)
		case before != transcript.None:
		case f.turnOpener > 0 && block.FromModel() && block.Step == f.turnOpener:
			before = block.Message
		default:
			open = l.closeRun(open, block.Message)
			if block.Kind == transcript.User || r.summary && block.Kind == transcript.Summary {
				l.notePaste(i)
			}
		}
	}
	if before == transcript.None && l.to < len(f.t.Live) {
		before = f.t.Blocks[f.t.Live[l.to]].Message
	}
	l.closeRun(open, before)
	if len(l.runs) > 0 && r.thinking {
		l.dropThinkingBefore(f.t.FirstOfLast(1))
	} else if len(l.runs) > 0 {
		l.dropThinkingBefore(f.t.Blocks[f.t.Live[min(l.to, len(f.t.Live)-1)]].Step)
	}
	l.measure()
	return l
}

// closeRun ends a run before a message. Injected text with no step beside it is returned, to go with the next run.
func (l *layout) closeRun(blocks []int, before int) (left []int) {
	var fold placeholder.Fold
	steps, earlier, last := 0, 0, transcript.None
	hasSteps, hasLedger := false, false
	for _, i := range blocks {
		block := &l.t.Blocks[i]
		span := placeholder.Fold{First: l.numbers[block.Step], Last: l.numbers[block.Step]}
		fold.Tokens += l.weight(i) + block.OriginalTokens() - block.Tokens
		switch {
		case block.IsLedger():
			span = l.t.FoldOf(i)
			earlier, hasLedger = earlier+span.Steps(), true
		case block.FromModel() && block.Step != last:
			steps, last = steps+1, block.Step
		case block.Origin != agent.OriginEarlierReply:
			continue
		}
		if !hasSteps {
			fold.First = span.First
		}
		fold.Last, hasSteps = max(fold.Last, span.Last), true
	}
	if !hasSteps {
		return blocks
	}
	if !hasLedger && l.weight(blocks...) <= smallRun {
		return nil
	}
	fold.Kept = max(0, fold.Steps()-steps-earlier)
	if l.TextPath != nil && fold.Tokens >= leastArchived && l.before.Context <= mostArchived {
		fold.Original = l.TextPath(nil) // as long as the real one
	}
	first := len(l.runs) == 0 && (l.ledgers || l.ledgerTokens() == 0)
	l.runs, l.steps = append(l.runs, run{blocks, before, ledger.Ledger{Fold: fold, HasPreface: first}}), l.steps+steps
	return nil
}

// inRuns says, by block, whether it is in a run.
func (l *layout) inRuns() []bool {
	in := make([]bool, len(l.t.Blocks))
	for _, r := range l.runs {
		for _, i := range r.blocks {
			in[i] = true
		}
	}
	return in
}

// dropThinkingBefore drops the thinking of the steps that stay among the ledgers, so that what is kept is one unbroken run.
func (l *layout) dropThinkingBefore(step int) {
	if l.turnOpener > 0 {
		step = min(step, l.turnOpener)
	}
	inRun := l.inRuns()
	l.drops = append(l.drops, removals(Thinking, slices.DeleteFunc(thinkingBefore(l.t, step), func(i int) bool { return inRun[i] }))...)
}

func (l *layout) measure() {
	var gone []int
	for _, r := range l.runs {
		gone = append(gone, r.blocks...)
		l.tags += l.t.Tokenizer().Count(r.empty.String()) + l.t.Model.Framing.Message
		l.original += r.empty.Tokens
		for _, i := range r.blocks {
			if l.text += l.quotable(i); !l.t.Blocks[i].IsLedger() {
				l.fresh += l.weight(i)
			}
		}
	}
	for _, drop := range l.drops {
		gone = append(gone, drop.Block)
	}
	l.kept = l.without(gone).Context - l.growth + l.newBridges()*l.bridgeTokens
	for _, p := range l.pastes {
		l.kept, l.text, l.original, l.fresh = l.kept-p.tokens, l.text+p.tokens, l.original+p.tokens, l.fresh+p.tokens
	}
}

// quotable is the size of the text in a block that a ledger can draw on.
func (v *View) quotable(i int) int {
	if block := &v.t.Blocks[i]; block.Kind != transcript.Thinking {
		return max(0, v.tokens(i)-block.MediaTokens)
	}
	return 0
}

// newBridges counts the sides of new ledgers on which a turn of the assistant's is missing.
func (l *layout) newBridges() (count int) {
	if l.bridgeTokens == 0 {
		return 0
	}
	for _, r := range l.runs {
		if first := r.blocks[0]; first > 0 && l.t.Blocks[first-1].Kind != transcript.Assistant && !l.t.Blocks[first-1].IsBridge() {
			count++
		}
		if r.before != transcript.None && l.t.Messages[r.before].Role == transcript.User {
			count++
		}
	}
	return count
}
