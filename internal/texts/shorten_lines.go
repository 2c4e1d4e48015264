package texts

import (
	"cmp"
	"slices"
	"sort"
	"strings"
)

// Ellipsis marks where a line was cut, or where lines were left out.
const Ellipsis = "…"

// ShortenProse keeps about n bytes. It shortens every line, and so every item of a list, before it drops any.
// The first and the last line get twice the room, since conclusions and questions stand there.
func ShortenProse(text string, n int) string {
	if len(text) <= n+len(Ellipsis) {
		return text
	}
	const leastSentence = 90 // bytes
	lines := strings.Split(text, "\n")
	width := func(i, common int) int {
		if i == 0 || i == len(lines)-1 {
			return 2 * common
		}
		return common
	}
	common := sort.Search(n, func(common int) bool {
		size := 0
		for i, line := range lines {
			size += min(len(line), width(i, common+1)) + 1
		}
		return size > n
	})
	for i := range lines {
		lines[i] = Opening(lines[i], width(i, max(common, leastSentence)))
	}
	if common >= leastSentence {
		return strings.Join(lines, "\n")
	}
	// Code and the detail under an item go before the items do.
	fenced := false
	return KeepLines(lines, n, func(i int) float64 {
		isFence := strings.HasPrefix(strings.TrimSpace(lines[i]), "```")
		switch fenced = fenced != isFence; {
		case fenced || isFence:
			return float64(2*len(lines) + i)
		case strings.HasPrefix(lines[i], " "):
			return float64(len(lines) + i)
		case i == len(lines)-1:
			return 0.5
		}
		return float64(i)
	})
}

// ShortenLines keeps about n bytes of an output's two ends, or only the first lines if those are the most useful, as in a diagnosis.
func ShortenLines(text string, n int, fromTop bool) string {
	if len(text) <= n {
		return text
	}
	const leastLine = 140 // bytes
	lines := strings.Split(text, "\n")
	for i := range lines {
		lines[i] = Clip(lines[i], max(n/min(len(lines), 2), leastLine))
	}
	return KeepLines(lines, n, func(i int) float64 {
		if fromTop {
			return float64(i)
		}
		return min(float64(i)+0.5, float64(len(lines)-1-i))
	})
}

// KeepLines keeps the lines of the lowest rank that fit, and at least one, in their order. It asks for each line's rank in turn.
func KeepLines(lines []string, n int, rankOf func(line int) float64) string {
	order, ranks := make([]int, len(lines)), make([]float64, len(lines))
	for i := range lines {
		order[i], ranks[i] = i, rankOf(i)
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(ranks[a], ranks[b]) })
	kept, started := make([]bool, len(lines)), false
	for _, i := range order {
		if n -= len(strings.TrimSpace(lines[i])); n < 0 && started {
			break
		}
		kept[i], started = true, started || lines[i] != ""
	}
	var text []string
	for i, line := range lines {
		switch last := len(text) - 1; {
		case kept[i]:
			text = append(text, line)
		case line == "":
		case last < 0:
			text = append(text, Ellipsis)
		case text[last] == "":
			text[last] = Ellipsis
		case !strings.HasSuffix(text[last], Ellipsis):
			text[last] += " " + Ellipsis
		}
	}
	return strings.Join(text, "\n")
}
