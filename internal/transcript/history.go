package transcript

import (
	"slices"

	"github.com/winnow/winnow/internal/placeholder"
)

// History returns some live blocks together with those that a compaction or a fold took out of the context but left in
// the file, in the order that they happened. What only stands for those, such as a summary, a ledger or a copy, is left out.
func (t *Transcript) History(live []int) []int {
	originals := t.originals()
	if len(originals) == 0 {
		return live
	}
	history := slices.Concat(originals, live)
	slices.SortStableFunc(history, func(a, b int) int { return orderOf(&t.Blocks[a]) - orderOf(&t.Blocks[b]) })

	type content struct {
		hash uint64
		id   string
	}
	inFile := make([]bool, len(t.Steps)+1)
	for _, i := range originals {
		if b := &t.Blocks[i]; b.FromModel() {
			inFile[b.Step] = true
		}
	}
	firstLeft := map[content]int{} // the compaction that first took it out
	summarizedAt := -1             // a client's summary comes after any copies, so what follows it is new
	return slices.DeleteFunc(history, func(i int) bool {
		b := &t.Blocks[i]
		key := content{b.Hash, b.ID}
		switch until, left := firstLeft[key]; {
		case b.IsLedger():
			fold, _, _ := placeholder.ParseFold(t.Text(i))
			return fold.First < len(inFile) && slices.Contains(inFile[fold.First:min(fold.Last+1, len(inFile))], true)
		case b.Kind == Summary:
			summarizedAt = b.Step
			return b.Step > 0
		case left && (b.Live || b.Until > until) && t.isCompaction(b.Step) && summarizedAt != b.Step:
			return true
		case !left && t.CompactedAway(b):
			firstLeft[key] = b.Until
		}
		return false
	})
}

func (t *Transcript) isCompaction(step int) bool {
	_, found := slices.BinarySearch(t.Compactions, step)
	return found
}

// originals returns the blocks that are out of the context for want of room, and not by a rewind.
func (t *Transcript) originals() (blocks []int) {
	folded := make([]bool, len(t.OwnSteps())+1) // Claude Code's log leaves folded steps on a branch
	for i := range t.Blocks {
		if t.Rules.FoldsToBranch && t.Blocks[i].IsLedger() {
			fold, _, _ := placeholder.ParseFold(t.Text(i))
			for step := fold.First; step <= fold.Last && step < len(folded); step++ {
				folded[step] = true
			}
		}
	}
	for i := range t.Blocks {
		b := &t.Blocks[i]
		if !b.Live && b.Step < len(folded) && (t.CompactedAway(b) || folded[b.Step] && (b.FromModel() || b.Kind == Injected)) {
			blocks = append(blocks, i)
		}
	}
	return blocks
}

// orderOf orders blocks by step, with what the user or the client said after the step that it followed.
func orderOf(b *Block) int {
	if b.FromModel() {
		return 2 * b.Step
	}
	return 2*b.Step + 1
}
