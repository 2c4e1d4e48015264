package report

import (
	"fmt"
	"slices"

	"github.com/winnow/winnow/analyze"
	"github.com/winnow/winnow/internal/display"
)

func worthSaying(saving, tokens int) bool { return saving > 0 && saving*100 >= tokens }

// topTools returns the weightiest tools, and one more that adds up the rest.
func topTools(tools []analyze.Tool, options AnalysisOptions) []analyze.Tool {
	if tools = ranked(tools, options, weightOfTool); len(tools) <= options.Top+1 {
		return tools
	}
	rest := analyze.Tool{Tool: fmt.Sprintf("%d others", len(tools)-options.Top)}
	for _, tool := range tools[options.Top:] {
		addTool(&rest, tool)
	}
	return append(slices.Clone(tools[:options.Top]), rest)
}

func addTool(sum *analyze.Tool, tool analyze.Tool) {
	sum.Results += tool.Results
	sum.Tokens += tool.Tokens
	sum.LiveTokens += tool.LiveTokens
	sum.ResentTokens += tool.ResentTokens
	sum.Dollars += tool.Dollars
}

// inputTally adds up requests.
type inputTally struct {
	requests, recorded, subagents, tokens, cached int
	method                                        string
}

func (t *inputTally) add(p *analyze.Profile) {
	t.requests += len(p.Requests)
	t.subagents = t.subagents + len(p.Requests) - p.Steps
	t.tokens += p.TotalInputTokens
	t.method = p.CountMethod
	for i := range p.Requests {
		t.cached += p.Requests[i].CacheReadTokens
		if p.Requests[i].Recorded {
			t.recorded++
		}
	}
}

func (t *inputTally) String() string {
	text := fmt.Sprintf("Input: %s tokens in %s", display.Tokens(t.tokens), display.Plural(t.requests, "request"))
	if t.subagents > 0 {
		text += fmt.Sprintf(", %d by subagents", t.subagents)
	}
	switch t.recorded {
	case t.requests:
		return text + fmt.Sprintf(" (recorded), %s read from the cache.", percent(t.cached, t.tokens))
	case 0:
		return text + fmt.Sprintf(" (%s), of which a cache could serve %s.", t.method, percent(t.cached, t.tokens))
	}
	return text + fmt.Sprintf(" (%d recorded, the rest by %s).", t.recorded, t.method)
}

func describeCost(cost *analyze.Cost, model string) string {
	switch {
	case cost == nil && model == "":
		return "Cost: unknown, as no model is named; --model names one."
	case cost == nil:
		return fmt.Sprintf("Cost: unknown, as %s has no known price; the models setting gives one.", model)
	}
	text := fmt.Sprintf("Cost: %s at list prices with the cache (%s of it output), %s without.",
		display.Dollars(cost.Dollars), display.Dollars(cost.OutputDollars), display.Dollars(cost.UncachedDollars))
	if cost.UnpricedRequests > 0 {
		text += fmt.Sprintf(" It leaves out %s with no known price.", display.Plural(cost.UnpricedRequests, "request"))
	}
	return text
}
