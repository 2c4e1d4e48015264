package report

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/winnow/winnow/analyze"
)

// htmlAssets is the page's style and its script, in parts that are joined in the order of htmlScripts.
//
//go:embed html
var htmlAssets embed.FS

var htmlScripts = []string{
	"dom.js", "words.js", "address.js", "table.js", "rows.js", "jumps.js", "growth.js", "treemap.js", "findings.js", "session.js", "overview.js", "main.js",
}

const (
	htmlOverviewResults = 5
	htmlOverviewPoints  = 40
)

// The policy lets nothing load and only the page's own script run, whatever the data holds.
const htmlHead = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src '%s'; style-src '%s'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="winnow, schema 1">
<title>winnow report</title>
<style>%s</style>
<script type="module">%s</script>
</head>
<body data-sort="%s">
<noscript>This report is drawn by its own script. Allow it, or run winnow analyze --format markdown.</noscript>
`

const htmlFoot = "</body>\n</html>\n"

// htmlAnalysis writes a page that draws itself. A transcript's text gets there only as JSON, and the
// script sets it only as text. A session's detail is a block of its own, parsed when the session is opened.
type htmlAnalysis struct {
	w        io.Writer
	options  AnalysisOptions
	overview overview
}

func newHTMLAnalysis(w io.Writer, options AnalysisOptions) Analysis {
	return &htmlAnalysis{w: w, options: options, overview: newOverview(AnalysisOptions{Top: 1, filter: options.filter})} // the page ranks results itself
}

func (h *htmlAnalysis) Add(p *analyze.Profile) error {
	if len(h.overview.sessions) == 0 {
		if err := writeHTMLHead(h.w, h.options.Sort, htmlScripts...); err != nil {
			return err
		}
	}
	h.overview.add(p)
	view := sessionView{p, h.options}
	detail := htmlDetail{Results: h.options.topResults(p), Requests: p.Requests, Jumps: append([]analyze.Jump{}, p.Jumps...), Findings: p.Findings}
	detail.Blocks = topBlocks(p.Blocks, detail.Results, h.options.Top)
	summary := htmlSummary{
		Profile: *p, Headline: view.headline(), Doubt: view.doubt(), FirstStep: describeAction(p.First, "it"), Sources: view.sources(),
		Growth: growthPoints(p), Rules: []string{}, ResultCount: len(p.Results), Cut: len(detail.Results)+len(detail.Blocks) < len(p.Results)+len(p.Blocks),
	}
	for _, f := range p.Findings {
		summary.Rules = append(summary.Rules, f.Rule)
	}
	summary.Results, summary.Requests, summary.Jumps, summary.Findings, summary.Blocks = first(detail.Results, htmlOverviewResults), nil, nil, nil, nil
	if err := writeHTMLData(h.w, "summary", summary); err != nil {
		return err
	}
	return writeHTMLData(h.w, "detail", detail)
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

// growthPoints is the session's own requests in a few points, each the largest of its stretch.
func growthPoints(p *analyze.Profile) []int {
	sizes := make([]int, p.Steps)
	for i := range sizes {
		sizes[i] = cmp.Or(p.Requests[i].ContextTokens, p.Requests[i].InputTokens)
	}
	return peaks(sizes, htmlOverviewPoints)
}

// writeHTMLHead starts a page with some scripts. Sort is what its tables rank by at first.
func writeHTMLHead(w io.Writer, sort string, scripts ...string) error {
	style, script := htmlAsset("page.css"), htmlAsset(scripts...)
	_, err := fmt.Fprintf(w, htmlHead, policyHash(script), policyHash(style), style, script, sort)
	return err
}

func htmlAsset(names ...string) string {
	var joined strings.Builder
	for _, name := range names {
		text, err := htmlAssets.ReadFile("html/" + name)
		if err != nil {
			panic(err) // a mistyped name in this file
		}
		joined.Write(bytes.ReplaceAll(text, []byte("\r"), nil)) // a browser drops these before it checks the hash
	}
	return joined.String()
}

func policyHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}

// writeHTMLData relies on the encoder's escaping of <, > and &, so that nothing in the data can end its element.
func writeHTMLData[T any](w io.Writer, class string, data T) error {
	var text bytes.Buffer
	err := newJSONEncoder(&text).Encode(data)
	if err == nil {
		_, err = fmt.Fprintf(w, "<script type=\"application/json\" class=%q>%s</script>\n", class, bytes.TrimSpace(text.Bytes()))
	}
	return err
}

func (h *htmlAnalysis) Close() (err error) {
	o := &h.overview
	if len(o.sessions) > 1 {
		o.shortenNames(o.commonFolder())
		statement := o.statement()
		for i := range statement.Groups { // each is a session, whose own page has these
			statement.Groups[i].Sources, statement.Groups[i].Sessions = nil, nil
		}
		err = writeHTMLData(h.w, "overview", htmlOverview{
			Headline: o.headline(), Doubt: o.doubt(), FirstStep: o.describeFirst(), First: o.first,
			Sources: o.sourceRows(statement), Bill: statement, Findings: o.recurring.ranked(),
		})
	}
	if len(o.sessions) > 0 && err == nil {
		_, err = io.WriteString(h.w, htmlFoot)
	}
	return err
}
