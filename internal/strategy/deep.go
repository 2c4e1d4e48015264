package strategy

import (
	"fmt"
	"slices"

	"github.com/winnow/winnow/internal/account"
	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/digest"
	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/ledger"
	"github.com/winnow/winnow/internal/transcript"
)

const (
	// With no budget, all but the fixed prompt is brought down to deepShare of its first
	// size, but not below leastDeep tokens. Less than twice that is left alone. MostDeep is where a loop levels off.
	deepShare = 0.2
	leastDeep = 6000
	mostDeep  = 70_000

	// Ledgers have enough with ampleShare of the text that they stand for, and further room goes to
	// whole steps. With less than lowShare, new ledgers take room from earlier ones.
	ampleShare = 0.4
	lowShare   = 0.05
	// With less than criticalShare, a budget reaches into what otherwise stays.
	criticalShare = 0.02
	// Where the aim cannot be reached, ledgers still get floorShare of what they stand for, since what they lose is lost for good.
	floorShare = 0.08

	// mostSourceBlocks is how many blocks new ledgers are written from, which bounds time and memory. That is about 15,000 steps,
	// and no window has room for a line about each of more.
	mostSourceBlocks = 45_000

	// mostInARow is how many ledgers a loop lets stand side by side before it joins them, so that each thing is told once.
	mostInARow = 4

	// leastLedgers is the least that ledgers can say anything in, beside their tags. It is in tokens.
	leastLedgers = 150
)

// foldSteps puts a ledger in place of each run of old steps, and a digest in place of each long paste.
func foldSteps(v *View) Proposal {
	fixed := v.fixedPrompt(v.before)
	limit, over := v.deepLimit(fixed)
	if rest := v.first.Context - fixed; v.aim.Context == 0 && rest <= 2*leastDeep {
		return Proposal{Deferred: fmt.Sprintf("the %s tokens beside the fixed prompt are too few to fold; give --budget to fold them anyway", display.Tokens(rest))}
	}
	if !over || v.t.FirstOfLast(1) == 0 {
		return Proposal{}
	}
	limit -= v.reserve() + v.unloggedGrowth(limit)
	l := newFoldPlanner(v).fit(limit, fixed)
	room := l.room(limit)
	floor := max(leastLedgers, min(int(floorShare*float64(l.original)), max(limit-fixed, leastDeep)/3))
	if room < leastLedgers && len(l.runs) > 0 || v.aim.Context == 0 && room < floor {
		if l.fresh <= smallRun && l.text <= l.tags+floor*3/2 { // as an earlier run left it
			return Proposal{}
		}
		p, _ := l.propose(floor)
		p.OverBudget = true
		return p
	}
	l = l.keepMoreSteps(limit, ampleShare)
	p, used := l.propose(l.room(limit))
	if spare := l.room(limit) - used; spare > (limit-fixed)/10 { // the ledgers had no more to say
		if wider := l.keepMoreSteps(limit, float64(used)/float64(max(l.text, 1))); wider != l {
			p, _ = wider.propose(wider.room(limit))
		}
	}
	return p
}

// deepLimit returns the size to aim at, and whether the context is over it.
func (v *View) deepLimit(fixed int) (limit int, over bool) {
	if v.aim.Context > 0 {
		return v.aim.Context, v.excessOver(Sizes{Context: v.aim.Context}) > 0
	}
	rest := int(deepShare * float64(v.first.Context-fixed))
	if v.WholeShare > 0 {
		rest = min(rest, max(rest/2, int(v.WholeShare*float64(v.first.Context))-fixed))
	}
	rest = min(max(leastDeep, rest), mostDeep)
	if window := v.t.Model.Window; window > 0 {
		rest = max(leastDeep, min(rest, window/2-fixed))
	}
	// The size of the fixed prompt is an estimate, which must not make a second run fold more.
	return fixed + rest, v.now.Context > fixed+rest+rest/10
}

// fixedPrompt is the part of the context that is no conversation: the system prompt, the tools, and the client's lists and instructions.
func (v *View) fixedPrompt(now Sizes) int {
	fixed := now.Context - v.growth
	for _, block := range v.t.LiveBlocks() {
		if block.Kind != transcript.System && block.Kind != transcript.Tools && agent.RoleOf(block.Origin) != agent.Standing {
			fixed -= block.Weight()
		}
	}
	return max(0, fixed)
}

