package analyze

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/display"
)

// mostBlamed is how many results a violation names.
const mostBlamed = 3

// sessionCheck holds one conversation to its limits.
type sessionCheck struct {
	*Profile
	limits limitSet

	context   int // the tokens that are judged
	contextIs string
	judged    []Result // the results that are judged, largest first
	inContext []Result // those that are part of context
	found     []Violation
}

func checkSession(p *Profile, limits limitSet, live bool) []Violation {
	t := &sessionCheck{Profile: p, limits: limits, context: p.Tokens, contextIs: "the context is ", judged: p.Results}
	t.inContext = resultsWhere(p.Results, func(r *Result) bool { return r.Live })
	switch {
	case live:
		t.judged, t.contextIs = t.inContext, "the live context is "
	case p.PeakTokens > p.Tokens:
		t.context, t.contextIs = p.PeakTokens, fmt.Sprintf("the context peaked after step %d at ", p.PeakStep)
		t.inContext = resultsWhere(p.Results, func(r *Result) bool { return r.Step <= p.PeakStep && (r.Live || r.Step+r.Resent >= p.PeakStep) })
	}
	t.judgeContext()
	t.judgeResults()
	t.judgeTools()
	t.judgeBill()
	t.judgeFindings()
	return t.found
}

func resultsWhere(results []Result, keep func(*Result) bool) (kept []Result) {
	for i := range results {
		if keep(&results[i]) {
			kept = append(kept, results[i])
		}
	}
	return kept
}

// hold objects to a value that is over a limit on the session, or on a tool. The message has the value between before and after.
func (t *sessionCheck) hold(name, tool string, value float64, blame []Result, before, after string) {
	if limit, over := exceeded(t.limits.inForce(name, tool), value); over {
		v := overLimit(limit, value, before+limit.excess(value)+after, blame)
		v.Tool = tool
		t.found = append(t.found, v)
	}
}

func overLimit(limit Limit, value float64, words string, blame []Result) Violation {
	v := Violation{
		Rule: limit.Name, Level: limit.level(), Value: value, Limit: limit.Max,
		Message: words + ", over the limit of " + limit.amount(),
		Blame:   slices.Clone(blame[:min(len(blame), mostBlamed)]), // or the verdict would keep every result in memory
	}
	if len(blame) > 0 {
		v.Line = blame[0].Line
	}
	return v
}

// unjudged is the violation for a limit that cannot be judged. It is a warning if the limit is one.
func (l Limit) unjudged(why, fix string) Violation {
	v := Violation{Rule: l.Name, Level: Unjudged, Limit: l.Max, Message: why, Fix: fix}
	if l.Warn {
		v.Level = Warned
	}
	return v
}

// addUnknownModel records that a limit needs the model's window or its price.
func (t *sessionCheck) addUnknownModel(limit Limit, what string) {
	why, fix := fmt.Sprintf("the %s of the model %q is not known", what, t.Model), "give it under models in .winnow.yaml, or name another model with --model"
	if t.Model == "" {
		why, fix = "the transcript names no model, so its "+what+" is not known", "name one with --model"
	}
	t.found = append(t.found, limit.unjudged(why, fix))
}

func (t *sessionCheck) judgeContext() {
	t.hold(tokensLimit, "", float64(t.context), t.inContext, t.contextIs, "")
	if limits := t.limits.inForce(windowShareLimit, ""); len(limits) > 0 && t.Window == 0 {
		t.addUnknownModel(limits[0], "window")
	} else {
		t.hold(windowShareLimit, "", fractionOf(t.context, t.Window), t.inContext,
			t.contextIs+exactTokens(t.context)+", ", " of the "+display.Tokens(t.Window)+" window")
	}
	tokens := tokensOfResults(t.inContext)
	t.hold(allResultsLimit, "", fractionOf(tokens, max(t.context, tokens)), t.inContext, "tool results are ", " of the context ("+exactTokens(tokens)+")")
}

