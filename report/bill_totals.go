package report

import (
	"fmt"

	"github.com/winnow/winnow/analyze"
	"github.com/winnow/winnow/internal/display"
)

// newBilling starts the bill of a whole report, by one of analyze.Groupings or by none.
func newBilling(by string) *analyze.Billing {
	billing, err := analyze.NewBilling(analyze.BillingOptions{By: by})
	if err != nil {
		panic(err) // a mistyped name in this package
	}
	return billing
}

// describeTotal words a bill's input and its cost, and what they leave out.
func describeTotal(statement analyze.Statement, subagentRequests int) []string {
	total := &statement.Total
	sentences := []string{describeInput(total, statement.CountMethod, subagentRequests), describeCost(total)}
	if total.InheritedDollars > 0 {
		sentences = append(sentences, "Of that, "+display.Dollars(total.InheritedDollars)+" was spent before a fork, by the session that it copies.")
	}
	if statement.Removed != nil {
		sentences = append(sentences, describeRemoved(statement.Removed)...)
	}
	if n := statement.CopiedRequests; n > 0 {
		sentences = append(sentences, "The bill leaves out "+display.Plural(n, "request")+" that one file has copied from another, as a fork does.")
	}
	return sentences
}

func describeRemoved(removed *analyze.Removed) []string {
	lacking := "the steps that an edit removed"
	if removed.FoldedSteps > 0 {
		lacking = display.Plural(removed.FoldedSteps, "folded step")
	}
	sentences := []string{"The total covers only the requests still on file, and lacks " + lacking + "."}
	if removed.RunDollars > 0 {
		sentences = append(sentences, "The agent itself recorded "+display.Dollars(removed.RunDollars)+" for the whole run.")
	}
	return sentences
}

func describeInput(g *analyze.Group, method string, subagentRequests int) string {
	text := fmt.Sprintf("Input: %s tokens in %s", display.Tokens(g.InputTokens), display.Plural(g.Requests, "request"))
	if subagentRequests > 0 {
		text += fmt.Sprintf(", %d by subagents", subagentRequests)
	}
	switch cached := percent(g.CacheReadTokens, g.InputTokens); g.EstimatedRequests {
	case 0:
		return text + fmt.Sprintf(" (recorded), %s read from the cache.", cached)
	case g.Requests:
		return text + fmt.Sprintf(" (%s), of which a cache could serve %s.", method, cached)
	}
	return text + fmt.Sprintf(" (%d recorded, the rest by %s).", g.Requests-g.EstimatedRequests, method)
}

func describeCost(g *analyze.Group) string {
	const mostNamed = 3
	models := display.List(g.UnpricedModels, mostNamed)
	switch {
	case hasPrice(g):
	case models == "unknown":
		return "Cost: unknown, as no model is named; --model names one."
	case len(g.UnpricedModels) == 1:
		return fmt.Sprintf("Cost: unknown, as %s has no known price; the models setting gives one.", models)
	default:
		return "Cost: unknown, as no model has a known price; --model or the models setting gives one."
	}
	parts := display.Dollars(g.OutputDollars) + " of it output"
	if g.SearchDollars > 0 {
		parts += ", " + display.Dollars(g.SearchDollars) + " web searches"
	}
	text := fmt.Sprintf("Cost: %s at list prices with the cache (%s), %s without.", display.Dollars(g.Dollars), parts, display.Dollars(g.UncachedDollars))
	if g.UnpricedRequests > 0 {
		text += fmt.Sprintf(" It leaves out %s with no known price (%s tokens, model %s); the models setting gives one.",
			display.Plural(g.UnpricedRequests, "request"), display.Tokens(g.UnpricedTokens), models)
	}
	return text
}
