package report

import (
	"fmt"
	"html"
	"io"
	"strconv"
	"strings"

	"github.com/winnow/winnow/analyze"
	"github.com/winnow/winnow/internal/display"
)

// The bill's page has no script, and its policy lets nothing load.
const billHead = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src '%s'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="winnow, schema 1">
<title>%s</title>
<style>%s</style>
</head>
<body class="bill">
`

// billPage collects the page. Text from a transcript reaches it only through element and html.EscapeString.
type billPage struct{ strings.Builder }

func (p *billPage) element(tag, class, text string) {
	fmt.Fprintf(p, `<%s class="%s">%s</%[1]s>`, tag, class, html.EscapeString(safeLine(text)))
}

// writeHTML writes a row for each group, which opens to list all of its sources.
func (v billView) writeHTML(w io.Writer) error {
	var p billPage
	style := htmlAsset("page.css", "bill.css")
	fmt.Fprintf(&p, billHead, policyHash(style), html.EscapeString("winnow: "+v.title()), style)
	p.element("h1", "bill-title", v.title())
	p.element("p", "facts", strings.Join(v.facts(), " · "))
	for _, sentence := range v.summary() {
		p.element("p", "bill-sentence", sentence)
	}
	if v.Total.Requests > 0 {
		p.WriteString("\n" + `<main class="bill-rows"><div class="bill-row bill-heading">`)
		p.cells(v.keyTitle(), "requests", "input", "output", "cost")
		p.element("span", "bill-drivers", "what drove it")
		p.WriteString("</div>\n")
		dearest := 0.0
		for i := range v.Groups {
			dearest = max(dearest, v.Groups[i].Dollars)
		}
		for i := range v.Groups {
			p.group(&v.Groups[i], dearest)
		}
		p.group(&v.Total, v.Total.Dollars)
		p.WriteString("</main>\n")
	}
	if v.hidden > 0 {
		p.element("p", "facts", v.hiddenNote())
	}
	p.WriteString("</body>\n</html>\n")
	_, err := io.WriteString(w, p.String())
	return err
}

func (p *billPage) cells(key, requests, input, output, cost string) {
	p.element("span", "bill-key", key)
	p.element("span", "bill-number bill-minor", requests)
	p.element("span", "bill-number", input)
	p.element("span", "bill-number bill-minor", output)
	p.element("b", "bill-number", cost)
}

// group writes one row. Its bar would be full at so many dollars.
func (p *billPage) group(g *analyze.Group, full float64) {
	p.WriteString(`<details><summary class="bill-row">`)
	p.cells(g.Key, strconv.Itoa(g.Requests), display.Tokens(g.InputTokens), display.Tokens(g.OutputTokens), costCell(g))
	p.WriteString(`<span class="bill-drivers"><svg aria-hidden="true">`)
	x := 0.0
	for _, source := range g.Sources {
		if source.Dollars > 0 && full > 0 {
			width := 100 * source.Dollars / full
			fmt.Fprintf(p, `<rect class="bill-%s" x="%.2f%%" width="%.2f%%" height="100%%"/>`, html.EscapeString(source.Kind), x, width)
			x += width
		}
	}
	p.WriteString("</svg>")
	p.element("small", "bill-top", topSources(g, longestText))
	p.WriteString("</span></summary>\n<ul>")
	for _, source := range g.Sources {
		fmt.Fprintf(p, `<li><i class="bill-%s"></i>`, html.EscapeString(source.Kind))
		p.element("span", "bill-key", costLabel(source))
		p.element("span", "bill-number", percent(shareOfBill(g, source), wholeBill))
		p.element("b", "bill-number", dollarsIfAny(source.Dollars))
		p.WriteString("</li>")
	}
	p.WriteString("</ul></details>\n")
}
