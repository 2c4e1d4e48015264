package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/winnow/winnow/analyze"
	"github.com/winnow/winnow/internal/display"
)

// overview adds up many profiles, keeping a row of each and no more.
type overview struct {
	options  AnalysisOptions
	sessions []sessionRow
	tools    map[string]analyze.Tool
	results  []sourcedResult // the weightiest so far
	sources  sourceSums
	rules    recurrences
	subjects recurrences // by rule and subject
	billing  *analyze.Billing

	tokens, saving, deepSaving, guessed, notUnderstood, subagentRequests int
}

type sessionRow struct {
	source, id, parent string
	title, day         string
	spent                    // by the session itself
	subagents          int   // logs of their own that it started
	bySubagents        spent // by those
}

type spent struct {
	steps, tokens, peak, input int
	dollars                    float64
}

type sourcedResult struct {
	source string
	analyze.Result
}

func newOverview(options AnalysisOptions) overview {
	return overview{options: options, tools: map[string]analyze.Tool{}, rules: recurrences{}, subjects: recurrences{}, billing: newBilling("session")}
}

func (o *overview) add(p *analyze.Profile) {
	cost := cmp.Or(p.Cost, &analyze.Cost{})
	o.billing.Add(p)
	o.subagentRequests += len(p.Requests) - p.Steps
	o.tokens += p.Tokens
	o.sources.add(p.BySource)
	if p.CompactCommand != "" {
		o.saving += p.CompactSaves
		o.deepSaving += max(p.CompactSaves, p.DeepSaves)
	}
	if p.NotUnderstood != "" {
		o.notUnderstood++
	}
	if p.CountCaveat != "" {
		o.guessed++
	}
	o.sessions = append(o.sessions, sessionRow{
		source: p.Source, id: p.Session, parent: p.Parent, title: p.Title, day: dayOf(p.Updated),
		spent: spent{p.Steps, p.Tokens, p.PeakTokens, p.TotalInputTokens, cost.Dollars},
	})
	for _, tool := range p.ByTool {
		sum := o.tools[tool.Tool]
		addTool(&sum, tool)
		sum.Tool = tool.Tool
		o.tools[tool.Tool] = sum
	}
	for _, r := range o.options.topResults(p) {
		o.results = append(o.results, sourcedResult{p.Source, r})
	}
	if len(o.results) > 2*o.options.Top {
		o.results = o.topResults()
	}
	for _, f := range p.Findings {
		o.rules.add([2]string{f.Rule}, f, p.Source, len(o.sessions))
		o.subjects.add([2]string{f.Rule, f.Subject}, f, p.Source, len(o.sessions))
	}
}

func (o *overview) topResults() []sourcedResult {
	return first(ranked(o.results, o.options, func(r sourcedResult) weight { return weightOfResult(r.Result) }), o.options.Top)
}

// leaveOutCopies takes the requests that forks copied off their rows, so that the rows add up to the total.
func (o *overview) leaveOutCopies(bySession analyze.Statement) {
	if bySession.CopiedRequests == 0 {
		return
	}
	own := map[string]analyze.Group{}
	for _, g := range bySession.Groups {
		own[g.Key] = g
	}
	for i := range o.sessions {
		row := &o.sessions[i]
		row.input, row.dollars = own[row.source].InputTokens, own[row.source].Dollars
	}
}

// families returns the sessions with their subagents' logs folded into them.
// A subagent whose parent is not among them stands alone.
func (o *overview) families() (rows []sessionRow) {
	parents := map[string]int{}
	for _, row := range o.sessions {
		if row.parent == "" {
			if _, seen := parents[row.id]; !seen {
				parents[row.id] = len(rows)
			}
			rows = append(rows, row)
		}
	}
	for _, row := range o.sessions {
		if i, found := parents[row.parent]; found && row.parent != "" {
			sum := &rows[i].bySubagents
			rows[i].subagents++
			sum.steps += row.steps
			sum.peak = max(sum.peak, row.peak)
			sum.input += row.input
			sum.dollars += row.dollars
		} else if row.parent != "" {
			rows = append(rows, row)
		}
	}
	return ranked(rows, o.options, func(r sessionRow) weight {
		return weight{r.peak, r.input + r.bySubagents.input, r.dollars + r.bySubagents.dollars}
	})
}

