package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/winnow/winnow/analyze"
	"github.com/winnow/winnow/internal/display"
)

const (
	resultsPerGroup = 5
	// markdownBytes leaves room below the 65,536 characters that a comment on GitHub may have.
	markdownBytes = 60_000
)

// violationGroup is a violation as people see it: those of single results over one limit are taken together.
type violationGroup struct {
	analyze.Violation
	results int // how many it stands for, if it is of single results
}

func groupViolations(verdict analyze.Verdict) (all []violationGroup) {
	for _, v := range verdict.Violations {
		if v.Rule != "max-result-tokens" && v.Rule != "max-result-share" {
			all = append(all, violationGroup{Violation: v})
			continue
		}
		i := slices.IndexFunc(all, func(o violationGroup) bool { return o.Rule == v.Rule && o.Level == v.Level && o.Limit == v.Limit })
		if i < 0 {
			all = append(all, violationGroup{v, 1})
		} else if all[i].results++; all[i].results <= resultsPerGroup {
			all[i].Blame = slices.Concat(all[i].Blame, v.Blame)
		}
	}
	return all
}

func (o violationGroup) message() string {
	switch {
	case o.results == 2:
		return o.Message + "; so is 1 more"
	case o.results > 2:
		return fmt.Sprintf("%s; so are %d more", o.Message, o.results-1)
	}
	return o.Message
}

func (o violationGroup) blame() *table {
	t := newTable(figure("tokens").in(bold), figure("resent"), figure("cost"), figure("step"), figure("line"),
		words("id"), clipped("tool", clipStart), clipped("call", clipCall))
	for _, r := range o.Blame {
		var resent, cost string
		if o.Rule == "max-cost" || o.Rule == "max-input-tokens" {
			resent, cost = strconv.Itoa(r.Resent)+"×", dollarsIfAny(r.Dollars)
		}
		const longestID = 40
		t.add(display.Tokens(r.Tokens), resent, cost, strconv.Itoa(r.Step), strconv.Itoa(r.Line), clipEnd(r.ID, longestID), r.Tool, describeCall(r))
	}
	return t
}

func gateTable(outcome analyze.Outcome, color bool) page {
	out := &terminalPage{color: color}
	for _, verdict := range outcome.Verdicts {
		for _, o := range groupViolations(verdict) {
			if o.Rule == "unreadable" { // a terminal has already shown it, as an error
				continue
			}
			// One unwrapped line has the place and the figures, as a compiler's would, for grep and for editors.
			place := verdict.Source
			if o.Line > 0 && verdict.Source == verdict.Path {
				place += ":" + strconv.Itoa(o.Line)
			}
			out.line(fmt.Sprintf("%s %s %s %s", bold.paint(safeLine(place+":"), color), styleOf(o.Level).paint(string(o.Level)+":", color),
				safeLine(o.message()), faint.paint("("+o.Rule+")", color)))
			for _, line := range o.blame().lines(color) {
				out.line(line)
			}
			if o.Fix != "" {
				out.line(gutter + "fix: " + safeLine(o.Fix))
			}
			out.line("")
		}
	}
	out.line(styleOf(outcome.Level).paint(summarize(outcome), color))
	out.wrapped("", largestNote(outcome), faint)
	out.wrapped("", defaultsNote(outcome), faint)
	return out
}

func styleOf(level analyze.Level) style {
	const red, green style = "31", "32"
	switch level {
	case analyze.Passed:
		return green
	case analyze.Warned:
		return yellow
	}
	return red
}

// largestNote tells how near a run is to its limits, and how it was counted.
func largestNote(outcome analyze.Outcome) string {
	var largest analyze.Verdict
	for _, verdict := range outcome.Verdicts {
		if verdict.PeakTokens > largest.PeakTokens {
			largest = verdict
		}
	}
	if largest.PeakTokens == 0 {
		return ""
	}
	method := largest.CountMethod
	if largest.Recorded {
		method = "recorded"
	}
	return fmt.Sprintf("Highest peak: %s tokens (%s).", display.Tokens(largest.PeakTokens), method)
}

func gateMarkdown(outcome analyze.Outcome) page {
	out := &markdownPage{}
	out.block("## winnow check")
	out.paragraph(summarize(outcome), largestNote(outcome), defaultsNote(outcome), skippedNote(outcome))
	for _, warning := range outcome.Warnings {
		out.block("**warning**: " + markdownText(warning))
	}
	verdicts := slices.DeleteFunc(slices.Clone(outcome.Verdicts), func(v analyze.Verdict) bool { return v.Level == analyze.Passed })
	slices.SortStableFunc(verdicts, func(a, b analyze.Verdict) int { return b.Level.Compare(a.Level) })
	for i, verdict := range verdicts {
		for n, o := range groupViolations(verdict) {
			var part markdownPage
			if n == 0 {
				part.block("### " + markdownText(verdict.Source))
			}
			text := "**" + string(o.Level) + "** `" + o.Rule + "`: " + markdownText(o.message())
			if o.Fix != "" {
				text += "  \nFix: " + markdownFix(o.Fix)
			}
			part.block(text)
			part.table(o.blame())
			if out.Len()+part.Len() > markdownBytes {
				out.paragraph("The report is cut short here, with " + display.Plural(len(verdicts)-i, "transcript") + " to go; --format json has everything.")
				return out
			}
			out.block(strings.TrimSuffix(part.String(), "\n"))
		}
	}
	return out
}
