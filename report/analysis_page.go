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
	page     page
	options  AnalysisOptions
	only     *analyze.Profile
	overview overview
}

func newPageAnalysis(w io.Writer, options AnalysisOptions) Analysis {
	var out page = &terminalPage{color: options.Color}
	if options.Format == "markdown" {
		out = &markdownPage{}
	}
	return &pageAnalysis{w: w, page: out, options: options, overview: newOverview(options)}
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
	if a.only != nil {
		sessionView{a.only, a.options}.write(a.page)
	} else if len(a.overview.sessions) > 0 {
		a.overview.write(a.page)
	}
	_, err := io.WriteString(a.w, a.page.String())
	return err
}
