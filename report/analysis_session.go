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
	chartWidth = 44
	toolWidth  = 24
)

// sessionView is one profile as people read it.
type sessionView struct {
	*analyze.Profile
	options AnalysisOptions
}

func (v sessionView) write(out page) {
	out.title(v.Source, v.Format, cmp.Or(v.Model, "no model named"), display.Plural(v.Steps, "step"), v.size())
	if about := strings.Trim(dayOf(v.Updated)+" · "+v.Title, " ·"); about != "" {
		out.note(about)
	}
	if doubt := v.doubt(); doubt != "" {
		out.paragraph(doubt)
	}
	out.paragraph(append(v.headline(), v.caveat())...)
	writeSources(out, v.BySource, v.Tokens, "count", v.options)
	v.writeResults(out)
	out.tables(v.kinds(), v.tools())
	if len(v.Requests) > 0 {
		out.paragraph(append([]string{v.growth(), v.largestJump()}, v.bill()...)...)
	}
	v.writeFindings(out)
	if savings := v.savings(); savings != "" {
		out.paragraph(savings)
		out.command(v.CompactCommand)
	}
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

func (v sessionView) caveat() string {
	if v.CountCaveat == "" {
		return ""
	}
	return "Counts are approximate (" + v.CountCaveat + ")."
}

// headline says what fills the context.
func (v sessionView) headline() []string {
	return []string{describeKinds(v.BySource, v.Tokens, "the context"), describeLargestSource(v.BySource, v.Tokens), v.concentration()}
}

// concentration says how few results hold half of all results' tokens.
func (v sessionView) concentration() string {
	live, half, sum := 0, 0, 0
	for _, r := range v.Results {
		if r.Live {
			live++
			if 2*sum < v.ByKind.ToolResult {
				half++
				sum += r.Tokens
			}
		}
	}
	switch {
	case live == 0:
		return "The context holds no tool results."
	case live == 1:
		return ""
	case half == 1:
		return fmt.Sprintf("1 of %d results makes up %s of the results' tokens.", live, percent(sum, v.ByKind.ToolResult))
	}
	return fmt.Sprintf("%d of %d results make up half of the results' tokens.", half, live)
}

func (v sessionView) largestJump() string {
	if len(v.Jumps) == 0 || v.Jumps[0].Tokens <= 0 || v.Steps < 2 {
		return ""
	}
	return describeJump(v.Jumps[0])
}

func (v sessionView) writeResults(out page) {
	results := ranked(v.Results, v.options, weightOfResult)
	if !v.options.byCost() { // the question is what fills the context now
		results = slices.Concat(withLiveness(results, true), withLiveness(results, false))
	}
	shown, largest := first(results, v.options.Top), 0
	for _, r := range withLiveness(shown, true) {
		largest = max(largest, r.Tokens)
	}
	t := &table{columns: []column{
		{title: "tokens", right: true, style: bold},
		{title: "share", right: true},
		{style: cyan},
		{title: "step", right: true},
		{title: "tool"},
		{title: "call", clip: clipCall},
		{title: "resent", right: true},
		{title: "cost", right: true},
	}}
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
	out.tables(t)
	var notes []string
	if rest := withLiveness(results[len(shown):], true); len(rest) > 0 {
		notes = append(notes, fmt.Sprintf("%d more in the context (%s tokens)", len(rest), display.Tokens(tokensOf(rest))))
	}
	if rest := withLiveness(results[len(shown):], false); len(rest) > 0 {
		notes = append(notes, fmt.Sprintf("%d more gone from it (%s tokens)", len(rest), display.Tokens(tokensOf(rest))))
	}
	if len(notes) > 0 {
		out.note(strings.Join(notes, ", ") + "; --top N lists more")
	}
}

func withLiveness(results []analyze.Result, live bool) []analyze.Result {
	return slices.DeleteFunc(slices.Clone(results), func(r analyze.Result) bool { return r.Live != live })
}

func tokensOf(results []analyze.Result) (tokens int) {
	for _, r := range results {
		tokens += r.Tokens
	}
	return tokens
}

func (v sessionView) kinds() *table {
	var parts []part
	for kind, tokens := range v.ByKind.All() {
		if tokens > 0 {
			parts = append(parts, part{kindLabel(kind), tokens})
		}
	}
	slices.SortStableFunc(parts, func(a, b part) int { return b.tokens - a.tokens })
	t := &table{columns: []column{{title: "kind"}, {title: "tokens", right: true}, {title: "share", right: true}, {style: cyan}}}
	for _, p := range parts {
		t.add(p.label, display.Tokens(p.tokens), percent(p.tokens, v.Tokens), bar(p.tokens, parts[0].tokens))
	}
	return t
}

func (v sessionView) tools() *table {
	t := &table{columns: []column{
		{title: "tool", clip: clipStart}, {title: "results", right: true}, {title: "tokens", right: true}, {title: "live", right: true}, {title: "cost", right: true},
	}}
	someGone := slices.ContainsFunc(v.ByTool, func(tool analyze.Tool) bool { return tool.LiveTokens != tool.Tokens })
	for _, tool := range topTools(v.ByTool, v.options) {
		live := ""
		if someGone {
			live = display.Tokens(tool.LiveTokens)
		}
		t.add(tool.Tool, strconv.Itoa(tool.Results), display.Tokens(tool.Tokens), live, dollarsIfAny(tool.Dollars))
	}
	return t
}

func (v sessionView) growth() string {
	var sizes []int
	compactions := 0
	for _, r := range v.Requests[:v.Steps] {
		sizes = append(sizes, min(cmp.Or(r.ContextTokens, r.InputTokens), v.PeakTokens))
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
	return text
}

func (v sessionView) bill() []string {
	billing := newBilling("")
	billing.Add(v.Profile)
	return describeTotal(billing.Statement(), len(v.Requests)-v.Steps)
}
