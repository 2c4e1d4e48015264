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

func newRowWriter[Row any](w io.Writer, format string) *rowWriter[Row] {
	return &rowWriter[Row]{w: w, asCSV: format == "csv"}
}

// write writes n rows, which it asks for one at a time: a long session has too many to hold.
func (w *rowWriter[Row]) write(n int, row func(i int) Row) error {
	if w.asCSV {
		return w.writeCSV(n, row)
	}
	// A pipe takes so much in one piece. Writing whole lines within it keeps the rows of runs that share an output from tearing each other.
	const atomicWrite = 4096
	var lines bytes.Buffer
	encoder := newJSONEncoder(&lines)
	for i := range n {
		earlier := lines.Len()
		err := encoder.Encode(new(row(i)))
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

func (w *rowWriter[Row]) writeCSV(n int, row func(i int) Row) error {
	out, record := csv.NewWriter(w.w), []string(nil)
	for field := range reflect.TypeFor[Row]().Fields() {
		record = append(record, field.Tag.Get("json"))
	}
	if !w.started {
		_ = out.Write(record) // out keeps its first error
	}
	for i := range n {
		fields := reflect.ValueOf(row(i))
		for column := range record {
			record[column] = csvCell(fields.Field(column))
		}
		_ = out.Write(record)
	}
	w.started = true
	out.Flush()
	return out.Error()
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
	*rowWriter[resultRow]
	options AnalysisOptions
}

func newRowsAnalysis(w io.Writer, options AnalysisOptions) Analysis {
	return &rowsAnalysis{newRowWriter[resultRow](w, options.Format), options}
}

func (a *rowsAnalysis) Add(p *analyze.Profile) error {
	results := a.options.topResults(p)
	return a.write(len(results), func(i int) resultRow {
		r := &results[i]
		row := resultRow{
			Source: p.Source, ID: r.ID, Tool: r.Tool, Step: r.Step, Line: r.Line, Tokens: r.Tokens, Bytes: r.Bytes, Live: r.Live, Error: r.Error,
			Resent: r.Resent, ResentTokens: r.ResentTokens, Call: r.Call, Program: r.Program,
			Format: p.Format, Model: p.Model, CountMethod: p.CountMethod, Session: p.Session, Parent: p.Parent, Schema: schemaVersion,
		}
		if p.Cost != nil {
			row.Dollars = &r.Dollars
		}
		return row
	})
}

func (*rowsAnalysis) Close() error { return nil }
