package handoff

import (
	"slices"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/placeholder"
	"github.com/winnow/winnow/internal/transcript"
)

// withOriginals returns live blocks together with those that a compaction took out of the context but left in
// the file, in the order that they happened. What only stands for those, a ledger or a copy, is left out.
func withOriginals(t *transcript.Transcript, live []int) []int {
	var compacted []int
	known := map[uint64]bool{}
	for i := range t.Blocks {
		if b := &t.Blocks[i]; t.CompactedAway(b) && !b.IsLedger() {
			compacted, known[b.Hash] = append(compacted, i), true
		}
	}
	// Codex's record of a fold repeats all that stays, and Claude Code's log leaves the folded steps on a branch.
	var branch []int
	copies := 0
	for at, i := range live {
		if b := &t.Blocks[i]; b.IsLedger() && t.Rules.Client {
			if len(compacted) > 0 && b.Step <= t.Compactions[len(t.Compactions)-1] && t.Format != agent.ClaudeCodeFormat {
				copies = at + 1
			} else {
				branch = append(branch, foldedInto(t, i)...)
			}
		}
	}
	live = slices.DeleteFunc(slices.Clone(live[copies:]), func(i int) bool {
		b := &t.Blocks[i]
		isCopy := known[b.Hash] && b.Step <= t.Compactions[len(t.Compactions)-1] && (b.Kind == transcript.User || copies > 0)
		return isCopy || b.IsLedger() && len(branch) > 0
	})
	if len(branch) > 0 {
		live = append(live, branch...)
		slices.SortStableFunc(live, func(a, b int) int { return orderOf(&t.Blocks[a]) - orderOf(&t.Blocks[b]) })
	}
	return append(compacted, live...)
}

// orderOf orders blocks by step, with what the user or the client said after the step that it followed.
func orderOf(b *transcript.Block) int { return 2*b.Step + oneIf(!b.FromModel()) }

// foldedInto returns the blocks of the steps that a ledger stands for, if the file still has them.
func foldedInto(t *transcript.Transcript, ledger int) (blocks []int) {
	fold, _, _ := placeholder.ParseFold(t.Text(ledger))
	lastStep := min(fold.Last, len(t.OwnSteps()))
	for i := range t.Blocks {
		b := &t.Blocks[i]
		if !b.Live && fold.First <= b.Step && b.Step <= lastStep && (b.FromModel() || b.Kind == transcript.Injected) && !t.CompactedAway(b) {
			blocks = append(blocks, i)
		}
	}
	return blocks
}
