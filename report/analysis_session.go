package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/winnow/winnow/analyze"
	"github.com/winnow/winnow/internal/display"
)

const (
	barWidth   = 8
	chartWidth = 24
	toolWidth  = 24
)

// sessionView is one profile as people read it.
type sessionView struct {
	*analyze.Profile
	options AnalysisOptions
}

func (v sessionView) write(out page, bill analyze.Statement) {
	out.title(cmp.Or(v.Name, v.Source), v.Format, cmp.Or(v.Model, "no model named"), display.Plural(v.Steps, "step"), v.size())
	if about := strings.Trim(dayOf(v.Updated)+" · "+v.Title, " ·"); about != "" {
		out.note(about)
	}
	if doubt := v.doubt(); doubt != "" {
		out.paragraph(doubt)
	}
	writeAction(out, v.First)
	summary := []string{v.headline()}
	if v.PromptUnknown {
		summary = append(summary, "The client's own prompt and tools come on top: it does not log them, and no usage gives their size.")
	}
	if v.CountCaveat != "" {
		summary = append(summary, "Counts are approximate ("+v.CountCaveat+").")
	}
	if len(v.Requests) > 0 {
		summary = append(append(summary, v.growth()), describeTotal(bill, len(v.Requests)-v.Steps)...)
	}
	out.paragraph(summary...)
	writeSources(out, v.sources(), v.Tokens, "count", v.options)
	v.writeResults(out)
	writeFindings(out, v.findings(), v.First.Command, v.options)
}

func (v sessionView) sources() []sourceRow {
	programs := programSums{}
	programs.add(v.Results)
	return programs.divide(v.BySource)
}

func (v sessionView) size() string {
	if v.Recorded {
		return fmt.Sprintf("%s tokens (recorded; parts by %s)", display.Tokens(v.Tokens), v.CountMethod)
	}
	return fmt.Sprintf("~%s tokens (%s)", display.Tokens(v.Tokens), v.CountMethod)
}

func (v sessionView) doubt() string {
	if v.NotUnderstood == "" {
		return ""
	}
	return "This history was not understood, so the figures below may be wrong: " + v.NotUnderstood + "."
}

// headline says what fills the context.
func (v sessionView) headline() string { return describeKinds(v.BySource, v.Tokens, "the context") }

func (v sessionView) writeResults(out page) {
	results := ranked(v.Results, v.options, weightOfResult)
	if !v.options.byCost() { // the question is what fills the context now
		results = slices.Concat(withLiveness(results, true), withLiveness(results, false))
	}
	shown, largest := first(results, v.options.rows(defaultRows)), 0
	for _, r := range withLiveness(shown, true) {
		largest = max(largest, r.Tokens)
	}
	t := newTable(figure("tokens").in(bold), figure("share"), bars, figure("step"), words("tool"),
		clipped("call", clipCall), figure("resent"), figure("cost"))
	for _, r := range shown {
		share, picture := "gone", ""
		if r.Live {
			share, picture = percent(r.Tokens, v.Tokens), bar(r.Tokens, largest)
		} else if v.Steps < len(v.Requests) && r.Step >= v.Requests[v.Steps].Step {
			share = "subagent"
		}
		t.add(display.Tokens(r.Tokens), share, picture, strconv.Itoa(r.Step), clipStart(r.Tool, toolWidth), describeCall(r),
			strconv.Itoa(r.Resent)+"×", dollarsIfAny(r.Dollars))
	}
	out.table(t)
	if rest := results[len(shown):]; len(rest) > 0 {
		live := 0
		for _, r := range withLiveness(rest, true) {
			live += r.Tokens
		}
		out.note(fmt.Sprintf("%s, with %s tokens in the context; --top N lists more", display.Plural(len(rest), "more result"), display.Tokens(live)))
	}
}

func withLiveness(results []analyze.Result, live bool) []analyze.Result {
	return slices.DeleteFunc(slices.Clone(results), func(r analyze.Result) bool { return r.Live != live })
}

// requestSizes is the context at each of the session's own steps.
func (v sessionView) requestSizes() (sizes []int) {
	for _, r := range v.Requests[:v.Steps] {
		sizes = append(sizes, min(cmp.Or(r.ContextTokens, r.InputTokens), v.PeakTokens))
	}
	return sizes
}

func (v sessionView) growth() string {
	sizes, compactions := v.requestSizes(), 0
	for _, r := range v.Requests {
		if r.Compacted {
			compactions++
		}
	}
	if len(sizes) < 2 {
		return ""
	}
	text := fmt.Sprintf("Growth: %s %s %s", display.Tokens(sizes[0]), sparkline(sizes, chartWidth), display.Tokens(sizes[len(sizes)-1]))
	if v.PeakTokens > v.Tokens {
		text += ", peak " + display.Tokens(v.PeakTokens)
	}
	if compactions > 0 {
		text += ", " + display.Plural(compactions, "compaction")
	}
	if len(v.Jumps) > 0 && v.Jumps[0].Tokens > 0 {
		text += fmt.Sprintf("; the largest jump is +%s after step %d", display.Tokens(v.Jumps[0].Tokens), v.Jumps[0].Step)
	}
	return text
}
