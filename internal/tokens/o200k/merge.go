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

// A long piece is merged a window at a time. The tokens in a window's margin might change with
// what follows, so they are left to the next. No token is longer than 128 bytes.
const window, margin = 4096, 512

// count returns the tokens in a piece.
func (m *merger) count(piece string) int {
	if len(piece) > window {
		if count, exact := m.mergeWindows(piece, window, margin); exact {
			return count
		}
		var alone merger // m is kept, and must stay small
		return alone.merge(piece)
	}
	if len(piece) == 1 || rankOf(piece) != noRank {
		return 1
	}
	return m.merge(piece)
}

// mergeWindows takes linear time and constant memory. Its count is exact if the two
// tokens at each seam stay as they are when they are merged with nothing else.
func (m *merger) mergeWindows(piece string, window, margin int) (count int, exact bool) {
	var text, first, last string // the window, and the ends of what it keeps
	var tokens, size int
	for ; piece != ""; piece, count = piece[size:], count+tokens {
		before := last
		if next := piece[:min(window, len(piece))]; next != text { // a run of one character repeats its window
			text, tokens, size = next, 0, 0
			m.merge(text)
			first = text[:m.parts[0].next]
			for size < min(len(text), window-margin) {
				last = text[size:m.parts[size].next]
				tokens++
				size += len(last)
			}
		}
		if before != "" && (m.merge(before+first) != 2 || int(m.parts[0].next) != len(before)) {
			return 0, false
		}
	}
	return count, true
}

// merge returns the tokens in a piece and leaves them in m.parts, in O(n log n).
func (m *merger) merge(piece string) int {
	n := int32(len(piece))
	if cap(m.parts) < len(piece) {
		m.parts, m.tree = make([]part, n), make([]uint64, 2*n)
	}
	parts, tree := m.parts[:n], m.tree[:2*n]
	candidate := func(i int32) uint64 {
		rank := uint32(noRank)
		if next := parts[i].next; next < n {
			rank = rankOf(piece[i:parts[next].next])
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
