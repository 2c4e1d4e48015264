package transcript

import (
	"cmp"
	"slices"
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
	type copyAt struct {
		content
		step int
	}
	left, leftAt, copied := map[content]int{}, map[content]int{}, map[copyAt]int{} // how often, at which compaction first, and how often again
	summarizedAt := -1
	return slices.DeleteFunc(history, func(i int) bool {
		b := &t.Blocks[i]
		key := content{b.Hash, b.ID}
		switch at := (copyAt{key, b.Step}); {
		case b.IsLedger():
			fold := t.FoldOf(i)
			return fold.First < len(inFile) && slices.Contains(inFile[fold.First:min(fold.Last+1, len(inFile))], true)
		case b.Kind == Summary:
			if t.Rules.Program == ClaudeCode { // its own summary comes with no copies, so what follows is new
				summarizedAt = b.Step
			}
			return b.Step > 0
		case copied[at] < left[key] && (b.Live || b.Until > leftAt[key]) && t.isCompaction(b.Step) && summarizedAt != b.Step:
			copied[at]++
			return true
		case t.CompactedAway(b):
			left[key], leftAt[key] = left[key]+1, cmp.Or(leftAt[key], b.Until)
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
			fold := t.FoldOf(i)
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