func (o *overview) write(out page) {
	statement := o.billing.Statement()
	o.leaveOutCopies(statement)
	families, folder := o.families(), o.commonFolder()
	facts := []string{display.Plural(len(families), "session")}
	if folded := len(o.sessions) - len(families); folded > 0 {
		facts = append(facts, display.Plural(folded, "subagent log"))
	}
	out.title(cmp.Or(folder, "."), append(facts, "results counted by "+statement.CountMethod)...)
	summary := append([]string{o.headline()}, describeTotal(statement, o.subagentRequests)...)
	if o.guessed > 0 {
		summary = append(summary, fmt.Sprintf("Counts for %s are a guess, made without the model's own tokenizer.", display.Plural(o.guessed, "transcript")))
	}
	out.paragraph(append(summary, o.doubt())...)
	writeSources(out, o.sources.bySize(), o.tokens, "sessions", o.options)
	shown := first(families, o.options.Top)
	out.tables(sessionTable(shown, folder))
	if len(shown) < len(families) {
		out.note(display.Plural(len(families)-len(shown), "more session") + "; --top N lists more")
	}
	out.tables(o.toolTable())
	out.tables(o.resultTable(folder))
	out.tables(o.ruleTable(folder))
	o.writeRecurring(out, folder)
	if savings := describeSavings(o.saving, o.deepSaving, o.tokens, false); savings != "" {
		out.paragraph(savings)
	}
}

func (o *overview) headline() string {
	return describeKinds(o.sources.sums, o.tokens, "the "+display.Tokens(o.tokens)+" tokens that these contexts hold")
}

func (o *overview) doubt() string {
	if o.notUnderstood == 0 {
		return ""
	}
	return fmt.Sprintf("The figures may be wrong for %s that winnow did not fully understand.", display.Plural(o.notUnderstood, "transcript"))
}

// commonFolder is the folder that holds every source, with its closing separator.
func (o *overview) commonFolder() string {
	folder := o.sessions[0].source
	for _, row := range o.sessions {
		shared := 0
		for shared < min(len(folder), len(row.source)) && folder[shared] == row.source[shared] {
			shared++
		}
		folder = folder[:strings.LastIndexAny(folder[:shared], `/\`)+1]
	}
	return folder
}

func sessionTable(rows []sessionRow, folder string) *table {
	t := &table{columns: []column{
		{title: "peak", right: true, style: bold},
		{title: "now", right: true},
		{title: "steps", right: true},
		{title: "input", right: true},
		{title: "cost", right: true},
		{title: "updated"},
		{title: "title", clip: clipEnd},
		{title: "session", clip: clipStart},
	}}
	add := func(s spent, now, day, title, name string) {
		t.add(display.Tokens(s.peak), now, strconv.Itoa(s.steps), display.Tokens(s.input), dollarsIfAny(s.dollars), day, title, name)
	}
	for _, row := range rows {
		name := strings.TrimPrefix(row.source, folder)
		if row.parent != "" {
			name += " (subagent)"
		}
		add(row.spent, display.Tokens(row.tokens), row.day, row.title, name)
		if row.subagents > 0 {
			add(row.bySubagents, "", "", "", "└ "+display.Plural(row.subagents, "subagent"))
		}
	}
	return t
}

func (o *overview) toolTable() *table {
	tools := slices.SortedFunc(maps.Values(o.tools), func(a, b analyze.Tool) int { return strings.Compare(a.Tool, b.Tool) })
	total, largest := 0, 0
	for _, tool := range tools {
		total, largest = total+tool.Tokens, max(largest, tool.Tokens)
	}
	t := &table{columns: []column{
		{title: "tokens", right: true, style: bold},
		{title: "share", right: true},
		{style: cyan},
		{title: "results", right: true},
		{title: "resent", right: true},
		{title: "cost", right: true},
		{title: "tool", clip: clipStart},
	}}
	for _, tool := range topTools(tools, o.options) {
		t.add(display.Tokens(tool.Tokens), percent(tool.Tokens, total), bar(tool.Tokens, largest), strconv.Itoa(tool.Results),
			display.Tokens(tool.ResentTokens), dollarsIfAny(tool.Dollars), tool.Tool)
	}
	return t
}

func (o *overview) resultTable(folder string) *table {
	t := &table{columns: []column{
		{title: "tokens", right: true, style: bold},
		{title: "resent", right: true},
		{title: "cost", right: true},
		{title: "tool", clip: clipStart},
		{title: "call", clip: clipCall},
		{title: "session", clip: clipStart},
		{title: "step", right: true},
	}}
	for _, r := range o.topResults() {
		t.add(display.Tokens(r.Tokens), strconv.Itoa(r.Resent)+"×", dollarsIfAny(r.Dollars), r.Tool, describeCall(r.Result),
			strings.TrimPrefix(r.source, folder), strconv.Itoa(r.Step))
	}
	return t
}

func (o *overview) ruleTable(folder string) *table {
	t := &table{columns: []column{
		{title: "tokens", right: true, style: bold}, {title: "finding", style: yellow}, {title: "found in", right: true}, {title: "worst in", clip: clipStart},
	}}
	for _, r := range o.rules.ranked() {
		t.add(display.Tokens(r.Tokens), r.Worst.Rule, strconv.Itoa(r.Sessions), strings.TrimPrefix(r.Source, folder))
	}
	return t
}
