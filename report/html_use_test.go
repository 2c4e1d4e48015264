package report_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/winnow/winnow/analyze"
	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/report"
)

const (
	logName     = "my logs/session.jsonl"
	longCommand = "go test ./... && echo 'Read the whole of this command, which is far longer than a row has room for, to its very last word' | tee last.log"
)

// clientLog writes a Claude Code log with a hook, a paste, coloured output, two tools and a subagent.
func clientLog(t *testing.T) []byte {
	var log bytes.Buffer
	records, parents := 0, map[bool]any{}
	add := func(subagent bool, record params) {
		records++
		record["uuid"], record["parentUuid"], record["sessionId"], record["isSidechain"] = fmt.Sprint("u", records), parents[subagent], "s", subagent
		parents[subagent] = record["uuid"]
		must(t, json.NewEncoder(&log).Encode(record))
	}
	user := func(subagent bool, content any) {
		add(subagent, params{"type": "user", "message": params{"role": "user", "content": content}})
	}
	step := func(subagent bool, tool string, input params, result string) {
		id := fmt.Sprint("t", records)
		call := params{"type": "tool_use", "id": id, "name": tool, "input": input}
		add(subagent, params{"type": "assistant", "message": params{"id": id, "role": "assistant", "model": "claude-opus-4-8", "content": []params{call}}})
		user(subagent, []params{{"type": "tool_result", "tool_use_id": id, "content": result}})
	}
	user(false, "Port the handlers.")
	for i := range 60 {
		lines := strings.Repeat(fmt.Sprintf("handler %d is ported and its tests pass\n", i), 12+i)
		if i%3 == 0 {
			step(false, "Read", params{"file_path": fmt.Sprintf("/src/h%d.go", i)}, lines)
		} else {
			step(false, "Bash", params{"command": longCommand}, "\x1b[32mok\x1b[0m Read "+lines)
		}
		if i == 30 {
			user(false, "Why does it fail?\n\n"+strings.Repeat("10:00:01 ERROR worker=3 path=/cart status=502\n", 400))
			rules := strings.Repeat("Keep every handler free of side effects.\n", 400)
			add(false, params{"type": "attachment", "attachment": params{"type": "edited_text_file", "filename": "/src/router.go", "snippet": "1\tpackage src"}})
			add(false, params{"type": "attachment", "attachment": params{"type": "hook_success", "hookEvent": "UserPromptSubmit", "content": rules}})
		}
	}
	user(true, "Find the router.")
	step(true, "Grep", params{"pattern": "NewRouter"}, "router.go:12")
	return log.Bytes()
}

// figuresOf returns the transcript of a log's JSON report, which the page must agree with.
func figuresOf(t *testing.T, log []byte) gjson.Result {
	file, err := analyze.Read(bytes.NewReader(log), analyze.Options{Input: analyze.Input{Name: logName}})
	must(t, err)
	return gjson.Get(renderProfiles(t, report.AnalysisOptions{Format: "json"}, file.Profiles...), "transcripts.0")
}

func tokensAt(figures gjson.Result, path string) string {
	return display.Tokens(int(figures.Get(path).Int()))
}

// The expressions that find parts of the page. The table of rows is its last.
const (
	rowsCard   = `$$(".card").at(-1)`
	rowLines   = `[...` + rowsCard + `.querySelectorAll("tbody tr:not(.detail)")]`
	rowsTotals = rowsCard + `.querySelector(".totals").textContent`
	rowsCount  = rowsTotals + `.split(" · ")[1]`
	picker     = rowsCard + `.querySelector("select")`
	sorter     = rowsCard + `.querySelector(".sorter")`
	searchBox  = rowsCard + `.querySelector("input")`
	firstTags  = `[...` + rowLines + `[0].querySelectorAll(".tag")].map((tag) => tag.textContent)`
	openLine   = `$("tr[aria-expanded=true]")`
)

// withText finds the first element of a selector that holds some text.
func withText(selector, text string) string {
	return fmt.Sprintf(`$$(%q).find((e) => e.textContent.includes(%q))`, selector, text)
}

// reader uses a page as a person would.
type reader struct {
	*chromium
	page    []byte
	profile *analyze.Profile
	figures gjson.Result
}

