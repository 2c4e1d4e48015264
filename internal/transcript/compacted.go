package transcript

import "slices"

// CompactedAway reports whether a block left the context by a compaction, and not by a rewind.
func (t *Transcript) CompactedAway(b *Block) bool {
	_, compacted := slices.BinarySearch(t.Compactions, b.Until)
	return !b.Live && compacted && b.Step <= b.Until
}
