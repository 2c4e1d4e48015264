package report_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/winnow/winnow/analyze"
	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/report"
)

const markup = `</script><img src=x.png onerror="window.ran=1"><script>window.ran=1</script><!--<script>`

func detailedProfile(t testing.TB, name string, history []byte) *analyze.Profile {
	t.Helper()
	file, err := analyze.Read(bytes.NewReader(history), analyze.Options{Input: analyze.Input{Name: name}, Detail: true})
	if err != nil {
		t.Fatal(err)
	}
	return file.Profiles[0]
}

func sampleProfile(t *testing.T, name string) *analyze.Profile {
	t.Helper()
	history, err := os.ReadFile("../testdata/transcripts/" + name)
	must(t, err)
	return detailedProfile(t, "logs/"+name, history)
}

// callsTo writes a history in which a tool is called once a step, and returns what result gives.
func callsTo(tool string, steps int, result func(step int) string) []byte {
	quoted := func(text string) []byte {
		encoded, _ := json.Marshal(text) // a string always encodes
		return encoded
	}
	history := []byte(`[{"role":"user","content":"Go on."}`)
	for step := 1; step <= steps; step++ {
		history = fmt.Appendf(history, `,{"role":"assistant","content":[{"type":"tool_use","id":"t%[1]d","name":%[2]s,"input":{"query":%[2]s}}]},
			{"role":"user","content":[{"type":"tool_result","tool_use_id":"t%[1]d","content":%[3]s}]}`, step, quoted(tool), quoted(result(step)))
	}
	return append(history, ']')
}

func manyResults(t testing.TB) *analyze.Profile {
	return detailedProfile(t, "long.json", callsTo("search", 5000, func(step int) string { return strings.Repeat("row "+strconv.Itoa(step)+" ", 1+step%90) }))
}

func writeHTML(t testing.TB, w io.Writer, options report.AnalysisOptions, profiles ...*analyze.Profile) {
	t.Helper()
	options.Format = "html"
	out, err := report.NewAnalysis(w, options)
	for i := 0; err == nil && i < len(profiles); i++ {
		err = out.Add(profiles[i])
	}
	if err != nil || out.Close() != nil {
		t.Fatal("writing the page:", err)
	}
}

func htmlOf(t *testing.T, profiles ...*analyze.Profile) []byte {
	t.Helper()
	var page bytes.Buffer
	writeHTML(t, &page, report.AnalysisOptions{}, profiles...)
	return page.Bytes()
}

func TestHTMLHoldsTextOnlyAsData(t *testing.T) {
	const key = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
	page := string(htmlOf(t, detailedProfile(t, markup, callsTo(markup, 2, func(int) string { return markup + " ##[error] " + key }))))
	for _, unwanted := range []string{"<img", "<!--", "<script>", "##[", key} {
		if strings.Contains(page, unwanted) {
			t.Errorf("the page holds %q", unwanted)
		}
	}
	if got := strings.Count(page, "</script"); got != 3 {
		t.Errorf("%d scripts end, want the page's own and two of data", got)
	}
}

