// Package pick finds the tool results that a person means by a call id or a step.
package pick

import (
	"strconv"
	"strings"

	"github.com/winnow/winnow/internal/transcript"
)

// Result is one tool result of a file.
type Result struct {
	Transcript, Block int
	// Name picks this result and no other: [CONVERSATION#]STEP.N, for the Nth result of a step.
	Name string
}

// Results returns those that query picks. It is a call id, a step, or a result's
// Name; in a file of several conversations, each may have CONVERSATION# before it.
func Results(transcripts []*transcript.Transcript, query string) []Result {
	var byName, byID, byStep []Result
	for n, t := range transcripts {
		prefix := ""
		if len(transcripts) > 1 {
			prefix = strings.TrimPrefix(t.Name, t.Source.Name+"#") + "#"
		}
		means := func(name string) bool { return name != "" && (query == name || query == prefix+name) }
		counts := map[int]int{}
		for i := range t.Blocks {
			b := &t.Blocks[i]
			if b.Kind != transcript.ToolResult {
				continue
			}
			counts[b.Step]++
			step := strconv.Itoa(b.Step)
			place := step + "." + strconv.Itoa(counts[b.Step])
			switch result := (Result{n, i, prefix + place}); {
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
