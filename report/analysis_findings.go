package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/winnow/winnow/analyze"
	"github.com/winnow/winnow/internal/display"
)

func writeFinding(out page, f analyze.Finding, facts, opening string) {
	out.item(f.Rule, facts, strings.TrimSpace(opening+f.Message+" "+f.Advice), f.Fix)
	if f.Settings != "" {
		out.code(f.Settings)
	}
}

// shownFindings is five, and one more for each row that --top adds.
func (o AnalysisOptions) shownFindings() int {
	const usual = 5
	return max(usual, o.Top-defaultRows+usual)
}

func (v sessionView) writeFindings(out page) {
	if len(v.Findings) == 0 {
		out.paragraph("No findings.")
		return
	}
	shown := first(v.Findings, v.options.shownFindings())
	for _, f := range shown {
		place := fmt.Sprintf("line %d", f.Line)
		if f.Step > 0 {
			place = fmt.Sprintf("step %d, %s", f.Step, place)
		}
		if f.Count > 1 {
			place += fmt.Sprintf(" and %d more", f.Count-1)
		}
		writeFinding(out, f, display.Tokens(f.Tokens)+" tokens · "+place, "")
	}
	var lesser []string
	for _, f := range v.Findings[len(shown):] {
		if !slices.Contains(lesser, f.Rule) {
			lesser = append(lesser, f.Rule)
		}
	}
	if len(lesser) > 0 {
		out.paragraph("Lesser findings, which --top 20 shows: " + strings.Join(lesser, ", ") + ".")
	}
}

// recurrence is the findings of one rule, and perhaps one subject, across sessions.
type recurrence struct {
	Worst    analyze.Finding `json:"worst"`
	Source   string          `json:"source"`  // the session that has Worst
	Session  int             `json:"session"` // its number, from 1
	Sessions int             `json:"sessions"`
	Tokens   int             `json:"tokens"`
	last     int             // the last session that was counted
}

// recurrences groups findings by a key.
type recurrences map[[2]string]recurrence

func (all recurrences) add(key [2]string, f analyze.Finding, source string, session int) {
	r := all[key]
	if f.Places = nil; r.Sessions == 0 || f.Tokens > r.Worst.Tokens {
		r.Worst, r.Source, r.Session = f, source, session
	}
	if r.last != session {
		r.Sessions, r.last = r.Sessions+1, session
	}
	r.Tokens += f.Tokens
	all[key] = r
}

// ranked returns the groups with the most tokens first.
func (all recurrences) ranked() []recurrence {
	return slices.SortedFunc(maps.Values(all), func(a, b recurrence) int {
		return cmp.Or(b.Tokens-a.Tokens, strings.Compare(a.Worst.Rule, b.Worst.Rule), strings.Compare(a.Worst.Subject, b.Worst.Subject))
	})
}

// recurring is ranked without what only one session has.
func (all recurrences) recurring() []recurrence {
	return slices.DeleteFunc(all.ranked(), func(r recurrence) bool { return r.Sessions < 2 })
}

// writeRecurring gives the fixes for what several sessions share.
func (o *overview) writeRecurring(out page, folder string) {
	all := o.subjects.recurring()
	shown := first(all, o.options.shownFindings())
	for _, r := range shown {
		facts := fmt.Sprintf("%s tokens in %d sessions", display.Tokens(r.Tokens), r.Sessions)
		if r.Worst.Subject != "" {
			facts += " · " + r.Worst.Subject
		}
		writeFinding(out, r.Worst, facts, "Worst in "+strings.TrimPrefix(r.Source, folder)+": ")
	}
	if rest := len(all) - len(shown); rest > 0 {
		out.paragraph(display.Plural(rest, "more finding") + " in several sessions; --top N lists more.")
	}
}

// describeSavings says what compact would save, or "" if that is little. It opens with --deep where that is the one to run.
func describeSavings(plain, deep, tokens int, preferDeep bool) string {
	share := func(saving int) string {
		return fmt.Sprintf("about %s of %s tokens (%s)", display.Tokens(saving), display.Tokens(tokens), percent(saving, tokens))
	}
	switch {
	case preferDeep && isNotable(deep, tokens):
		return fmt.Sprintf("winnow compact --deep would save %s; without --deep, %s.", share(deep), percent(plain, tokens))
	case !isNotable(plain, tokens):
		return ""
	case isNotable(deep-plain, tokens):
		return fmt.Sprintf("winnow compact would save %s, and with --deep %s.", share(plain), percent(deep, tokens))
	}
	return "winnow compact would save " + share(plain) + "."
}

// savings describes what the session's CompactCommand would save.
func (v sessionView) savings() string {
	if v.CompactCommand == "" {
		return ""
	}
	return describeSavings(v.CompactSaves, v.DeepSaves, v.Tokens, strings.Contains(v.CompactCommand, " --deep -"))
}