func TestHTMLInChromium(t *testing.T) {
	c, incident := startChromium(t), sampleProfile(t, "incident.json")
	const (
		firstRow = `[...` + rowLines + `[0].cells].slice(0, 3).map((cell) => cell.textContent)`
	)
	largest := incident.Results[0]
	largestRow := fmt.Sprintf("%s,%d,%s", display.Tokens(largest.Tokens), largest.Step, largest.Tool)

	t.Run("table", func(t *testing.T) {
		c.open(t, htmlOf(t, incident))
		c.expect(t, `$(".figure strong").textContent`, display.Tokens(incident.Tokens))
		c.expect(t, `$$(".finding h3")[0].textContent`, incident.Findings[0].Rule)
		c.expect(t, firstRow, largestRow)
		c.click(t, rowLines+"[0]")
		c.expect(t, `$(".detail .text").textContent`, largest.Preview)
		c.typeInto(t, searchBox, largest.ID)
		c.expect(t, rowLines+`.length`, "1")
	})

	t.Run("map", func(t *testing.T) {
		c.open(t, htmlOf(t, incident))
		const zoom, trail = `$(".map > .box > button").click(), `, `$$(".trail button").map((b) => b.firstChild.data)`
		share := float64(incident.ByKind.ToolResult) / float64(incident.Tokens)
		c.expect(t, `Math.abs($(".map > .box").offsetWidth / $(".map").offsetWidth - `+fmt.Sprint(share)+`) < 0.01`, "true")
		c.expect(t, zoom+zoom+trail, "Everything,Tool results,"+largest.Tool)
		c.expect(t, zoom+openLine+`.cells[0].textContent`, display.Tokens(largest.Tokens))
		c.expect(t, `$(".trail button").click(), `+trail, "Everything")
		c.expect(t, `$$(".switch button")[1].click(), $(".trail b").textContent`, display.Tokens(incident.TotalInputTokens))
	})

	t.Run("growth", func(t *testing.T) {
		marked := sampleProfile(t, "incident.json")
		marked.Requests[9].Compacted, marked.Requests[19].CacheBreak, marked.Requests[29].CacheBreak = true, true, true
		c.open(t, htmlOf(t, marked))
		c.expect(t, `[$$("path.compaction").length, $$("path.cache-break").length, $$(".layer").length > 3]`, "1,2,true")
		c.expect(t, `$(".growth").dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowRight"})), $(".tooltip .title").textContent`,
			"Request 1"+display.Tokens(marked.Requests[0].InputTokens))
	})

	t.Run("light, dark and narrow", func(t *testing.T) {
		c.open(t, htmlOf(t, incident))
		const isDark = `getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] < 128`
		for scheme, dark := range map[string]bool{"light": false, "dark": true} {
			c.call(t, "Emulation.setEmulatedMedia", params{"features": []params{{"name": "prefers-color-scheme", "value": scheme}}})
			c.expect(t, isDark, strconv.FormatBool(dark))
		}
		c.expect(t, `(`+isDark+`) !== ($(".theme").click(), `+isDark+`)`, "true")
		c.call(t, "Emulation.setDeviceMetricsOverride", params{"width": 360, "height": 800, "deviceScaleFactor": 1, "mobile": false})
		c.expect(t, `innerWidth + " " + (document.documentElement.scrollWidth <= innerWidth)`, "360 true")
		c.call(t, "Emulation.clearDeviceMetricsOverride", nil)
	})

	t.Run("overview", func(t *testing.T) {
		c.open(t, htmlOf(t, detailedProfile(t, "logs/hello.json", callsTo("", 0, nil)), incident, sampleProfile(t, "support.json")))
		c.expect(t, `$("h1").textContent + $("tbody a").textContent`, "logs/incident.json")
		c.eval(t, `$("tbody a").click()`)
		c.expect(t, `$("h1").textContent + " " + `+firstRow, "logs/incident.json "+largestRow)
		c.eval(t, `location.hash = 1`)
		c.expect(t, `$(".first").textContent.slice(0, 21)`, "First: go on as it is")
		c.eval(t, `$(".top a").click()`)
		c.expect(t, `$("h1").textContent`, "logs/")
	})

	t.Run("top and sort", func(t *testing.T) {
		var page bytes.Buffer
		writeHTML(t, &page, report.AnalysisOptions{Top: 2, Sort: "cost"}, incident)
		c.open(t, page.Bytes())
		c.expect(t, `[`+rowLines+`.length, `+rowsCard+`.querySelector("[aria-sort=descending]").textContent, $(".map > .box b").textContent]`,
			"2,Cost,"+display.Tokens(incident.ByKind.ToolResult))
		c.expect(t, rowsCard+`.querySelector("header").textContent.includes("2 of 40 results")`, "true")
		c.expectSameTotal(t, "query_logs results")
	})

	t.Run("without text", func(t *testing.T) {
		var page bytes.Buffer
		writeHTML(t, &page, report.AnalysisOptions{NoText: true}, incident, detailedProfile(t, logName, clientLog(t)))
		c.open(t, page.Bytes())
		c.follow(t, "1?row=4.1")
		c.expect(t, `[$("h1").textContent, `+firstRow+`, $(".detail .text").textContent, $$(".detail code").length]`, "session 1,"+largestRow+",(no text),0")
	})

	t.Run("markup stays text", func(t *testing.T) {
		hostile := detailedProfile(t, markup, callsTo(markup, 2, func(int) string { return markup }))
		c.open(t, htmlOf(t, hostile, detailedProfile(t, "b.json", callsTo("__proto__", 1, func(int) string { return "constructor" }))))
		c.expect(t, `[$$("img").length, window.ran, $$("script").length]`, "0,,6")
		c.eval(t, `location.hash = 1`)
		c.expect(t, rowLines+`[0].click(), $(".map > .box > button").dispatchEvent(new PointerEvent("pointermove")), $(".detail .text").textContent`, markup)
		c.expect(t, `[$("h1").textContent, $$("img").length, window.ran]`, markup+",0,")
	})

	t.Run("5,000 results draw few elements", func(t *testing.T) {
		c.open(t, htmlOf(t, manyResults(t)))
		c.expect(t, `$$("*").length < 1500`, "true")
		c.typeInto(t, searchBox, "row 4321")
		c.expect(t, rowLines+`[0].cells[1].textContent`, "4321")
	})

	t.Run("a large folder says that its list is cut", func(t *testing.T) {
		long := manyResults(t)
		c.open(t, htmlOf(t, long, long, incident))
		c.expect(t, rowsCard+`.querySelector("header p").firstChild.data.slice(0, 25)`, "Only 15 of 10,040 results")
		c.click(t, withText(".link", "List them all"))
		c.expect(t, rowsCount, "10,040 results")

		c.open(t, htmlOf(t, long, long, incident))
		c.expectSameTotal(t, "run_sql results")
		c.expect(t, rowsCount, "3 results")
		c.follow(t, "?row=2:4321.1")
		c.expect(t, openLine+`.cells[1].textContent`, "4321")
	})
}

func BenchmarkHTML(b *testing.B) {
	profile := manyResults(b)
	for b.Loop() {
		writeHTML(b, io.Discard, report.AnalysisOptions{}, profile)
	}
}
