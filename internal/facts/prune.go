package facts

import (
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/texts"
)

// withoutLogs drops the stack frames and log lines in what a user pasted, and the rest of a paste that is mostly those.
// Of such a line it keeps the things that it names outright, such as "order A-4471". A pasted record stays whole.
func withoutLogs(text string) string {
	var kept strings.Builder
	for _, passage := range agent.SplitPastes(text) {
		lines, logged := slices.Collect(strings.Lines(passage.Text)), 0
		for _, line := range lines {
			if line = strings.TrimSpace(line); agent.IsLogLine(line) {
				logged++
			} else if strings.HasPrefix(line, "❯ ") || strings.HasPrefix(line, "$ ") {
				logged += len(lines)
			}
		}
		for _, line := range lines {
			if isLog := passage.Pasted && 3*logged >= len(lines) || agent.IsLogLine(strings.TrimSpace(line)) && logged > 1; !isLog {
				kept.WriteString(line)
				continue
			}
			for _, v := range scan(line) {
				if value := line[v.start:v.end]; v.kind == id && things.Has(v.label) && !texts.IsHash(value) && len(lines) <= mostIDsInText {
					kept.WriteString(v.label + " " + value + "\n\n")
				}
			}
		}
	}
	return kept.String()
}

// KeepToolRecords drops what work on code is full of: links, hashes, and figures that came up in passing.
// It keeps promises, what rules asked for, and the things that a tool other than the shell gave facts of.
func (s *Set) KeepToolRecords() {
	s.Records, s.byID = slices.DeleteFunc(s.Records, func(r *Record) bool {
		fromTool := r.ID != "" && !r.fromShell && slices.ContainsFunc(r.Facts, func(f Fact) bool { return !f.fromSpeaker() && f.kind != link })
		r.Facts = slices.DeleteFunc(r.Facts, func(f Fact) bool { return s.worth(r, &f) != committed && (!fromTool || f.kind == link) })
		return len(r.Facts) == 0
	}), nil
}
