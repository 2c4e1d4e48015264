package report

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/winnow/winnow/analyze"
	"github.com/winnow/winnow/internal/display"
)

// billView is a statement with the groups that are shown.
type billView struct {
	analyze.Statement
	hidden  int    // the groups that are not
	dearest string // names the dearest period of them all, and the sessions behind it
}

func newBillView(statement analyze.Statement, top int) billView {
	v := billView{Statement: statement, dearest: describeDearest(&statement)}
	if top > 0 && len(v.Groups) > top {
		if v.hidden = len(v.Groups) - top; v.IsOverTime() {
			v.Groups = v.Groups[v.hidden:]
		} else {
			v.Groups = v.Groups[:top]
		}
	}
	return v
}

func describeDearest(s *analyze.Statement) string {
	dated := slices.DeleteFunc(slices.Clone(s.Groups), func(g analyze.Group) bool { return g.Key == unknownKey || g.Dollars == 0 })
	if !s.IsOverTime() || len(dated) == 0 {
		return ""
	}
	const mostNamed = 3
	g := slices.MaxFunc(dated, func(a, b analyze.Group) int { return cmp.Compare(a.Dollars, b.Dollars) })
	var sessions []string
	for _, session := range g.Sessions {
		sessions = append(sessions, cmp.Or(session.Name, session.Source)+" ("+display.Dollars(session.Dollars)+")")
	}
	return fmt.Sprintf("The dearest %s is %s, at %s, from %s.", s.By, g.Key, costCell(&g), display.List(sessions, mostNamed))
}

func (v billView) title() string {
	if v.By == "" {
		return "The bill"
	}
	return "The bill by " + v.By
}

// facts says which period the bill is of.
func (v billView) facts() (facts []string) {
	if !v.Since.IsZero() {
		facts = append(facts, "from "+describeBound(v.Since, 0))
	}
	if !v.Until.IsZero() {
		facts = append(facts, "to "+describeBound(v.Until, -1))
	}
	return append(facts, "at list prices")
}

// describeBound words a time, or for midnight the day that lies some days from it.
func describeBound(t time.Time, days int) string {
	if hour, minute, second := t.Clock(); hour+minute+second == 0 {
		return t.AddDate(0, 0, days).Format(time.DateOnly)
	}
	return t.Format("2006-01-02 15:04")
}

func (v billView) summary() []string {
	sentences := []string{"No request falls in this period."}
	if v.Total.Requests > 0 {
		sentences = describeTotal(v.Statement, 0)
	} else if v.Since.IsZero() && v.Until.IsZero() {
		sentences[0] = "These histories hold no request."
	}
	if v.UndatedRequests > 0 {
		sentences = append(sentences, "The period leaves out "+display.Plural(v.UndatedRequests, "request")+" with no time.")
	}
	return sentences
}

func (v billView) keyTitle() string {
	if v.By == "week" {
		return "week of"
	}
	return v.By
}

func (v billView) hiddenNote() string {
	return fmt.Sprintf("The total includes %s; a larger --top lists more.", display.Plural(v.hidden, "more "+v.By))
}

// writePage writes the bill for people, with rows of at most width columns.
func (v billView) writePage(w io.Writer, out page, width int) error {
	out.title(v.title(), v.facts()...)
	out.paragraph(append(v.summary(), v.dearest)...)
	out.tables(v.groupTable(width))
	if v.hidden > 0 {
		out.note(v.hiddenNote())
	}
	out.tables(costBySourceTable(&v.Total))
	if rest := len(v.Total.Sources) - defaultRows; rest > 0 {
		out.note(display.Plural(rest, "more source") + "; --format json lists all, for each " + cmp.Or(v.By, "bill"))
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func (v billView) groupTable(width int) *table {
	const figuresWidth, longestKey = 40, 26 // the columns between the key and the sources, with every gutter
	t := &table{columns: []column{
		{title: v.keyTitle(), clip: clipStart},
		{title: "requests", right: true},
		{title: "input", right: true},
		{title: "output", right: true},
		{title: "cost", right: true, style: bold},
		{title: "what drove it"},
	}}
	keyWidth := 0
	for i := range v.Groups {
		keyWidth = max(keyWidth, min(widthOf(v.Groups[i].Key), longestKey))
	}
	add := func(g *analyze.Group) {
		t.add(g.Key, strconv.Itoa(g.Requests), display.Tokens(g.InputTokens), display.Tokens(g.OutputTokens), costCell(g), topSources(g, width-figuresWidth-keyWidth))
	}
	for i := range v.Groups {
		add(&v.Groups[i])
	}
	if len(v.Groups)+v.hidden > 1 {
		add(&v.Total)
	}
	return t
}

func costBySourceTable(g *analyze.Group) *table {
	t := &table{columns: []column{
		{title: "cost", right: true, style: bold},
		{title: "share", right: true},
		{style: cyan},
		{title: "input", right: true},
		{title: "source", clip: clipEnd},
	}}
	for _, source := range first(g.Sources, defaultRows) {
		share, input := shareOfBill(g, source), ""
		if source.InputTokens > 0 {
			input = display.Tokens(source.InputTokens)
		}
		t.add(dollarsIfAny(source.Dollars), percent(share, wholeBill), bar(share, shareOfBill(g, g.Sources[0])), input, costLabel(source))
	}
	return t
}

func hasPrice(g *analyze.Group) bool { return g.Dollars > 0 || g.UnpricedRequests == 0 }

// costCell never lets an unpriced request look free.
func costCell(g *analyze.Group) string {
	switch {
	case !hasPrice(g):
		return "unknown"
	case g.UnpricedRequests > 0:
		return display.Dollars(g.Dollars) + "+"
	}
	return display.Dollars(g.Dollars)
}

// wholeBill is the share of a source that is all of a bill.
const wholeBill = 1_000_000

// shareOfBill is a source's part of a group's dollars or, if it has none, of its input.
func shareOfBill(g *analyze.Group, source analyze.SourceCost) int {
	if g.Dollars > 0 {
		return int(math.Round(wholeBill * source.Dollars / g.Dollars))
	}
	return int(math.Round(wholeBill * float64(source.InputTokens) / float64(max(g.InputTokens, 1))))
}

func costLabel(source analyze.SourceCost) string {
	return sourceLabel(analyze.Source{Kind: source.Kind, Name: source.Name})
}

// topSources names the sources that drove a group's cost, as many as fit in width columns.
func topSources(g *analyze.Group, width int) string {
	const mostNamed = 3
	var named []string
	for _, source := range first(g.Sources, mostNamed) {
		label, share := costLabel(source), " "+percent(shareOfBill(g, source), wholeBill)
		if source.Kind == "unlogged" {
			label = source.Name
		}
		if len(named) == 0 {
			label = clipEnd(label, width-len(share))
		} else if shareOfBill(g, source) < wholeBill/100 || widthOf(strings.Join(append(named, label+share), ", ")) > width {
			break
		}
		named = append(named, label+share)
	}
	return strings.Join(named, ", ")
}