func TestHTMLAnswersItsQuestions(t *testing.T) {
	log := clientLog(t)
	r := reader{chromium: startChromium(t), profile: detailedProfile(t, logName, log), figures: figuresOf(t, log)}
	r.page = htmlOf(t, r.profile)
	for _, width := range []int{1200, 360} {
		r.resize(t, width)
		for name, use := range map[string]func(*testing.T){
			"jump": r.explainAJump, "copy": r.copyAFix, "filter": r.filterByTool, "finding": r.followAFinding,
			"share": r.sortAndReload, "keys": r.useTheKeyboard, "row": r.openARow, "folder": r.leaveAndComeBack,
			"links": r.followLinks, "top": r.reachTheResults, "programs": r.findAProgram, "worst": r.findTheWorst,
		} {
			t.Run(fmt.Sprint(width, "/", name), func(t *testing.T) {
				r.open(t, r.page)
				use(t)
				r.expect(t, `document.documentElement.scrollWidth`+fmt.Sprint(" <= ", width), "true")
			})
		}
	}
}

func (r reader) explainAJump(t *testing.T) {
	jump := r.figures.Get("jumps.0")
	r.expect(t, `$$(".jump-mark").length`, "3")
	r.click(t, `$(".jump-mark .reach").parentNode.querySelector("text")`)
	want := []string{"+" + tokensAt(jump, "tokens")}
	for _, source := range jump.Get("sources").Array() {
		want = append(want, "+"+tokensAt(source, "tokens"))
	}
	r.expect(t, `$$(".change .row b").map((b) => b.textContent)`, strings.Join(want, ","))
	r.expect(t, `$$(".change .link").slice(0, 2).map((link) => link.textContent)`, "pasted text,hook UserPromptSubmit")
	r.click(t, withText(".change .link", "hook"))
	r.expect(t, rowLines+`.length + " " + $(".detail pre").textContent.slice(0, 18)`, "1 Keep every handler")

	r.click(t, `$$("button.jump")[1]`)
	r.expect(t, `$(".change b").textContent`, "+"+tokensAt(r.figures, "jumps.1.tokens"))
	r.click(t, `$(".growth")`)
	r.press(t, "ArrowRight", "Enter")
	request := r.eval(t, `$(".change span").textContent.match(/\d+/)[0] - 1`)
	r.expect(t, `$(".change span").textContent.match(/: ([^,]+)/)[1]`, tokensAt(r.figures, "requests."+request+".input_tokens"))
}

func (r reader) copyAFix(t *testing.T) {
	fix := r.figures.Get("first.command").Str
	if want := "winnow compact 'my logs/session.jsonl' --deep -o session.small.jsonl"; fix != want {
		t.Errorf("the first command is %q, want %q", fix, want)
	}
	r.eval(t, `navigator.clipboard.writeText = async (text) => (window.copied = text)`) // the user's own clipboard is left alone
	r.click(t, `$(".first .copy")`)
	r.expect(t, `$(".first .copy").textContent + " " + window.copied`, "Copied "+fix)
	r.expect(t, `$$("code").filter((code) => code.textContent === window.copied).length`, "1")
}

func (r reader) filterByTool(t *testing.T) {
	tool := r.figures.Get(`by_tool.#(tool=="Read")`)
	r.typeInto(t, picker, "Read") // the other tool's results hold that word too
	r.expect(t, rowsTotals, fmt.Sprintf("%s tokens in the context · %s results · %s sent in all · %s",
		tokensAt(tool, "tokens"), tool.Get("results"), tokensAt(tool, "resent_tokens"), display.Dollars(tool.Get("dollars").Num)))
	r.expect(t, rowsCard+`.querySelector(".more").textContent`, "Show 5 more15 of 20 rows shown")

	source := r.figures.Get(`by_source.#(kind=="tool_use")`)
	r.click(t, withText("td .link", "Bash arguments"))
	r.expect(t, rowsTotals+`.split(" · ").slice(0, 2)`, fmt.Sprintf("%s tokens in the context,%s rows", tokensAt(source, "tokens"), source.Get("count")))
}

func (r reader) followAFinding(t *testing.T) {
	finding := r.figures.Get(`findings.#(rule=="stale-result")`)
	r.sortBy(t, "Cost")
	r.click(t, withText(".finding", "stale-result")+`.querySelector(".link")`)
	r.expect(t, rowsCount, finding.Get("count").String()+" results")
	r.expect(t, `$(".detail small").textContent.split(" · ").slice(0, 3)`,
		fmt.Sprintf("step %s,line %s,%s", finding.Get("step"), finding.Get("line"), finding.Get("id")))
	r.expect(t, `document.activeElement === `+openLine+` && document.activeElement.getBoundingClientRect().bottom <= innerHeight`, "true")
}

