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

// AnalysisFormats names the formats of NewAnalysis, the default first.
func AnalysisFormats() []string { return []string{"table", "json", "jsonl", "csv", "markdown", "html"} }

// NeedsDetail reports whether the format shows what analyze.Options.Detail adds.
func (o AnalysisOptions) NeedsDetail() bool { return o.Format == "html" }

// NewAnalysis starts a report on w.
func NewAnalysis(w io.Writer, options AnalysisOptions) (Analysis, error) {
	if err := checkFormat(options.Format, AnalysisFormats()); err != nil {
		return nil, err
	}
	if keys := []string{"tokens", "cost"}; options.Sort != "" && !slices.Contains(keys, options.Sort) {
		return nil, display.Unknown("sort", options.Sort, keys)
	}
	open := newPageAnalysis
	switch options.Format {
	case "json":
		open = newJSONAnalysis
	case "jsonl", "csv":
		open = newRowsAnalysis
	case "html":
		open = newHTMLAnalysis
	}
	if options.filter = newTextFilter(options); options.NoText {
		return textlessAnalysis{open(w, options), options.filter}, nil
	}
	return open(w, options), nil
}
