package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/winnow/winnow/analyze"
	"github.com/winnow/winnow/internal/advice"
	"github.com/winnow/winnow/internal/display"
)

// nameWidth is the room that a table always has for a session's name.
const nameWidth = 44

// overview adds up many profiles, keeping a row of each and no more.
type overview struct {
	options   AnalysisOptions
	sessions  []sessionRow
	results   []sourcedResult // the weightiest so far
	sources   sourceSums
	programs  programSums
	recurring recurrences
	billing   *analyze.Billing

	first    analyze.Action // of the session where it saves most
	firstIn  int            // that session's number, from 1
	toShrink int            // the sessions that have something to do first
	saved    int            // the tokens that it saves in all

	tokens, guessed, notUnderstood, subagentRequests int
}

type sessionRow struct {
	source, id, parent string
	name               string // as short as commands take it
	title, day         string
	spent                    // by the session itself
	subagents          int   // logs of their own that it started
	bySubagents        spent // by those
	findings           []analyze.Finding
}

type spent struct {
	steps, tokens, peak, input int
	dollars                    float64
}

type sourcedResult struct {
	session int // an index
	analyze.Result
}

func newOverview(options AnalysisOptions) overview {
	return overview{options: options, sources: sourceSums{}, programs: programSums{}, recurring: recurrences{}, billing: newBilling("session")}
}

func (o *overview) add(p *analyze.Profile) {
	o.billing.Add(p)
	o.subagentRequests += len(p.Requests) - p.Steps
	o.tokens += p.Tokens
	o.sources.addSession(p.BySource)
	o.programs.add(p.Results)
	// A subagent's log is never resumed.
	if p.First.SavesTokens > 0 && p.Parent == "" {
		o.toShrink++
		o.saved += p.First.SavesTokens
		if advice.Action(p.First).Outweighs(advice.Action(o.first)) {
			o.first, o.firstIn = p.First, len(o.sessions)+1
		}
	}
	if p.NotUnderstood != "" {
		o.notUnderstood++
	}
	if p.CountCaveat != "" {
		o.guessed++
	}
	o.sessions = append(o.sessions, sessionRow{
		source: p.Source, name: cmp.Or(p.Name, p.Source), id: p.Session, parent: p.Parent, title: p.Title, day: dayOf(p.Updated),
		spent: spent{steps: p.Steps, tokens: p.Tokens, peak: p.PeakTokens, input: p.TotalInputTokens},
	})
	for _, r := range first(ranked(p.Results, o.options, weightOfResult), o.options.rows(fewRows)) {
		isCopy := func(listed sourcedResult) bool { return listed.ID == r.ID && listed.Tokens == r.Tokens } // as a fork has
		if p.Session == "" || r.ID == "" || !slices.ContainsFunc(o.results, isCopy) {
			o.results = append(o.results, sourcedResult{len(o.sessions) - 1, r})
		}
	}
	o.results = first(ranked(o.results, o.options, func(r sourcedResult) weight { return weightOfResult(r.Result) }), o.options.rows(fewRows))
	row := &o.sessions[len(o.sessions)-1]
	for _, f := range p.Findings {
		f.Places = nil
		row.findings = append(row.findings, f)
	}
}

