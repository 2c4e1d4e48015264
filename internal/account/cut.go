package account

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/texts"
)

// This file shortens the texts of entries to about n bytes. Every cut is marked.

const (
	gap = "…"
	// leastLine is the fewest bytes in which a line says anything.
	leastLine    = 70
	leastSubject = 140
)

// cutProse shortens every line, and so every item of a list, before it drops any.
// The first and the last line get twice the room, since conclusions and questions stand there.
func cutProse(text string, n int) string {
	if len(text) <= n+len(gap) {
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
		lines[i] = texts.Opening(lines[i], width(i, max(common, leastSentence)))
	}
	if common >= leastSentence {
		return strings.Join(lines, "\n")
	}
	// Code and the detail under an item go before the items do.
	fenced := false
	return keepLines(lines, n, func(i int) float64 {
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

// cutSubject shortens each command of a chain, since the last is often the one that matters.
func cutSubject(subject string, n int) string {
	if len(subject) <= n {
		return subject
	}
	return strings.ReplaceAll(cutProse(strings.ReplaceAll(subject, " && ", "\n&& "), n), "\n", " ")
}

// cutUsers gives the user's own sentences n bytes, and each paste among them pasted bytes.
func cutUsers(text string, n, pasted int) string {
	if len(text) <= min(n, pasted) {
		return text
	}
	var kept strings.Builder
	for _, passage := range agent.SplitPastes(text) {
		if passage.Pasted {
			passage.Text = texts.Shorten(passage.Text, pasted)
			n = max(n, n+len(passage.Text))
		}
		kept.WriteString(passage.Text)
	}
	return texts.Shorten(kept.String(), n)
}

// cutOutput keeps an output's two ends, or only the first lines if those are the most useful, as in a diagnosis.
func cutOutput(text string, n int, fromTop bool) string {
	if len(text) <= n {
		return text
	}
	lines := strings.Split(text, "\n")
	for i := range lines {
		lines[i] = texts.Clip(lines[i], max(n/min(len(lines), 2), 2*leastLine))
	}
	return keepLines(lines, n, func(i int) float64 {
		if fromTop {
			return float64(i)
		}
		return min(float64(i)+0.5, float64(len(lines)-1-i))
	})
}

// cutChanges keeps some lines of every change, and of a long one its outline.
func cutChanges(text string, n int) string {
	const (
		longestCode   = 200
		removedFactor = 2.5 // what is there now matters more than what was
	)
	if len(text) <= n {
		return text
	}
	lines := strings.Split(text, "\n")
	rank, depth, seen := make([]float64, len(lines)), make([]int, len(lines)), map[string]bool{}
	for start := 0; start < len(lines); {
		var run []int // of lines with one sign
		for i := start; i < len(lines) && lines[i] != "" && lines[i][0] == lines[start][0]; i++ {
			if run, depth[i] = append(run, i), outlineDepth(lines[i][1:]); seen[lines[i]] {
				depth[i] = deepest
			}
			seen[lines[i]] = true
		}
		start += max(len(run), 1)
		slices.SortStableFunc(run, func(a, b int) int { return depth[a] - depth[b] })
		for place, i := range run {
			if rank[i] = float64(place+1) / math.Cbrt(float64(len(run))); lines[i][0] != '+' {
				rank[i] *= removedFactor
			}
			if depth[i] == deepest {
				rank[i] += deepest
			}
		}
	}
	for i, line := range lines {
		if len(line) > longestCode {
			lines[i] = texts.Head(line, longestCode) + gap
		}
	}
	return keepLines(lines, n, func(i int) float64 { return rank[i] })
}

const deepest = 100

// outlineDepth is how far down in an outline a line of code or of a document stands: by its indentation, with comments under what they describe.
func outlineDepth(line string) int {
	const shortest, tab = 12, 4
	code := strings.TrimLeft(line, " \t")
	depth := len(line) - len(code) + (tab-1)*strings.Count(line[:len(line)-len(code)], "\t")
	switch {
	case len(code) < shortest, texts.HasAnyPrefix(code, "import ", "from ", "package ", "use ", "#include"):
		return deepest
	case texts.HasAnyPrefix(code, "//", "/*", "* "):
		return depth + 1
	}
	return depth
}

// keepLines keeps the lines of the lowest rank that fit, and at least one, in their order. It asks for each line's rank in turn.
func keepLines(lines []string, n int, rankOf func(line int) float64) string {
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
			text = append(text, gap)
		case text[last] == "":
			text[last] = gap
		case !strings.HasSuffix(text[last], gap):
			text[last] += " " + gap
		}
	}
	return strings.Join(text, "\n")
}
