package archive

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/facts"
	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/handoff"
	"github.com/winnow/winnow/internal/transcript"
)

// listMissing adds what is missing from the restored file, besides the results that fromOriginals named.
func (r *restorer) listMissing(file *format.File) {
	h := r.historyOf(file)
	for _, p := range r.partial {
		left := slices.ContainsFunc(p.Changes, func(c change) bool { return !p.done[c.id()] })
		// A patch of which nothing was used may be from another compaction of this history, whose gap has been filled since.
		if isOwn := len(p.done) > 0 || !r.Exact && h.lacks(p.Gap); p.undone || !isOwn || len(p.Changes) > 0 && !left {
			continue
		}
		var kinds []string
		for _, kind := range slices.Sorted(maps.Keys(p.Removed)) {
			kinds = append(kinds, fmt.Sprintf("%d %s", p.Removed[kind], kind))
		}
		if len(kinds) > 0 {
			r.addMissing("some or all of the blocks that one round removed (%s): their places cannot be found; their text is in %s", strings.Join(kinds, ", "), p.path)
		}
	}
	noPatch := "no patch for it is in " + strings.Join(r.folders, " or ")
	if len(r.unpatched) > 0 {
		r.addMissing("whatever left no placeholder, such as removed steps, thinking and trimmed fields: %s", noPatch)
	}
	for _, t := range file.Transcripts {
		if trace := r.compactionSignIn(t); trace != "" && len(r.Missing) == 0 {
			r.addMissing("%s: %s", trace, noPatch)
		}
	}
	if r.Exact && len(r.Missing) == 0 {
		return
	}
	for _, u := range r.unreadable {
		r.Warnings = append(r.Warnings, u.err.Error())
	}
}

func (r *restorer) addMissing(format string, args ...any) {
	r.Missing = append(r.Missing, fmt.Sprintf(format, args...))
}

// compactionSignIn describes what a compaction that has not been undone left in a history, other than placeholders, or returns "".
func (r *restorer) compactionSignIn(t *transcript.Transcript) string {
	opening := true
	for i := range t.Blocks {
		b := &t.Blocks[i]
		if b.IsLedger() || hasMergedLedger(t, i) {
			return fmt.Sprintf("the steps that the ledger at line %d stands for", b.Line)
		}
		if opening = opening && !b.FromModel(); !opening || b.Kind != transcript.User && b.Kind != transcript.Summary {
			continue
		}
		text := t.Text(i)
		carried, _, _ := facts.Parse(text)
		switch {
		case !handoff.Opens(text) && carried.StepsBefore > 0:
			return fmt.Sprintf("the steps that the case facts at line %d stand for", b.Line)
		case handoff.Opens(text) && r.Rounds+r.Blocks == 0: // otherwise this may well be a fresh start that was compacted later
			return fmt.Sprintf("the steps that the handoff at line %d stands for", b.Line)
		}
	}
	if slices.ContainsFunc(t.Steps, func(step transcript.Step) bool { return step.Rewritten > 0 }) {
		return "what a compaction, which its usage records, took out"
	}
	return ""
}