// finish shortens the sessions' names, and gives sessions and sources their parts of the bill, which it returns.
// That leaves out what forks copied, so that the rows add up to the total.
func (o *overview) finish() analyze.Statement {
	bill, own := o.options.filter.statement(o.billing.Statement()), map[string]analyze.Group{}
	for _, g := range bill.Groups {
		own[g.Key] = g
	}
	folder, tooWide := o.commonFolder(), slices.ContainsFunc(o.sessions, func(row sessionRow) bool { return widthOf(row.name) > nameWidth })
	for i := range o.sessions {
		row := &o.sessions[i]
		share := 1.0 // of what its findings would have saved; in a fork's copies, that is its parent's saving
		if bill.CopiedRequests > 0 && own[row.source].InputTokens < row.input {
			share = float64(own[row.source].InputTokens) / float64(row.input)
		}
		for _, f := range row.findings {
			f.PreventedTokens, f.PreventedDollars = int(share*float64(f.PreventedTokens)), share*f.PreventedDollars
			o.recurring.add(f, i+1)
		}
		row.input, row.dollars = own[row.source].InputTokens, own[row.source].Dollars
		if tooWide {
			row.name = strings.TrimPrefix(row.name, folder)
		}
	}
	for _, cost := range bill.Total.Sources {
		if cost.InputTokens > 0 {
			sum := o.sources.of(cost.Kind, cost.Name)
			sum.ResentTokens, sum.Dollars = cost.InputTokens, cost.Dollars
		}
	}
	return bill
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
	statement := o.finish()
	families := o.families()
	facts := []string{display.Plural(len(families), "session")}
	if folded := len(o.sessions) - len(families); folded > 0 {
		facts = append(facts, display.Plural(folded, "subagent log"))
	}
	out.title(cmp.Or(o.commonFolder(), "."), append(facts, "results counted by "+statement.CountMethod)...)
	if out.paragraph(o.describeFirst()); o.first.Command != "" {
		out.code(o.first.Command)
	}
	summary := append([]string{o.doubt(), o.headline()}, describeTotal(statement, o.subagentRequests)...)
	if o.guessed > 0 {
		summary = append(summary, fmt.Sprintf("Counts for %s are a guess, made without the model's own tokenizer.", display.Plural(o.guessed, "transcript")))
	}
	out.paragraph(summary...)
	writeSources(out, o.programs.divide(o.sources.ranked()), o.tokens, "sessions", o.options)
	shown := first(families, o.options.rows(fewRows))
	out.table(sessionTable(shown))
	if len(shown) < len(families) {
		out.note(display.Plural(len(families)-len(shown), "more session") + "; --top N lists more")
	}
	out.table(o.resultTable())
	writeFindings(out, o.findings(), o.first.Command, o.options)
}

// describeFirst says what to do first, in the session where that saves most.
func (o *overview) describeFirst() string {
	if o.toShrink == 0 {
		return "First: go on as they are. None of these histories is worth shrinking."
	}
	text := describeAction(o.first, o.sessions[o.firstIn-1].name)
	if o.toShrink > 1 {
		text += fmt.Sprintf(" In all, %d sessions are worth shrinking, by %s tokens.", o.toShrink, display.Tokens(o.saved))
	}
	return text
}

func (o *overview) headline() string {
	return describeKinds(o.sources.ranked(), o.tokens, "the "+display.Tokens(o.tokens)+" tokens that these contexts hold")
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

func sessionTable(rows []sessionRow) *table {
	t := newTable(figure("peak").in(bold), figure("now"), figure("steps"), figure("input"), figure("cost"),
		words("updated"), words("session"), clipped("title", clipEnd))
	add := func(s spent, now, day, title, name string) {
		t.add(display.Tokens(s.peak), now, strconv.Itoa(s.steps), display.Tokens(s.input), dollarsIfAny(s.dollars), day, name, title)
	}
	for _, row := range rows {
		name := clipStart(row.name, nameWidth)
		if row.parent != "" {
			row.title = strings.TrimSpace("(subagent) " + row.title)
		}
		add(row.spent, display.Tokens(row.tokens), row.day, row.title, name)
		if row.subagents > 0 {
			add(row.bySubagents, "", "", "", "└ "+display.Plural(row.subagents, "subagent"))
		}
	}
	return t
}

func (o *overview) resultTable() *table {
	t := newTable(figure("tokens").in(bold), figure("resent"), figure("cost"), clipped("tool", clipStart), clipped("call", clipCall),
		words("session"), figure("step"))
	for _, r := range o.results {
		t.add(display.Tokens(r.Tokens), strconv.Itoa(r.Resent)+"×", dollarsIfAny(r.Dollars), r.Tool, describeCall(r.Result),
			clipStart(o.sessions[r.session].name, nameWidth), strconv.Itoa(r.Step))
	}
	return t
}
