package report

import (
	"bytes"
	"encoding/csv"
	"io"
	"strconv"
	"strings"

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
	case "jsonl":
		return writeBillLines(w, view.Statement)
	case "csv":
		return writeBillCSV(w, view.Statement)
	case "html":
		return view.writeHTML(w)
	case "markdown":
		return view.writePage(w, &markdownPage{}, longestText)
	}
	return view.writePage(w, &terminalPage{color: options.Color}, screenWidth)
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

const billCSVHeader = "by,key,requests,input_tokens,cache_read_tokens,cache_write_tokens,output_tokens,dollars," +
	"estimated_requests,unpriced_requests,unpriced_tokens,top_sources,schema"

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

func (r *billRow) cells() []string {
	return []string{
		r.By, csvText(r.Key), strconv.Itoa(r.Requests),
		strconv.Itoa(r.InputTokens), strconv.Itoa(r.CacheReadTokens), strconv.Itoa(r.CacheWriteTokens), strconv.Itoa(r.OutputTokens), csvDollars(r.Dollars),
		strconv.Itoa(r.EstimatedRequests), strconv.Itoa(r.UnpricedRequests), strconv.Itoa(r.UnpricedTokens), csvText(r.TopSources), strconv.Itoa(r.Schema),
	}
}

func writeBillLines(w io.Writer, statement analyze.Statement) error {
	var lines bytes.Buffer
	encoder := newJSONEncoder(&lines)
	for i := range statement.Groups {
		if err := encoder.Encode(newBillRow(statement.By, &statement.Groups[i])); err != nil {
			return err
		}
	}
	_, err := w.Write(lines.Bytes())
	return err
}

func writeBillCSV(w io.Writer, statement analyze.Statement) error {
	records := [][]string{strings.Split(billCSVHeader, ",")}
	for i := range statement.Groups {
		row := newBillRow(statement.By, &statement.Groups[i])
		records = append(records, row.cells())
	}
	return csv.NewWriter(w).WriteAll(records)
}
