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

// listedFinding is a finding as a page introduces it.
type listedFinding struct {
	analyze.Finding
	where, opening string
	isSum          bool // of several sessions
}

// writeFindings explains the weightiest findings and names the rest. It prints no command twice, nor the one that the page opened with.
func writeFindings(out page, findings []listedFinding, firstCommand string, options AnalysisOptions) {
	if len(findings) == 0 {
		out.paragraph("No findings.")
		return
	}
	out.paragraph()
	shown, printed := first(findings, options.rows(shownFindings)), map[string]bool{firstCommand: true}
	for _, f := range shown {
		facts, remedy := display.Tokens(f.Tokens)+" tokens "+f.where, f.Advice
		if !display.IsCommand(f.Fix) {
			remedy = strings.TrimSpace(f.Fix + " " + f.Advice)
		}
		out.item(f.Rule, facts, strings.TrimSpace(f.opening+f.Message+" "+remedy)+f.prevented())
		switch {
		case f.Settings != "":
			out.code(f.Settings)
		case display.IsCommand(f.Fix) && !printed[f.Fix] && (firstCommand == "" || !strings.HasPrefix(f.Fix, "winnow compact")):
			printed[f.Fix] = true
			out.code(f.Fix)
		}
	}
	var lesser []string
	for _, f := range findings[len(shown):] {
		if !slices.Contains(lesser, f.Rule) {
			lesser = append(lesser, f.Rule)
		}
	}
	if len(lesser) > 0 {
		out.note("--top N lists more: " + display.List(lesser, shownFindings+1))
	}
}

// prevented is a further sentence on what a finding's advice would have saved, or "".
func (f listedFinding) prevented() string {
	if f.PreventedTokens == 0 {
		return ""
	}
	text := " That would have saved " + display.Tokens(f.PreventedTokens) + " tokens of input"
	if f.PreventedDollars > 0 {
		text += " and " + display.Dollars(f.PreventedDollars)
	}
	if f.isSum {
		text += " in all"
	}
	return text + "."
}

func (v sessionView) findings() (listed []listedFinding) {
	for _, f := range v.Findings {
		place := fmt.Sprintf("at line %d", f.Line)
		if f.Step > 0 {
			place = fmt.Sprintf("at step %d, line %d", f.Step, f.Line)
		}
		if f.Count > 1 {
			place += fmt.Sprintf(" and %d more", f.Count-1)
		}
		listed = append(listed, listedFinding{Finding: f, where: place})
	}
	return listed
}

// recurrence is the findings of one rule and subject across sessions.
type recurrence struct {
	// Finding is that of the worst session, with the tokens and the savings of all.
	analyze.Finding
	Sessions    int `json:"sessions"`
	Worst       int `json:"worst"`        // the number, from 1, of the session with the most tokens at stake
	WorstTokens int `json:"worst_tokens"` // those tokens
}

// recurrences groups findings by rule and subject.
type recurrences map[[2]string]recurrence

func (all recurrences) add(f analyze.Finding, session int) {
	key := [2]string{f.Rule, f.Subject}
	r := all[key]
	tokens, prevented, dollars := r.Tokens+f.Tokens, r.PreventedTokens+f.PreventedTokens, r.PreventedDollars+f.PreventedDollars
	if r.Sessions++; r.Sessions == 1 || f.Tokens > r.WorstTokens {
		r.Finding, r.Worst, r.WorstTokens = f, session, f.Tokens
	}
	r.Tokens, r.PreventedTokens, r.PreventedDollars = tokens, prevented, dollars
	all[key] = r
}

// ranked returns the groups with the most tokens first.
func (all recurrences) ranked() []recurrence {
	return slices.SortedFunc(maps.Values(all), func(a, b recurrence) int {
		return cmp.Or(b.Tokens-a.Tokens, strings.Compare(a.Rule, b.Rule), strings.Compare(a.Subject, b.Subject))
	})
}

func (o *overview) findings() (listed []listedFinding) {
	for _, r := range o.recurring.ranked() {
		f := listedFinding{Finding: r.Finding, where: "in " + display.Plural(r.Sessions, "session"), isSum: r.Sessions > 1}
		if r.Subject != "" {
			f.where += " · " + clipEnd(r.Subject, toolWidth)
		}
		if f.opening = "In " + o.sessions[r.Worst-1].name + ": "; r.Sessions > 1 {
			f.opening = fmt.Sprintf("Worst in %s, with %s: ", o.sessions[r.Worst-1].name, display.Tokens(r.WorstTokens))
		}
		listed = append(listed, f)
	}
	return listed
}
