package memory

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// liveMark stands in for a value that would be stale by the time it is recalled.
const liveMark = "[live value]"

// A liveRule finds one way of stating a balance, a stock level, a market price or an order's status.
type liveRule struct {
	cues    []string       // one of these is in any match, so most texts skip the pattern
	pattern *regexp.Regexp // its one group is the value
}

var liveRules = sync.OnceValue(func() []liveRule {
	const (
		number   = `-?\d(?:[\d,.]*\d)?`
		currency = `(?:usd|eur|gbp|cny|dollars?|euros?|元)`
		money    = `(?:-?[$€£¥] ?` + number + `|` + number + ` ?` + currency + `)`
		is       = `["'*]*(?: (?:is|are|was|were|of|at|stands at|shows)\b|\s*[:=])[ "'*]*(?:(?:now|still|currently|only|about) )?`
		between  = `[^.;!?\n$€£¥]{0,60}?`
		shipment = `\b(?:orders?|shipment|package|parcel|delivery|reservation|booking|flight)`
		underway = `pending|processing|processed|shipped|delivered|in[ _]transit|out[ _]for[ _]delivery|on[ _]hold|delayed|on time|backordered`
	)
	rule := func(cues, pattern string) liveRule {
		return liveRule{strings.Fields(cues), regexp.MustCompile(`(?i)` + pattern)}
	}
	return []liveRule{
		rule("balance", `(?:\b|_)balances?\b`+between+`(`+money+`)`),
		rule("balance", `(?:\b|_)balances?`+is+`(`+number+`)`),
		rule("balance left remaining", `(`+money+`) (?:(?:\w+ ){0,2}balance|left|remaining)\b`),
		rule("stock inventory", `\b(?:stock|inventory)(?:[ _](?:level|count))?(?: (?:for|of) \S+(?: \S+)?)?`+is+`(`+number+`)`),
		rule("stock hand", `(`+number+`) (?:\S+ ){0,4}?(?:in stock|on hand)\b`),
		rule("unit seat item ticket", `(`+number+`) (?:\w+ )?(?:units?|seats?|items?|tickets?) (?:are |is )?(?:left|available|remaining)\b`),
		rule("available", `\b(?:available (?:seats|units|tickets)|(?:seats|units|tickets) available)`+is+`(`+number+`)`),
		rule("gift certificate", `\b(?:gift[ _]card|certificate)(?:[ _#]+\S*\d\S*| \([^)]*\))?(?:[*]*:[ *]*| (?:has|holds|with) (?:only )?)(`+money+`)`),
		rule("stock sold", `\b(?:is|are) (?:(?:now|still|currently) )?(out of stock|(?:back )?in stock|sold out)`),
		rule("status", shipment+between+`status(?: (?:of|for) \S+)?`+is+`((?:`+underway+`)\b|\w+)`),
		rule("status", `\bstatus (?:of|for) (?:\w+ )?`+shipment+`(?: \S+)?`+is+`((?:`+underway+`)\b|\w+)`),
		rule("order shipment package parcel delivery reservation booking flight",
			shipment+`(?: \S*\d\S*)? (?:is|are) (?:(?:now|still|currently) )?["']?(`+underway+`)(?:["'.,;)]|\s*$| and\b| so\b| but\b)`),
		rule("price rate",
			`\b(?:(?:current|latest|today's) (?:\S+ ){0,4}?(?:price|rate)|(?:stock|share) price|exchange rate)\b[^.;!?\n$€£¥\d]{0,40}?`+
				is+`(`+money+`|`+number+`)`),
		rule("余额 库存", `(?:余额|库存)[^\d。；\n]{0,6}(`+number+`)`),
		rule("订单状态", `订单状态[为是：: ]+([^\s，。；\[]+)`),
	}
})

// withoutLiveValues keeps the sentence and drops the reading: what was asked
// and done is worth knowing later, and the figure has to be looked up again.
func withoutLiveValues(text string) string {
	lower := strings.ToLower(text)
	for _, rule := range liveRules() {
		if !slices.ContainsFunc(rule.cues, func(cue string) bool { return strings.Contains(lower, cue) }) {
			continue
		}
		var kept strings.Builder
		done := 0
		for _, match := range rule.pattern.FindAllStringSubmatchIndex(text, -1) {
			kept.WriteString(text[done:match[2]] + liveMark)
			done = match[3]
		}
		text = kept.String() + text[done:]
	}
	return text
}
