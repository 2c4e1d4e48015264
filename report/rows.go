package report

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"io"
	"reflect"
	"strconv"
	"strings"

	"github.com/winnow/winnow/analyze"
)

// rowWriter writes flat structs as JSON lines, or as CSV under a header of their JSON keys.
type rowWriter[Row any] struct {
	w       io.Writer
	asCSV   bool
	started bool
}

func (w *rowWriter[Row]) write(rows []Row) error {
	if w.asCSV {
		return w.writeCSV(rows)
	}
	// A pipe takes so much in one piece. Writing whole lines within it keeps the rows of runs that share an output from tearing each other.
	const atomicWrite = 4096
	var lines bytes.Buffer
	encoder := newJSONEncoder(&lines)
	for i := range rows {
		earlier := lines.Len()
		err := encoder.Encode(&rows[i])
		if err == nil && lines.Len() > atomicWrite {
			err = w.writeNow(lines.Next(earlier))
		}
		if err != nil {
			return err
		}
	}
	return w.writeNow(lines.Bytes())
}

func (w *rowWriter[Row]) writeNow(lines []byte) error {
	_, err := w.w.Write(lines)
	if buffered, ok := w.w.(*bufio.Writer); ok && err == nil {
		return buffered.Flush()
	}
	return err
}

func (w *rowWriter[Row]) writeCSV(rows []Row) error {
	records := make([][]string, 1+len(rows))
	for field := range reflect.TypeFor[Row]().Fields() {
		records[0] = append(records[0], field.Tag.Get("json"))
		for i := range rows {
			records[i+1] = append(records[i+1], csvCell(reflect.ValueOf(&rows[i]).Elem().FieldByIndex(field.Index)))
		}
	}
	if w.started {
		records = records[1:]
	}
	w.started = true
	return csv.NewWriter(w.w).WriteAll(records)
}

// csvCell leaves an unknown amount empty, and keeps a spreadsheet from taking text for a formula.
func csvCell(v reflect.Value) string {
	switch v = reflect.Indirect(v); v.Kind() {
	case reflect.Invalid:
		return ""
	case reflect.Bool:
		return strconv.FormatBool(v.Bool())
	case reflect.Int:
		return strconv.FormatInt(v.Int(), 10)
	case reflect.Float64:
		return strconv.FormatFloat(v.Float(), 'f', -1, 64)
	}
	text := safeLine(v.String())
	if trimmed := strings.TrimLeft(text, " "); trimmed != "" && text != "-" && strings.IndexByte("=+-@", trimmed[0]) >= 0 {
		return "'" + text
	}
	return text
}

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

// rowsAnalysis writes a row for each result.
type rowsAnalysis struct {
	rowWriter[resultRow]
	options AnalysisOptions
}

func newRowsAnalysis(w io.Writer, options AnalysisOptions) Analysis {
	return &rowsAnalysis{rowWriter[resultRow]{w: w, asCSV: options.Format == "csv"}, options}
}

func (a *rowsAnalysis) Add(p *analyze.Profile) error {
	const batch = 256 // a long session's rows are not all held at once
	results, rows := a.options.topResults(p), []resultRow(nil)
	for i := range results {
		r := &results[i]
		row := resultRow{
			Source: p.Source, ID: r.ID, Tool: r.Tool, Step: r.Step, Line: r.Line, Tokens: r.Tokens, Bytes: r.Bytes, Live: r.Live, Error: r.Error,
			Resent: r.Resent, ResentTokens: r.ResentTokens, Call: r.Call, Program: r.Program,
			Format: p.Format, Model: p.Model, CountMethod: p.CountMethod, Session: p.Session, Parent: p.Parent, Schema: schemaVersion,
		}
		if p.Cost != nil {
			row.Dollars = &r.Dollars
		}
		if rows = append(rows, row); len(rows) == batch {
			if err := a.write(rows); err != nil {
				return err
			}
			rows = rows[:0]
		}
	}
	return a.write(rows)
}

func (*rowsAnalysis) Close() error { return nil }
