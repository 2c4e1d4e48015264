package account

import (
	"math"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/texts"
)

// This file shortens the texts of entries to about n bytes. Every cut is marked.

const (
	// leastLine is the fewest bytes in which a line says anything.
	leastLine    = 72
	leastUsers   = 240
	leastSubject = 140
)

// cutSubject shortens each command of a chain, since the last is often the one that matters.
func cutSubject(subject string, n int) string {
	if len(subject) <= n {
		return subject
	}
	if cd, rest, found := strings.Cut(subject, " && "); found && strings.HasPrefix(cd, "cd ") && len(cd) < n {
		return cd + " && " + cutSubject(rest, n)
	}
	commands := strings.Split(subject, " && ")
	for i := 0; i < len(commands) && len(commands) > 1; i++ { // or a long one would be left out whole
		commands[i] = texts.Opening(commands[i], n*2/3)
	}
	return strings.ReplaceAll(texts.ShortenProse(strings.Join(commands, "\n&& "), n), "\n", " ")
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
			lines[i] = texts.Head(line, longestCode) + texts.Ellipsis
		}
	}
	return texts.KeepLines(lines, n, func(i int) float64 { return rank[i] })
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
