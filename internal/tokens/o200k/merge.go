package o200k

// merger does byte-pair encoding: starting from single bytes, it joins the two neighbours
// that make the lowest-ranked token, leftmost first, until no two make one.
type merger struct {
	parts []part
	// tree is a tournament of candidate joins, each a rank above a position: the root is the next one.
	tree []uint64
}

// part links the token that starts at a position to its neighbours.
type part struct{ previous, next int32 }

// count returns the tokens in a piece, in O(n log n).
func (m *merger) count(vocab *vocabulary, piece string) int {
	n := int32(len(piece))
	if cap(m.parts) < len(piece) {
		m.parts, m.tree = make([]part, n), make([]uint64, 2*n)
	}
	parts, tree := m.parts[:n], m.tree[:2*n]
	candidate := func(i int32) uint64 {
		rank := uint32(noRank)
		if next := parts[i].next; next < n {
			rank = vocab.rank(piece[i:parts[next].next])
		}
		return uint64(rank)<<32 | uint64(i)
	}
	set := func(i int32, join uint64) {
		for i += n; i > 0 && tree[i] != join; i /= 2 {
			tree[i] = join
			join = min(join, tree[i^1])
		}
	}
	for i := n - 1; i >= 0; i-- {
		parts[i] = part{i - 1, i + 1}
		tree[n+i] = candidate(i)
	}
	for i := n - 1; i > 0; i-- {
		tree[i] = min(tree[2*i], tree[2*i+1])
	}
	count := len(piece)
	for ; tree[1]>>32 != noRank; count-- {
		i := int32(uint32(tree[1]))
		gone := parts[i].next
		next := parts[gone].next
		parts[i].next = next
		if next < n {
			parts[next].previous = i
		}
		set(gone, noRank<<32)
		set(i, candidate(i))
		if previous := parts[i].previous; previous >= 0 {
			set(previous, candidate(previous))
		}
	}
	return count
}
