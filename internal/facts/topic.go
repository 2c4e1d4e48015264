package facts

import (
	"strings"

	"github.com/winnow/winnow/internal/texts"
)

// This file decides whether a sentence that names nothing goes on about the thing before it.

var (
	pronouns = texts.Cues{
		"it", "it's", "its", "that one", "that order", "this one", "that was", "that cost", "this was", "sie hat", "sie kostet*", "es hat",
		"elle a", "elle coût*", "il a", "它",
	}
	// attributes are what a thing has, as opposed to what a person has.
	attributes = texts.Cues{
		"total", "amount", "paid", "cost*", "price*", "charged", "worth", "status", "date", "delivered", "arrived", "placed", "ordered",
		"shipped", "due", "refund*", "replace*", "kostet*", "gekostet", "bezahlt", "betrag", "ersatz", "costó", "cuesta", "pagué", "importe",
		"reemplazo", "coût*", "payé", "montant", "rembours*", "金额", "价格", "状态", "换货", "退款",
	}
	// otherThings brings in a second thing, or several.
	otherThings = texts.Cues{
		"other", "others", "another", "also", "too", "second", "third", "both", "all", "each", "together", "combined", "altogether", "in total",
		"separate*", "different", "previous", "last", "earlier", "then", "new", "next", "they", "those", "these", "orders", "balance", "budget",
		"subscription", "membership", "account", "ander*", "auch", "beide*", "insgesamt", "otro", "otra", "también", "ambos", "autre*", "aussi",
		"另", "还有", "一共", "总共",
	}
	// parts are named in passing, and the total that follows one is that of the whole.
	parts texts.WordList = "flight item product sku payment"
	// contrasts stand before a thing that the sentence is not about.
	contrasts texts.WordList = "unlike not except besides than"
)

// continues reports whether what somebody says, without naming a thing, is still about the topic.
func (p *passage) continues(phrase texts.Phrase) bool {
	if phrase.Contains(otherThings) && !phrase.StartsWith(texts.Cues{"it", "it's", "its"}) {
		return false
	}
	if phrase.StartsWith(pronouns) {
		return true
	}
	if p.topic == nil || parts.Has(p.topic.Kind) {
		return false
	}
	return p.listed || p.single && (phrase.Contains(attributes) || phrase.Contains(pronouns))
}

// namesOneThing reports whether a message names exactly one thing, people aside.
func namesOneThing(text string) bool {
	const longest = 2000 // bytes; a longer message wanders
	if len(text) > longest {
		return false
	}
	only := ""
	for line := range strings.Lines(text) {
		for _, v := range scan(line) {
			if v.kind != id || parties.Has(v.label) {
				continue
			}
			if only != "" && only != line[v.start:v.end] {
				return false
			}
			only = line[v.start:v.end]
		}
	}
	return only != ""
}

// isContrasted reports whether the words before an id set it aside: "unlike order A-4398".
func isContrasted(before string) bool {
	const lookBack = 24
	words := texts.Words(texts.Tail(before, lookBack))
	for len(words) > 0 && (things + " for on with the my").Has(words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	return len(words) > 0 && contrasts.Has(words[len(words)-1])
}

// isField reports whether a line gives one property, as "- Total: $650.00" does under an order's id.
func isField(line string) bool {
	const mostWords = 3
	label, value, _ := strings.Cut(texts.WithoutBullet(line), ":")
	return strings.Trim(value, "* ") != "" && len(texts.Words(label)) <= mostWords
}