// unloggedGrowth is how much the part of the size that is no block rises once the context is at a limit.
// Where the estimates run higher than recorded usage that part is negative, and it shrinks with the blocks.
func (v *View) unloggedGrowth(limit int) int {
	step := v.t.LastRecorded()
	unlogged, _ := v.t.Unlogged()
	if step == 0 || unlogged >= 0 {
		return 0
	}
	return max(0, v.t.UnloggedBeside(limit-max(0, v.t.UnloggedBeside(0, step)), step)-unlogged)
}

// fit returns the layout that loses least and still leaves ledgers some room under a limit.
func (f *foldPlanner) fit(limit, fixed int) *layout {
	l := f.layOut(foldScope{from: f.afterLastLedger(), to: f.firstOfLast(f.recent)})
	// Writing earlier ledgers again loses the prompt cache from the first of them on.
	earlier := f.ledgerTokens()
	if earlier > 0 && l.room(limit) < min(l.share(lowShare), (l.room(limit)+earlier)/2) && (f.aim.Context > 0 || earlier > (limit-fixed)*3/2) {
		l = f.layOut(foldScope{to: l.to, ledgers: true})
	} else if from := f.lastLedgersInARow(); l.from-from >= mostInARow && len(l.runs) > 0 {
		l = f.layOut(foldScope{from: from, to: l.to, ledgers: true})
	}
	limit += f.asked.Context - f.aim.Context // going well below a budget is not worth what follows
	if f.aim.Context == 0 || l.room(limit) >= l.share(lowShare) {
		return l
	}
	r := l.foldScope
	r.thinking = !f.t.ManualThinking
	usual := f.layOut(r)
	// The rest is only worth its loss if it meets the budget.
	harsher := []foldScope{r}
	for keep := f.Keep - 1; keep > 0 && f.KeepFewerToFit; keep-- {
		r.to = f.firstOfLast(f.t.FirstOfLast(keep))
		harsher = append(harsher, r)
	}
	r.from, r.ledgers, r.summary = 0, true, true
	best := usual
	for _, r := range append(harsher, r) {
		l := f.layOut(r)
		if l.room(limit) >= max(leastLedgers, l.share(criticalShare)) {
			return l
		}
		if l.room(limit) >= max(leastLedgers, best.room(limit)+1) {
			best = l
		}
	}
	return best
}

// lastLedgersInARow returns where, among the live blocks, the last ledgers start that have nothing between them.
func (f *foldPlanner) lastLedgersInARow() int {
	at := f.afterLastLedger()
	for at > 0 && f.t.Blocks[f.t.Live[at-1]].IsLedger() {
		at--
	}
	return at
}

// keepMoreSteps keeps the newest of the old steps whole, for as long as the ledgers
// still get the given share of the text that they stand for. One step is always folded.
func (l *layout) keepMoreSteps(limit int, share float64) *layout {
	folded := l.inRuns()
	room, text, to, steps := l.room(limit), l.text, l.to, l.steps
	for at := l.to - 1; at > l.from && steps > 1; at-- {
		i := l.t.Live[at]
		block := &l.t.Blocks[i]
		if folded[i] && block.IsLedger() {
			break
		}
		if folded[i] && (!block.Signed || !bindsThinking(l.t)) {
			room, text = room-l.weight(i), text-l.quotable(i)
		}
		room -= l.pastedIn(i)
		if float64(room) < share*float64(text) {
			break
		}
		if before := &l.t.Blocks[l.t.Live[at-1]]; folded[i] && block.FromModel() && (!before.FromModel() || before.Step != block.Step) {
			to, steps = at, steps-1
		}
	}
	if to == l.to {
		return l
	}
	r := l.foldScope
	r.to = firstOfStep(l.t, l.t.Blocks[l.t.Live[to]].Step)
	wider := l.layOut(r)
	if wider.room(limit) < leastLedgers {
		return l
	}
	return wider
}

