package transcript

import (
	"strconv"
	"strings"
)

// NamedResult is one tool result of a file.
type NamedResult struct {
	Transcript, Block int
	// Name picks this result and no other: [CONVERSATION#]STEP.N, for the Nth result of a step.
	Name string
}

// FindResults returns those that query picks. It is a call id, a step, or a result's
// Name; in a file of several conversations, each may have CONVERSATION# before it.
func FindResults(transcripts []*Transcript, query string) []NamedResult {
	var byName, byID, byStep []NamedResult
	for n, t := range transcripts {
		prefix := ConversationPrefix(transcripts, t)
		means := func(name string) bool { return name != "" && (query == name || query == prefix+name) }
		counts := map[int]int{}
		for i := range t.Blocks {
			b := &t.Blocks[i]
			if b.Kind != ToolResult {
				continue
			}
			counts[b.Step]++
			step := strconv.Itoa(t.Number(b.Step))
			place := step + "." + strconv.Itoa(counts[b.Step])
			switch result := (NamedResult{n, i, prefix + place}); {
			case query == result.Name:
				byName = append(byName, result)
			case means(b.ID):
				byID = append(byID, result)
			case means(step) || means(place):
				byStep = append(byStep, result)
			}
		}
	}
	switch {
	case len(byName) > 0:
		return byName
	case len(byID) > 0:
		return byID
	}
	return byStep
}

// ConversationPrefix is the CONVERSATION# of one of a file's transcripts, or "" if it is the only one.
func ConversationPrefix(transcripts []*Transcript, t *Transcript) string {
	if len(transcripts) == 1 {
		return ""
	}
	return strings.TrimPrefix(t.Name, t.Source.Name+"#") + "#"
}
