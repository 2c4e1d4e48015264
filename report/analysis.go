package report

import (
	"io"
	"slices"

	"github.com/winnow/winnow/analyze"
	"github.com/winnow/winnow/internal/display"
)

// AnalysisOptions say how to render profiles. The zero value is a plain table.
type AnalysisOptions struct {
	Format string // one of AnalysisFormats
	Sort   string // "tokens", or "cost" to rank by what was paid over the session
	Top    int    // how many rows to list; 0 is a screenful for people and all for programs
	Color  bool
	// NoText leaves out all of the transcripts' text but the names of tools, so that the report can be shared.
	NoText bool

	filter *textFilter
}

// Analysis renders profiles as they come.
type Analysis interface {
	// Add takes the next profile, which it does not change.
	Add(*analyze.Profile) error
	// Close writes what is left. If no profile was added, nothing is written.
	Close() error
}

type analysisFormat struct {
	name   string
	detail bool // it needs analyze.Options.Detail
	open   func(io.Writer, AnalysisOptions) Analysis
}

var analysisFormats = []analysisFormat{
	{name: "table", open: newTableAnalysis},
	{name: "json", open: newJSONAnalysis},
	{name: "jsonl", open: newJSONLAnalysis},
	{name: "csv", open: newCSVAnalysis},
	{name: "markdown", open: newMarkdownAnalysis},
	{name: "html", detail: true, open: newHTMLAnalysis},
}

// AnalysisFormats names the formats of NewAnalysis, the default first.
func AnalysisFormats() (names []string) {
	for _, format := range analysisFormats {
		names = append(names, format.name)
	}
	return names
}

// NeedsDetail reports whether the format shows what analyze.Options.Detail adds.
func (o AnalysisOptions) NeedsDetail() bool {
	format, err := o.format()
	return err == nil && format.detail
}

func (o AnalysisOptions) format() (analysisFormat, error) {
	for _, format := range analysisFormats {
		if format.name == o.Format || o.Format == "" {
			return format, nil
		}
	}
	return analysisFormat{}, display.Unknown("format", o.Format, AnalysisFormats())
}

// NewAnalysis starts a report on w.
func NewAnalysis(w io.Writer, options AnalysisOptions) (Analysis, error) {
	format, err := options.format()
	if err != nil {
		return nil, err
	}
	if keys := []string{"tokens", "cost"}; options.Sort != "" && !slices.Contains(keys, options.Sort) {
		return nil, display.Unknown("sort", options.Sort, keys)
	}
	if options.filter = newTextFilter(options); options.NoText {
		return textlessAnalysis{format.open(w, options), options.filter}, nil
	}
	return format.open(w, options), nil
}
