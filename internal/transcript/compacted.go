package transcript

// CompactedAway reports whether a block left the context by a compaction, and not by a rewind.
func (t *Transcript) CompactedAway(b *Block) bool {
	return !b.Live && b.Step <= b.Until && t.isCompaction(b.Until)
}