func (t *sessionCheck) judgeResults() {
	for _, name := range []string{resultTokensLimit, resultShareLimit} {
		limits := map[string][]Limit{}
		for _, tool := range t.ByTool {
			limits[tool.Tool] = t.limits.inForce(name, tool.Tool)
		}
		for i := range t.judged {
			r := &t.judged[i]
			value := float64(r.Tokens)
			if name == resultShareLimit {
				value = fractionOf(r.Tokens, max(t.context, r.Tokens)) // a subagent's result can outweigh the session's own context
			}
			limit, over := exceeded(limits[r.Tool], value)
			if !over {
				continue
			}
			words := "one result is " + exactTokens(r.Tokens)
			if name == resultShareLimit {
				words += ", " + limit.excess(value) + " of the context"
			}
			v := overLimit(limit, value, words, t.judged[i:i+1])
			v.Tool, v.ID = r.Tool, r.ID
			t.found = append(t.found, v)
		}
	}
}

func (t *sessionCheck) judgeTools() {
	if !t.limits.has(toolTokensLimit) {
		return
	}
	results := groupBy(t.judged, toolOf)
	for _, tool := range t.ByTool {
		own := results[tool.Tool]
		t.hold(toolTokensLimit, tool.Tool, float64(tokensOfResults(own)), own, tool.Tool+" returned ", " in "+display.Plural(len(own), "result"))
	}
}

// judgeBill judges the whole session, live or not: it was all paid for.
func (t *sessionCheck) judgeBill() {
	if !t.limits.has(inputTokensLimit) && !t.limits.has(costLimit) {
		return
	}
	byCost := slices.Clone(t.Results)
	slices.SortStableFunc(byCost, func(a, b Result) int { return cmp.Or(cmp.Compare(b.Dollars, a.Dollars), b.ResentTokens-a.ResentTokens) })
	t.hold(inputTokensLimit, "", float64(t.TotalInputTokens), byCost, display.Plural(len(t.Requests), "request")+" sent ", "")

	bill := cmp.Or(t.Cost, &Cost{UnpricedRequests: len(t.Requests)})
	removed := cmp.Or(t.Removed, &Removed{}) // steps that an edit took out were paid for too
	t.hold(costLimit, "", max(bill.Dollars, removed.RunDollars), byCost, "the session cost ", "")
	applied, results := t.limits.inForce(costLimit, ""), groupBy(byCost, toolOf)
	for _, tool := range t.ByTool {
		if tool.Tool != "" { // results with no call have no name, which here stands for the session
			t.hold(costLimit, tool.Tool, tool.Dollars, results[tool.Tool], "the results of "+tool.Tool+" cost ", "")
			applied = append(applied, t.limits.inForce(costLimit, tool.Tool)...)
		}
	}
	if len(applied) > 0 && bill.UnpricedRequests > 0 {
		t.addUnknownModel(slices.MaxFunc(applied, func(a, b Limit) int { return a.level().Compare(b.level()) }), "price")
		if t.Cost != nil {
			t.found[len(t.found)-1].Message = display.Plural(bill.UnpricedRequests, "request") + " went to a model whose price is not known"
		}
	}
}

func (t *sessionCheck) judgeFindings() {
	for _, finding := range t.Findings {
		name := finding.Rule
		if !t.limits.has(name) {
			name = everyFinding
		}
		if limits := t.limits.inForce(name, ""); len(limits) > 0 {
			t.found = append(t.found, Violation{
				Rule: finding.Rule, Level: limits[0].level(), Message: strings.TrimSpace(finding.Message + " " + finding.Advice), Fix: finding.Fix,
				Value: float64(finding.Tokens), Tool: finding.Tool, ID: finding.ID, Line: finding.Line,
			})
		}
	}
}

func toolOf(r Result) string { return r.Tool }

func groupBy[T any](items []T, keyOf func(T) string) map[string][]T {
	groups := map[string][]T{}
	for _, item := range items {
		key := keyOf(item)
		groups[key] = append(groups[key], item)
	}
	return groups
}

func tokensOfResults(results []Result) (tokens int) {
	for i := range results {
		tokens += results[i].Tokens
	}
	return tokens
}

func fractionOf(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }
