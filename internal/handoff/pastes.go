package handoff

import (
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/texts"
)

// WithoutPastes puts Pasted in place of the paragraphs of a request that are a program's output, unless that is all of it.
func WithoutPastes(request string) string {
	var kept []string
	for paragraph := range strings.SplitSeq(texts.Shorten(request, mostScanned), "\n\n") {
		lines := strings.Split(paragraph, "\n")
		isOutput := func(line string) bool { return !isProse(texts.WithoutBullet(strings.TrimSpace(line))) }
		first := slices.IndexFunc(lines, isOutput)
		if first >= 0 && (slices.ContainsFunc(lines[first+1:], isOutput) || strings.Contains(lines[first], "❯")) {
			lines = append(lines[:first], Pasted)
		}
		if text := strings.Join(lines, "\n"); text != Pasted || len(kept) == 0 || !strings.HasSuffix(kept[len(kept)-1], Pasted) {
			kept = append(kept, text)
		}
	}
	if len(kept) == 1 && kept[0] == Pasted {
		return texts.Clip(request, longestSubject)
	}
	return strings.Join(kept, "\n\n")
}

// isProse tells a sentence from a line of pasted code or output.
func isProse(sentence string) bool {
	head, _, _ := strings.Cut(sentence, " ")
	return !strings.ContainsAny(head, "[{}<=$❯│") && !strings.HasSuffix(head, `":`) && strings.Count(head, ":") < 2 &&
		!strings.Contains(sentence, "   ") && !strings.HasSuffix(sentence, "{") && !strings.HasSuffix(sentence, ";") &&
		!texts.WordList("error: warning: fatal: hint: remote: panic: usage:").Has(strings.ToLower(head))
}
