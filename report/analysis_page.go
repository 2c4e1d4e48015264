package report

import (
	"cmp"
	"io"

	"github.com/winnow/winnow/analyze"
)

// How many rows a page lists without AnalysisOptions.Top, so that it fits a screen.
const (
	defaultRows   = 10
	fewRows       = 6
	shownFindings = 3
)

// rows is how many rows to list in a table that usually has so many.
func (o AnalysisOptions) rows(usual int) int { return cmp.Or(o.Top, usual) }

// pageAnalysis reports on one session in full, and on several in an overview.
type pageAnalysis struct {
	w        io.Writer
	options  AnalysisOptions
	only     *analyze.Profile
	overview overview
}

func newPageAnalysis(w io.Writer, options AnalysisOptions) Analysis {
	return &pageAnalysis{w: w, options: options, overview: newOverview(options)}
}

func (a *pageAnalysis) Add(p *analyze.Profile) error {
	a.only = nil
	if len(a.overview.sessions) == 0 {
		a.only = p
	}
	a.overview.add(p)
	return nil
}

func (a *pageAnalysis) Close() error {
	out := newPage(a.options.Format, a.options.Color)
	if a.only != nil {
		sessionView{a.only, a.options}.write(out, a.overview.finish())
	} else if len(a.overview.sessions) > 0 {
		a.overview.write(out)
	}
	return writePage(a.w, out)
}
