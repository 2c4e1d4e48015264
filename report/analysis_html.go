package report

import (
	"cmp"
	"io"
	"slices"

	"github.com/winnow/winnow/analyze"
)

var htmlScripts = []string{"rows.js", "jumps.js", "growth.js", "treemap.js", "findings.js", "session.js", "overview.js", "main.js"}

const (
	htmlOverviewResults = 5
	htmlOverviewPoints  = 40
)

// htmlAnalysis writes an htmlPage of sessions. A session's detail is a block of its own, parsed when the session is opened.
type htmlAnalysis struct {
	page     *htmlPage
	options  AnalysisOptions
	overview overview
}

func newHTMLAnalysis(w io.Writer, options AnalysisOptions) Analysis {
	overview := newOverview(AnalysisOptions{Top: 1, filter: options.filter}) // the page ranks results itself
	return &htmlAnalysis{&htmlPage{w: w, sort: options.Sort, scripts: htmlScripts}, options, overview}
}

func (h *htmlAnalysis) Add(p *analyze.Profile) error {
	h.overview.add(p)
	view := sessionView{p, h.options}
	detail := htmlDetail{Results: h.options.topResults(p), Requests: p.Requests, Jumps: append([]analyze.Jump{}, p.Jumps...), Findings: p.Findings}
	detail.Blocks = topBlocks(p.Blocks, detail.Results, h.options.Top)
	summary := htmlSummary{
		Profile: *p, Headline: view.headline(), Doubt: view.doubt(), FirstStep: describeAction(p.First, "it"), Sources: view.sources(),
		Growth: peaks(view.requestSizes(), htmlOverviewPoints), Rules: []string{},
		ResultCount: len(p.Results), Cut: len(detail.Results)+len(detail.Blocks) < len(p.Results)+len(p.Blocks),
	}
	for _, f := range p.Findings {
		summary.Rules = append(summary.Rules, f.Rule)
	}
	summary.Results, summary.Requests, summary.Jumps, summary.Findings, summary.Blocks = first(detail.Results, htmlOverviewResults), nil, nil, nil, nil
	return cmp.Or(h.page.add("summary", summary), h.page.add("detail", detail))
}

// htmlSummary is what the overview needs of a session.
type htmlSummary struct {
	analyze.Profile
	Headline    string      `json:"headline"`
	Sources     []sourceRow `json:"by_source"`
	Doubt       string      `json:"doubt,omitempty"`
	FirstStep   string      `json:"first_step"`
	Growth      []int       `json:"growth"`
	Rules       []string    `json:"rules"` // of its findings
	ResultCount int         `json:"result_count"`
	Cut         bool        `json:"cut,omitempty"` // Top left rows out
}

type htmlDetail struct {
	Results  []analyze.Result  `json:"results"`
	Blocks   []analyze.Block   `json:"blocks"`
	Requests []analyze.Request `json:"requests"`
	Jumps    []analyze.Jump    `json:"jumps"`
	Findings []analyze.Finding `json:"findings"`
}

// htmlOverview is what several sessions add up to.
type htmlOverview struct {
	Headline  string            `json:"headline"`
	Doubt     string            `json:"doubt,omitempty"`
	FirstStep string            `json:"first_step"`
	First     analyze.Action    `json:"first"`
	Sources   []sourceRow       `json:"sources"`
	Bill      analyze.Statement `json:"bill"` // by session, with each request once
	Findings  []recurrence      `json:"findings,omitempty"`
}

// topBlocks returns the n largest blocks and the calls of some results, or all for an n of 0.
func topBlocks(blocks []analyze.Block, results []analyze.Result, n int) []analyze.Block {
	if n <= 0 {
		return blocks
	}
	kept := map[string]bool{}
	for _, r := range results {
		kept[r.CallRef] = true
	}
	for _, b := range first(ranked(blocks, AnalysisOptions{}, func(b analyze.Block) weight { return weight{tokens: b.Tokens} }), n) {
		kept[b.Ref] = true
	}
	return slices.DeleteFunc(slices.Clone(blocks), func(b analyze.Block) bool { return !kept[b.Ref] })
}

func (h *htmlAnalysis) Close() error {
	o := &h.overview
	if len(o.sessions) < 2 {
		return h.page.close()
	}
	bill := o.finish()
	for i := range bill.Groups { // each is a session, whose own page has these
		bill.Groups[i].Sources, bill.Groups[i].Sessions = nil, nil
	}
	return cmp.Or(h.page.add("overview", htmlOverview{
		Headline: o.headline(), Doubt: o.doubt(), FirstStep: o.describeFirst(), First: o.first,
		Sources: o.programs.divide(o.sources.ranked()), Bill: bill, Findings: o.recurring.ranked(),
	}), h.page.close())
}
