package report

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"io"
	"strconv"
	"strings"

	"github.com/winnow/winnow/analyze"
)

// resultRow is a result with enough of its transcript to stand alone. Every row has every key.
type resultRow struct {
	Source       string   `json:"source"`
	ID           string   `json:"id"`
	Tool         string   `json:"tool"`
	Step         int      `json:"step"`
	Line         int      `json:"line"`
	Tokens       int      `json:"tokens"`
	Bytes        int      `json:"bytes"`
	Live         bool     `json:"live"`
	Error        bool     `json:"error"`
	Resent       int      `json:"resent"`
	ResentTokens int      `json:"resent_tokens"`
	Dollars      *float64 `json:"dollars"` // nil if the model has no known price
	Call         string   `json:"call"`
	Format       string   `json:"format"`
	Model        string   `json:"model"`
	CountMethod  string   `json:"count_method"`
	Session      string   `json:"session"`
	Parent       string   `json:"parent"`
	Schema       int      `json:"schema"`
	Program      string   `json:"program"`
}

const csvHeader = "source,id,tool,step,line,tokens,bytes,live,error,resent,resent_tokens,dollars,call,format,model,count_method,session,parent,schema,program"

func (r *resultRow) cells() []string {
	return []string{
		csvText(r.Source), csvText(r.ID), csvText(r.Tool), strconv.Itoa(r.Step), strconv.Itoa(r.Line), strconv.Itoa(r.Tokens), strconv.Itoa(r.Bytes),
		strconv.FormatBool(r.Live), strconv.FormatBool(r.Error), strconv.Itoa(r.Resent), strconv.Itoa(r.ResentTokens), csvDollars(r.Dollars),
		csvText(r.Call), r.Format, csvText(r.Model), r.CountMethod, csvText(r.Session), csvText(r.Parent), strconv.Itoa(r.Schema), csvText(r.Program),
	}
}

// csvDollars is empty for an unknown amount.
func csvDollars(dollars *float64) string {
	if dollars == nil {
		return ""
	}
	return strconv.FormatFloat(*dollars, 'f', -1, 64)
}

// csvText keeps a spreadsheet from taking text for a formula.
func csvText(text string) string {
	text = safeLine(text)
	if trimmed := strings.TrimLeft(text, " "); trimmed != "" && text != "-" && strings.IndexByte("=+-@", trimmed[0]) >= 0 {
		return "'" + text
	}
	return text
}

func eachRow(p *analyze.Profile, options AnalysisOptions, write func(*resultRow) error) error {
	var row resultRow
	results := options.topResults(p)
	for i := range results {
		r := &results[i]
		row = resultRow{
			Source: p.Source, ID: r.ID, Tool: r.Tool, Step: r.Step, Line: r.Line, Tokens: r.Tokens, Bytes: r.Bytes, Live: r.Live, Error: r.Error,
			Resent: r.Resent, ResentTokens: r.ResentTokens, Call: r.Call, Program: r.Program,
			Format: p.Format, Model: p.Model, CountMethod: p.CountMethod, Session: p.Session, Parent: p.Parent, Schema: schemaVersion,
		}
		if p.Cost != nil {
			row.Dollars = &r.Dollars
		}
		if err := write(&row); err != nil {
			return err
		}
	}
	return nil
}

// jsonlAnalysis writes a line for each result.
type jsonlAnalysis struct {
	w       io.Writer
	options AnalysisOptions
}

func newJSONLAnalysis(w io.Writer, options AnalysisOptions) Analysis {
	return jsonlAnalysis{w, options}
}

// atomicWrite is the most that a pipe takes in one piece. Writing whole lines
// within it keeps the rows of runs that share an output from tearing each other.
const atomicWrite = 4096

func (j jsonlAnalysis) Add(p *analyze.Profile) error {
	var lines bytes.Buffer
	encoder := newJSONEncoder(&lines)
	err := eachRow(p, j.options, func(row *resultRow) error {
		earlier := lines.Len()
		if err := encoder.Encode(row); err != nil || lines.Len() <= atomicWrite {
			return err
		}
		return j.writeNow(lines.Next(earlier))
	})
	if err != nil {
		return err
	}
	return j.writeNow(lines.Bytes())
}

func (j jsonlAnalysis) writeNow(lines []byte) error {
	_, err := j.w.Write(lines)
	if buffered, ok := j.w.(*bufio.Writer); ok && err == nil {
		return buffered.Flush()
	}
	return err
}

func (jsonlAnalysis) Close() error { return nil }

// csvAnalysis writes a header, and a record for each result.
type csvAnalysis struct {
	w       *csv.Writer
	options AnalysisOptions
	started bool
}

func newCSVAnalysis(w io.Writer, options AnalysisOptions) Analysis {
	return &csvAnalysis{w: csv.NewWriter(w), options: options}
}

func (c *csvAnalysis) Add(p *analyze.Profile) error {
	if !c.started {
		c.started = true
		if err := c.w.Write(strings.Split(csvHeader, ",")); err != nil {
			return err
		}
	}
	return eachRow(p, c.options, func(row *resultRow) error { return c.w.Write(row.cells()) })
}

func (c *csvAnalysis) Close() error {
	c.w.Flush()
	return c.w.Error()
}
