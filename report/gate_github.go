package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/winnow/winnow/analyze"
)

// writeAnnotations writes workflow commands that annotate each violation's line.
func writeAnnotations(w io.Writer, outcome analyze.Outcome) error {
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
	lines := slices.Concat(rounds...)
	for _, warning := range outcome.Warnings {
		lines = append(lines, "::warning title=winnow limits::"+message.Replace(safeLine(warning))+"\n")
	}
	if note := skippedNote(outcome); note != "" {
		lines = append(lines, "::notice title=winnow skipped::"+message.Replace(note)+"\n")
	}
	_, err := fmt.Fprintln(w, strings.Join(lines, "")+strings.TrimSpace(summarize(outcome)+" "+defaultsNote(outcome)))
	return err
}
