package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/winnow/winnow/analyze"
	"github.com/winnow/winnow/internal/display"
)

// billView is a statement with only the groups that are shown, and the words that go with it.
type billView struct {
	analyze.Statement
	Title    string   `json:"title"`
	Facts    []string `json:"facts"`
	Dearest  string   `json:"dearest,omitempty"` // names the dearest period of them all, and the sessions behind it
	Summary  []string `json:"summary"`
	KeyTitle string   `json:"key_title"`
	Note     string   `json:"note,omitempty"` // on the groups that are not shown
}

func newBillView(s analyze.Statement, top int) billView {
	v := billView{Statement: s, Title: "The bill", Facts: describePeriod(&s), Dearest: describeDearest(&s), Summary: summarizeBill(s), KeyTitle: s.By}
	if s.By != "" {
		v.Title += " by " + s.By
	}
	if s.By == "week" {
		v.KeyTitle = "week of"
	}
	if hidden := len(s.Groups) - top; top > 0 && hidden > 0 {
		v.Note = fmt.Sprintf("The total includes %s; a larger --top lists more.", display.Plural(hidden, "more "+s.By))
		if v.Groups = s.Groups[:top]; s.IsOverTime() {
			v.Groups = s.Groups[hidden:]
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

func describePeriod(s *analyze.Statement) (facts []string) {
	if !s.Since.IsZero() {
		facts = append(facts, "from "+describeBound(s.Since, 0))
	}
	if !s.Until.IsZero() {
		facts = append(facts, "to "+describeBound(s.Until, -1))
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

func summarizeBill(s analyze.Statement) []string {
	sentences := []string{"No request falls in this period."}
	if s.Total.Requests > 0 {
		sentences = describeTotal(s, 0)
	} else if s.Since.IsZero() && s.Until.IsZero() {
		sentences[0] = "These histories hold no request."
	}
	if s.UndatedRequests > 0 {
		sentences = append(sentences, "The period leaves out "+display.Plural(s.UndatedRequests, "request")+" with no time.")
	}
	return sentences
}

// page is the bill for people, with rows of at most width columns.
func (v billView) page(out page, width int) page {
	out.title(v.Title, v.Facts...)
	out.paragraph(append(v.Summary, v.Dearest)...)
	out.table(v.groupTable(width))
	if v.Note != "" {
		out.note(v.Note)
	}
	out.table(costBySourceTable(&v.Total))
	if rest := len(v.Total.Sources) - defaultRows; rest > 0 {
		out.note(display.Plural(rest, "more source") + "; --format json lists all, for each " + cmp.Or(v.By, "bill"))
	}
	return out
}

func (v billView) groupTable(width int) *table {
	const figuresWidth, longestKey = 40, 26 // the columns between the key and the sources, with every gutter
	t := newTable(clipped(v.KeyTitle, clipStart), figure("requests"), figure("input"), figure("output"), figure("cost").in(bold),
		words("what drove it"))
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
	if len(v.Groups) > 1 || v.Note != "" {
		add(&v.Total)
	}
	return t
}

func costBySourceTable(g *analyze.Group) *table {
	t := newTable(figure("cost").in(bold), figure("share"), bars, figure("input"), clipped("source", clipEnd))
	for _, source := range first(g.Sources, defaultRows) {
		share, input := shareOfBill(g, source), ""
		if source.InputTokens > 0 {
			input = display.Tokens(source.InputTokens)
		}
		t.add(dollarsIfAny(source.Dollars), percent(share, wholeBill), bar(share, shareOfBill(g, g.Sources[0])), input, sourceLabel(source.Kind, source.Name))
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

// topSources names the sources that drove a group's cost, as many as fit in width columns.
func topSources(g *analyze.Group, width int) string {
	const mostNamed = 3
	var named []string
	for _, source := range first(g.Sources, mostNamed) {
		label, share := sourceLabel(source.Kind, source.Name), " "+percent(shareOfBill(g, source), wholeBill)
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