// propose writes the ledgers and the digests of pastes in a room, and returns how much of it they use.
func (l *layout) propose(room int) (p Proposal, used int) {
	p = Proposal{Folds: true, Edits: slices.Clone(l.drops)}
	for _, r := range l.runs {
		p.Folded = append(p.Folded, r.blocks...)
	}
	if l.estimating {
		return l.estimate(p, min(room, l.text*3/4))
	}
	runs := l.sourceRuns()
	reader, notes := l.reader(runs)
	pasteEdits, used := l.digestPastes(notes, room)
	p.Edits = append(p.Edits, pasteEdits...)

	count := l.t.Tokenizer().Count
	ledgers := make([]ledger.Ledger, len(l.runs))
	originals := make([][]byte, len(l.runs))
	for n, r := range l.runs {
		if ledgers[n] = r.empty; r.empty.Original != "" {
			originals[n] = ledger.Original(l.t, r.blocks, l.numbers)
			ledgers[n].Original = l.TextPath(originals[n])
		}
		ledgers[n].Root, ledgers[n].RecallWith = reader.Place.Root, l.RecallWith
		room -= count(ledgers[n].String()) - count(r.empty.String())
	}
	ledger.Fill(ledgers, runs, reader, account.Room{
		Limit: room - used - recordTokens, Count: count, Request: l.numbers[max(0, l.request)], Notes: func() *digest.Notes { return notes },
	})
	used -= l.tags
	for n, r := range l.runs {
		text := ledgers[n].String()
		p.Inserts = append(p.Inserts, transcript.Insert{Before: r.before, Role: transcript.User, Text: text, Original: originals[n]})
		used += count(text) + l.t.Model.Framing.Message
	}
	return p, used
}

// estimate gives the ledgers and the digests of pastes their size, in place of writing them.
func (l *layout) estimate(p Proposal, used int) (Proposal, int) {
	for _, paste := range l.pastes {
		p.Edits = append(p.Edits, Edit{Block: paste.block, Name: Paste, Estimated: l.tokens(paste.block) - paste.tokens})
	}
	p.Estimated = used + l.tags
	return p, used
}

// sourceRuns returns the blocks of each run that its ledger is written from: the newest mostSourceBlocks of all, and earlier ledgers.
func (l *layout) sourceRuns() [][]int {
	runs, left := make([][]int, len(l.runs)), mostSourceBlocks
	for n, r := range slices.Backward(l.runs) {
		old := max(0, len(r.blocks)-left)
		for old > 0 && old < len(r.blocks) && l.t.Blocks[r.blocks[old]].Step == l.t.Blocks[r.blocks[old-1]].Step {
			old++
		}
		runs[n] = append(slices.DeleteFunc(slices.Clone(r.blocks[:old]), func(i int) bool { return !l.t.Blocks[i].IsLedger() }), r.blocks[old:]...)
		left = max(0, left-len(r.blocks))
	}
	return runs
}

// reader returns what reads the runs for their ledgers, and what is known of the values in them.
func (l *layout) reader(runs [][]int) (*account.Reader, *digest.Notes) {
	folded, sources := l.inRuns(), slices.Concat(runs...)
	// What the agent wrote tells which values matter, although it does not stay visible.
	written := func(i int) bool {
		return l.t.Blocks[i].Kind == transcript.Assistant || l.t.Blocks[i].Kind == transcript.ToolUse
	}
	isSource := make([]bool, len(folded))
	for _, i := range sources {
		isSource[i] = true
	}
	notes := l.notes(func(i int) bool { return folded[i] && (!isSource[i] || !written(i)) })
	for _, i := range sources {
		if written(i) {
			notes.Hide(l.Text(i))
		}
	}
	needless := map[int]bool{}
	first := max(0, slices.IndexFunc(l.results, func(i int) bool { return isSource[i] }))
	for i := range agent.Duplicates(l.t, l.results[first:]) {
		needless[i] = true
	}
	for i := range agent.Superseded(l.t, l.results[first:]) {
		needless[i] = true
	}
	reader := account.NewReader(l.t)
	reader.Text, reader.Needless = l.unmarked, needless
	return reader, notes
}
