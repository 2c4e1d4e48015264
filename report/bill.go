package report

import (
	"cmp"
	"io"

	"github.com/winnow/winnow/analyze"
)

// WriteBill renders a statement in one of AnalysisFormats. Options.Top keeps the latest periods or the
// dearest groups, and 0 keeps all; the total is of all either way. Options.Sort is not used.
func WriteBill(w io.Writer, statement analyze.Statement, options AnalysisOptions) error {
	if err := checkFormat(options.Format, AnalysisFormats()); err != nil {
		return err
	}
	view := newBillView(newTextFilter(options).statement(statement), options.Top)
	switch options.Format {
	case "json":
		return writeJSON(w, struct {
			Schema int `json:"schema"`
			analyze.Statement
		}{schemaVersion, view.Statement})
	case "jsonl", "csv":
		rows := newRowWriter[billRow](w, options.Format)
		return rows.write(len(view.Groups), func(i int) billRow { return newBillRow(view.By, &view.Groups[i]) })
	case "html":
		page := htmlPage{w: w, scripts: []string{"bill.js"}}
		return cmp.Or(page.add("bill", view), page.close())
	case "markdown":
		return writePage(w, view.page(&markdownPage{}, longestText))
	}
	return writePage(w, view.page(&terminalPage{color: options.Color}, screenWidth))
}

// billRow is a group with enough of its statement to stand alone. Every row has every key.
type billRow struct {
	By                string   `json:"by"`
	Key               string   `json:"key"`
	Requests          int      `json:"requests"`
	InputTokens       int      `json:"input_tokens"`
	CacheReadTokens   int      `json:"cache_read_tokens"`
	CacheWriteTokens  int      `json:"cache_write_tokens"`
	OutputTokens      int      `json:"output_tokens"`
	Dollars           *float64 `json:"dollars"` // nil if none of the requests has a known price
	EstimatedRequests int      `json:"estimated_requests"`
	UnpricedRequests  int      `json:"unpriced_requests"`
	UnpricedTokens    int      `json:"unpriced_tokens"`
	TopSources        string   `json:"top_sources"`
	Schema            int      `json:"schema"`
}

func newBillRow(by string, g *analyze.Group) billRow {
	row := billRow{
		By: by, Key: g.Key, Requests: g.Requests, EstimatedRequests: g.EstimatedRequests,
		InputTokens: g.InputTokens, CacheReadTokens: g.CacheReadTokens, CacheWriteTokens: g.CacheWriteTokens, OutputTokens: g.OutputTokens,
		UnpricedRequests: g.UnpricedRequests, UnpricedTokens: g.UnpricedTokens, TopSources: topSources(g, longestText), Schema: schemaVersion,
	}
	if hasPrice(g) {
		row.Dollars = &g.Dollars
	}
	return row
}
