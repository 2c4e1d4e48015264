package report

import (
	"errors"
	"fmt"
	"io"

	"github.com/winnow/winnow/analyze"
	"github.com/winnow/winnow/internal/display"
)

// NewPeriodAnalysis is NewAnalysis for the sessions that have a request in a period, and tells note how many those were.
// If the period has a grouping, the report is its bill, as WriteBill writes it.
func NewPeriodAnalysis(w io.Writer, period analyze.BillingOptions, options AnalysisOptions, note func(string)) (Analysis, error) {
	billing, err := analyze.NewBilling(period)
	if err != nil {
		return nil, err
	}
	if period.By != "" {
		return &billAnalysis{w: w, options: options, billing: billing}, nil
	}
	all, err := NewAnalysis(w, options)
	if err != nil || period.Since.IsZero() && period.Until.IsZero() {
		return all, err
	}
	return &periodAnalysis{all: all, period: billing, note: note}, nil
}

type billAnalysis struct {
	w       io.Writer
	options AnalysisOptions
	billing *analyze.Billing
	started bool
}

func (a *billAnalysis) Add(p *analyze.Profile) error {
	a.billing.Add(p)
	a.started = true
	return nil
}

func (a *billAnalysis) Close() error {
	if !a.started {
		return nil
	}
	return WriteBill(a.w, a.billing.Statement(), a.options)
}

type periodAnalysis struct {
	all         Analysis
	period      *analyze.Billing
	note        func(string)
	read, shown int
}

func (a *periodAnalysis) Add(p *analyze.Profile) error {
	if a.read++; !a.period.Covers(p) {
		return nil
	}
	a.shown++
	return a.all.Add(p)
}

func (a *periodAnalysis) Close() error {
	switch read := display.Plural(a.read, "transcript"); {
	case a.shown > 0:
		defer a.note(fmt.Sprintf("the period has requests of %d of %s, reported whole; --by day bills only its own", a.shown, read))
	case a.read > 0:
		return errors.New("no request falls in the period, among " + read)
	}
	return a.all.Close()
}
