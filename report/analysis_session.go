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
	if v.NotUnderstood != "" {
		out.paragraph("This history was not understood, so the figures below may be wrong: " + v.NotUnderstood + ".")
	}
	out.paragraph(v.headline(), v.largerPart(), v.caveat())
	v.writeResults(out)
	out.tables(v.kinds(), v.tools())
	if v.ByKind.Unlogged > 0 {
		out.note("not in the log: what recorded usage shows beyond the file, such as the client's prompt and tools")
	}
	if len(v.Requests) > 0 {
		out.paragraph(v.growth(), v.input(), describeCost(v.Cost, v.Model))
	}
	v.writeFindings(out)
	if worthSaying(v.CompactSaves, v.Tokens) {
		out.paragraph(describeSaving(v.CompactSaves, v.Tokens))
	}
}

func (v sessionView) size() string {
	if v.Recorded {
		return fmt.Sprintf("%s tokens (recorded; parts by %s)", display.Tokens(v.Tokens), v.CountMethod)
	}
	return fmt.Sprintf("~%s tokens (%s)", display.Tokens(v.Tokens), v.CountMethod)
}

func (v sessionView) caveat() string {
	if v.CountCaveat == "" {
		return ""
	}
	return "Counts are approximate (" + v.CountCaveat + ")."
}

// headline answers what is eating the context.
func (v sessionView) headline() string {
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
	text := "The context holds no tool results."
	if live > 0 {
		text = fmt.Sprintf("Tool results are %s of the context.", percent(v.ByKind.ToolResult, v.Tokens))
	}
	switch {
	case half == 1 && live > 1:
		text += fmt.Sprintf(" 1 of %d results makes up %s of them.", live, percent(sum, v.ByKind.ToolResult))
	case half > 1:
		text += fmt.Sprintf(" %d of %d results make up half of them.", half, live)
	}
	return text
}

// largerPart names what outweighs the tool results, if anything does.
func (v sessionView) largerPart() (text string) {
	most := v.ByKind.ToolResult
	for kind, tokens := range v.ByKind.All() {
		if tokens > most {
			most, text = tokens, fmt.Sprintf("The largest part is %s, at %s.", kindLabel(kind), percent(tokens, v.Tokens))
		}
	}
	return text
}

func kindLabel(kind string) string {
	switch kind {
	case "unlogged":
		return "not in the log"
	case "system":
		return "system prompt"
	case "tools":
		return "tool definitions"
	case "user", "assistant", "injected":
		return kind + " text"
	case "tool_use":
		return "tool calls"
	case "tool_result":
		return "tool results"
	}
	return kind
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
			share, picture = percent(r.Tokens, v.Tokens), bar(r.Tokens, largest, barWidth)
		}
		t.add(display.Tokens(r.Tokens), share, picture, strconv.Itoa(r.Step), clipStart(r.Tool, toolWidth), describeCall(r), strconv.Itoa(r.Resent)+"×", dollarsIfAny(r.Dollars))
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
	type part struct {
		label  string
		tokens int
	}
	var parts []part
	for kind, tokens := range v.ByKind.All() {
		if tokens > 0 {
			parts = append(parts, part{kindLabel(kind), tokens})
		} else if tokens < 0 {
			parts = append(parts, part{"overestimated", tokens})
		}
	}
	slices.SortStableFunc(parts, func(a, b part) int { return b.tokens - a.tokens })
	t := &table{columns: []column{{title: "kind"}, {title: "tokens", right: true}, {title: "share", right: true}, {style: cyan}}}
	for _, p := range parts {
		t.add(p.label, display.Tokens(p.tokens), percent(p.tokens, v.Tokens), bar(p.tokens, parts[0].tokens, barWidth))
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
		sizes = append(sizes, min(r.InputTokens, v.PeakTokens))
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

func (v sessionView) input() string {
	var tally inputTally
	tally.add(v.Profile)
	return tally.String()
}

func (v sessionView) writeFindings(out page) {
	if len(v.Findings) == 0 {
		out.paragraph("No findings.")
		return
	}
	shown := first(v.Findings, max(shownFindings, v.options.Top-defaultRows+shownFindings))
	for _, f := range shown {
		place := fmt.Sprintf("line %d", f.Line)
		if f.Step > 0 {
			place = fmt.Sprintf("step %d, %s", f.Step, place)
		}
		if f.Count > 1 {
			place += fmt.Sprintf(" and %d more", f.Count-1)
		}
		out.item(f.Rule, display.Tokens(f.Tokens)+" tokens · "+place, strings.TrimSpace(f.Message+" "+f.Advice), f.Fix)
	}
	var lesser []string
	for _, f := range v.Findings[len(shown):] {
		lesser = append(lesser, f.Rule)
	}
	if len(lesser) > 0 {
		out.paragraph("Lesser findings, which --top 20 shows: " + strings.Join(lesser, ", ") + ".")
	}
}
