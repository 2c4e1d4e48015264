package report_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/winnow/winnow/analyze"
	"github.com/winnow/winnow/report"
)

func statementOf(t *testing.T, by string, profiles ...*analyze.Profile) analyze.Statement {
	billing, err := analyze.NewBilling(analyze.BillingOptions{By: by, Location: time.UTC})
	must(t, err)
	for _, p := range profiles {
		billing.Add(p)
	}
	return billing.Statement()
}

func renderBill(t *testing.T, statement analyze.Statement, options report.AnalysisOptions) string {
	var text strings.Builder
	must(t, report.WriteBill(&text, statement, options))
	return text.String()
}

// billedOn is a session with one request, which costs so many dollars, on a day of March.
func billedOn(t *testing.T, name string, day, dollars int) *analyze.Profile {
	log := fmt.Appendf(nil, `{"type":"user","uuid":"a","parentUuid":null,"sessionId":%[1]q,"message":{"role":"user","content":"Work on %[1]s."}}
{"type":"assistant","uuid":"b","parentUuid":"a","sessionId":%[1]q,"timestamp":"2026-03-0%[2]dT12:00:00Z",`+
		`"message":{"id":%[1]q,"role":"assistant","model":"claude-opus-4-8","content":"Done.","usage":{"input_tokens":%[3]d}}}`, name, day, dollars*200_000)
	file, err := analyze.Read(bytes.NewReader(log), analyze.Options{Input: analyze.Input{Name: name}, ForBilling: true})
	must(t, err)
	return file.Profiles[0]
}

func TestHTMLBillByDay(t *testing.T) {
	c := startChromium(t)
	statement := statementOf(t, "day", billedOn(t, "a", 1, 2), billedOn(t, "b", 2, 1), billedOn(t, "c", 2, 3), billedOn(t, "d", 3, 1))
	const (
		lines = `$$("tbody tr:not(.detail)")`
		days  = lines + `.map((line) => line.cells[0].textContent.slice(-1))`
		// The edge that a cell's text is set against.
		edge = `((cell) => { const range = document.createRange(); range.selectNodeContents(cell); const box = range.getBoundingClientRect();
			return Math.round(cell.matches(".number") ? box.right : box.left) })`
	)
	for _, width := range []int{1200, 900, 360} {
		c.resize(t, width)
		c.open(t, []byte(renderBill(t, statement, report.AnalysisOptions{Format: "html"})))
		c.expect(t, `$(".first").textContent`, "The dearest day is 2026-03-02, at $4.00, from c ($3.00), b ($1.00).")
		c.expect(t, days, "1,2,3")
		c.expect(t, `$$("th").filter((head, i) => Math.abs(`+edge+`(head) - `+edge+`(`+lines+`[0].cells[i])) > 1).map((head) => head.textContent)`, "")
		c.expect(t, `$$(".stack").map((bar) =>
			Math.round(4 * [...bar.children].reduce((width, part) => width + part.offsetWidth, 0) / bar.offsetWidth))`, "2,4,1")
		c.click(t, withText("th button", "Cost"))
		c.expect(t, days, "2,1,3")
		c.click(t, lines+`[0]`)
		c.expect(t, `$$(".detail .row").slice(0, 2).map((row) => row.textContent)`, "c Work on c.75% · $3.00,b Work on b.25% · $1.00")
		c.expect(t, `document.documentElement.scrollWidth <= innerWidth`, "true")
	}
}
