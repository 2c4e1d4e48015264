package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/winnow/winnow/analyze"
)

// gateGitHub writes workflow commands that annotate each violation's line.
func gateGitHub(outcome analyze.Outcome, _ GateOptions) ([]byte, error) {
	message := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	// GitHub shows only a step's first ten, so the files take turns.
	var rounds [][]string
	for _, verdict := range outcome.Verdicts {
		path := checkoutPath(verdict.Path)
		for i, v := range verdict.Violations {
			place := ""
			if path != "" {
				place = fmt.Sprintf("file=%s,line=%d,", property.Replace(safeLine(path)), max(v.Line, 1))
			}
			if i == len(rounds) {
				rounds = append(rounds, nil)
			}
			text := message.Replace(strings.Join(explain(verdict, v), "\n"))
			rounds[i] = append(rounds[i], fmt.Sprintf("::%s %stitle=winnow %s::%s\n", severity(v.Level), place, v.Rule, text))
		}
	}
	var notes []string
	for _, warning := range outcome.Warnings {
		notes = append(notes, "::warning title=winnow limits::"+message.Replace(safeLine(warning))+"\n")
	}
	if note := skippedNote(outcome); note != "" {
		notes = append(notes, "::notice title=winnow skipped::"+message.Replace(note)+"\n")
	}
	return []byte(strings.Join(append(slices.Concat(rounds...), notes...), "") + strings.TrimSpace(summarize(outcome)+" "+defaultsNote(outcome)) + "\n"), nil
}
