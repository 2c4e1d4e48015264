package facts

import (
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/texts"
)

var future = texts.Cues{
	"will", "i'll", "we'll", "you'll", "it'll", "should arrive*", "should receive*", "should see*", "can expect", "going to", "wird",
	"werden", "recibirá*", "llegará*", "recevrez*", "sera",
}

// isPromise tells a commitment to the user from an agent's word on what it does next.
func isPromise(text string, phrase texts.Phrase, from string, values []found) bool {
	var (
		promises = texts.Cues{
			"i promise*", "we promise*", "promised", "guarantee you*", "i guarantee*", "we guarantee*", "you have my word*", "versprech*",
			"versprochen*", "prometo*", "prometemos*", "prometid*", "promets*", "promis", "承诺", "約束し",
		}
		actions = texts.Cues{
			"refund*", "replacement*", "ship", "shipped", "arrive*", "deliver*", "reimburs*", "credited", "waive*", "voucher*", "call you*",
			"email you*", "contact you*", "get back to you*", "follow up*", "send you*", "you'll receive*", "you will receive*", "you'll get",
			"you will get", "you'll hear", "you will hear",
		}
		deadlines = texts.Cues{
			"day", "days", "hours", "week", "weeks", "tomorrow", "monday", "tuesday", "wednesday", "thursday", "friday", "tagen", "werktagen",
			"stunden", "días", "horas", "jours", "heures", "天内", "小时内", "工作日", "日以内",
		}
		// toTheUser is a deadline that is said to the user, in languages whose future has no one word.
		toTheUser = texts.Cues{"ihnen", "erhalten sie", "vous", "le envia*", "te envia*", "le reembols*", "为您", "给您", "いたします"}
		reported  = texts.Cues{"you said", "you told me", "i was told", "they said", "told me"}
	)
	if strings.HasSuffix(text, "?") || strings.Contains(text, "`") {
		return false
	}
	if phrase.Contains(promises) {
		return true
	}
	timed := phrase.Contains(deadlines) || slices.ContainsFunc(values, func(v found) bool { return v.kind == date })
	switch {
	case from == FromUser:
		return timed && phrase.Contains(reported) && phrase.Contains(actions)
	case from != FromAgent: // a tool's note on the case, but not its policy
		return phrase.StartsWith(texts.Cues{"promise", "resolution", "commitment"}) && timed || phrase.Contains(texts.Cues{"day replacement"})
	case phrase.Contains(texts.Cues{"i'll need", "i will need", "you'll need", "you will need", "let me"}):
		return false
	case phrase.Contains(toTheUser) && phrase.Contains(deadlines):
		return true
	}
	if phrase.Contains(future) {
		return phrase.Contains(actions) && (timed || len(values) > 0 || phrase.Contains(texts.Cues{"you*", "replacement"})) ||
			timed && phrase.Contains(texts.Cues{"within", "by", "innerhalb", "en", "sous"})
	}
	return phrase.Contains(texts.Cues{"refund*", "replacement*"}) && phrase.Contains(deadlines)
}