func (r reader) sortBy(t *testing.T, column string) {
	r.click(t, `[...`+rowsCard+fmt.Sprintf(`.querySelectorAll("th button")].find((b) => b.textContent === %q)`, column))
}

func (r reader) sortAndReload(t *testing.T) {
	var dearest gjson.Result
	for _, result := range r.figures.Get(`results.#(tool=="Bash")#`).Array() {
		if result.Get("dollars").Num > dearest.Get("dollars").Num {
			dearest = result
		}
	}
	r.typeInto(t, picker, "Bash")
	r.typeInto(t, searchBox, "ported")
	r.sortBy(t, "Cost")
	r.click(t, rowLines+`[0]`)
	for range 2 {
		r.expect(t, `[`+picker+`.value, `+searchBox+`.value, `+openLine+`.lastChild.innerText, `+rowLines+`.indexOf(`+openLine+`),
			$(".detail small").textContent.split(" · ")[2]]`,
			fmt.Sprintf("tool_result:Bash,ported,%s,0,%s", display.Dollars(dearest.Get("dollars").Num), dearest.Get("id")))
		r.reload(t)
	}
	if r.touch { // a column that a phone hides
		r.typeInto(t, sorter, "Sort by st")
		r.expect(t, rowLines+`[0].cells[1].textContent`, "60")
	}
}

func (r reader) useTheKeyboard(t *testing.T) {
	const focused = rowLines + `.indexOf(document.activeElement)`
	r.eval(t, rowLines+`.at(-1).focus()`)
	r.press(t, "Tab", "Enter")
	r.expect(t, `[`+rowLines+`.length, `+focused+`]`, fmt.Sprint(r.figures.Get("results.#"), ",15"))
	r.press(t, "Tab", " ")
	r.expect(t, `[`+focused+`, $(".detail small").textContent.split(" · ")[2]]`, "16,"+r.figures.Get("results.16.id").Str)
	r.press(t, "Enter")
	r.expect(t, `$$("tr.detail").length`, "0")
}

func (r reader) openARow(t *testing.T) {
	r.click(t, rowLines+`[0]`)
	r.expect(t, `$(".detail .call").textContent`, "command: "+longCommand)
	r.expect(t, `$(".detail .text").textContent.slice(0, 15)`, "ok Read handler")
	r.expect(t, `$(".detail code").textContent`, fmt.Sprintf("winnow show 'my logs/session.jsonl' %s.1", r.figures.Get("results.0.step")))
	r.typeInto(t, picker, "Grep")
	r.expect(t, firstTags, "subagent,not live")
	r.follow(t, "?source=injected:edited+file")
	r.expect(t, rowLines+`[0].querySelector(".line").lastChild.data.endsWith("router.go")`, "true")
	r.expect(t, `$(".facts").textContent.split(" · ").at(-1)`, "60 steps, and step 61 by subagents")
}

func (r reader) leaveAndComeBack(t *testing.T) {
	other := *r.profile
	other.Source = "my logs/other.jsonl"
	r.open(t, htmlOf(t, r.profile, &other, sampleProfile(t, "support.json")))
	r.expect(t, `$(".first code").textContent`, r.figures.Get("first.command").Str)
	r.typeInto(t, picker, "Read")
	r.expect(t, rowsCount, fmt.Sprint(2*r.figures.Get(`by_tool.#(tool=="Read").results`).Int(), " results"))
	for _, goBack := range []func(){func() { r.click(t, `$(".top a")`) }, func() { r.eval(t, `history.back()`) }} {
		r.click(t, withText("tbody a", "other.jsonl"))
		r.waitFor(t, `document.activeElement.textContent === "my logs/other.jsonl" && document.activeElement === $("h1")`)
		goBack()
		r.waitFor(t, `document.activeElement === `+withText("tbody a", "other.jsonl"))
		r.expect(t, picker+`.value`, "tool_result:Read")
	}
}

// follow goes to a link within the page, which is what follows the #.
func (c *chromium) follow(t *testing.T, link string) {
	t.Helper()
	c.eval(t, fmt.Sprintf(`await new Promise((changed) => { addEventListener("hashchange", changed, {once: true}); location.hash = %q })`, link))
}

// expectSameTotal chooses a source, and holds the totals of its rows to the figures in its own line.
func (c *chromium) expectSameTotal(t *testing.T, source string) {
	t.Helper()
	link := withText("td .link.line", source)
	want := c.eval(t, `((cells) => [cells[0].textContent, cells[cells.length - 1].textContent])(`+link+`.closest("tr").cells)`)
	c.click(t, link)
	c.expect(t, `((totals) => [totals[0], totals.at(-1)].map((total) => total.split(" ")[0]))(`+rowsTotals+`.split(" · "))`, want)
}

func (r reader) followLinks(t *testing.T) {
	const (
		openStep = `$$(".detail small")[0].textContent.split(" · ")[0]`
		inView   = `((box) => box.top >= 0 && box.bottom <= innerHeight)(` + openLine + `.getBoundingClientRect())`
	)
	for _, link := range []string{"?row=2.1", "?row=2.1&source=tool_result:Read", "?row=2.1&q=nothing", "?row=2.1&step=9&source=all"} {
		r.follow(t, link)
		r.expect(t, `[`+openStep+`, `+inView+`]`, "step 2,true")
	}
	r.follow(t, "?row=99.1")
	r.expect(t, `$("[role=alert]").textContent.slice(0, 47)`, "The link names 99.1, which is not in this page.")

	r.follow(t, "?row=60.1")
	r.click(t, rowLines+`[3]`)
	r.click(t, rowLines+`[3]`)
	r.expect(t, `location.hash`, "#?row=60.1")

	r.open(t, htmlOf(t, sampleProfile(t, "support.json"), r.profile))
	r.follow(t, "?row=2:5.1")
	r.click(t, `$(".detail a")`)
	r.waitFor(t, `$("h1").textContent === "my logs/session.jsonl"`)
	r.expect(t, `[`+openStep+`, `+inView+`]`, "step 5,true")
	r.follow(t, "7?row=5.1")
	r.expect(t, `$("[role=alert]").textContent`, "The link names session 7, which is not in this page.")
}

func (r reader) reachTheResults(t *testing.T) {
	r.click(t, withText(".top button", "Results"))
	r.expect(t, rowLines+`[0].getBoundingClientRect().bottom <= innerHeight && `+rowsCard+`.contains(document.activeElement)`, "true")

	child := *r.profile
	child.Parent = "another"
	r.open(t, htmlOf(t, &child))
	r.expect(t, firstTags, "subagent,live")
}

func (r reader) findAProgram(t *testing.T) {
	bash := r.figures.Get(`by_tool.#(tool=="Bash")`)
	r.expectSameTotal(t, "Bash results")
	r.expect(t, `$(".programs").textContent`, "go test "+tokensAt(bash, "tokens"))
	r.click(t, `$(".programs button")`)
	r.expect(t, `[`+picker+`.selectedOptions[0].text, `+rowsCount+`]`, "go test (Bash) (40),40 results")
}

func (r reader) findTheWorst(t *testing.T) {
	milder := *r.profile
	milder.Source, milder.Findings = "my logs/milder.jsonl", slices.Clone(r.profile.Findings)
	for i := range milder.Findings {
		milder.Findings[i].Tokens--
	}
	milder.BySource = append(slices.Clone(milder.BySource),
		analyze.Source{Kind: "system", Name: "skill list", Tokens: 9e5}, analyze.Source{Kind: "injected", Name: "skill list", Tokens: 9e5})
	r.open(t, htmlOf(t, &milder, r.profile))
	r.expect(t, withText(".finding", "stale-result")+`.querySelector("p").textContent.split(":")[0]`,
		"Worst in session.jsonl, with "+tokensAt(r.figures, `findings.#(rule=="stale-result").tokens`))
	r.expect(t, `((names) => names.length > 3 && new Set(names).size === names.length)(
		[...$$(".card")[1].querySelectorAll("td.wide .line")].map((line) => line.textContent))`, "true")
}

func TestHTMLKeepsItsContentColumnAtEveryWidth(t *testing.T) {
	c, profile := startChromium(t), detailedProfile(t, logName, clientLog(t))
	for page, link := range map[*[]byte]string{new(htmlOf(t, profile)): "?row=2.1", new(htmlOf(t, profile, profile)): "?row=1:2.1"} {
		c.resize(t, 1400)
		c.open(t, *page)
		c.follow(t, link)
		for _, width := range []int{1400, 1141, 1140, 960, 900, 861, 860, 600, 360, 1200} {
			c.resize(t, width)
			c.expect(t, fmt.Sprintf(`$$("th.wide").map((head) => head.offsetWidth).filter((width) => width < %d)`, min(width*2/5, 200)), "")
		}
	}
}
